package company

import (
	"maps"
	"slices"
)

// eliminate cancels a closed month's intercompany profit and loss for good, and
// its intercompany balances until the first day of the next month.
func (g *generator) eliminate(month *Period) {
	activity, balances := map[int]Cents{}, map[int]Cents{}
	for t, line := range g.Posted(PrimaryBook) {
		if !line.Eliminate || Find(g.Periods, t.Period).End.After(month.End) {
			continue
		}
		amount := g.Translate(t, line, Root, month.ID, PrimaryBook)
		if !Find(g.Accounts, line.Account).OnIncomeStatement() {
			balances[line.Account] += amount
		} else if t.Period == month.ID {
			activity[line.Account] += amount
		}
	}
	g.cancel("Intercompany elimination, profit and loss", activity)
	g.reverseNextDay(g.cancel("Intercompany elimination, balances", balances))
}

// cancel posts the opposite of each account's amount. What the two sides differ by goes to equity.
func (g *generator) cancel(memo string, amounts map[int]Cents) *Transaction {
	lines := append([]Line{{Account: EliminationAdjustment}}, opposites(amounts)...)
	return g.journal(Find(g.Subsidiaries, Elimination), memo, 0, Approved, lines...)
}

// opposites returns the lines that bring accounts to zero, in order of id.
func opposites(amounts map[int]Cents) []Line {
	var lines []Line
	for _, account := range slices.Sorted(maps.Keys(amounts)) {
		if amounts[account] != 0 {
			lines = append(lines, Line{Account: account, Foreign: -amounts[account]})
		}
	}
	return lines
}
