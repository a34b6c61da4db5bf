package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestASecondSessionKnowsTheAccount(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "install")
	received := m.serveDemo()

	// The first session does as the skill says: it makes whatever calls the fill prints, until it prints none.
	fill := bash("nsx cache fill")
	steps := []step{{Tool: "Skill", Input: object("skill", "nsx:init")}, fill}
	first := m.improvise(func(n int, turns []turn) (step, bool) {
		if n == len(steps) && steps[n-1].Input == fill.Input {
			calls := regexp.MustCompile(`(?m): (ns_\w+) (\{.*\})$`).FindAllStringSubmatch(turns[n-1].Saw, -1)
			for _, call := range calls {
				steps = append(steps, step{Tool: call[1], Input: call[2]})
			}
			if len(calls) > 0 && n < 100 {
				steps = append(steps, fill)
			} else {
				steps = append(steps, bash("nsx profile"))
			}
		}
		if n == len(steps) {
			return step{}, false
		}
		return steps[n], true
	})
	last := len(first.Turns) - 1
	contains(t, "the first briefing", first.Opening, "Nothing is cached", "nsx:netsuite", "nsx:refresh", "nsx:doctor")
	contains(t, "the skill", first.Turns[0].Saw, "Run `nsx cache fill`")
	contains(t, "the status at the end", first.Turns[last-1].Saw, "fresh")
	contains(t, "the profile", first.Turns[last].Saw, "Halvermoor UK Ltd", "GBP")

	calls := len(received())
	second := m.converse(bash(`nsx reports search "which report shows AR aging?"`))
	contains(t, "the second briefing", second.Opening, `2 "Halvermoor UK Ltd" GBP`, `Open periods: "Nov 2026"`, "nsx reports search")
	contains(t, "the answer", second.Turns[0].Saw, "A/R Aging Summary", `{"reportId":274,"dateTo":"YYYY-MM-DD","subsidiaryId":<number>}`)
	if now := len(received()); calls == 0 || now != calls {
		t.Errorf("the connector had %d calls after the first session and %d after the second", calls, now)
	}
}

func TestTheExplorerHasNoToolThatChangesOrLeavesTheMachine(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "install")
	m.serveDemo()
	// The host lists each agent to the model, with its tools.
	_, listed, found := strings.Cut(m.converse().Opening, "nsx:ns-explorer")
	line, _, _ := strings.Cut(listed, "\n")
	if !found {
		t.Fatal("the host does not offer the agent")
	}
	contains(t, "the agent's entry", line, "except Edit, Write, NotebookEdit, WebFetch, WebSearch, Agent")
}
