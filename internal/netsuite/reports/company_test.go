package reports

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"nsx/internal/demo/company"
	"nsx/internal/demo/report"
	"nsx/internal/table"
)

// run is one report of a sample company for April to October, the first seven months of the group's year.
type run struct {
	*company.Company
	id, subsidiary int
}

func (run) days() (from, to time.Time) {
	return company.Day(2026, time.April, 1), company.Day(2026, time.October, 31)
}

func (r run) flatten(t *testing.T) Report {
	t.Helper()
	from, to := r.days()
	wire, err := report.Run(r.Company, report.Request{ReportID: &r.id, SubsidiaryID: &r.subsidiary, DateFrom: from.Format(time.DateOnly), DateTo: to.Format(time.DateOnly)})
	if err != nil {
		t.Fatal(err)
	}
	payload, err := json.Marshal(wire)
	if err != nil {
		t.Fatal(err)
	}
	return flatten(t, string(payload))
}

// amount returns a line's amount in the report's currency, or 0 for another subsidiary's line.
func (r run) amount(t *company.Transaction, line *company.Line) company.Cents {
	_, to := r.days()
	if view := r.View(r.subsidiary); view != nil && r.Within(line.Subsidiary, view.Parent) {
		return r.Translate(t, line, view.Parent, r.Period(company.Month, to).ID, company.PrimaryBook)
	}
	if line.Subsidiary == r.subsidiary {
		return line.Base
	}
	return 0
}

// ledger adds up, by account, debit minus credit from a day to the end of the run.
func (r run) ledger(from time.Time, counts func(*company.Account) bool) map[string]company.Cents {
	_, to := r.days()
	sums := map[string]company.Cents{}
	for t, line := range r.Posted(company.PrimaryBook) {
		account := company.Find(r.Accounts, line.Account)
		if !t.Date.Before(from) && !t.Date.After(to) && counts(account) {
			sums[account.Number+"|"+account.Name] += r.amount(t, line)
		}
	}
	return withoutZeros(sums)
}

func withoutZeros(sums map[string]company.Cents) map[string]company.Cents {
	maps.DeleteFunc(sums, func(_ string, sum company.Cents) bool { return sum == 0 })
	return sums
}

// byAccount totals the rows of one kind by account number and name. Each column is added with its sign.
func byAccount(t *testing.T, flat *table.Table, kind string, signs map[string]company.Cents) map[string]company.Cents {
	t.Helper()
	text := func(name string, row int) string {
		if c, err := flat.Column(name); err == nil {
			return c.Text(row)
		}
		return ""
	}
	groups := map[string][]int{}
	for row := range flat.Len() {
		if account := text(AccountNumberColumn, row) + "|" + text(AccountNameColumn, row); text(KindColumn, row) == kind {
			groups[account] = append(groups[account], row)
		}
	}
	sums := map[string]company.Cents{}
	for name, sign := range signs {
		c, err := flat.Column(name)
		if err != nil {
			t.Fatal(err)
		}
		for account, rows := range groups {
			sum, refusal := flat.Sum(c, rows)
			cents, err := sum.Mul64(100).Int64()
			if refusal != nil || err != nil {
				t.Fatal(refusal, err)
			}
			sums[account] += sign * company.Cents(cents)
		}
	}
	return withoutZeros(sums)
}

// expect returns the generator's figures for a report, and how its columns make debit minus credit.
// A report with rows that are worked out, such as Retained Earnings, is compared on some accounts only.
func (r run) expect() (want, signs map[string]company.Cents, isWhole bool) {
	from, _ := r.days()
	ofType := func(kind string) func(*company.Account) bool {
		return func(a *company.Account) bool { return a.Type == kind }
	}
	switch r.id {
	case report.GeneralLedger:
		return r.ledger(from, func(*company.Account) bool { return true }), map[string]company.Cents{"Amount": 1}, true
	case report.TrialBalance:
		return r.ledger(time.Time{}, ofType("Bank")), map[string]company.Cents{"Debit": 1, "Credit": -1}, false
	case report.BalanceSheet:
		return r.ledger(time.Time{}, ofType("Bank")), map[string]company.Cents{"Amount": 1}, false
	case report.ReceivableAging:
		return r.open("AcctRec"), map[string]company.Cents{"Total": 1}, true
	case report.PayableAging:
		return r.open("AcctPay"), map[string]company.Cents{"Total": -1}, true
	}
	return r.ledger(from, (*company.Account).OnIncomeStatement), map[string]company.Cents{"Amount": -1}, true
}

// open adds up the open items on one type of account. An aging names no accounts.
func (r run) open(accountType string) map[string]company.Cents {
	_, to := r.days()
	var sum company.Cents
	for _, item := range r.OpenItems(to) {
		left := *item.Line
		left.Base = item.Base
		if company.Find(r.Accounts, left.Account).Type == accountType {
			sum += r.amount(item.Transaction, &left)
		}
	}
	return withoutZeros(map[string]company.Cents{"|": sum})
}

func TestSampleReportsEqualTheirLedgers(t *testing.T) {
	for _, name := range company.Names() {
		books, err := company.New(name, 1)
		if err != nil {
			t.Fatal(err)
		}
		// One subsidiary for each base currency, and the last consolidated view.
		var ids []int
		seen := map[int]bool{}
		for _, subsidiary := range books.Subsidiaries {
			if currency := books.BaseCurrency(subsidiary.ID); !seen[currency] {
				seen[currency] = true
				ids = append(ids, subsidiary.ID)
			}
		}
		if len(books.Views) > 0 {
			ids = append(ids, books.Views[len(books.Views)-1].ID)
		}
		for _, listing := range report.List(books) {
			t.Run(fmt.Sprint(name, " ", listing.ID), func(t *testing.T) {
				subsidiaries, compared := ids, 0
				if !listing.HasSubsidiaryFilter {
					subsidiaries = ids[:1]
				}
				for _, subsidiary := range subsidiaries {
					compared += run{Company: books, id: listing.ID, subsidiary: subsidiary}.compare(t)
				}
				if compared == 0 {
					t.Error("no figure was compared")
				}
			})
		}
	}
}

// compare checks the detail rows, and the accounts above them, and returns how many figures the generator has.
func (r run) compare(t *testing.T) int {
	flat := r.flatten(t)
	want, signs, isWhole := r.expect()
	if !flat.HasFigures {
		if len(want) > 0 {
			t.Errorf("subsidiary %d has no figures, want %v", r.subsidiary, want)
		}
		return 0
	}
	kinds := []string{Detail, Account}
	if strings.Contains(flat.Title, "Aging") {
		kinds = []string{Detail, Total}
	}
	for _, kind := range kinds {
		got := byAccount(t, flat.Table, kind, signs)
		maps.DeleteFunc(got, func(account string, _ company.Cents) bool { return !isWhole && want[account] == 0 })
		if !maps.Equal(got, want) {
			t.Errorf("subsidiary %d, %s rows:\n got %v\nwant %v", r.subsidiary, kind, got, want)
		}
	}
	return len(want)
}
