package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/table"
)

const (
	usualMovements = 10
	// driversShown is how many documents stand beside each movement.
	driversShown = 3
)

// movement is an account's figure beside that of the prior period.
type movement struct {
	account catalog.Account
	pair
}

func (m movement) size() udecimal.Decimal { return m.own.Sub(m.other).Abs() }

// planMovements ranks accounts by their change from the prior period.
func planMovements(l *Ledger, s Scope) (finish, error) {
	threshold, err := s.Request.threshold()
	if err := cmp.Or(err, needsPeriods(s)); err != nil {
		return nil, err
	}
	accounts := s.Accounts.Accounts
	if accounts == nil {
		accounts = slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool { return !isProfitOrLoss(a) })
	}
	s.Compare = Prior
	return l.planWork(s, accounts, false, func(ctx context.Context, w *work, answer *Answer) error {
		pairs := map[string]pair{}
		if err := w.eachPair(answer, func(_ int, at cell, p pair) { pairs[at.account] = pairs[at.account].plus(p) }); err != nil {
			return err
		}
		var moved []movement
		for _, account := range accounts {
			if m := (movement{account, pairs[account.ID]}); m.size().GreaterThan(threshold) {
				moved = append(moved, m)
			}
		}
		slices.SortStableFunc(moved, func(a, b movement) int { return b.size().Cmp(a.size()) })
		shown := moved[:min(len(moved), cmp.Or(s.Request.Limit, usualMovements))]
		answer.Notes = append(answer.Notes, fmt.Sprintf("%s moved by more than %s; %d shown.", table.Count(len(moved), "account"), amountText(threshold), len(shown)))
		return w.layOutMovements(ctx, answer, shown)
	})
}

func (r Request) threshold() (udecimal.Decimal, error) {
	amount, isNumber := table.ParseNumber(cmp.Or(r.Above, "0"))
	if !isNumber || amount.IsNeg() {
		return amount, usagef("above takes a plain amount such as 10000, not %s", table.Quote(r.Above, nameWidth))
	}
	return amount, nil
}

func (w *work) layOutMovements(ctx context.Context, answer *Answer, moved []movement) error {
	answer.Labels = []string{"account"}
	answer.Columns = append(w.measures(), Column{Name: "largest_documents", Unit: Words})
	answer.Columns[0].Name = "actual"
	for i := range answer.Columns[:3] {
		answer.Columns[i].Unit = Balance // income and costs are both positive
	}
	if len(moved) == 0 {
		return nil
	}
	documents := w.ask(w.driversQuery(moved))
	if err := w.fetch(ctx); err != nil {
		return err
	}
	if documents.err != nil {
		answer.Cautions = append(answer.Cautions, "The documents behind the movements are not shown: "+documents.err.Error())
	}
	answer.restsOn(documents)
	for _, m := range moved {
		drivers, err := w.driversOf(m, documents)
		if err != nil {
			return err
		}
		cells := append(w.measure(m.pair, naturalSide(m.account), true), Cell{Text: drivers})
		answer.Rows = append(answer.Rows, Row{Kind: Item, Labels: []string{w.accountName(m.account)}, Account: m.account.ID, Currency: w.scope.Currency, Cells: cells})
	}
	return nil
}

// driversQuery has NetSuite rank the documents, as there may be thousands on one account.
func (w *work) driversQuery(moved []movement) query {
	var accounts []string
	for _, m := range moved {
		accounts = append(accounts, m.account.ID)
	}
	inner := w.documentsQuery("documents behind the movements", w.scope)
	inner.where = append(inner.where, oneOf("tal.account", accounts), anyOf(w.windowCondition(w.scope.Window), w.windowCondition(w.wholePrior())))
	inner.keys = append(inner.keys, field{"tal.account", "account"})
	groups := "tal.account, t.postingperiod"
	if w.hasSubsidiaries() {
		groups += ", tl.subsidiary"
	}
	inner.totals = append(inner.totals, field{"SUM(tal.amount)", "amount"}, field{"ROW_NUMBER() OVER (PARTITION BY " + groups + " ORDER BY ABS(SUM(tal.amount)) DESC, t.id)", "place"})
	outer := query{
		purpose: inner.purpose, tables: inner.tables, from: "(" + inner.sql() + ") d", where: []string{fmt.Sprint("d.place <= ", driversShown)},
		cuts: []cut{cutOn("d.account", accounts)}, closed: w.scope.Window.isClosed() && w.wholePrior().isClosed(),
	}
	for _, f := range slices.Concat(inner.keys, inner.totals) {
		outer.keys = append(outer.keys, field{"d." + f.name, f.name})
	}
	return outer
}

// driversOf words the largest documents of the period with the larger figure: those that came, or those that did not come again.
func (w *work) driversOf(m movement, documents *read) (string, error) {
	type driver struct {
		name   string
		amount udecimal.Decimal
	}
	window := w.scope.Window
	if m.other.Abs().GreaterThan(m.own.Abs()) {
		window = w.wholePrior()
	}
	periods := resolve.IDSet(periodIDs(window.Periods))
	var drivers []driver
	for row := range documents.records {
		if row.text("account") != m.account.ID || !periods[row.text("postingperiod")] {
			continue
		}
		amount, err := w.amountOf(row, m.account, window)
		if err != nil {
			return "", err
		}
		name := strings.TrimSpace(row.text("document") + " " + table.Line(cmp.Or(row.text("party"), row.text("memo")), nameWidth))
		drivers = append(drivers, driver{name, naturalSide(m.account).of(amount)})
	}
	slices.SortStableFunc(drivers, func(a, b driver) int { return b.amount.Abs().Cmp(a.amount.Abs()) })
	var worded []string
	for _, d := range drivers[:min(len(drivers), driversShown)] {
		worded = append(worded, d.name+" "+amountText(d.amount))
	}
	if worded == nil {
		return "", nil
	}
	return window.Label + ": " + strings.Join(worded, "; "), nil
}
