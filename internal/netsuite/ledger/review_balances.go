package ledger

import (
	"context"
	"slices"
	"strings"

	"github.com/quagmt/udecimal"

	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/ledger/resolve"
	"nsx/internal/netsuite/model"
)

// planWrongSign finds assets in credit and liabilities in debit, in each subsidiary's own books.
func planWrongSign(l *Ledger, s Scope) (finish, error) {
	s.atEnd = true
	year := l.yearTo(s.Window)
	shared := l.askSums(&sums{subsidiaries: s.memberIDs(), books: l.booksOf(s.Book), windows: []Window{l.upTo(s.Window), year}})
	return func(context.Context) (*Answer, error) {
		books, err := l.ownTally(s, shared)
		if err != nil {
			return nil, err
		}
		answer := l.findingsIn(s, "account", "type")
		answer.Columns = []Column{{Name: balanceColumn, Unit: Balance}}
		answer.restsOn(shared.read)
		position := books.position(year)
		for _, at := range l.inChartOrder(position) {
			account := l.accounts[at.account]
			company, _ := l.Subsidiaries.Find(at.subsidiary)
			if balance := naturalSide(account).of(position[at].amount); balance.IsNeg() && hasOneSign(account) && company.Kind != catalog.Elimination {
				l.addFinding(answer, at.subsidiary, []string{l.accountName(account), account.Type.Title()}, balance)
			}
		}
		return answer, nil
	}, nil
}

// hasOneSign is false for a contra account, which only its name can tell.
func hasOneSign(account catalog.Account) bool {
	category, name := account.Type.Category(), strings.ToLower(account.Name)
	isContra := slices.ContainsFunc([]string{"accum", "allowance", "provision", "reserve", "depreciation", "amorti", "impairment", "discount", "contra ", "(contra"},
		func(word string) bool { return strings.Contains(name, word) })
	return category == model.Asset && !isContra || category == model.Liability && !strings.Contains(name, "discount")
}

// recurringPeriods is how many periods in a row make a cost a recurring one.
const recurringPeriods = 3

// planMissingCosts finds costs, by account and vendor, that came at a steady amount in each of the last periods and not in this.
func planMissingCosts(l *Ledger, s Scope) (finish, error) {
	if err := needsPeriods(s); err != nil {
		return nil, err
	}
	windows := []Window{s.Window}
	for range recurringPeriods {
		prior, err := l.calendar.Prior(windows[len(windows)-1].span())
		if err != nil {
			return nil, &RefusedError{"The calendar has fewer than three periods before " + s.Window.Label + "."}
		}
		windows = append(windows, Window(prior))
	}
	costs := slices.DeleteFunc(l.postingAccounts(), func(a catalog.Account) bool { return a.Type.Category() != model.Expense })
	byVendor := l.askSums(&sums{
		subsidiaries: s.memberIDs(), books: l.booksOf(s.Book), accounts: accountIDs(costs), windows: windows, segments: []resolve.Dimension{resolve.Vendor},
	})
	return func(context.Context) (*Answer, error) {
		books, err := l.ownTally(s, byVendor)
		if err != nil {
			return nil, err
		}
		var periods []figures
		for _, window := range windows {
			periods = append(periods, books.movement(window, ""))
		}
		answer := l.findingsIn(s, "account", "vendor")
		answer.Columns = []Column{{Name: "last_amount", Unit: Money}}
		answer.restsOn(byVendor.read)
		noVendor := slices.IndexFunc(byVendor.labels.sets, func(set []label) bool { return set[0].id == "" })
		for _, at := range l.inChartOrder(periods[1]) {
			company, _ := l.Subsidiaries.Find(at.subsidiary)
			if isMissing(periods, at) && !isAccrued(periods, at, noVendor) && company.Kind != catalog.Elimination {
				l.addFinding(answer, at.subsidiary, []string{l.accountName(l.accounts[at.account]), byVendor.labels.sets[at.segments][0].name}, periods[1][at].amount)
			}
		}
		return answer, nil
	}, nil
}

// isMissing takes the periods from this one backwards. A cost is steady if its most is within 15% of its least.
func isMissing(periods []figures, at cell) bool {
	least, most := periods[1][at].amount, periods[1][at].amount
	for _, earlier := range periods[2:] {
		least, most = udecimal.Min(least, earlier[at].amount), udecimal.Max(most, earlier[at].amount)
	}
	return !periods[0][at].amount.IsPos() && least.IsPos() && !most.Mul64(100).GreaterThan(least.Mul64(115))
}

// isAccrued reports whether what has no vendor rose by at least half of the missing cost.
func isAccrued(periods []figures, at cell, noVendor int) bool {
	journals := cell{at.account, at.subsidiary, noVendor}
	return !periods[0][journals].amount.Sub(periods[1][journals].amount).Mul64(2).LessThan(periods[1][at].amount)
}
