package e2e

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"nsx/internal/demo/company"
)

// checkClose compares the summary of the UK's close with its profit in the generator's ledger.
func checkClose(t *testing.T, summary string, month time.Month) {
	t.Helper()
	books, err := company.New(company.Halvermoor, company.Seed)
	if err != nil {
		t.Fatal(err)
	}
	profit := profitOf(books, company.UK, company.Day(2026, month, 1), company.Day(2026, month+1, 0))
	contains(t, "the close", summary, ".xlsx", "Halvermoor UK Ltd", fmt.Sprintf("Net income %.2f;", profit.Float()), "FAILED: Nothing waits for approval")
	if len(summary) > 2000 {
		t.Errorf("the summary has %d characters", len(summary))
	}
}

func TestEachMonthClosesInOneCallThroughTheGateway(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.behindGateway()
	got := m.converse(
		step{Tool: "nsx_close", Input: object("subsidiary", "UK")},
		step{Tool: "nsx_close", Input: object("subsidiary", "UK", "period", "2026-11")},
		step{Tool: "nsx_recipe", Input: object("action", "show", "name", "../config.toml")},
	)
	for i, month := range []time.Month{time.October, time.November} {
		checkClose(t, got.Turns[i].Saw, month)
		if got.Turns[i].IsError || got.Turns[i].Prompted {
			t.Errorf("the close of %s gave %+v", month, got.Turns[i])
		}
	}
	contains(t, "a path in place of a name", got.Turns[2].Saw, "there is no recipe")
}

func TestAfterAnAccrualTheCloseHasItAndAnEarlierFigureSaysThatItDoesNot(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.behindGateway()
	accrual := object("recordType", "journalentry", "data", fmt.Sprintf(`{"externalId":"accrual-1","subsidiary":{"id":"2"},"tranDate":"2026-11-30","memo":"Accrual",`+
		`"line":{"items":[{"account":{"id":"%d"},"debit":1000},{"account":{"id":"%d"},"credit":1000}]}}`, company.Training, company.Accruals))
	closeNovember := step{Tool: "nsx_close", Input: object("subsidiary", "UK", "period", "2026-11")}
	gateway := startGateway(t, m.dataDir, append([]string{"--export-dir", t.TempDir()}, m.servers["netsuite"][2:]...)...)
	earlier := regexp.MustCompile(`r_[0-9a-f]{6}`).FindString(gateway.take(step{Tool: "nsx_ledger", Input: object("view", "income-statement", "subsidiary", "UK", "period", "2026-11")}).Saw)
	got := gateway.converse(
		closeNovember,
		step{Tool: "nsx_preview", Input: `{"tool":"ns_createRecord","input":` + accrual + `}`},
		step{Tool: "ns_createRecord", Input: accrual, Approve: true},
		step{Tool: "nsx_results", Input: object("action", "head", "id", earlier)},
		step{Tool: "nsx_results", Input: object("action", "refresh", "id", earlier)},
		closeNovember,
	)
	before, shown, refreshed, after := got.Turns[0].Saw, got.Turns[3].Saw, got.Turns[4].Saw, got.Turns[5].Saw
	contains(t, "the first close", before, "Net income 223575.97;")
	contains(t, "the earlier statement", shown, "Out of date", `"action":"refresh"`)
	contains(t, "the refreshed statement", refreshed, "222575.97")
	contains(t, "the second close", after, "Net income 222575.97;")
}

// The model does as the skill says: it makes the calls that the command prints, and runs it again.
func TestTheCloseUnderHooks(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.run(m.nsx, "install")
	received := m.serveDemo()

	ask := bash("nsx close --subsidiary UK")
	steps, batches := []step{{Tool: "Skill", Input: object("skill", "nsx:close")}, ask}, 0
	got := m.improvise(func(n int, turns []turn) (step, bool) {
		if n == len(steps) && batches < 6 {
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
	contains(t, "the skill", got.Turns[0].Saw, "Run `nsx close`")
	checkClose(t, got.Turns[len(got.Turns)-1].Saw, time.October)
	// One batch fills the catalog, one reads the books, and one finds the documents behind the movements.
	t.Logf("%d batches, %d calls", batches, len(received()))
	if batches > 3 {
		t.Errorf("it took %d batches", batches)
	}
}
