package writes

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/tool"
)

const (
	newLine   = `{"item":{"id":"9"},"quantity":1}`
	noRows    = `{"totalResults":0,"data":[]}`
	byIDQuery = `SELECT id, externalid FROM transaction WHERE externalid = 'a'`
)

func itemLines(lines ...string) string {
	return `{"item":{"items":[` + strings.Join(lines, ",") + `]}}`
}

// age moves every write into the past.
func (a *account) age(by time.Duration) {
	db, err := a.store.Open(a.t.Context(), schema)
	a.check(err)
	_, err = db.Exec(`UPDATE writes SET at = at - ?`, by.Milliseconds())
	a.check(err)
}

func (a *account) query(query string, result guard.Result) guard.Reply {
	reply, err := SeeQuery(a.t.Context(), a.request(tool.SuiteQL, guard.Args{}.WithText("sqlQuery", query).JSON()), result)
	a.check(err)
	return reply
}

func (a *account) succeed(request *guard.Request) {
	a.submit(request)
	Finish(a.t.Context(), request, answer(`{"success":true}`), nil)
}

// settleFirst closes the write that is listed first.
func (a *account) settleFirst(state State, atTerminal bool) {
	list, err := List(a.t.Context(), a.request("", nil), "")
	a.check(err)
	_, _, err = Settle(a.t.Context(), a.request("", nil), Settlement{ID: list[0].ID, State: state, AtTerminal: atTerminal})
	a.check(err)
}

func (a *account) wantStates(want string) {
	a.t.Helper()
	if got := a.states(); got != want {
		a.t.Errorf("the writes are %q, want %q", got, want)
	}
}

func TestTheFiveMinutesRunFromTheLostAnswerToTheStartOfTheLookUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		request := a.create("invoice", `{"externalId":"a"}`)
		a.submit(request)
		time.Sleep(10 * time.Minute)
		Finish(t.Context(), request, guard.Failure("timed out"), &faults.Fault{Class: faults.TooHeavy})
		time.Sleep(lateCommitWindow - time.Second)
		if notes := a.query(byIDQuery, answer(noRows)).Notes; len(notes) != 1 || !strings.Contains(notes[0], "look again in 1 minute") {
			t.Errorf("an early look-up: %q", notes)
		}
		time.Sleep(time.Second)
		slow := answer(noRows)
		slow.Duration = time.Second
		a.query(byIDQuery, slow)
		a.wantStates("unknown")
		a.query(byIDQuery, answer(noRows))
		a.wantStates("refused")
	})
}

func TestAnyQueryThatShowsTheRecordSettlesARefusedCreate(t *testing.T) {
	for query, want := range map[string]string{
		byIDQuery:                   "done",
		`SELECT * FROM transaction`: "done",
		`SELECT id, externalid FROM transaction WHERE trandate > SYSDATE - 1`:                                 "done",
		`SELECT t.id, t.externalid FROM transaction t JOIN transactionline l ON l.transaction = t.id`:         "done",
		`SELECT t.id, c.externalid FROM transaction t JOIN customer c ON c.id = t.entity`:                     "refused",
		`SELECT t.id, t.memo AS externalid FROM transaction t JOIN transactionline l ON l.transaction = t.id`: "refused",
	} {
		t.Run(query, func(t *testing.T) {
			a := newAccount(t)
			a.timeOut(a.create("invoice", `{"externalId":"a"}`))
			a.settleFirst(Refused, true)
			a.query(query, answer(`{"totalResults":2,"data":[{"id":6,"externalid":null},{"id":7,"externalid":"a"}]}`))
			a.wantStates(want)
		})
	}
}

func TestOnlyTheRecordTellsWhichOfTwoTriesMadeIt(t *testing.T) {
	a := newAccount(t)
	a.timeOut(a.create("invoice", `{"externalId":"a","total":1}`))
	a.timeOut(a.create("invoice", `{"externalId":"a","total":2}`))
	reply := a.query(byIDQuery, answer(`{"totalResults":1,"data":[{"id":5,"externalid":"a"}]}`))
	if len(reply.Next) != 1 || reply.Next[0].Call.Tool != tool.GetRecord {
		t.Errorf("no read follows: %+v", reply)
	}
	a.wantStates("unknown unknown")
	list, err := List(t.Context(), a.request("", nil), "")
	a.check(err)
	if _, _, err := Settle(t.Context(), a.request("", nil), Settlement{ID: list[0].ID, State: Refused}); err == nil {
		t.Error("a write that may have made the record was called refused without a terminal")
	}
	if said := a.read("", `{"externalId":"a","total":2}`); !strings.Contains(said, "matches what was sent") {
		t.Error(said)
	}
	a.wantStates("done refused")
}

func TestEachLineProvesOneWrite(t *testing.T) {
	a := newAccount(t)
	a.read("", itemLines())
	a.timeOut(a.update(itemLines(newLine)))
	a.settleFirst(Refused, false)
	a.succeed(a.update(itemLines(newLine)))
	a.read("", itemLines(newLine))
	a.wantStates("done refused")
	a.read("", itemLines(newLine, newLine))
	a.wantStates("done done")
}

func TestAnEarlierWritesLineDoesNotProveALostOne(t *testing.T) {
	a := newAccount(t)
	a.succeed(a.update(itemLines(newLine)))
	a.timeOut(a.update(itemLines(newLine)))
	a.read("", itemLines(newLine))
	a.wantStates("unknown done")
}

func TestAnUpdateThatCommitsAfterALaterOneIsDone(t *testing.T) {
	a := newAccount(t)
	a.timeOut(a.update(`{"memo":"first"}`))
	a.succeed(a.update(`{"memo":"second"}`))
	a.read("", `{"memo":"second"}`)
	a.wantStates("unknown done")
	a.read("", `{"memo":"first"}`)
	a.wantStates("done done")
}

func TestOnlyAPersonWhoWaitedLiftsTheWarning(t *testing.T) {
	for _, test := range []struct {
		wait               time.Duration
		state              State
		atTerminal, warned bool
	}{
		{0, Refused, true, true},
		{lateCommitWindow, Refused, true, false},
		{lateCommitWindow, Refused, false, true},
		{2 * recently, Refused, false, true},
		{2 * recently, Done, false, true},
	} {
		a := newAccount(t)
		a.timeOut(a.update(itemLines(newLine)))
		a.age(test.wait)
		a.settleFirst(test.state, test.atTerminal)
		decision := a.submit(a.update(`{"memo":"again",` + itemLines(newLine)[1:]))
		if decision.Verdict != guard.Ask || strings.Contains(decision.Reason, "appends its lines again") != test.warned {
			t.Errorf("%+v: %s", test, decision.Reason)
		}
	}
}

func TestARetryUnderAnotherRoleIsDenied(t *testing.T) {
	a := newAccount(t)
	a.timeOut(a.update(itemLines(newLine)))
	retry := a.update(itemLines(newLine))
	retry.Role, retry.Scope.Role = "3", "3"
	if decision := a.submit(retry); decision.Verdict != guard.Deny {
		t.Error(decision.Reason)
	}
}

func TestARetryInOtherWordsOpensWithAWarning(t *testing.T) {
	a := newAccount(t)
	pay := func(id, doc string) *guard.Request {
		return a.create("vendorPayment", `{"externalId":"`+id+`","apply":{"items":[{"doc":{"id":"`+doc+`"},"apply":true}]}}`)
	}
	journal := func(id, day, amount string) *guard.Request {
		return a.create("journalentry", `{"externalId":"`+id+`","tranDate":"`+day+`","line":{"items":[{"debit":`+amount+`},{"credit":`+amount+`}]}}`)
	}
	a.timeOut(a.request(tool.TransformRecord, guard.Args{}.WithText("sourceRecordType", "vendorbill").WithText("sourceRecordId", "501").
		WithText("targetRecordType", "vendorpayment").WithText("data", `{"externalId":"p1"}`).JSON()))
	a.timeOut(journal("j1", "2026-03-31", "250"))
	for _, c := range []struct {
		request *guard.Request
		want    string
	}{
		{pay("p2", "501"), "Warning: this is for the same document as write w_"},
		{pay("p3", "502"), "Create vendorpayment"},
		{journal("j2", "2026-04-01", "250.00"), "Warning: this has the same amounts as write w_"},
		{journal("j3", "2026-04-01", "251"), "Create journalentry"},
	} {
		if prompt := a.submit(c.request).Reason; !strings.HasPrefix(prompt, c.want) {
			t.Errorf("want it to open with %q:\n%s", c.want, prompt)
		}
	}
}

func TestAnApprovalReleasesOneCall(t *testing.T) {
	a := newAccount(t)
	request := a.create("invoice", `{"externalId":"a"}`)
	a.submit(request)
	for _, want := range []guard.Verdict{guard.Pass, guard.Deny} {
		decision, err := Release(t.Context(), request)
		a.check(err)
		if decision.Verdict != want {
			t.Errorf("got %s, want %s: %s", decision.Verdict, want, decision.Reason)
		}
		a.wantStates("unknown")
	}
}

func TestAnApprovalHoldsOnlyForTheEnvironmentThatItNamed(t *testing.T) {
	a := newAccount(t)
	request := a.create("invoice", `{"externalId":"a"}`)
	a.submit(request)
	moved := *request
	moved.Scope.Environment = "sandbox"
	decision, err := Release(t.Context(), &moved)
	a.check(err)
	if decision.Verdict != guard.Deny {
		t.Error("it was released")
	}
	Finish(t.Context(), &moved, guard.Result{Failed: true, Unsent: true}, nil)
	a.wantStates("refused")
}
