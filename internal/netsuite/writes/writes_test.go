package writes

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/guard"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/tool"
	"nsx/internal/store"
	"nsx/internal/testkit/storetest"
)

// account is a data folder with writes on.
type account struct {
	t      *testing.T
	store  *store.Store
	caller string
}

func newAccount(t *testing.T) *account {
	s := storetest.New(t)
	t.Cleanup(func() { s.Close() })
	return &account{t: t, store: s}
}

func (a *account) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *account) request(name string, input jsontext.Value) *guard.Request {
	request, err := guard.New(a.store).NewRequest(guard.Call{Connector: "netsuite", Tool: name, Input: input, Caller: a.caller})
	a.check(err)
	request.Settings.ReadOnly = false
	return request
}

func (a *account) create(recordType, data string) *guard.Request {
	return a.request(tool.CreateRecord, guard.Args{}.WithText("recordType", recordType).WithText("data", data).JSON())
}

func (a *account) update(data string) *guard.Request {
	return a.request(tool.UpdateRecord, guard.Args{}.WithText("recordType", "invoice").WithText("recordId", "5").WithText("data", data).JSON())
}

func (a *account) decide(request *guard.Request) guard.Decision {
	a.t.Helper()
	decision, err := Check(a.t.Context(), request)
	a.check(err)
	return decision
}

// submit previews a write and calls it.
func (a *account) submit(request *guard.Request) guard.Decision {
	a.t.Helper()
	previewed, err := Preview(a.t.Context(), request)
	a.check(err)
	decision := a.decide(request)
	if previewed.Denied != (decision.Verdict == guard.Deny) {
		a.t.Errorf("the preview said %q, and the call got %q", previewed.Notes, decision.Reason)
	}
	return decision
}

func (a *account) timeOut(request *guard.Request) {
	a.submit(request)
	Finish(a.t.Context(), request, guard.Failure("timed out"), &faults.Fault{Class: faults.TooHeavy})
}

func (a *account) read(fields, record string) string {
	args := guard.Args{}.WithText("recordType", "invoice").WithText("recordId", "5").WithText("fields", fields)
	reply, err := SeeRecord(a.t.Context(), a.request(tool.GetRecord, args.JSON()), answer(`{"success":true,"data":`+record+`}`))
	a.check(err)
	return strings.Join(reply.Notes, "\n")
}

func (a *account) states() (states string) {
	list, err := List(a.t.Context(), a.request("", nil), "")
	a.check(err)
	for _, w := range list {
		states += string(w.State) + " "
	}
	return strings.TrimSpace(states)
}

func answer(payload string) guard.Result { return guard.Result{Blocks: []string{payload}} }

func TestDenials(t *testing.T) {
	a := newAccount(t)
	journal := func(lines string) *guard.Request {
		return a.create("JournalEntry", `{"externalId":"j","line":{"items":[`+lines+`]}}`)
	}
	for want, requests := range map[string][]*guard.Request{
		`"externalId":"nsx-customer-`: {a.create("customer", `{}`), a.create("customer", `{"externalId":" "}`), a.create("customer", `{"externalId":null}`)},
		`spelt externalId`:            {a.create("customer", `{"externalid":"a"}`)},
		`not an argument`:             {a.request(tool.CreateRecord, []byte(`{"recordType":"customer","externalId":"a","data":"{}"}`))},
		`must be a string`:            {a.request(tool.CreateRecord, []byte(`{"recordType":"customer","data":{"externalId":"a"}}`))},
		`not a JSON object`:           {a.update(`[]`), a.update(`"{}"`), a.update(`null`), a.request("custom", []byte(`[1]`))},
		`cannot be read`:              {a.update(``), a.update(`{"a":1}{}`), a.update(`{"a":`), a.update(`{"a":"\ud800"}`)},
		`repeats the key "a"`:         {a.update(`{"a":1,"a":1}`), a.update(`{"b":[{"a":1,"\u0061":2}]}`), a.request("custom", []byte(`{"a":1,"a":2}`))},
		`in another letter case`:      {a.update(`{"memo":1,"Memo":2}`)},
		`nested more than 200`:        {a.update(strings.Repeat(`{"a":`, 5000))},
		`above the 4 MB`:              {a.update(`{"memo":"` + strings.Repeat("x", MaxInputBytes) + `"}`)},
		`REST name`:                   {a.create("customer/1", `{}`), a.create("", `{}`)},
		`internal id`: {
			a.request(tool.UpdateRecord, []byte(`{"recordType":"customer","data":"{}"}`)),
			a.request(tool.UpdateRecord, []byte(`{"recordType":"customer","recordId":"../vendor/5","data":"{}"}`)),
			a.request(tool.UpdateRecord, []byte(`{"recordType":"invoice","recordId":"5?replace=item","data":"{}"}`)),
		},
		`a difference of 0.01.`: {
			journal(`{"debit":100},{"credit":"99.99"}`), journal(`{"debit":90071992547409930.01},{"credit":90071992547409930}`), journal(`{"Debit":1e-2}`),
			a.create("journalentry", `{"externalId":"j","lines":[{"debit":0.01}]}`), a.create("journalentry", `{"externalId":"j","lineList":{"line":[{"credit":0.01}]}}`),
		},
		`0.0000000000000000001`: {journal(`{"debit":1.0000000000000000001},{"credit":1}`)},
		`at most 19 decimals`:   {journal(`{"debit":1.000000000000000000001},{"credit":1}`)},
		`does not read as one amount`: {
			journal(`{"debit":"1,200"},{"credit":1200}`), journal(`{"debit":"1/2"},{"credit":0.5}`), journal(`{"debit":1e999999999}`), journal(`{"debit":true}`),
		},
		"": {
			journal(`{"debit":"1,200.50","credit":null},{"debit":" .5","credit":""},{"credit":1.201E+3}`), journal(`{"debit":5},{"debit":-5}`),
			journal(`{"debit":1.500000000000000000000000},{"credit":"001.5"},{"debit":-0.0}`), journal(`{"debit":1e60},{"credit":9e59},{"credit":1E+59}`),
			a.create("statisticaljournalentry", `{"externalId":"s","line":{"items":[{"debit":1}]}}`), a.request("custom", nil),
		},
	} {
		for _, request := range requests {
			if decision := a.submit(request); (decision.Verdict == guard.Ask) != (want == "") || !strings.Contains(decision.Reason, want) {
				t.Errorf("%.200s: want %q, got %s: %s", request.Input, want, decision.Verdict, decision.Reason)
			}
		}
	}
}

func TestInputsThatOnlyLookTheSame(t *testing.T) {
	for previewed, sent := range map[string]string{
		`{"n":9007199254740992}`: `{"n":9007199254740993}`,
		`{"n":1}`:                `{"n":"1"}`,
		`{"n":[1,2]}`:            `{"n":[2,1]}`,
		`{"n":null}`:             `{}`,
		`{"n":"a b"}`:            `{"n":"a  b"}`,
		`{"n":"true"}`:           `{"n":true}`,
	} {
		a := newAccount(t)
		_, err := Preview(t.Context(), a.update(previewed))
		a.check(err)
		if decision := a.decide(a.update(sent)); decision.Verdict != guard.Deny || !strings.Contains(decision.Reason, "data.n") {
			t.Errorf("%s after a preview of %s: %s", sent, previewed, decision.Reason)
		}
	}
}

func TestAPreviewLastsFifteenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		for wait, want := range map[time.Duration]string{previewLife: "Update invoice 5", previewLife + time.Second: "has expired"} {
			_, err := Preview(t.Context(), a.update(`{"memo":"x"}`))
			a.check(err)
			time.Sleep(wait)
			if reason := a.decide(a.update(`{"memo":"x"}`)).Reason; !strings.Contains(reason, want) {
				t.Errorf("after %v: %s", wait, reason)
			}
		}
	})
}

func TestOldValuesAreForgottenAfterADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAccount(t)
		a.read("", `{"memo":"old"}`)
		time.Sleep(keepReads + time.Second)
		_, err := Brief(t.Context(), a.request("", nil))
		a.check(err)
		db, err := a.store.Open(t.Context(), schema)
		a.check(err)
		var kept int
		if a.check(db.QueryRow(`SELECT count(*) FROM write_reads`).Scan(&kept)); kept != 0 {
			t.Error("the record is still stored")
		}
	})
}

func TestACallIDSpendsNoSecondPreview(t *testing.T) {
	a := newAccount(t)
	request := a.create("customer", `{"externalId":"a"}`)
	request.ID = "call-1"
	first := a.submit(request)
	if again := a.decide(request); again.Verdict != guard.Deny {
		t.Errorf("the same call id alone was enough: %s", again.Reason)
	}
	if reading := Finish(t.Context(), request, answer(`{"id":7}`), nil); reading.Write.ID != first.Write.ID || a.decide(request).Verdict != guard.Deny {
		t.Errorf("after its answer: %+v", reading)
	}
	if states := a.states(); states != "done" {
		t.Errorf("the connector's writes are %q", states)
	}
}

func TestReadBackNamesAFieldThatEveryLineLost(t *testing.T) {
	a := newAccount(t)
	lines := func(line string) string { return `{"item":{"items":[` + strings.Repeat(line+",", 299) + line + `]}}` }
	request := a.update(lines(`{"item":{"id":9},"mmeo":"x"}`))
	a.submit(request)
	Finish(t.Context(), request, answer(`{"success":true}`), nil)
	if said := a.read("", lines(`{"item":{"id":9}}`)); !strings.Contains(said, "item[…].mmeo was dropped (300 times)") || len(said) > 300 {
		t.Error(said)
	}
}

func TestOneCallerLearnsNothingOfAnother(t *testing.T) {
	a := newAccount(t)
	a.caller = "ann"
	a.timeOut(a.update(`{"memo":"first"}`))
	_, err := Preview(t.Context(), a.update(`{"memo":"secret"}`))
	a.check(err)
	a.caller = "bob"
	for _, data := range []string{`{"memo":"secret"}`, `{"memo":"other"}`} {
		if decision := a.decide(a.update(data)); decision.Rules[0] != "no-preview" || !strings.Contains(decision.Reason, "use preview") {
			t.Errorf("%s: %s", data, decision.Reason)
		}
	}
	if states := a.states(); states != "" {
		t.Errorf("bob sees writes that are %s", states)
	}
}

func TestALongPromptSaysWhatItLeavesOut(t *testing.T) {
	a := newAccount(t)
	lines := strings.Repeat(`{"item":{"id":9},"quantity":1},`, 999) + `{"item":{"id":9},"quantity":1}`
	prompt := a.submit(a.update(`{"item":{"items":[` + lines + `]},"memo":"` + strings.Repeat("é", 5000) + `","terms":null}`)).Reason
	for _, want := range []string{"(cut from 5,000 characters)", "terms: (not read) → null (clears", "Not shown one by one: 976 lines, amount not known, 976 lines appended."} {
		if !strings.Contains(prompt, want) {
			t.Errorf("the prompt lacks %q:\n%s", want, prompt)
		}
	}
}

func TestAPromptTellsWhatAnUpdateDoes(t *testing.T) {
	const record = `{"creditLimit":5,"address":{"links":[]},"line":{"items":[{"line":0,"debit":100,"bins":[]},{"line":1,"credit":100}]}}`
	for data, want := range map[string]string{
		`{"address":{"city":"York"}}`:                                 `address.city: (not read) → "York"`,
		`{"creditlimit":7}`:                                           "Warning: the record spells creditlimit as creditLimit.",
		`{"line":{"items":[]}}`:                                       "may leave the old lines in place",
		`{"entity":{"id":1,"refName":"Acme"}}`:                        `id 1, sent as "Acme" (name unread)`,
		`{"line":[{"line":0,"bins":[{"n":1}]}]}`:                      "| line 0 | 100.00 |        | bins[1].n 1 (appended as a new line)",
		`{"line":[{"line":0,"debit":150}]}`:                           "Warning: this changes the debits by 50.00 and the credits by 0.00",
		`{"line":[{"line":1,"credit":90},{"credit":5},{"debit":-5}]}`: "Debits and credits both change by -5.00.",
		`{"other":[{"line":0,"debit":150}]}`:                          "were not added up",
	} {
		a, args := newAccount(t), guard.Args{}.WithText("recordType", "journalentry").WithText("recordId", "5")
		_, err := SeeRecord(t.Context(), a.request(tool.GetRecord, args.JSON()), answer(`{"success":true,"data":`+record+`}`))
		a.check(err)
		if decision := a.submit(a.request(tool.UpdateRecord, args.WithText("data", data).JSON())); decision.Verdict != guard.Ask || !strings.Contains(decision.Reason, want) {
			t.Errorf("%s: want %q, got %s", data, want, decision.Reason)
		}
	}
}

func TestABillWithTheSameVendorAndNumberMayBeADuplicate(t *testing.T) {
	a := newAccount(t)
	a.submit(a.create("vendorbill", `{"externalId":"a","entity":{"id":"4"},"tranId":"INV-7","total":10}`))
	for vendor, want := range map[string]bool{"4": true, "5": false} {
		reason := a.submit(a.create("vendorbill", `{"externalId":"b`+vendor+`","entity":`+vendor+`,"tranId":"inv-7","total":12}`)).Reason
		if strings.Contains(reason, "may be a duplicate") != want {
			t.Errorf("vendor %s: %s", vendor, reason)
		}
	}
}

func TestAReadByExternalIDSettlesACreate(t *testing.T) {
	a := newAccount(t)
	a.timeOut(a.create("invoice", `{"externalId":"a"}`))
	read := a.request(tool.GetRecord, guard.Args{}.WithText("recordType", "invoice").WithText("recordId", "eid:a").JSON())
	reply, err := SeeRecord(t.Context(), read, answer(`{"success":true,"data":{"id":"5","externalId":"a"}}`))
	if a.check(err); a.states() != "done" || !strings.Contains(reply.Notes[0], "invoice 5 is there") {
		t.Errorf("the write is %s: %q", a.states(), reply.Notes)
	}
}

func TestOutcomes(t *testing.T) {
	for i, test := range []struct {
		result guard.Result
		fault  *faults.Fault
		want   State
		next   guard.Step
	}{
		{answer(`{"id":"7"}`), nil, Done, guard.ReadBack},
		{answer(`{"success":true}`), nil, Done, guard.LookUp},
		{answer(`<html>Maintenance</html>`), nil, Unknown, guard.LookUp},
		{answer(`{"status":"error","id":"request-1"}`), nil, Unknown, guard.LookUp},
		{guard.Result{}, &faults.Fault{Class: faults.TooHeavy, Status: 400}, Unknown, guard.LookUp},
		{guard.Result{}, nil, Unknown, guard.LookUp},
		{guard.Result{Failed: true, Interrupted: true}, &faults.Fault{}, Unknown, guard.LookUp},
		{guard.Result{Failed: true, Unsent: true}, &faults.Fault{}, Refused, 0},
		{guard.Result{}, &faults.Fault{Class: faults.HiddenHTTP}, Unknown, guard.LookUp},
		{guard.Result{}, &faults.Fault{Class: faults.BadValue, Status: 500}, Unknown, guard.LookUp},
		{guard.Result{}, &faults.Fault{Class: faults.BadValue, Status: 400}, Refused, 0},
		{guard.Result{}, &faults.Fault{Class: faults.RateLimit}, Refused, 0},
		{guard.Result{}, &faults.Fault{Class: faults.Duplicate}, Refused, guard.LookUp},
	} {
		a := newAccount(t)
		request := a.create("customer", `{"externalId":"a"}`)
		a.submit(request)
		reading := Finish(t.Context(), request, test.result, test.fault)
		var next guard.Step
		for _, follow := range reading.Next {
			next += follow.Step
		}
		if a.states() != string(test.want) || reading.Outcome != string(test.want) || next != test.next {
			t.Errorf("case %d: %s, then %v", i, a.states(), reading.Next)
		}
	}
}

func TestWhatALookUpSettles(t *testing.T) {
	const (
		query = `SELECT id, externalid FROM transaction WHERE externalid = 'o''1'`
		none  = `{"totalResults":0,"data":[]}`
	)
	row := func(cells string) string { return `{"totalResults":1,"data":[{` + cells + `}]}` }
	for _, test := range []struct {
		query, page, payload string
		want                 State
	}{
		{query, "0", none, Refused},
		{query + " FETCH FIRST 1 ROWS ONLY", "0", none, Refused},
		{query, "0", row(`"id":7,"externalid":"o'1"`), Done},
		{"select t.id\nfrom Transaction t where t.type = 'CustInvc' and t.externalId='o''1';", "0", row(`"id":7`), Done},
		{`SELECT id, externalid FROM transaction WHERE externalid IN ('x', 'o''1')`, "0", row(`"id":7,"externalid":"x"`), Refused},
		{`SELECT id FROM transaction WHERE externalid IN ('x', 'o''1')`, "0", row(`"id":7`), Unknown},
		{`SELECT id AS n, TO_CHAR(trandate) d FROM transaction WHERE ('o''1' = externalid) -- there?`, "0", row(`"n":7`), Done},
		{`SELECT id, memo AS externalid FROM transaction WHERE externalid IN ('x', 'o''1')`, "0", row(`"id":7,"externalid":"o'1"`), Unknown},
		{`SELECT id FROM transaction WHERE externalid NOT IN ('o''1')`, "0", none, Unknown},
		{`SELECT t.id FROM transaction t JOIN vendor v ON v.id = t.entity WHERE t.externalid = 'o''1'`, "0", none, Unknown},
		{query, "1", none, Unknown},
		{query, "0", `{"totalResults":1,"data":[]}`, Unknown},
		{query, "0", `{"data":[],"hasNextPage":true}`, Unknown},
		{query, "0", `{"totalResults":0}`, Unknown},
		{query, "0", `{"data":[`, Unknown},
		{query, "0", row(`"id":7,"externalid":"[REDACTED]"`), Unknown},
		{query, "0", row(`"id":7,"externalid":"o'1","recordtype":"vendorbill"`), Unknown},
		{query + " AND subsidiary = 2", "0", none, Unknown},
		{query + " OR id = 1", "0", row(`"id":1`), Unknown},
		{query + " FETCH FIRST 0 ROWS ONLY", "0", none, Unknown},
		{`SELECT COUNT(*) FROM transaction WHERE externalid = 'o''1'`, "0", row(`"expr1":0`), Unknown},
		{`SELECT 'o''1' AS externalid FROM transaction WHERE id = 1`, "0", row(`"externalid":"o'1"`), Unknown},
		{`SELECT id FROM transaction WHERE externalid = 'o'`, "0", none, Unknown},
		{`SELECT id FROM vendor WHERE externalid = 'o''1'`, "0", row(`"id":7`), Unknown},
	} {
		a := newAccount(t)
		a.timeOut(a.create("invoice", `{"externalId":"o'1"}`))
		a.age(lateCommitWindow)
		args := guard.Args{}.WithText("sqlQuery", test.query).WithText("pageIndex", test.page)
		_, err := SeeQuery(t.Context(), a.request(tool.SuiteQL, args.JSON()), answer(test.payload))
		if a.check(err); a.states() != string(test.want) {
			t.Errorf("%s → %s: %s, want %s", test.query, test.payload, a.states(), test.want)
		}
	}
}

func TestACreateThatCommitsAfterItsLookUp(t *testing.T) {
	a := newAccount(t)
	a.timeOut(a.create("invoice", `{"externalId":"a","memo":"x"}`))
	a.age(lateCommitWindow)
	lookUp := a.request(tool.SuiteQL, guard.Args{}.WithText("sqlQuery", "SELECT id FROM transaction WHERE externalid = 'a'").JSON())
	_, err := SeeQuery(t.Context(), lookUp, answer(`{"totalResults":0,"data":[]}`))
	a.check(err)
	if decision := a.submit(a.create("invoice", `{"externalId":"b","memo":"x"}`)); decision.Verdict != guard.Deny {
		t.Errorf("a retry under another id: %s", decision.Reason)
	}
	if a.read("", `{"externalId":"a","memo":"x"}`); a.states() != "done" {
		t.Errorf("the write is %s", a.states())
	}
}

func TestWhatAReadSettlesOfAnUpdate(t *testing.T) {
	const line, other = `{"item":{"id":"9"},"quantity":1}`, `{"item":{"id":"8"},"quantity":1}`
	with := func(lines ...string) string { return `{"item":{"items":[` + strings.Join(lines, ",") + `]}}` }
	for i, test := range []struct {
		before, sent, fields, after string
		want                        State
	}{
		{"", with(line), "", with(other, line), Done},
		{"", with(line), "", with(other), Refused},
		{"", with(line), "", with(`{"item":{"id":"9"},"quantity":2}`), Unknown},
		{"", with(line), "", `{"memo":"x"}`, Unknown},
		{with(line), with(line), "", with(line), Refused},
		{with(line), with(line), "", with(line, line), Done},
		{with(line), with(line), "", with(line, other), Unknown},
		{"", `{"memo":"x","terms":1}`, "memo", `{"memo":"x"}`, Unknown},
		{"", `{"memo":"x","terms":1}`, "", `{"memo":"x","terms":2}`, Unknown},
		{`{"memo":"x","terms":2}`, `{"memo":"x","terms":1}`, "", `{"memo":"x","terms":2}`, Refused},
		{"", `{"memo":"x"}`, "", `{"id":"6","memo":"x"}`, Unknown},
	} {
		a := newAccount(t)
		if test.before != "" {
			a.read("", test.before)
		}
		a.timeOut(a.update(test.sent))
		a.age(lateCommitWindow)
		if said := a.read(test.fields, test.after); a.states() != string(test.want) {
			t.Errorf("case %d: %s, want %s: %s", i, a.states(), test.want, said)
		}
	}
}

func TestReadBackSkipsWhatALaterWriteReplaced(t *testing.T) {
	a := newAccount(t)
	for _, data := range []string{`{"memo":"first","terms":1}`, `{"memo":"second"}`} {
		a.submit(a.update(data))
		Finish(t.Context(), a.update(data), answer(`{"success":true}`), nil)
	}
	if said := a.read("", `{"memo":"second","terms":{"id":"1"}}`); strings.Count(said, "matches what was sent") != 2 {
		t.Error(said)
	}
	if said := a.read("", `{"memo":"edited by someone else"}`); said != "" {
		t.Errorf("a later read: %s", said)
	}
}

func TestReadBackComparesByMeaning(t *testing.T) {
	for _, test := range []struct{ sent, got, want string }{
		{`{"id":3}`, `{"id":"3","refName":"UK"}`, ""},
		{`"3"`, `{"id":3}`, ""},
		{`{"id":"3"}`, `3`, ""},
		{`{"refName":"UK"}`, `{"id":"3","refName":"UK"}`, ""},
		{`{"id":"3","refName":"UK"}`, `{"id":"4","refName":"UK"}`, "f changed"},
		{`{"externalId":"uk"}`, `{"id":"3"}`, "f unread"},
		{`"1200.50"`, `1200.5`, ""},
		{`12345678901234567890`, `12345678901234567891`, "f changed"},
		{`"01234"`, `1234`, "f changed"},
		{`"T"`, `true`, ""},
		{`false`, `null`, "f dropped"},
		{`null`, `""`, ""},
		{`null`, `"still here"`, "f changed"},
		{`"2026-3-4"`, `"2026-03-04T00:00:00Z"`, ""},
		{`"2026-12-31T23:00:00-01:00"`, `"2027-01-01T00:00:00Z"`, ""},
		{`"31/12/2026"`, `"2026-12-31"`, ""},
		{`"3/4/2026"`, `"2026-03-04"`, "f unread"},
		{`"2026-03-04"`, `"2026-04-03"`, "f changed"},
		{`"123-45-6789"`, `"[REDACTED]"`, "f unread"},
		{`{"city":"York","zpi":"1"}`, `{"city":"York"}`, "f.zpi dropped"},
		{`{"items":[{"a":1},{"a":2}]}`, `{"items":[{"line":1,"a":2},{"line":2,"a":1},{"tax":1}]}`, ""},
		{`{"items":[{"a":1},{"a":1}]}`, `{"items":[{"a":1}]}`, "f[2] dropped"},
		{`{"items":[{"a":1,"mmeo":"x"},{"a":2}]}`, `{"items":[{"a":1},{"a":3}]}`, "f[1].mmeo dropped f[2].a changed"},
		{`{"items":[{"a":1}]}`, `{"links":[]}`, "f unread"},
		{`{"items":[{"a":1},{"a":2}]}`, `{"items":[{"a":1}],"hasMore":true}`, "f unread"},
		{`{"items":[{"a":1}]}`, `null`, "f unread"},
		{`{"items":[{"a":1}]}`, `null,"other":{"items":[{"b":1}]}`, "f dropped"},
		{`{"items":[{"debit":5,"credit":0}]}`, `{"items":[{"debit":5}]}`, ""},
		{`{"items":[{"quantity":0}]}`, `{"items":[{"line":1}]}`, "f[1].quantity dropped"},
		{`{"id":"7","refName":"Old","links":[{"rel":"self"}]}`, `{"id":"7","refName":"New"}`, ""},
		{`{"id":""}`, `null`, ""},
		{`"a\r\nb "`, `"a\nb"`, ""},
		{`{"city":"York"}`, `{"City":"York"}`, ""},
	} {
		sent, _ := parse(`{"f":` + test.sent + `}`)
		got, _ := parse(`{"f":` + test.got + `}`)
		var found []string
		for _, f := range compareRecord(&draft{tool: tool.CreateRecord}, sent, nil, reading{data: got}) {
			if f.verdict != kept {
				found = append(found, fmt.Sprint(f.path, " ", [...]string{changed: "changed", dropped: "dropped", unread: "unread"}[f.verdict]))
			}
		}
		if strings.Join(found, " ") != test.want {
			t.Errorf("sent %s, got %s: %q, want %q", test.sent, test.got, found, test.want)
		}
	}
}

func TestARecordTypeOfAnyLengthIsLogged(t *testing.T) {
	storetest.Each(t, func(t *testing.T, open func() *store.Store) {
		a := &account{t: t, store: open()}
		a.timeOut(a.create(storetest.LongText(), `{"externalId":"a"}`))
		if got := a.states(); got != "unknown" {
			t.Errorf("the writes are %q", got)
		}
	})
}
