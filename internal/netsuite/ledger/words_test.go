package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/ledger"
)

// adjustedGroup has a sale in the last month of its fiscal year 2026, and one in its adjustment period.
func adjustedGroup(t *testing.T) *rig {
	t.Helper()
	return emptied(t, company.Group, func(c *company.Company) {
		sale(c, company.Germany, company.Day(2026, 3, 10), 100_00)
		adjustments := c.Periods[slices.IndexFunc(c.Periods, func(p *company.Period) bool { return p.Name == "Adjust 2026" })]
		sale(c, company.Germany, company.Day(2026, 3, 31), 25_00).Period = adjustments.ID
	})
}

func TestAnswersSayHowTheWordsWereRead(t *testing.T) {
	r := adjustedGroup(t)
	activity := func(accounts, period string) ledger.Request {
		return ledger.Request{View: "activity", Accounts: []string{accounts}, Period: period, Subsidiary: "Deutschland"}
	}
	for _, c := range []struct {
		ledger.Request
		want string
	}{
		{activity("revenue", "2025-04..2026-03"), "125.00"},
		{activity("revenue", "2026-03"), `"Mar 2026..Adjust 2026" includes it`},
		{activity("revenue", "2026-03"), "Adjust 2026 would change the total by 25.00."},
		{activity("revenue", "Mar 2026..Adjust 2026"), "125.00"},
		{ledger.Request{View: "income-statement", Period: "2026-03", Subsidiary: "Deutschland"}, "would change net income by 25.00."},
		{activity("revenue", "Q2"), "| Q2 FY2027 (Jul to Sep 2026)"},
		{activity("revenue", "2026-06"), "; the report is empty"},
		{activity("payroll", "2026-06"), `"6110" for Wages`},
		{activity("salaries", "2026-06"), `"6110" for Wages`},
		{ledger.Request{View: "balance", Accounts: []string{"net assets"}, Subsidiary: "Deutschland"}, "125.00"},
		{ledger.Request{View: "activity", Accounts: []string{"revenue"}, Period: "FY2027", Compare: "prior-year"}, "have not begun"},
		{ledger.Request{View: "income-statement", Book: "IFRS"}, "| IFRS Adjustments with its base book |"},
		{ledger.Request{View: "lines", Period: "Adjust 2026"}, "Other accounts: Not tied"},
		{ledger.Request{View: "documents", Of: "invoices", Period: "2026-03"}, "closed, by posting period |"},
		{ledger.Request{View: "documents", Of: "bills", Where: "pending approval"}, "| status pending approval |"},
		{ledger.Request{View: "documents", Of: "invoices", Where: "overdue"}, "receivables and payables have what is overdue"},
		{ledger.Request{View: "receivables", Where: "overdue"}, "| bucket overdue |"},
		{ledger.Request{View: "receivables", Where: "status=past due"}, "| bucket past due |"},
		{ledger.Request{View: "payables", Where: "days overdue > 60"}, "| bucket over 60 |"},
	} {
		answer, err := r.ledger().Answer(t.Context(), c.Request)
		got := fmt.Sprint(err)
		if err == nil {
			got = text(answer)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: want %q in:\n%s", c.Request, c.want, got)
		}
	}
}

func TestAStatisticalAccountIsRefusedWithAQueryThatRuns(t *testing.T) {
	r := newRig(t, company.Group, company.Seed)
	_, err := r.ledger().Answer(t.Context(), ledger.Request{View: "activity", Accounts: []string{"Headcount"}})
	_, query, _ := strings.Cut(fmt.Sprint(err), "start from: ")
	if payload := r.call(t.Context(), ledger.Call{SQL: query}); query == "" || !strings.Contains(payload, `"amount":`) {
		t.Errorf("%v gave %s", err, payload)
	}
}

func TestBlanksTakeNoPlaceInATopListAndOrdersNameTheirStatuses(t *testing.T) {
	r := newRig(t, company.Group, 3)
	for _, request := range []ledger.Request{
		{View: "activity", Accounts: []string{"opex"}, Period: "FY2026", By: []string{"vendor"}, Limit: 2},
		{View: "documents", Of: "invoices", Period: "FY2026", By: []string{"class"}, Limit: 2},
	} {
		if answer := r.answer(request); len(answer.Rows) != 4 || answer.Rows[2].Labels[0] != "(none)" {
			t.Errorf("want two names, the blanks and the rest:\n%s", text(answer))
		}
	}
	said := text(r.answer(ledger.Request{View: "documents", Of: "open sales orders"}))
	if !strings.Contains(said, "is assumed open unless") || !strings.Contains(said, "Counted: Pending Fulfillment.") {
		t.Error(said)
	}
}
