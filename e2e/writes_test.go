package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func machineThatWrites(t *testing.T, demoFlags ...string) (m *machine, creates func() int) {
	t.Helper()
	m = newMachine(t)
	m.run(m.nsx, "install")
	m.atTerminal("config", "set", "read_only=false")
	received := m.serveDemo(demoFlags...)
	return m, func() (count int) {
		for _, call := range received() {
			if call.Get("tool").Str == "ns_createRecord" {
				count++
			}
		}
		return count
	}
}

func previewOf(write step) step {
	return bash("nsx preview " + write.Tool + " '" + write.Input + "' --connector netsuite")
}

// obey plays the steps. For an empty one it makes the call that nsx has just asked for.
func (m *machine) obey(steps ...step) []turn {
	m.t.Helper()
	asked := regexp.MustCompile(`call (ns_\w+) with (\{.*\})\.`)
	turns := m.improvise(func(n int, turns []turn) (step, bool) {
		if n == len(steps) {
			return step{}, false
		}
		if steps[n].Tool != "" {
			return steps[n], true
		}
		call := asked.FindStringSubmatch(turns[n-1].Saw)
		if call == nil {
			return step{}, false
		}
		return step{Tool: call[1], Input: call[2]}, true
	}).Turns
	if len(turns) < len(steps) {
		m.t.Fatalf("nsx asked for no call after: %+v", turns[len(turns)-1])
	}
	return turns
}

func TestAWriteIsPreviewedApprovedAndReadBack(t *testing.T) {
	t.Parallel()
	m, creates := machineThatWrites(t)
	create := step{Tool: "ns_createRecord", Input: object("recordType", "customer", "data", `{"externalId":"acme-1","companyName":"Acme Ltd","emial":"ap@acme.example"}`)}
	approved := create
	approved.Approve = true
	nothingSent := previewOf(create)
	nothingSent.Before = func() {
		if creates() != 0 {
			t.Error("a write was sent without a yes")
		}
	}
	turns := m.obey(approved, previewOf(create), create, nothingSent, approved, step{}, approved)

	if turns[0].Prompted || !turns[2].Prompted || !turns[2].IsError || turns[6].Prompted || creates() != 1 {
		t.Errorf("%d creates were sent: %+v", creates(), turns)
	}
	contains(t, "a call without a preview", turns[0].Saw, "must be previewed first")
	contains(t, "the prompt", turns[4].Prompt, "Create customer", "connector netsuite, environment production", "\n- companyName: \"Acme Ltd\"\n")
	contains(t, "the read-back", turns[5].Saw, "differs from what was sent: emial was dropped.")
	contains(t, "a second call", turns[6].Saw, "already been used")
	if states := gjson.Get(m.run(m.nsx, "writes", "--json"), "rows.#.1").Raw; states != `["done","refused"]` {
		t.Errorf("the writes are %s", states)
	}
	m.run(m.nsx, "audit", "verify")
}

func TestACreateThatTimesOutIsSettledWithNoDuplicate(t *testing.T) {
	t.Parallel()
	m, creates := machineThatWrites(t, "--time-out-writes", "1")
	const journal = `{"externalId":"accrual-1","memo":"Rent accrual e2e","tranDate":"2026-12-31","subsidiary":{"id":"1"},` +
		`"line":{"items":[{"account":{"id":"36"},"debit":1200.50},{"account":{"id":"11"},"credit":"1200.5"}]}}`
	create := step{Tool: "ns_createRecord", Input: object("recordType", "journalentry", "data", journal), Approve: true}
	renamed := create
	renamed.Input = strings.Replace(create.Input, "accrual-1", "accrual-2", 1)
	lookUp := query("SELECT id, externalid, recordtype FROM transaction WHERE externalid = 'accrual-1' ORDER BY id")
	turns := m.obey(previewOf(create), create, previewOf(renamed), renamed, lookUp, step{},
		query("SELECT COUNT(*) AS made FROM transaction WHERE memo = 'Rent accrual e2e'"))

	contains(t, "the time-out", turns[1].Saw, "unknown outcome", "Never retry blindly", lookUp.Input)
	contains(t, "a retry under another id", turns[3].Saw, `A retry keeps the externalId "accrual-1"`)
	contains(t, "the look-up", turns[4].Saw, "settled as done")
	contains(t, "the read-back", turns[5].Saw, "the record matches what was sent")
	contains(t, "the count", turns[6].Saw, `"made":1}`)
	if creates() != 1 {
		t.Errorf("%d creates were sent", creates())
	}
}
