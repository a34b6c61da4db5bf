package ledger_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

// emptied is a sample company with only the transactions that change adds.
func emptied(t *testing.T, name string, change func(c *company.Company), hiddenTables ...string) *rig {
	t.Helper()
	return newRigOf(t, name, company.Seed, func(c *company.Company) {
		c.Transactions, c.Links = nil, nil
		change(c)
	}, hiddenTables...)
}

// post adds a journal, and returns it.
func post(c *company.Company, subsidiary int, day time.Time, lines ...company.Line) *company.Transaction {
	journal := &company.Transaction{Type: company.Journal, Subsidiary: subsidiary, Currency: c.BaseCurrency(subsidiary), Date: day}
	c.Compose(journal, lines)
	c.Add(journal)
	return journal
}

func sale(c *company.Company, subsidiary int, day time.Time, amount company.Cents) *company.Transaction {
	return post(c, subsidiary, day, company.Line{Account: company.Bank, Foreign: amount}, company.Line{Account: company.TentSales, Foreign: -amount})
}

func rent(c *company.Company, subsidiary int, day time.Time, amount company.Cents) *company.Transaction {
	return post(c, subsidiary, day, company.Line{Account: company.Rent, Foreign: amount}, company.Line{Account: company.Bank, Foreign: -amount})
}

func setRates(c *company.Company, current, average, historical company.Rate) {
	for _, rate := range c.ConsolidatedRates {
		rate.Current, rate.Average, rate.Historical = current, average, historical
	}
}

func says(t *testing.T, answer *ledger.Answer, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, isNot := strings.CutPrefix(part, "!"); strings.Contains(text(answer), unwanted) == isNot {
			t.Errorf("want %q in:\n%s", part, text(answer))
		}
	}
}

func has(t *testing.T, answer *ledger.Answer, column string, figures map[string]string) {
	t.Helper()
	for label, want := range figures {
		if got, found := answer.Figure(label, column); !found || got.StringFixed(2) != want {
			t.Errorf("%s of %s is %s, want %s\n%s", column, label, got, want, text(answer))
		}
	}
}

// The figures are those of the worked example in Oracle's help on the translation adjustment.
func TestOraclesWorkedExample(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		setRates(c, 2_000_000, 2_500_000, 3_000_000)
		post(c, company.UK, company.Day(2025, 6, 1),
			company.Line{Account: company.Bank, Foreign: 250_00}, company.Line{Account: company.Loan, Foreign: -100_00},
			company.Line{Account: company.TentSales, Foreign: -100_00}, company.Line{Account: company.ShareCapital, Foreign: -50_00})
	})
	sheet := r.answer(ledger.Request{View: "balance-sheet", Period: "2026-01"})
	has(t, sheet, "balance", map[string]string{
		"Total assets": "500.00", "Total liabilities": "200.00", "Retained Earnings": "250.00", "3000 Share Capital": "150.00",
		"Cumulative Translation Adjustment": "-100.00", "Total liabilities and equity": "500.00",
	})
	says(t, sheet, "Ties to Balance Sheet (-202).")
	has(t, r.answer(ledger.Request{View: "balance", Accounts: []string{"equity"}, Period: "2026-01"}), "balance", map[string]string{"Total": "300.00"})
	has(t, r.answer(ledger.Request{View: "trial-balance", Period: "2026-01"}), "credit", map[string]string{"Total": "600.00"})
}

// smallGroup has a sale of 1,000 and rent of 300 in November, and a sale of 120 that is dated in October and posted in November.
func smallGroup(t *testing.T, hiddenTables ...string) *rig {
	return emptied(t, company.Halvermoor, func(c *company.Company) {
		setRates(c, 2_000_000, 1_500_000, 1_250_000)
		sale(c, company.UK, company.Day(2026, 11, 5), 1000_00)
		rent(c, company.UK, company.Day(2026, 11, 6), 300_00)
		sale(c, company.UK, company.Day(2026, 10, 30), 120_00).Period = c.Period(company.Month, company.Day(2026, 11, 1)).ID
	}, hiddenTables...)
}

var november = ledger.Request{View: "income-statement", Period: "2026-11", Subsidiary: "UK"}

func TestTheBridgeIsNamedAndListed(t *testing.T) {
	r := smallGroup(t)
	answer := r.answer(november)
	has(t, answer, "amount", map[string]string{"Total revenue": "1120.00", "Net income": "820.00", "Net margin %": "73.21"})
	says(t, answer, "Ties to Income Statement (-200), after 120.00 dated outside the period.")
	bridge, _ := answer.BridgeLines()
	says(t, r.answer(bridge), "2026-10-30  Nov 2026", " 120.00", "!1000.00")

	bridge.Period = "2026-10"
	says(t, r.answer(bridge), "-120.00", "after -120.00 dated outside")
	sheet := r.answer(ledger.Request{View: "balance-sheet", Period: "2026-10", Subsidiary: "UK"})
	bridge, _ = sheet.BridgeLines()
	says(t, r.answer(bridge), "Operating Account", "-120.00")
}

// inReports changes the text of every report.
func inReports(old, planted string) func(ledger.Call, string) string {
	return func(call ledger.Call, payload string) string {
		if call.SQL != "" {
			return payload
		}
		return strings.ReplaceAll(payload, old, planted)
	}
}

func TestPlantedDifferencesAreFound(t *testing.T) {
	r := smallGroup(t)
	revenue := ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-11", Subsidiary: "UK"}
	group := ledger.Request{View: "income-statement", Period: "2026-11"}
	for name, test := range map[string]struct {
		request      ledger.Request
		old, planted string
		says         []string
	}{
		"a cent":               {revenue, ":1000}", ":1000.01}", []string{"DIFFERS", "1,120.00 here and 1,000.01 there, a difference of -0.01", "4010 Tents and Shelters (-0.01)"}},
		"a cost":               {november, ":-300}", ":-900}", []string{"820.00 here and 100.00 there, a difference of 600.00", "6410 Rent (-600.00)", "sees only part"}},
		"an unknown account":   {november, "6410 - Rent", "6999 - Fines", []string{"DIFFERS", "a difference of 0.00", "6410 Rent (300.00)", "6999 - Fines (300.00)"}},
		"half the bridge":      {revenue, ":1000}", ":1060}", []string{"DIFFERS", "date against period"}},
		"rounding":             {group, ":1500}", ":1500.4}", []string{"DIFFERS", "rounding in translation"}},
		"other rates":          {group, ":-450}", ":-465}", []string{"DIFFERS", "another period's rates"}},
		"a balance":            {ledger.Request{View: "balance-sheet", Period: "2026-11", Subsidiary: "UK"}, ":820}", ":7000}", []string{"DIFFERS", "1010 Operating Account", "Net Income"}},
		"a trial balance":      {ledger.Request{View: "trial-balance", Period: "2026-11", Subsidiary: "UK"}, ":300}", ":301}", []string{"DIFFERS", "6410 Rent (-1.00)"}},
		"a movement of cash":   {ledger.Request{View: "activity", Accounts: []string{"cash"}, Period: "2026-11", Subsidiary: "UK"}, ":120}", ":125}", []string{"DIFFERS", "(5.00)"}},
		"the prior period":     {ledger.Request{View: "income-statement", Period: "2026-12", Subsidiary: "UK", Compare: "prior"}, ":1000}", ":990}", []string{"Nov 2026: DIFFERS"}},
		"another account":      {revenue, ":-300}", ":-900}", []string{"Ties to", "!DIFFERS"}},
		"costs shown positive": {november, ":-300}", ":300}", []string{"Ties to", "!DIFFERS"}},
		"a report by period":   {revenue, ":1000}", ":1120}", []string{"Ties to Income Statement (-200); the report went by posting period."}},
		"no account numbers":   {november, "6410 - ", "", []string{"Ties to"}},
		"an unreadable report": {revenue, "4010 - Tents and Shelters", "Zelte", []string{"DIFFERS"}},
	} {
		t.Run(name, func(t *testing.T) {
			r.tamper = inReports(test.old, test.planted)
			says(t, r.answer(test.request), test.says...)
		})
	}
}

func TestWhatNoReportHasIsNotTied(t *testing.T) {
	r := smallGroup(t)
	for _, request := range []ledger.Request{
		{View: "activity", Accounts: []string{"revenue"}, Period: "2026-11", Where: "department=Sales"},
		{View: "activity", Accounts: []string{"cash"}, Period: "2026-11"},
		{View: "income-statement", Period: "2026-11", Subsidiary: "consolidated", Where: "subsidiary=UK"},
	} {
		says(t, r.answer(request), "Not tied", "!Ties")
	}
	r.tamper = func(call ledger.Call, payload string) string {
		if call.SQL == "" {
			return `{"error":"Permission Violation: You need  the 'Income Statement' permission"}`
		}
		return payload
	}
	says(t, r.answer(november), "820.00", "Not tied", "'Income Statement' permission")
}

func TestAnotherBookIsNotTiedToThePrimarysReport(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		sale(c, company.UK, company.Day(2026, 11, 5), 1000_00)
		rent(c, company.UK, company.Day(2026, 11, 6), 300_00).OnlyBook = company.TaxBook
	})
	request := november
	request.Book = "tax"
	says(t, r.answer(request), "700.00", "Not tied: Income Statement (-200) gave the primary book's figures")
}

func TestAGapIsNotHiddenInTheTranslationAdjustment(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		setRates(c, 3_000_000, 1_500_000, 1_250_000)
		journal := sale(c, company.UK, company.Day(2026, 10, 5), 1000_00)
		journal.Lines[1].Base = -900_00
	})
	sheet := r.answer(ledger.Request{View: "balance-sheet", Period: "2026-10"})
	has(t, sheet, "balance", map[string]string{"Out of balance": "300.00", "Cumulative Translation Adjustment": "1350.00"})
	says(t, sheet, "not zero but 100.00 GBP in Halvermoor UK Ltd", "DIFFERS", "Likely cause: a role that sees only part")
	says(t, r.answer(ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-10"}), "not zero but 100.00 GBP")
}

func TestARateThatLooksUnsetIsNamed(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		setRates(c, 2_000_000, company.Par, 1_250_000)
		sale(c, company.UK, company.Day(2026, 10, 5), 1000_00)
	})
	says(t, r.answer(ledger.Request{View: "income-statement", Period: "2026-10"}), "looks unset: Halvermoor UK Ltd in Oct 2026")
	says(t, r.answer(ledger.Request{View: "balance", Accounts: []string{"cash"}, Period: "2026-10"}), "2000.00", "!unset")
}

func TestOnlyAnOpenMonthIsNotYetEliminated(t *testing.T) {
	r := newRig(t, company.Group, company.Seed)
	says(t, r.answer(ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-11"}), "Nov 2026 is not yet eliminated")
	says(t, r.answer(ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "2026-10"}), "!eliminated")
	says(t, r.answer(ledger.Request{View: "activity", Accounts: []string{"rent"}, Period: "2026-11"}), "!eliminated")
}

func TestTheReportStandsInForWhatTheRoleCannotRead(t *testing.T) {
	for _, hidden := range []string{"transactionaccountingline", "consolidatedexchangerate", "account", "subsidiary"} {
		t.Run(hidden, func(t *testing.T) {
			r := smallGroup(t, hidden)
			answer := r.answer(ledger.Request{View: "income-statement", Period: "2026-11"})
			says(t, answer, "cannot read the table "+hidden, "NetSuite's own Income Statement (-200)", "by date", "1050.00", "Not tied")
			if hidden != "account" {
				costs := r.answer(ledger.Request{View: "activity", Accounts: []string{"opex"}, Period: "2026-11"})
				has(t, costs, "amount", map[string]string{"Total": "450.00"})
			}
			_, err := r.ledger().Answer(t.Context(), ledger.Request{View: "income-statement", Period: "2026-11", By: []string{"department"}})
			if err == nil || !strings.Contains(err.Error(), hidden) {
				t.Errorf("by department: %v", err)
			}
		})
	}
}

func TestEachSubsidiaryNeedsNoRates(t *testing.T) {
	answer := smallGroup(t, "consolidatedexchangerate").answer(ledger.Request{View: "balance", Accounts: []string{"cash"}, Period: "2026-11", By: []string{"subsidiary"}})
	says(t, answer, "GBP", "820.00", "Not tied", "Currency")
}

func TestTheFiscalYearIsTheSubsidiarysWhereThePeriodsAreHidden(t *testing.T) {
	r := emptied(t, company.Group, func(c *company.Company) {
		sale(c, company.UK, company.Day(2026, 2, 5), 100_00)
		sale(c, company.UK, company.Day(2026, 5, 5), 30_00)
	}, "accountingperiod")
	sheet := r.answer(ledger.Request{View: "balance-sheet", Period: "2026-05", Subsidiary: "UK"})
	has(t, sheet, "balance", map[string]string{"Net Income": "30.00", "3100 Retained Earnings": "100.00"})
	says(t, sheet, "Ties to", "!January")

	r.tamper = func(call ledger.Call, payload string) string {
		return inReports(":30}", ":130}")(call, inReports(":100}", ":0}")(call, payload))
	}
	says(t, r.answer(ledger.Request{View: "balance-sheet", Period: "2026-05", Subsidiary: "UK"}), "the report starts the year in January")
}

func TestAnEmptyConsolidatedViewGivesWayToAnother(t *testing.T) {
	r := emptied(t, company.Halvermoor, func(c *company.Company) {
		c.Views = append(c.Views, &company.View{Named: company.Named{ID: -2, Name: c.Views[0].Name}, Parent: company.Root})
		sale(c, company.US, company.Day(2026, 11, 5), 1000_00)
	})
	r.tamper = func(call ledger.Call, payload string) string {
		if call.Report.Subsidiary == "-1" {
			return fmt.Sprintf(`{"reportData":{},"reportColumns":%s}`, gjson.Get(payload, "reportColumns").Raw)
		}
		return payload
	}
	says(t, r.answer(ledger.Request{View: "income-statement", Period: "2026-11"}), "Ties to")
}
