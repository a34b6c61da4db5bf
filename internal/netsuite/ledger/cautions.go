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
	periods := w.scope.Window.Periods
	if w.scope.atEnd {
		periods = periods[max(len(periods)-1, 0):]
	}
	open := slices.DeleteFunc(slices.Clone(periods), func(p catalog.Period) bool { return p.Closed })
	if !w.scope.Company.Consolidated || w.scope.Each || len(open) == 0 {
		return nil
	}
	window := Window{Periods: open}
	if w.scope.atEnd {
		window = w.covered()
	}
	left := w.intercompanyLeft(window)
	if len(left) == 0 {
		return nil
	}
	if len(left) > 1 {
		left = []string{fmt.Sprint(len(left), " intercompany accounts")}
	}
	for len(open) > 1 && open[len(open)-1].From.After(w.Today) {
		open = open[:len(open)-1]
	}
	if open[0].Inferred {
		return []string{fmt.Sprintf("If %s is open, it is not yet eliminated (%s).", w.calendar.Of(open...).Label, listOf(left))}
	}
	return []string{fmt.Sprintf("%s is not yet eliminated (%s).", w.calendar.Of(open...).Label, listOf(left))}
}

// intercompanyLeft names the intercompany accounts that do not come to nothing in a window.
func (w *work) intercompanyLeft(window Window) (names []string) {
	counts := holds(window)
	isIntercompany := func(e entry) bool { return counts(e) && w.isSelected[e.account] && w.accounts[e.account].Eliminate }
	nets := w.shown.translated(isIntercompany, w.scope.Window.reportedPeriod(), func(e entry) string { return e.account }).byAccount()
	for _, account := range w.selected {
		if net := nets[account.ID]; !net.amount.IsZero() && net.amount.Abs().GreaterThan(w.tolerance(net.rounded)) {
			names = append(names, account.Label())
		}
	}
	return names
}

// leftOut is the adjustment period that follows a movement, where its amount would be one figure.
func (w *work) leftOut() (window Window, isLeftOut bool) {
	period := w.scope.Window.LeftOut
	hasTotal := w.isStatement || w.scope.Accounts.Accounts != nil
	return Window(w.calendar.Of(period)), period.ID != "" && hasTotal && !w.scope.atEnd && !w.scope.Each
}

// leftOutAmount says by how much that period would change the total.
func (w *work) leftOutAmount() []string {
	window, isLeftOut := w.leftOut()
	if !isLeftOut {
		return nil
	}
	var total udecimal.Decimal
	for _, part := range w.figuresOf(window, window) {
		total = total.Add(part.amount)
	}
	shown, _ := commonSide(w.selected)
	figure := "the total"
	if w.isStatement {
		figure = "net income"
	}
	return []string{fmt.Sprintf("%s would change %s by %s.", window.Label, figure, amountText(shown.of(total)))}
}
