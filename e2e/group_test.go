package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/company"
	"nsx/internal/demo/report"
)

// profitOf adds up a subsidiary's income less its expenses over some days, straight from the generator's ledger.
func profitOf(books *company.Company, subsidiary int, from, to time.Time) (profit company.Cents) {
	for t, line := range books.Posted(company.PrimaryBook) {
		if line.Subsidiary == subsidiary && !t.Date.Before(from) && !t.Date.After(to) && company.Find(books.Accounts, line.Account).OnIncomeStatement() {
			profit -= line.Base
		}
	}
	return profit
}

func TestMainJobOnTheGroup(t *testing.T) {
	t.Parallel()
	const seed = 7
	m := newMachine(t)
	books, err := company.New(company.Group, seed)
	m.check(err)
	parent := books.Subsidiaries[0]
	profit := fmt.Sprintf("%.2f", profitOf(books, parent.ID, company.Day(2026, time.April, 1), company.Day(2026, time.October, 31)).Float())

	m.run(m.nsx, "install")
	received := m.serveDemo("--company", company.Group, "--seed", fmt.Sprint(seed))
	session := m.converse(
		query(cappedTotals),
		step{Tool: "ns_getSubsidiaries", Input: "{}"},
		step{Tool: "ns_runReport", Input: object("reportId", report.IncomeStatementDetail, "subsidiaryId", parent.ID, "dateFrom", "2026-04-01", "dateTo", "2026-10-31")},
		bash("nsx results agg {{id}} --where kind=detail --by Date:month --sum Amount"),
		createCustomer(),
	)
	if len(session.Turns) != 5 {
		t.Fatalf("the session ended after %d calls", len(session.Turns))
	}
	denied, large, monthly, write := session.Turns[0], session.Turns[2], session.Turns[3], session.Turns[4]
	contains(t, "the denial", denied.Saw, "rownum-with-aggregate")
	contains(t, "the summary", large.Saw, "cols saved → ", parent.Name, "2026-04-01 to 2026-10-31", "detail rows: Amount "+profit+".", "The result is complete.")
	contains(t, "the months", monthly.Saw, "2026-04", "2026-10", "sum_Amount = "+profit+".")
	contains(t, "the refusal", write.Saw, "read_only")
	if !denied.IsError || !write.IsError || write.Prompted || len(large.Saw) > 4000 || strings.Contains(large.Saw, "not match") || strings.Contains(large.Saw, "NaN") {
		t.Errorf("the turns are %+v", session.Turns)
	}
	if calls := received(); len(calls) != 2 || calls[1].Get("arguments.subsidiaryId").Int() != int64(parent.ID) {
		t.Errorf("the connector received %v", calls)
	}
}
