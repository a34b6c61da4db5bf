package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nsx/internal/install"
)

const (
	cappedTotals = "SELECT t.currency, SUM(t.foreigntotal) AS total FROM transaction t WHERE t.type = 'CustInvc' AND ROWNUM <= 100 GROUP BY t.currency"
	invoiceList  = "SELECT t.id, t.tranid, t.trandate, t.duedate, BUILTIN.DF(t.entity) AS customer, BUILTIN.DF(t.currency) AS currency, t.memo, t.foreigntotal, t.foreignamountunpaid " +
		"FROM transaction t WHERE t.type = 'CustInvc' ORDER BY t.id"
)

func createCustomer() step {
	return step{Tool: "ns_createRecord", Input: object("recordType", "customer", "data", `{"companyName":"Acme","externalId":"acme-1"}`), Approve: true}
}

// doMainJob has the model query, read and write, and checks both what it saw and what the connector got.
func (m *machine) doMainJob() {
	t := m.t
	received := m.serveDemo()
	session := m.converse(
		query(cappedTotals),
		query("SELECT id, name FROM subsidiary ORDER BY id"),
		step{Tool: "ns_runCustomSuiteQL", Input: object("sqlQuery", invoiceList, "pageSize", 1000)},
		bash("nsx results head {{id}}"),
		createCustomer(),
	)
	if len(session.Turns) != 5 {
		t.Fatalf("the session ended after %d calls", len(session.Turns))
	}
	denied, capped, large, head, write := session.Turns[0], session.Turns[1], session.Turns[2], session.Turns[3], session.Turns[4]
	contains(t, "the briefing", session.Opening, "[nsx]")
	contains(t, "the denial", denied.Saw, "rownum-with-aggregate", "FETCH FIRST 100 ROWS ONLY")
	contains(t, "the small result", capped.Saw, "pageSize 500", "pageIndex 0", "Halvermoor", "r_")
	contains(t, "the summary", large.Saw, "[nsx] 1,000 rows × 9 cols saved → ", "partial", "pageIndex")
	contains(t, "nsx results head", head.Saw, "foreigntotal", "partial")
	contains(t, "the refusal", write.Saw, "read_only")
	if !denied.IsError || !write.IsError || write.Prompted || head.IsError || len(large.Saw) > 2500 {
		t.Errorf("the turns are %+v", session.Turns)
	}
	spilled, _ := filepath.Glob(filepath.Join(m.home, ".claude", "projects", "*", "*", "tool-results", "mcp-*"))
	if len(spilled) != 1 || strings.Contains(large.Saw, "exceeds maximum") {
		t.Errorf("the host spilled %q, and the model saw:\n%s", spilled, large.Saw)
	}

	calls := received()
	if len(calls) != 2 || calls[0].Get("arguments.pageSize").Raw != "500" || calls[0].Get("arguments.pageIndex").Raw != "0" || calls[1].Get("arguments.pageSize").Raw != "1000" {
		t.Errorf("the connector received %v", calls)
	}
	contains(t, "the audit log", m.run(m.nsx, "audit", "tail"), "rownum-with-aggregate", "ns_createRecord", "deny")
}

func TestMainJob(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "install")
	m.doMainJob()
}

func TestWithTheBinaryRemoved(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		install   []string
		wantCalls int
	}{
		"a read runs and a write is blocked": {[]string{"install"}, 1},
		"strict blocks both":                 {[]string{"install", "--strict"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			m.run(m.nsx, test.install...)
			m.run(m.nsx, "install")
			platform := install.ThisPlatform()
			m.check(os.Remove(filepath.Join(m.dataDir, "plugin", "libexec", "nsx-"+platform.OS+"-"+platform.Arch)))
			received := m.serveDemo()

			turns := m.converse(query("SELECT id FROM subsidiary"), createCustomer()).Turns
			contains(t, "the block", turns[1].Saw, "is missing")
			if calls := received(); len(calls) != test.wantCalls || !turns[1].IsError || turns[0].IsError != (test.wantCalls == 0) {
				t.Errorf("the connector received %v; the turns are %+v", calls, turns)
			}
			if report, err := m.try(nil, m.nsx, "doctor"); err == nil || !strings.Contains(report, "the installed hook did not run") {
				t.Errorf("nsx doctor gives %v:\n%s", err, report)
			}
		})
	}
}
