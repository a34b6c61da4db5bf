package company

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func has[T any](t *testing.T, list []T, traits map[string]func(T) bool) {
	t.Helper()
	for name, is := range traits {
		if !slices.ContainsFunc(list, is) {
			t.Errorf("no %s", name)
		}
	}
}

func hasLine(is func(Line) bool) func(*Transaction) bool {
	return func(t *Transaction) bool { return slices.ContainsFunc(t.Lines, is) }
}

func TestTheAwkwardCasesAreThere(t *testing.T) {
	overSeeds(t, []string{Halvermoor, Group}, func(t *testing.T, c *Company) {
		has(t, c.Transactions, map[string]func(*Transaction) bool{
			"foreign invoice":     func(t *Transaction) bool { return t.Type == Invoice && t.Rate != Par },
			"part-paid invoice":   func(t *Transaction) bool { return t.Type == Invoice && t.Paid > 0 && t.Unpaid() > 0 },
			"unapplied credit":    func(t *Transaction) bool { return t.Type == CreditMemo && t.AppliedTo == 0 },
			"exchange difference": func(t *Transaction) bool { return t.Type == CustomerPayment && len(t.Lines) == 3 },
			"unapproved journal":  func(t *Transaction) bool { return t.Type == Journal && !t.Posting },
			"unapproved bill":     func(t *Transaction) bool { return t.Type == Bill && !t.Posting },
			"open order":          func(t *Transaction) bool { return t.Type == SalesOrder && !t.Billed },
			"tax-book journal":    func(t *Transaction) bool { return t.OnlyBook == TaxBook },
			"cleared bank line":   hasLine(func(l Line) bool { return !l.Cleared.IsZero() }),
			"uncleared bank line": hasLine(func(l Line) bool { return l.Account == Bank && l.Cleared.IsZero() }),
		})
	})
}

func TestGroupHasUntidyTransactions(t *testing.T) {
	overSeeds(t, []string{Group}, func(t *testing.T, c *Company) {
		period := func(t *Transaction) *Period { return Find(c.Periods, t.Period) }
		has(t, c.Transactions, map[string]func(*Transaction) bool{
			"bill posted late":                   func(t *Transaction) bool { return t.Type == Bill && t.Date.Before(period(t).Start) },
			"invoice posted early":               func(t *Transaction) bool { return t.Type == Invoice && t.Date.After(period(t).End) },
			"posting to the adjustment period":   func(t *Transaction) bool { return period(t).Adjust },
			"future-dated payment":               func(t *Transaction) bool { return t.AppliedTo != 0 && t.Date.After(c.Today) },
			"unapplied payment":                  func(t *Transaction) bool { return t.Type == CustomerPayment && t.AppliedTo == 0 },
			"deposit of several payments":        func(t *Transaction) bool { return t.Type == Deposit && len(t.Lines) > 3 },
			"reversing journal":                  func(t *Transaction) bool { return t.Type == Journal && t.IsReversal },
			"period-end journal":                 func(t *Transaction) bool { return t.Type == PeriodEndJournal && t.Posting },
			"statistical journal":                func(t *Transaction) bool { return t.Statistical && t.Posting },
			"journal of the adjustment book":     func(t *Transaction) bool { return t.InBook(AdjustmentBook) },
			"journal in two subsidiaries":        func(t *Transaction) bool { return t.Lines[len(t.Lines)-1].Subsidiary != t.Subsidiary },
			"invoice in yen":                     func(t *Transaction) bool { return t.Type == Invoice && t.Currency == JPY },
			"receivable with no customer":        func(t *Transaction) bool { return t.Type == Journal && t.Lines[len(t.Lines)-1].Account == Receivables },
			"posting in the inactive subsidiary": hasLine(func(l Line) bool { return l.Subsidiary == Retail }),
			"posting to an inactive account":     hasLine(func(l Line) bool { return Find(c.Accounts, l.Account).Inactive }),
			"sale with class and location":       hasLine(func(l Line) bool { return l.Item != 0 && l.Class != 0 && l.Location != 0 }),
			"sale with neither":                  hasLine(func(l Line) bool { return l.Item != 0 && l.Class == 0 && l.Location == 0 }),
		})
		has(t, c.Customers, map[string]func(*Entity) bool{
			"near-duplicate name": func(e *Entity) bool { return e != c.Customers[0] && strings.HasPrefix(e.Name, c.Customers[0].Name) },
		})
	})
}

func TestGroupHasUntidyLists(t *testing.T) {
	c := books(t, Group, Seed)
	numbers := map[string]bool{}
	for _, account := range c.Accounts {
		if account.Number != "" && numbers[account.Number] {
			t.Errorf("two accounts have the number %s", account.Number)
		}
		numbers[account.Number] = true
	}
	if len(c.Accounts) < 300 || !numbers[""] {
		t.Errorf("%d accounts, want 300 or more and some without a number", len(c.Accounts))
	}
	if slices.IsSortedFunc(c.Months(), func(a, b *Period) int { return a.ID - b.ID }) {
		t.Error("the periods' ids are in order of date")
	}
	if year := c.Period(Year, Day(2026, 3, 31)); year.Name != "FY 2026" || !year.Start.Equal(Day(2025, 4, 1)) {
		t.Errorf("March 2026 lies in %+v", year)
	}
	has(t, c.Periods, map[string]func(*Period) bool{"open period with a lock": func(p *Period) bool { return p.APLocked && !p.Closed }})
	has(t, c.Budgets, map[string]func(*Budget) bool{
		"local budget":  func(b *Budget) bool { return b.Category == Reforecast && b.Subsidiary == Japan && b.Currency == JPY },
		"global budget": func(b *Budget) bool { return b.Category == GroupPlan && b.Subsidiary == Japan && b.Currency == USD },
	})
	has(t, c.ConsolidatedRates, map[string]func(*ConsolidatedRate) bool{
		"period with three rates": func(r *ConsolidatedRate) bool { return r.Current != r.Average && r.Average != r.Historical },
	})
}

func TestAGrandchildsRateIsTheProductOfTheDirectOnes(t *testing.T) {
	c := books(t, Group, Seed)
	for _, month := range c.Months() {
		rate := func(from, to int) float64 {
			return c.ConsolidatedRate(RateKey{from, to, month.ID, PrimaryBook}, Average).Float()
		}
		if gap := rate(Europe, Root) - rate(Europe, UK)*rate(UK, Root); gap > 1e-6 || gap < -1e-6 {
			t.Errorf("%s: off by %g", month.Name, gap)
		}
	}
}

func TestOnlyClosedMonthsAreEliminated(t *testing.T) {
	overSeeds(t, []string{Group}, func(t *testing.T, c *Company) {
		for _, day := range []time.Time{Day(2025, 1, 1), Day(2026, 3, 1), Day(2026, 10, 1), Day(2026, 11, 1)} {
			month, left := c.Period(Month, day), map[int]Cents{}
			for txn, line := range c.Posted(PrimaryBook) {
				if Find(c.Accounts, line.Account).Eliminate && !Find(c.Periods, txn.Period).End.After(month.End) {
					left[line.Account] += c.Translate(txn, line, Root, month.ID, PrimaryBook)
				}
			}
			for account, amount := range left {
				if (amount == 0) != month.Closed {
					t.Errorf("%s: %s is left on %s", month.Name, amount, c.NameOf("account", account))
				}
			}
		}
	})
}

func TestOneIntercompanyPairDisagrees(t *testing.T) {
	overSeeds(t, []string{Group}, func(t *testing.T, c *Company) {
		dollars := map[int]Cents{}
		for _, line := range c.Posted(PrimaryBook) {
			if line.Eliminate && line.Entity != 0 && !Find(c.Accounts, line.Account).OnIncomeStatement() {
				dollars[max(line.Subsidiary, c.Entity(line.Entity).Represents)] += line.Foreign
			}
		}
		for _, subsidiary := range []int{UK, Europe, Japan, Germany} {
			if gap, trades := dollars[subsidiary]; !trades || (gap != 0) != (subsidiary == Japan) {
				t.Errorf("subsidiary %d differs from its parent by %s", subsidiary, gap)
			}
		}
	})
}

func TestRevaluationBringsALoanToTheClosingRateForADay(t *testing.T) {
	overSeeds(t, []string{Group}, func(t *testing.T, c *Company) {
		loan := func(day time.Time) (dollars, pounds Cents) {
			for txn, line := range c.Posted(PrimaryBook) {
				if line.Account == IntercompanyLoansTaken && line.Subsidiary == UK && !txn.Date.After(day) {
					dollars += line.Foreign
					pounds += line.Base
				}
			}
			return dollars, pounds
		}
		for day, rateDay := range map[time.Time]time.Time{Day(2026, 9, 30): Day(2026, 10, 1), Day(2026, 10, 1): Day(2025, 1, 2)} {
			if dollars, pounds := loan(day); dollars == 0 || pounds != c.Rate(USD, GBP, rateDay).Convert(dollars) {
				t.Errorf("%s: USD %s stand at GBP %s", day.Format(time.DateOnly), dollars, pounds)
			}
		}
	})
}

func TestSingleHasOneOfEverything(t *testing.T) {
	overSeeds(t, []string{Single}, func(t *testing.T, c *Company) {
		if c.OneWorld || len(c.Books) != 1 || len(c.Views) != 0 || len(c.ConsolidatedRates) != 0 {
			t.Errorf("OneWorld is %v, with %d books and %d views", c.OneWorld, len(c.Books), len(c.Views))
		}
		for _, txn := range c.Transactions {
			if txn.Currency != USD || !txn.InBook(PrimaryBook) || hasLine(func(l Line) bool { return l.Subsidiary != Root })(txn) {
				t.Fatalf("%s is %+v", txn.Number, txn)
			}
		}
	})
}
