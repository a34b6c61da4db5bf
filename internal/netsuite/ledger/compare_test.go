package ledger_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

// octoberBudget adds up a category's operating expenses in a parent's currency.
func octoberBudget(c *company.Company, category *company.BudgetCategory, parent int, consolidated bool) (total float64) {
	october := c.Period(company.Month, company.Day(2026, 10, 1)).ID
	average := func(from, to int) float64 {
		return c.ConsolidatedRate(company.RateKey{From: from, To: to, Period: october, Book: company.PrimaryBook}, company.Average).Float()
	}
	for _, budget := range c.Budgets {
		isMember := budget.Subsidiary == parent || consolidated && c.Within(budget.Subsidiary, parent)
		if !isMember || budget.Category != category.ID || company.Find(c.Accounts, budget.Account).Type != "Expense" {
			continue
		}
		rate := average(budget.Subsidiary, parent)
		if category.Global {
			rate = 1 / average(parent, company.Root)
		}
		for _, month := range budget.Months {
			if month.Period == october {
				total += month.Amount.Float() * rate
			}
		}
	}
	return total
}

func TestBudgetsAreInTheCurrencyOfTheActuals(t *testing.T) {
	r := newRig(t, company.Group, 3)
	c := r.company
	for _, test := range []struct {
		subsidiary   string
		parent       int
		consolidated bool
	}{{"UK", company.UK, false}, {"UK consolidated", company.UK, true}, {"consolidated", company.Root, true}} {
		for _, category := range c.BudgetCategories {
			want := octoberBudget(c, category, test.parent, test.consolidated)
			answer := r.answer(ledger.Request{View: "activity", Accounts: []string{"opex"}, Period: "2026-10", Subsidiary: test.subsidiary, Budget: category.Name})
			if got, _ := answer.Figure("Total", "budget"); want == 0 || math.Abs(got.InexactFloat64()-want) > 0.10 {
				t.Errorf("%s, %s: the budget is %s, want %.2f", test.subsidiary, category.Name, got, want)
			}
			isTranslated := category.Global && test.parent != company.Root || !category.Global && test.consolidated
			if strings.Contains(text(answer), "consolidated rates") != isTranslated {
				t.Errorf("%s, %s: the rates should be named: %v\n%s", test.subsidiary, category.Name, isTranslated, text(answer))
			}
		}
	}

	request := ledger.Request{View: "activity", Accounts: []string{"opex"}, Period: "2026-10", Subsidiary: "UK", Compare: "budget"}
	_, err := r.ledger().Answer(t.Context(), request)
	if rivals, ok := errors.AsType[*ledger.RivalBudgetsError](err); !ok || len(rivals.Names) != len(c.BudgetCategories) {
		t.Errorf("with rival budgets: %v", err)
	}
	r.facts.Budget = "reforecast"
	says(t, r.answer(request), "against budget Reforecast")
}

func TestMoreIncomeAndLessCostAreFavourable(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		november := c.Period(company.Month, company.Day(2026, 11, 1)).ID
		c.Budgets = []*company.Budget{
			{ID: 1, Category: company.AnnualBudget, Subsidiary: company.UK, Currency: company.GBP, Account: company.TentSales, Months: []company.BudgetMonth{{Period: november, Amount: 800_00}}},
			{ID: 2, Category: company.AnnualBudget, Subsidiary: company.UK, Currency: company.GBP, Account: company.Rent, Department: company.Sales, Months: []company.BudgetMonth{{Period: november, Amount: 200_00}}},
		}
		sale(c, company.UK, company.Day(2026, 11, 5), 1000_00)
		rent(c, company.UK, company.Day(2026, 11, 6), 300_00)
	})
	request := november
	request.Compare = "budget"
	effects := map[string]string{}
	answer := r.answer(request)
	for _, row := range answer.Rows {
		effects[row.Labels[0]] = row.Cells[len(row.Cells)-1].Text
	}
	if effects["Total revenue"] != "favourable" || effects["6410 Rent"] != "unfavourable" || effects["Net income"] != "favourable" {
		t.Error(effects)
	}
	has(t, answer, "variance", map[string]string{"Total revenue": "200.00", "6410 Rent": "100.00", "Net income": "100.00", "Net margin %": "-5.00"})
	has(t, answer, "variance_pct", map[string]string{"Total revenue": "25.00"})

	byDepartment := r.answer(ledger.Request{View: "activity", Accounts: []string{"opex"}, Period: "2026-11", Subsidiary: "UK", Compare: "budget", By: []string{"department"}})
	has(t, byDepartment, "variance", map[string]string{"Sales": "-200.00", "(none)": "300.00", "Total": "100.00"})
	request.Period = "2026-10"
	says(t, r.answer(request), "No budget was entered")
}

func TestPriorFiguresAreThoseOfTheEarlierPeriod(t *testing.T) {
	r := emptied(t, company.Group, func(c *company.Company) {
		for month, amount := range map[int]company.Cents{2: 20_00, 3: 30_00, 4: 40_00, 14: 200_00, 15: 300_00, 16: 400_00} {
			sale(c, company.UK, company.Day(2025, 1, 10).AddDate(0, month-1, 0), amount)
		}
		for _, period := range c.Periods {
			if period.Adjust {
				sale(c, company.UK, period.End, 7_00).Period = period.ID
			}
		}
	})
	revenue := ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-02..2026-04", Subsidiary: "UK", By: []string{"month"}, Compare: "prior-year"}
	answer := r.answer(revenue)
	has(t, answer, "amount", map[string]string{"Mar 2026": "300.00", "Total": "907.00"})
	has(t, answer, "prior_year", map[string]string{"Feb 2026": "20.00", "Apr 2026": "40.00"})
	says(t, answer, "!DIFFERS", "!Not tied")

	revenue.Compare = "prior"
	has(t, r.answer(revenue), "prior", map[string]string{"Mar 2026": "200.00", "Apr 2026": "300.00"})

	revenue.Period, revenue.Compare = "2027-03..2027-04", "prior-year"
	if _, isInCalendar := r.facts.Calendar.MonthOf(company.Day(2027, 4, 1)); !isInCalendar {
		revenue.Period = "FY2027"
	}
	byMonth, _ := r.answer(revenue).Figure("Total", "prior_year")
	revenue.By = nil
	has(t, r.answer(revenue), "prior_year", map[string]string{"Total": byMonth.StringFixed(2)})

	cash := r.answer(ledger.Request{View: "balance", Accounts: []string{"cash"}, Period: "2026-02..2026-04", Subsidiary: "UK", By: []string{"month"}, Compare: "prior-year"})
	has(t, cash, "prior_year", map[string]string{"Feb 2026": "20.00", "Mar 2026": "50.00"})
	says(t, cash, "!DIFFERS", "!Not tied")
}

func TestARollForwardExplainsEachBalance(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		setRates(c, 2_000_000, 2_000_000, 2_000_000)
		for _, rate := range c.ConsolidatedRates {
			if company.Find(c.Periods, rate.Period).Name == "Feb 2026" {
				rate.Current = 3_000_000
			}
		}
		sale(c, company.UK, company.Day(2025, 12, 5), 100_00)
		sale(c, company.UK, company.Day(2026, 2, 5), 10_00)
	})
	for _, period := range []string{"2026-01..2026-02", "2026-01-01..2026-02-20"} {
		cash := r.answer(ledger.Request{View: "balance", Accounts: []string{"cash"}, Period: period, By: []string{"month"}})
		for column, want := range map[string]string{"opening": "200.00", "movement": "30.00", "translation": "100.00", "closing": "330.00"} {
			has(t, cash, column, map[string]string{"Feb 2026": want})
		}
		has(t, cash, "opening", map[string]string{"Jan 2026": "200.00"})
	}
	retained := r.answer(ledger.Request{View: "balance", Accounts: []string{"equity"}, Subsidiary: "UK", Period: "2025-12..2026-02", By: []string{"month", "account"}})
	says(t, retained, "Retained Earnings", "Net Income", "move of profit to retained earnings", "Ties to")
}
