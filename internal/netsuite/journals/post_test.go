package journals_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/gateway/approval"
	"nsx/internal/guard"
	"nsx/internal/hook"
	"nsx/internal/netsuite/tool"
	"nsx/internal/rawjson"
)

const (
	header   = "Journal,Date,Subsidiary,Debit account,Credit account,Amount,Memo,Reversal date\n"
	rent     = "1,2026-12-15,1,6410,2300,1200.50,Rent,2026-12-31\n"
	power    = "2,2026-12-15,1,6420,2300,310,Power,\n"
	software = "3,2026-12-16,1,6500,2300,99,Licences,\n"
)

func TestARerunPostsOnlyWhatIsMissingAndReportsWhatChanged(t *testing.T) {
	a := newAccount(t, company.Group)
	a.expect(header+rent+power, 3, "ties to the books: 2 journals and 1 reversal", "3 sent now", "debits and credits 1,510.50 USD")
	a.expect(header+rent+power, 3, "ties to the books", "0 sent now")
	if len(a.prompts) != 1 {
		t.Errorf("the person was asked %d times", len(a.prompts))
	}
	for _, edit := range [][3]string{
		{"1200.50", "1300", "posted with debits of 1,200.50 USD"},
		{"6410", "6200", "other accounts"},
		{"Rent", "Office", `the memo "Rent"`},
		{"1,2026-12-15", "1,2026-11-30", "posted on 2026-12-15"},
		{"1,2026-12-15,1,6410,2300,1200.50,Rent", "1,2026-12-15,1,6200,1400,7,Other", "posted with debits"},
		{"1,2026-12-15,1,6410,2300,1200.50", "9,2026-12-15,1,6410,2300,5", "posted with debits"},
		{"2026-12-31", "2026-12-30", "posted on 2026-12-31"},
		{"2026-12-31", "", "the sheet has no reversal"},
	} {
		a.expect(header+strings.Replace(rent, edit[0], edit[1], 1)+power, 3, "row 2: changed", edit[2], "does not tie")
	}
	renumbered := header + "1" + software[1:] + "2" + rent[1:] + "3" + power[1:]
	a.expect(renumbered, 4, "ties to the books", "1 sent now")

	nextMonth := strings.ReplaceAll(header+rent+power, "2026-12", "2027-01")
	a.expect(nextMonth, 7, "3 sent now")

	another := header + strings.Replace(power, "310", "45", 1)
	a.expect(another, 7, "row 2: changed")
	if text, ok := a.post(another, "2"); !ok || !strings.Contains(a.prompts[len(a.prompts)-1], "Warning: it resembles") {
		t.Errorf("as new: %s\n%s", text, a.prompts)
	}
	a.expect(another, 8, "0 sent now")
}

func TestNothingIsSentWithoutAYesThatStillHolds(t *testing.T) {
	a := newAccount(t, company.Halvermoor)
	sheet := header + rent + power
	a.configure("read_only = true\n")
	a.expect(sheet, 0, "read_only")
	a.configure("read_only = false\nwrite_types = [\"customer\"]\n")
	a.expect(sheet, 0, "write_types")
	a.configure("read_only = false\n")
	a.expect(sheet+strings.Replace(software, "2026-12-16", "2026-03-16", 1), 0, "row 4: the date 2026-03-16", "closed period")
	if a.prompts != nil {
		t.Errorf("the person was asked: %s", a.prompts)
	}

	a.answer = approval.Declined
	a.expect(sheet, 0, "the user declined")
	a.answer, a.onAsk = approval.Approved, func() { a.configure("read_only = true\n") }
	a.expect(sheet, 0, "checked again after their answer", "read_only")

	// A yes at the terminal is for the journals that were shown.
	a.configure("read_only = false\n")
	a.answer, a.onAsk = approval.OnHold, nil
	a.expect(sheet, 0, "Held")
	a.approveHeld()
	a.expect(sheet+software, 0, "Held")
	a.expect(strings.Replace(sheet, "310", "311", 1), 0, "Held")
	a.expect(sheet, 3, "3 sent now")
}

func TestAnEditThatIsPostedWhileTheQuestionWaitsVoidsTheYes(t *testing.T) {
	a := newAccount(t, company.Halvermoor)
	a.onAsk = func() {
		a.onAsk = nil
		a.expect(header+strings.Replace(power, "310", "320", 1), 1)
	}
	a.expect(header+power, 1, "while the question waited")
}

func TestNoReversalFollowsAJournalThatWasRefused(t *testing.T) {
	a := newAccount(t, company.Halvermoor)
	a.write = func(_ func() (guard.Result, error), release func() error) (guard.Result, error) {
		a.write = nil
		return guard.Result{Blocks: []string{`{"success":false,"error":"HTTP 400: Please enter value(s) for: Department."}`}}, release()
	}
	a.expect(header+rent+power, 0, "Sending stopped at row 2", "Department")
	a.expect(header+rent+power, 3, "3 sent now")
}

func TestUnderHooksOneApprovalLetsEachJournalPassOnce(t *testing.T) {
	a := newAccount(t, company.Halvermoor)
	a.underHooks, a.answer = true, approval.OnHold
	agent := &agent{account: a, sheet: header + rent + power}
	if text := agent.untilWrites(); !strings.Contains(text, "Held") {
		t.Fatal(text)
	}
	a.approveHeld()
	calls := gjson.Get(agent.untilWrites(), "calls").Array()
	if len(calls) != 3 {
		t.Fatalf("the calls are %v", calls)
	}
	first := calls[0].Get("arguments").Raw
	if verdict := agent.call(tool.CreateRecord, strings.ReplaceAll(first, "1200.5", "9200.5")); verdict != "deny" {
		t.Errorf("another amount gets %q", verdict)
	}
	if verdict := agent.call(tool.CreateRecord, first); verdict != "" {
		t.Errorf("an approved journal gets %q", verdict)
	}
	if verdict := agent.call(tool.CreateRecord, first); verdict != "deny" {
		t.Errorf("its second copy gets %q", verdict)
	}
	for _, call := range gjson.Get(agent.untilWrites(), "calls").Array() {
		if verdict := agent.call(tool.CreateRecord, call.Get("arguments").Raw); verdict != "" {
			t.Errorf("the rest get %q", verdict)
		}
	}
	if text := agent.untilWrites(); !strings.Contains(text, "ties to the books") || len(a.posted()) != 3 || len(a.prompts) != 1 {
		t.Errorf("after %d questions: %s", len(a.prompts), text)
	}
}

func (a *account) approveHeld() {
	a.t.Helper()
	queue := approval.Queue{Guard: a.guard}
	waiting, err := queue.Unapproved(a.t.Context())
	if err != nil || len(waiting) != 1 {
		a.t.Fatalf("%d questions wait: %v", len(waiting), err)
	}
	if err := queue.Answer(a.t.Context(), waiting[0], guard.Answer{Outcome: approval.Approved, Means: approval.ByCommand}); err != nil {
		a.t.Fatal(err)
	}
}

// agent makes calls through the hooks.
type agent struct {
	*account
	sheet string
	calls int
}

// call returns the hook's verdict, and makes the call if there is none.
func (a *agent) call(name, input string) string {
	a.calls++
	handler := hook.Handler{Guard: a.guard}
	in := hook.Input{SessionID: "session", ToolName: "mcp__netsuite__" + name, ToolUseID: fmt.Sprint("use-", a.calls), ToolInput: jsontext.Value(input)}
	output := handler.Pre(a.t.Context(), in)
	if output != nil && output.Decision != "" {
		return output.Decision
	}
	if output != nil && output.UpdatedInput != nil {
		in.ToolInput = output.UpdatedInput
	}
	payload, err := a.sample.Call(a.t.Context(), name, in.ToolInput)
	if err != nil {
		a.t.Fatal(err)
	}
	in.ToolResponse = rawjson.Encode(payload)
	handler.Post(a.t.Context(), in)
	return ""
}

// untilWrites runs the command and makes its reads, until it answers anything else.
func (a *agent) untilWrites() (text string) {
	for range 6 {
		text, _ = a.post(a.sheet)
		calls := gjson.Get(text, "calls").Array()
		if len(calls) == 0 || calls[0].Get("tool").Str == tool.CreateRecord {
			break
		}
		for _, call := range calls {
			a.call(call.Get("tool").Str, call.Get("arguments").Raw)
		}
	}
	return text
}
