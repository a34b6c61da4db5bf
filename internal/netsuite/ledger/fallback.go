package ledger

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/reports"
)

// planFallback answers from NetSuite's report, for a role that cannot read what our own figures need.
func (w *work) planFallback(refusal error) (finish, error) {
	s := w.scope
	reason := strings.TrimSuffix(refusal.Error(), ".") + "."
	report, from, err := w.standIn()
	if err != nil {
		return nil, &RefusedError{reason + " " + err.Error()}
	}
	read := w.askReport(report, s, from, s.Window.To)
	return func(ctx context.Context) (*Answer, error) {
		if err := w.fetch(ctx); err != nil {
			return nil, err
		}
		rows, err := w.reportRows(ctx, read)
		if err != nil {
			return nil, &RefusedError{fmt.Sprintf("%s Nor can the report stand in: %v", reason, err)}
		}
		s.Window = s.Window.dated()
		answer := &Answer{Scope: s, Columns: w.measures(), Proofs: []Proof{notTied("there is nothing to compare the report with")}}
		answer.Cautions = []string{fmt.Sprintf("%s So this is NetSuite's own %s, which goes by date and not by posting period.", reason, read.name)}
		answer.restsOn(read.read)
		if w.isStatement {
			copyReport(answer, rows)
			return answer, nil
		}
		return answer, w.pickAccounts(answer, w.matchAccounts(rows, report), report)
	}, nil
}

// standIn returns the one report that has the scope's figures, with its first day.
func (w *work) standIn() (report standardReport, from time.Time, err error) {
	s := w.scope
	hasOthers := slices.ContainsFunc(s.By, func(d resolve.Dimension) bool { return d != resolve.Account })
	if hasOthers || s.isFiltered() || s.Compare != "" || !s.Book.Primary || s.view.name == linesName {
		return report, from, usagef("NetSuite's own report can stand in for a statement, activity or balance, but only in the primary book and without by, where or compare")
	}
	hasProfit := slices.ContainsFunc(w.selected, isProfitOrLoss)
	hasPosition := slices.ContainsFunc(w.selected, func(a catalog.Account) bool { return !isProfitOrLoss(a) })
	switch {
	case s.view.name == trialBalanceName:
		return trialBalanceReport, from, nil
	case !s.atEnd && !hasPosition:
		return incomeStatementReport, s.Window.From, nil
	case s.atEnd && !hasPosition:
		return incomeStatementReport, w.yearTo(s.Window).From, nil
	case s.atEnd && !hasProfit:
		return balanceSheetReport, from, nil
	}
	return report, from, usagef("No one report of NetSuite's has these figures; ask for a statement instead")
}

func copyReport(answer *Answer, rows []reportRow) {
	answer.Labels = []string{"line"}
	answer.Notes = append(answer.Notes, "Lines and signs are the report's, and each total comes before its accounts.")
	for _, row := range rows {
		if row.kind == reports.Account && row.amount.IsZero() {
			continue
		}
		line := Row{Kind: Subtotal, Depth: row.depth, Labels: []string{row.name}, Currency: answer.Scope.Currency}
		line.Cells = []Cell{{Number: row.amount, IsNumber: row.hasAmount}}
		if row.kind == reports.Account {
			line.Kind = Item
		}
		answer.Rows = append(answer.Rows, line)
	}
}

func (w *work) pickAccounts(answer *Answer, theirs reported, report standardReport) error {
	common, _ := commonSide(w.selected)
	var sum udecimal.Decimal
	for _, account := range w.selected {
		if theirs.alike[account.ID] {
			return &RefusedError{answer.Cautions[0] + " It does not tell accounts of the same name apart; ask for the statement."}
		}
		amount := report.usualSide(account).of(theirs.amounts[account.ID])
		sum = sum.Add(amount)
		if len(w.scope.By) > 0 && !amount.IsZero() {
			cells := []Cell{figureCell(naturalSide(account).of(amount))}
			answer.Rows = append(answer.Rows, Row{Kind: Item, Labels: []string{w.accountName(account)}, Account: account.ID, Currency: w.scope.Currency, Cells: cells})
		}
	}
	total := Row{Kind: Total, Labels: []string{"Total"}, Currency: w.scope.Currency, Cells: []Cell{figureCell(common.of(sum))}}
	answer.Summary = []Row{total}
	if len(w.scope.By) > 0 {
		answer.Labels = []string{columnName(resolve.Account)}
	} else {
		answer.Rows = []Row{{Kind: Item, Currency: total.Currency, Cells: total.Cells}}
	}
	return nil
}
