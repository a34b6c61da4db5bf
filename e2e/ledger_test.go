package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"nsx/internal/demo/company"
)

const (
	askStatement = `nsx ledger income-statement --period "Oct 2026" --subsidiary UK`
	tied         = "Ties to Income Statement (-200)"
)

// checkStatement compares an answer with the UK's profit for October in the generator's ledger.
func checkStatement(t *testing.T, answer string) {
	t.Helper()
	books, err := company.New(company.Halvermoor, company.Seed)
	if err != nil {
		t.Fatal(err)
	}
	profit := profitOf(books, company.UK, company.Day(2026, time.October, 1), company.Day(2026, time.October, 31))
	contains(t, "the statement", strings.Join(strings.Fields(answer), " "),
		"Oct 2026, closed", "Halvermoor UK Ltd", "GBP", fmt.Sprintf("Net income %.2f ", profit.Float()), tied)
}

func TestTheLedgerAtATerminal(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	checkStatement(t, m.run(m.nsx, "ledger", "income-statement", "--period", "Oct 2026", "--subsidiary", "UK", "--sample"))
}

func TestTheLedgerThroughTheGateway(t *testing.T) {
	t.Parallel()
	steps := []step{
		{Tool: "nsx_ledger", Input: object("view", "income-statement", "period", "Oct 2026", "subsidiary", "UK")},
		{Tool: "nsx_results", Input: object("action", "head", "id", "{{id}}")},
		{Tool: "nsx_ledger", Input: object("view", "cash-flow")},
	}
	for client, converse := range map[string]func(*machine) session{
		"Claude Code": func(m *machine) session { return m.converse(steps...) },
		"the SDK": func(m *machine) session {
			return startGateway(m.t, m.dataDir, m.servers["netsuite"][2:]...).converse(steps...)
		},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			received := m.behindGateway()
			got := converse(m)
			if len(got.Turns) != len(steps) {
				t.Fatalf("the session ended after %d calls", len(got.Turns))
			}
			answer, saved, refusal := got.Turns[0], got.Turns[1], got.Turns[2]
			contains(t, "the briefing", got.Opening, `nsx_ledger {"view":"activity"`)
			if strings.Contains(got.Opening, `"plan"`) {
				t.Errorf("the briefing sends the client through the cache's plan:\n%s", got.Opening)
			}
			checkStatement(t, answer.Saw)
			contains(t, "the saved answer", saved.Saw, "Total revenue")
			contains(t, "the refusal", refusal.Saw, "balance-sheet", "SuiteQL")
			if answer.IsError || answer.Prompted || !refusal.IsError || countCalls(received(), "ns_runReport") != 1 {
				t.Errorf("the connector received %v; the turns are %+v", received(), got.Turns)
			}
		})
	}
}

// The model does as the skill says: it makes the calls that the command prints, and runs it again.
func TestTheLedgerUnderHooks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "install")
	received := m.serveDemo()

	ask := bash(askStatement)
	steps, batches := []step{{Tool: "Skill", Input: object("skill", "nsx:netsuite")}, ask}, 0
	got := m.improvise(func(n int, turns []turn) (step, bool) {
		if n == len(steps) && batches < 5 {
			for _, call := range regexp.MustCompile(`(?m): (ns_\w+) (\{.*\})$`).FindAllStringSubmatch(turns[n-1].Saw, -1) {
				steps = append(steps, step{Tool: call[1], Input: call[2]})
			}
			if len(steps) > n {
				steps = append(steps, ask)
				batches++
			}
		}
		if n == len(steps) {
			return step{}, false
		}
		return steps[n], true
	})
	contains(t, "the briefing", got.Opening, "`nsx ledger activity ")
	contains(t, "the skill", got.Turns[0].Saw, "1. Ask the ledger")
	checkStatement(t, got.Turns[len(got.Turns)-1].Saw)
	// One batch fills the catalog, and one reads the statement.
	if batches != 2 || countCalls(received(), "ns_runReport") != 1 {
		t.Errorf("it took %d batches, and the connector received %v", batches, received())
	}
	for n, turn := range got.Turns[1:] {
		if turn.IsError || turn.Prompted || steps[n+1].Tool != ask.Tool && len(turn.Saw) > 2500 {
			t.Errorf("%s %s gave %+v", steps[n+1].Tool, steps[n+1].Input, turn)
		}
	}
}
