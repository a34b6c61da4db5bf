package sequences_test

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite/tool"
)

// fate is what happens to a write once it has left.
type fate struct {
	// ending is how the call ends for nsx.
	ending ending
	// commits is whether a write with a lost answer runs, and delay how long after the loss.
	commits bool
	delay   time.Duration
}

type ending string

const (
	answered    ending = "answered"
	rateLimited ending = "rate limited"
	tooSlow     ending = "too slow"
	silence     ending = "silence"
	killed      ending = "killed"
)

const (
	rateLimitAnswer = `{"success":false,"error":"HTTP 429: Concurrent request limit exceeded. Request blocked."}`
	tooSlowAnswer   = `{"success":false,"error":"SSS_REQUEST_TIME_EXCEEDED: the request exceeded the maximum allowed response time."}`
)

func (w *world) drawFate() fate {
	return fate{
		ending:  pick(w, answered, answered, rateLimited, tooSlow, tooSlow, silence, killed, killed),
		commits: w.random.IntN(3) > 0,
		delay:   pick(w, 0, 20*time.Second, 290*time.Second),
	}
}

// account is the sample company behind an unreliable connection.
type account struct {
	w         *world
	connector *connector.Connector
	books     *company.Company
	// order and invoice are the sequence's own, and it adds every transaction after the invoice.
	order, invoice string
}

var sampleCompany = sync.OnceValue(func() *company.Company { return company.Generate(company.Seed) })

// newAccount leaves out the company's past transactions, which would only slow each look-up.
func newAccount(w *world) *account {
	books := *sampleCompany()
	books.Transactions, books.Links = nil, nil
	a := &account{w: w, connector: connector.New(connector.Options{}), books: &books}
	a.connector.Company = func() *company.Company { return a.books }
	w.t.Cleanup(func() { a.connector.Close() })
	return a
}

func (a *account) call(name string, input jsontext.Value) string {
	payload, err := a.connector.Call(a.w.t.Context(), name, input)
	a.w.must(err)
	return payload
}

func (a *account) openDocuments() {
	create := func(recordType string) string {
		const data = `{"entity":1001,"item":{"items":[{"item":501,"quantity":1,"amount":90000}]}}`
		payload := a.call(tool.CreateRecord, guard.Args{}.WithText("recordType", recordType).WithText("data", data).JSON())
		return gjson.Get(payload, "recordId").Str
	}
	a.order = create("salesorder")
	a.invoice = create("invoice")
}

// receive takes a write that has left, and returns its answer if it gets one.
func (a *account) receive(try *attempt) (payload string) {
	a.commitDue()
	if try.approvedPrompt == "" || try.left {
		a.w.fail("a write arrived with no approval of its own")
	}
	try.left = true
	switch try.fate.ending {
	case answered:
		return a.commit(try)
	case rateLimited:
		return rateLimitAnswer
	}
	if try.fate.commits {
		try.commitAt = time.Now().Add(try.fate.delay)
	}
	a.commitDue()
	return tooSlowAnswer
}

func (a *account) commit(try *attempt) string {
	payload := a.call(try.call())
	if gjson.Get(payload, "success").Bool() {
		try.committed = true
		try.recordID = gjson.Get(payload, "recordId").String()
		try.commits = append(try.commits, try)
	}
	a.w.note("  NetSuite runs %s: %.90s", try.effect(), payload)
	return payload
}

func (a *account) commitDue() {
	pending := slices.DeleteFunc(slices.Clone(a.w.attempts), func(try *attempt) bool { return !try.isPending() || try.commitAt.After(time.Now()) })
	slices.SortStableFunc(pending, func(x, y *attempt) int { return x.commitAt.Compare(y.commitAt) })
	for _, try := range pending {
		try.commitAt = time.Time{}
		a.commit(try)
		if try.fate.delay > 0 {
			a.w.seen["late commit"]++
		}
	}
}

// read answers a read, and notes which committed writes the answer shows.
func (a *account) read(name string, input jsontext.Value) string {
	a.commitDue()
	payload := a.call(name, input)
	isWholeRecord := name == tool.GetRecord && !gjson.GetBytes(input, "fields").Exists()
	for _, try := range a.w.attempts {
		switch {
		case !try.committed:
		case try.creates():
			try.read = try.read || strings.Contains(payload, strconv.Quote(try.externalID))
		case isWholeRecord && gjson.Get(payload, "data.id").String() == try.document:
			try.read = try.read || try.kind == appendLine || gjson.Get(payload, "data.memo").Str == "limit "+try.amount.String()
		}
	}
	return payload
}

// newAmounts counts the amount of each record and order line that the sequence added to the books.
func (a *account) newAmounts() map[company.Cents]int {
	amounts := map[company.Cents]int{}
	at := slices.IndexFunc(a.books.Transactions, func(t *company.Transaction) bool { return strconv.Itoa(t.ID) == a.order })
	order, added := a.books.Transactions[at], a.books.Transactions[at+2:]
	for _, line := range order.Typed()[1:] {
		amounts[line.Foreign.Abs()]++
	}
	for _, t := range added {
		amounts[t.Lines[0].Foreign.Abs()]++
	}
	return amounts
}
