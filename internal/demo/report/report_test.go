package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
)

type cents = company.Cents

func generate(t testing.TB, name string, seed uint64) *company.Company {
	c, err := company.New(name, seed)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// scope is a subsidiary or view of a company, over some days.
type scope struct {
	*testing.T
	*company.Company
	id       int
	from, to time.Time
}

func (s scope) payload(report int) gjson.Result {
	s.Helper()
	result, err := Run(s.Company, Request{ReportID: &report, SubsidiaryID: &s.id, DateFrom: s.from.Format(time.DateOnly), DateTo: s.to.Format(time.DateOnly)})
	if err != nil {
		s.Fatal(err)
	}
	text, err := json.Marshal(result)
	if err != nil {
		s.Fatal(err)
	}
	return gjson.ParseBytes(text)
}

// column returns one column of a report's sections and accounts, without their
// groups. The root is under "root", and the sum of the details under "details".
func column(payload gjson.Result, id string) map[string]cents {
	figures := map[string]cents{}
	var owner gjson.Result
	payload.Get("reportData").ForEach(func(key, row gjson.Result) bool {
		switch {
		case key.Str == "0":
			figures["root"] = amount(row.Get("summaryLineValues"), id)
		case row.Get("isDetailLine").Bool():
			figures["details"] += amount(row.Get("detailLineValues"), id)
			figures[owner.Get("value").Str] = amount(owner.Get("summaryLineValues"), id)
		case row.Get("label").Str == sectionLabel:
			figures[row.Get("value").Str] = amount(row.Get("summaryLineValues"), id)
		default:
			owner = row
		}
		return true
	})
	return figures
}

func amount(cells gjson.Result, id string) cents {
	_, after, _ := strings.Cut(cells.Raw, `{"`+id+`":`)
	return cents(math.Round(gjson.Parse(after).Num * 100))
}

func (s scope) equal(what string, got, want cents) {
	s.Helper()
	if got != want {
		s.Errorf("%s is %s, want %s", what, got, want)
	}
}

// ledger sums by account the lines that are dated from a day to the scope's end, and of one type if given.
func (s scope) ledger(from time.Time, only company.Type) map[int]cents {
	sums, parent := map[int]cents{}, s.id
	if s.id < 0 {
		parent = s.View(s.id).Parent
	}
	reported := s.Period(company.Month, s.to).ID
	for t, line := range s.Posted(company.PrimaryBook) {
		inScope := line.Subsidiary == s.id || s.id < 0 && s.Within(line.Subsidiary, parent)
		if inScope && !t.Date.Before(from) && !t.Date.After(s.to) && (only == "" || t.Type == only) {
			sums[line.Account] += s.Translate(t, line, parent, reported, company.PrimaryBook)
		}
	}
	return sums
}

func (s scope) profit(from time.Time) (profit cents) {
	for id, sum := range s.ledger(from, "") {
		if company.Find(s.Accounts, id).OnIncomeStatement() {
			profit -= sum
		}
	}
	return profit
}

func TestReportsTieToTheLedger(t *testing.T) {
	for _, name := range company.Names() {
		for seed := range uint64(2) {
			c, random := generate(t, name, seed), rand.New(rand.NewPCG(seed, 0))
			var ids []int
			for _, subsidiary := range c.Subsidiaries {
				ids = append(ids, subsidiary.ID)
			}
			for _, view := range c.Views {
				ids = append(ids, view.ID)
			}
			for _, id := range ids {
				to := company.Day(company.FirstYear, 1, 1+random.IntN(730))
				if seed == 0 { // revaluations and eliminations stand only on a month's last day
					to = c.Period(company.Month, to).End
				}
				t.Run(fmt.Sprint(name, "/", seed, "/", id, "/", to.Format(time.DateOnly)), func(t *testing.T) {
					s := scope{t, c, id, to.AddDate(0, 0, -random.IntN(6)), to}
					s.checkMovements()
					s.checkBalances()
				})
			}
		}
	}
}

func (s scope) checkMovements() {
	income, ledger := column(s.payload(IncomeStatement), "Amount"), column(s.payload(GeneralLedger), "")
	s.equal("the profit", income["Net Profit/(Loss)"], s.profit(s.from))
	s.equal("the sum of the statement's details", income["details"], s.profit(s.from))
	s.equal("the sum of Income Statement Detail", column(s.payload(IncomeStatementDetail), "Amount")["details"], s.profit(s.from))
	s.equal("the sum of the general ledger", ledger["details"], ledger["root"])
	for id, sum := range s.ledger(s.from, "") {
		account := company.Find(s.Accounts, id)
		s.equal(account.Label()+" in the general ledger", ledger[account.Label()], sum)
		if account.OnIncomeStatement() {
			s.equal(account.Label(), income[account.Label()], -sum)
		}
	}
}

func (s scope) checkBalances() {
	sheet, trial := column(s.payload(BalanceSheet), "Amount"), s.payload(TrialBalance)
	debits, credits, closing := column(trial, "Debit"), column(trial, "Credit"), column(s.payload(GeneralLedger), "Balance")
	all, thisYear, revalued := s.ledger(time.Time{}, ""), s.ledger(s.YearStart(s.to), ""), s.ledger(time.Time{}, company.Revaluation)
	s.equal("Total Assets", sheet["Total Assets"], sheet["Total Liabilities & Equity"])
	s.equal("Net Income", sheet["Net Income"], s.profit(s.YearStart(s.to)))
	s.equal("Retained Earnings", sheet[retainedEarnings], s.profit(time.Time{})-sheet["Net Income"]-all[company.RetainedEarnings])
	s.equal("the trial balance's debits", debits["details"], credits["root"])
	if s.id > 0 {
		s.equal("the translation adjustment", sheet[translationAdjustment], -all[company.TranslationAdjustment])
	}

	open := map[string]cents{}
	for _, account := range s.Accounts {
		label, want := account.Label(), all[account.ID]
		balance := debits[label] - credits[label]
		aged := account.Type == "AcctRec" || account.Type == "AcctPay"
		if aged {
			open[account.Type] += balance - revalued[account.ID]
		}
		switch {
		case account.Summary || account.Special == company.SpecialRetainedEarnings || account.Special == company.SpecialTranslation:
		case account.OnIncomeStatement():
			s.equal(label+" in the trial balance", balance, thisYear[account.ID])
		case aged && s.id < 0: // rounded by item, not by line
			s.equal(label+"'s gap in whole units", (balance-want)/100, 0)
		default:
			s.equal(label+" in the trial balance", balance, want)
			s.equal(label+" on the balance sheet", sheet[label].Abs(), want.Abs())
			if running, moved := closing[label]; moved {
				s.equal(label+" closing the general ledger", running, want)
			}
		}
	}
	s.equal("the A/R aging", column(s.payload(ReceivableAging), "empty > Open Balance")["root"], open["AcctRec"])
	s.equal("the A/P aging", column(s.payload(PayableAging), "empty > Open Balance")["root"], -open["AcctPay"])
}

func TestStatementsGoByDateNotByPeriod(t *testing.T) {
	c := generate(t, company.Group, company.Seed)
	s := scope{t, c, company.UK, company.Day(2026, 3, 1), company.Day(2026, 3, 31)}
	var byPeriod cents
	for txn, line := range c.Posted(company.PrimaryBook) {
		if line.Subsidiary == s.id && txn.Period == c.Period(company.Month, s.to).ID && line.Account == company.ProfessionalFees {
			byPeriod += line.Base
		}
	}
	if byDate := column(s.payload(IncomeStatement), "Amount")["6560 - Professional Fees"]; byPeriod != 0 || byDate == 0 {
		t.Errorf("March has audit fees of %s by period and %s by date, want the adjustment period's by date alone", byPeriod, byDate)
	}
}

// The figures are those of the worked example in Oracle's help on the translation adjustment.
func TestTranslationAdjustmentOfOraclesExample(t *testing.T) {
	c := generate(t, company.Halvermoor, company.Seed)
	c.Transactions, c.Links = nil, nil
	for _, rate := range c.ConsolidatedRates {
		rate.Current, rate.Average, rate.Historical = 2_000_000, 2_500_000, 3_000_000
	}
	journal := &company.Transaction{Type: company.Journal, Subsidiary: company.UK, Currency: company.GBP, Date: company.Day(2025, 6, 1)}
	c.Compose(journal, []company.Line{
		{Account: company.Bank, Foreign: 250_00},
		{Account: company.Loan, Foreign: -100_00},
		{Account: company.TentSales, Foreign: -100_00},
		{Account: company.ShareCapital, Foreign: -50_00},
	})
	c.Add(journal)

	s := scope{t, c, company.Consolidated, company.Day(2026, 1, 1), company.Day(2026, 1, 31)}
	sheet := column(s.payload(BalanceSheet), "Amount")
	for row, want := range map[string]cents{
		"Total Assets": 500_00, "Long Term Liabilities": 200_00, retainedEarnings: 250_00, "3000 - Share Capital": 150_00, translationAdjustment: -100_00,
	} {
		s.equal(row, sheet[row], want)
	}
}

func TestDetailReportsHaveTheRealShape(t *testing.T) {
	s := scope{t, generate(t, company.Group, company.Seed), company.Europe, company.Day(2026, 2, 28), company.Day(2026, 2, 28)}
	for report, parts := range map[int][]string{
		IncomeStatementDetail: {
			`{"Amount":"NaN"}`, `{"Date":"Sat, 28 Feb 2026 00:00:00 GMT"}`, `"currency":"€"`,
			`{"Account (Line): Name":"6400 - Premises\u00016410 - Rent"},{"Accounting Period: Name":"Feb 2026"},{"Amount":-9500}`,
		},
		GeneralLedger: {`{"id":"","label":"","path":""}`, `{"":9500},{"Balance":104500}`},
	} {
		payload := s.payload(report)
		for _, part := range parts {
			if !strings.Contains(payload.Raw, part) {
				t.Errorf("%s lacks %s", payload.Get("title"), part)
			}
		}
	}
}

func TestWithoutOneWorldAReportNeedsNoSubsidiary(t *testing.T) {
	c := generate(t, company.Single, company.Seed)
	for _, listing := range List(c) {
		result, err := Run(c, Request{ReportID: &listing.ID, DateFrom: "2026-12-01", DateTo: "2026-12-31"})
		if err != nil || len(result.Rows) < 10 || listing.HasSubsidiaryFilter {
			t.Errorf("%+v: %v", listing, err)
		}
	}
}

func BenchmarkConsolidatedBalanceSheet(b *testing.B) {
	c := generate(b, company.Group, company.Seed)
	for b.Loop() {
		if _, err := Run(c, Request{ReportID: new(BalanceSheet), SubsidiaryID: new(company.Consolidated), DateTo: "2026-12-31"}); err != nil {
			b.Fatal(err)
		}
	}
}
