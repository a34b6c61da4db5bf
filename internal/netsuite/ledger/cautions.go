package ledger

import (
	"fmt"
	"slices"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
)

// findGaps checks that each subsidiary sums to zero in its own currency.
func (w *work) findGaps() []string {
	totals, err := w.subsidiaryTotals()
	if err != nil {
		return []string{"It was not checked that debits equal credits: " + err.Error()}
	}
	w.gaps = map[string]udecimal.Decimal{}
	members := w.scope.Company.Members
	if !w.hasSubsidiaries() {
		members = catalog.Tree{{Name: "the ledger", Currency: w.SoleCurrency}}
	}
	var places []string
	for _, member := range members {
		if gap := totals[member.ID]; !gap.IsZero() {
			w.gaps[member.ID] = gap
			places = append(places, fmt.Sprintf("%s %s in %s", amountText(gap), w.currencyCode(member.Currency), shortName(member.Name)))
		}
	}
	if places == nil {
		return nil
	}
	return []string{"Debits less credits are not zero but " + listOf(places) + ". The role probably sees only part of the ledger, so figures may be incomplete."}
}

func (w *work) subsidiaryTotals() (map[string]udecimal.Decimal, error) {
	totals := map[string]udecimal.Decimal{}
	if w.zeroSum == nil && len(w.scope.Filters) > 0 {
		return totals, nil
	}
	if w.zeroSum == nil {
		counts := holds(w.covered())
		for _, e := range w.shown.entries {
			if counts(e) {
				totals[e.subsidiary] = totals[e.subsidiary].Add(e.amount)
			}
		}
		return totals, nil
	}
	for row := range w.zeroSum.records {
		amount, err := row.money("total")
		if err != nil {
			return nil, err
		}
		totals[row.text("subsidiary")] = totals[row.text("subsidiary")].Add(amount)
	}
	return totals, w.zeroSum.err
}

// notEliminated warns of intercompany amounts in a consolidated figure for open periods.
// NetSuite eliminates them at the close, and reverses those of the balance sheet in the next period.
func (w *work) notEliminated() []string {
	if !w.scope.Company.Consolidated || w.scope.Each || len(w.scope.Window.Periods) == 0 {
		return nil
	}
	periods := w.scope.Window.Periods
	if w.scope.atEnd {
		periods = periods[len(periods)-1:]
	}
	open := slices.DeleteFunc(slices.Clone(periods), func(p catalog.Period) bool { return p.Closed })
	if len(open) == 0 {
		return nil
	}
	window := Window{Periods: open}
	if w.scope.atEnd {
		window = w.covered()
	}
	counts, left := holds(window), map[string]bool{}
	unwarned := w.shown
	if unwarned.translator != nil {
		unwarned.translator = w.translatorInto(w.scope.Company.Subsidiary, w.scope.Book.ID, w.rates)
	}
	var names []string
	isIntercompany := func(e entry) bool { return w.isSelected[e.account] && w.accounts[e.account].Eliminate && counts(e) }
	for id, net := range unwarned.translated(isIntercompany, w.scope.Window.reportedPeriod(), func(e entry) string { return e.account }).byAccount() {
		left[id] = net.amount.Abs().GreaterThan(w.tolerance(net.rounded))
	}
	for _, account := range w.selected {
		if left[account.ID] {
			names = append(names, account.Label())
		}
	}
	if names == nil {
		return nil
	}
	posted := map[string]bool{}
	for _, e := range w.shown.entries {
		posted[e.period] = true
	}
	last := open[0]
	for _, period := range open {
		if posted[period.ID] {
			last = period
		}
	}
	when := open[0].Name
	if last.ID != open[0].ID {
		when += " to " + last.Name
	}
	if len(names) > 1 {
		names = []string{fmt.Sprint(len(names), " accounts")}
	}
	return []string{fmt.Sprintf("%s is not yet eliminated: intercompany amounts remain in %s.", when, listOf(names))}
}
