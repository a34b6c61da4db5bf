package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// workbookProfit opens the workbook that a close names, and returns its consolidated net income in cents.
func workbookProfit(t *testing.T, folder, summary string) int {
	t.Helper()
	book, err := excelize.OpenFile(filepath.Join(folder, regexp.MustCompile(`[\w-]+\.xlsx`).FindString(summary)))
	if err != nil {
		t.Fatalf("%v, after:\n%s", err, summary)
	}
	defer book.Close()
	rows, err := book.GetRows("Income statement", excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		if len(row) > 1 && strings.TrimSpace(row[0]) == "Net income" {
			profit, err := strconv.ParseFloat(row[1], 64)
			if err != nil {
				t.Fatal(err)
			}
			contains(t, "the summary", summary, fmt.Sprintf("Net income %.2f;", profit))
			return int(math.Round(profit * 100))
		}
	}
	t.Fatalf("no net income in %q", rows)
	return 0
}

// accruals returns a sheet of the parent's accruals for November, and their total in cents.
func accruals(count int) (sheet string, total int) {
	sheet = "Date,Subsidiary,Debit account,Credit account,Amount,Memo,Reversal date\n"
	accounts := []string{"6410", "6420", "6500", "6560"}
	for n := 1; n <= count; n++ {
		sheet += fmt.Sprintf("2026-11-30,Halvermoor Group Inc.,%s,2300,%d.50,November accrual %d,2026-12-01\n", accounts[n%len(accounts)], 100*n, n)
		total += 10_000*n + 50
	}
	return sheet, total
}

func TestACloseWithAStatementAndTwelveAccrualsTakesOneApproval(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	received := m.behindGateway("--company", "group")
	in, out := t.TempDir(), t.TempDir()
	sheet, accrued := accruals(12)
	m.check(os.WriteFile(filepath.Join(in, "accruals.csv"), []byte(sheet), 0o600))
	m.run(m.nsx, "demo", "statement", "--company", "group", "--subsidiary", "UK", "--period", "2026-11", "--out", filepath.Join(in, "uk.ofx"))
	gateway := startGateway(t, m.dataDir, append([]string{"--import-dir", in, "--export-dir", out}, m.servers["netsuite"][2:]...)...)

	var calls, characters, approvals int
	call := func(tool, input string) string {
		got := gateway.take(step{Tool: tool, Input: input, Approve: true})
		t.Logf("%s %s\n%s\n%s", tool, input, got.Prompt, got.Saw)
		if got.IsError {
			t.Fatalf("%s failed", tool)
		}
		calls, characters = calls+1, characters+len(input)+len(got.Saw)
		gateway.mu.Lock()
		defer gateway.mu.Unlock()
		approvals = gateway.prompts
		return got.Saw
	}
	const november = `{"period":"2026-11","budget":"Annual Budget","statement":["1010@UK=uk.ofx"]}`
	before := workbookProfit(t, out, call("nsx_close", november))
	contains(t, "the journals", call("nsx_journals", object("file", "accruals.csv")), "ties to the books: 12 journals and 12 reversals")
	final := call("nsx_close", november)
	if after := workbookProfit(t, out, final); after != before-accrued {
		t.Errorf("the profit went from %d to %d cents, with %d accrued", before, after, accrued)
	}
	if strings.Contains(final, "Not run") || strings.Contains(final, "Out of date") {
		t.Error("the final close is not whole")
	}
	t.Logf("%d calls, %d characters, %d approvals", calls, characters, approvals)
	if calls > 10 || characters > 15_000 || approvals != 1 {
		t.Error("the close took too much")
	}

	december := call("nsx_close", `{"period":"2026-12","budget":"Annual Budget"}`)
	contains(t, "the next month", december, "Dec 2026")
	workbookProfit(t, out, december)
	if creates := countCalls(received(), "ns_createRecord"); creates != 24 || approvals != 1 {
		t.Errorf("%d journals were sent, after %d approvals", creates, approvals)
	}
}
