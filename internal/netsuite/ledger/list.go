package ledger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

func ledgerFilters() []resolve.Dimension {
	return slices.Concat(periodDimensions(), []resolve.Dimension{resolve.Account, resolve.Sub}, segmentDimensions())
}

func activityView() view {
	return view{
		name: "activity", title: "Activity", periods: []string{"last closed", "last month"}, takes: []string{"accounts", "limit"},
		by: append(ledgerFilters(), resolve.AccountType), where: ledgerFilters(), compare: []Comparison{Budget, Prior, PriorYear},
		plan: planList,
	}
}

func balanceView() view {
	return view{
		name: "balance", title: "Balance", periods: []string{"today"}, takes: []string{"accounts", "limit"},
		by: append(ledgerFilters(), resolve.AccountType), where: ledgerFilters(), compare: []Comparison{Prior, PriorYear},
		plan: func(l *Ledger, s Scope) (finish, error) {
			s.atEnd = true
			return planList(l, s)
		},
	}
}

func planList(l *Ledger, s Scope) (finish, error) {
	accounts := s.Accounts.Accounts
	if accounts == nil {
		if len(only(s.By, []resolve.Dimension{resolve.Account, resolve.AccountType})) == 0 {
			return nil, usagef("all accounts together sum to zero; give accounts, such as revenue, opex or cash, or go by account")
		}
		accounts = l.postingAccounts()
	}
	if s.atEnd {
		accounts = l.withWorkedOut(accounts)
	}
	return l.planWork(s, accounts, false, func(_ context.Context, w *work, answer *Answer) error { return w.list(answer) })
}

// withWorkedOut adds to the whole of equity the lines that have no postings. Net Income is among them unless its accounts are there.
func (l *Ledger) withWorkedOut(accounts []catalog.Account) []catalog.Account {
	chosen := resolve.IDSet(accountIDs(accounts))
	if slices.ContainsFunc(l.Chart.Accounts, func(a catalog.Account) bool { return a.Type.Category() == model.Equity && !chosen[a.ID] }) ||
		!slices.ContainsFunc(accounts, func(a catalog.Account) bool { return a.Type.Category() == model.Equity }) {
		return accounts
	}
	return l.withEquityLines(accounts)
}

func (l *Ledger) withEquityLines(accounts []catalog.Account) []catalog.Account {
	lines := []string{l.retainedEarnings, l.translationAdjustment}
	if !slices.ContainsFunc(accounts, isProfitOrLoss) {
		lines = append(lines, netIncome)
	}
	chosen := resolve.IDSet(accountIDs(accounts))
	for _, id := range lines {
		if !chosen[id] {
			accounts = append(slices.Clip(accounts), l.accounts[id])
		}
	}
	return accounts
}

// listRow is a row of a list being added up.
type listRow struct {
	labels            []label
	account, currency string
	side              side
	isProfit          bool
	pair
	// opening and moved are set in a roll-forward.
	opening, moved udecimal.Decimal
}

func (r *listRow) add(other *listRow) {
	r.pair, r.opening, r.moved = r.plus(other.pair), r.opening.Add(other.opening), r.moved.Add(other.moved)
}

// unexplained is what a roll-forward's movement does not account for.
func (r *listRow) unexplained() udecimal.Decimal { return r.own.Sub(r.opening).Sub(r.moved) }

func (w *work) isByPeriod() bool { return len(only(w.scope.By, periodDimensions())) > 0 }

func (w *work) isRollForward() bool {
	return w.scope.atEnd && !w.isStatement && w.isByPeriod() && w.scope.Compare == ""
}

// list gives a row for each value of the dimensions, and their total.
func (w *work) list(answer *Answer) error {
	common, remark := commonSide(w.selected)
	whole := listRow{side: common, isProfit: !slices.ContainsFunc(w.selected, func(a catalog.Account) bool { return !isProfitOrLoss(a) })}
	rows, err := w.listRows(answer, whole)
	if err != nil {
		return err
	}
	if isNamedProfit := slices.Contains([]string{"net income", "gross profit", "operating profit"}, w.scope.Accounts.Name); remark != "" && !isNamedProfit {
		answer.Notes = append(answer.Notes, remark)
	}
	for _, dimension := range w.scope.By {
		answer.Labels = append(answer.Labels, columnName(dimension))
	}
	cellsOf := func(r *listRow) []Cell { return w.measure(r.pair, r.side, r.isProfit) }
	answer.Columns = w.measures()
	if w.isRollForward() {
		cellsOf = w.rollForwardColumns(answer, rows)
	}
	if w.scope.atEnd && w.isByPeriod() {
		for i, c := range answer.Columns {
			if c.Unit == Money && c.Name != movementColumn {
				answer.Columns[i].Unit = Balance
			}
		}
	} else {
		for _, total := range totalsByCurrency(rows, whole) {
			answer.Summary = append(answer.Summary, Row{Kind: Total, Labels: []string{"Total"}, Currency: total.currency, Cells: cellsOf(total)})
		}
	}
	if rows, err = w.largest(rows, whole); err != nil {
		return err
	}
	for _, r := range rows {
		answer.Rows = append(answer.Rows, Row{Kind: Item, Labels: namesOf(r.labels), Account: r.account, Currency: r.currency, Cells: cellsOf(r)})
	}
	if len(answer.Summary) > 1 {
		answer.Summary = nil // a total for each currency would pass for a consolidation
	}
	return nil
}

func (w *work) listRows(answer *Answer, whole listRow) ([]*listRow, error) {
	byKey := map[string]*listRow{}
	isByAccount := len(only(w.scope.By, []resolve.Dimension{resolve.Account, resolve.AccountType})) > 0
	rowOf := func(part int, at cell) *listRow {
		labels := w.labelsOf(part, at)
		key := keyOf(labels)
		if byKey[key] == nil {
			row := whole
			row.labels, row.currency = labels, w.currencyOf(w.scope, at.subsidiary)
			if account := w.accounts[at.account]; isByAccount {
				row.side, row.isProfit = naturalSide(account), isProfitOrLoss(account)
			}
			if slices.Contains(w.scope.By, resolve.Account) {
				row.account = at.account
			}
			byKey[key] = &row
		}
		return byKey[key]
	}
	if err := w.eachPair(answer, func(part int, at cell, p pair) { rowOf(part, at).add(&listRow{pair: p}) }); err != nil {
		return nil, err
	}
	if w.isRollForward() {
		w.rollForward(rowOf)
	}
	if len(w.scope.By) == len(only(w.scope.By, periodDimensions())) {
		for part := range w.parts {
			rowOf(part, cell{}) // a month with nothing is a row all the same
		}
	} else {
		maps.DeleteFunc(byKey, func(_ string, r *listRow) bool { return r.isZero() && r.opening.IsZero() && r.moved.IsZero() })
	}
	if len(byKey) == 0 {
		answer.Notes = append(answer.Notes, "Every figure is zero.")
	}
	return sortedRows(slices.Collect(maps.Values(byKey))), nil
}

// sortedRows keeps periods, accounts and subsidiaries in their order, and puts the largest of anything else first.
func sortedRows(rows []*listRow) []*listRow {
	sizes := map[string]udecimal.Decimal{}
	prefixes := make(map[*listRow][]string, len(rows))
	for _, r := range rows {
		for i := range r.labels {
			prefix := keyOf(r.labels[:i+1])
			prefixes[r], sizes[prefix] = append(prefixes[r], prefix), sizes[prefix].Add(r.side.of(r.own))
		}
	}
	slices.SortFunc(rows, func(a, b *listRow) int {
		for i, own := range a.labels {
			if other := b.labels[i]; own.id != other.id {
				bySize := sizes[prefixes[b][i]].Cmp(sizes[prefixes[a][i]])
				return cmp.Or(cmp.Compare(own.rank, other.rank), bySize, cmp.Compare(own.name, other.name), cmp.Compare(own.id, other.id))
			}
		}
		return 0
	})
	return rows
}

func totalsByCurrency(rows []*listRow, whole listRow) (totals []*listRow) {
	for _, r := range rows {
		at := slices.IndexFunc(totals, func(total *listRow) bool { return total.currency == r.currency })
		if at < 0 {
			total := whole
			total.currency = r.currency
			at, totals = len(totals), append(totals, &total)
		}
		totals[at].add(r)
	}
	return totals
}

// largest keeps as many rows as the request allows, and adds one for the rest.
func (w *work) largest(rows []*listRow, whole listRow) ([]*listRow, error) {
	kept, others := splitLargest(rows, w.scope.Request.Limit)
	if others == nil {
		return rows, nil
	}
	if len(totalsByCurrency(rows, whole)) > 1 || w.scope.atEnd && w.isByPeriod() {
		return nil, usagef("limit needs rows that can be ranked and added: one currency, and for balances one date")
	}
	rest := totalsByCurrency(others, whole)[0]
	rest.labels = make([]label, len(w.scope.By))
	rest.labels[0].name = fmt.Sprintf("(%d more)", len(others))
	return append(kept, rest), nil
}

// splitLargest parts the largest rows from the others. The row of blanks is nobody, so it follows the largest and takes no place among them.
func splitLargest(rows []*listRow, limit int) (kept, others []*listRow) {
	var named, blanks []*listRow
	for _, row := range rows {
		if slices.ContainsFunc(row.labels, func(l label) bool { return l.name != blank }) {
			named = append(named, row)
		} else {
			blanks = append(blanks, row)
		}
	}
	if limit == 0 || len(named) <= limit {
		return rows, nil
	}
	slices.SortStableFunc(named, func(a, b *listRow) int { return b.own.Abs().Cmp(a.own.Abs()) })
	return slices.Concat(named[:limit], blanks), named[limit:]
}
