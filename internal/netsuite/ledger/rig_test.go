package ledger_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
	"nsx/internal/guard"
	"nsx/internal/netsuite"
	"nsx/internal/netsuite/catalog"
	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/ledger"
	"nsx/internal/netsuite/reports"
	"nsx/internal/netsuite/rules"
	"nsx/internal/netsuite/tool"
	"nsx/internal/store"
	"nsx/internal/table"
)

// rig is a ledger on a sample company. It fails the test on any query that our own checker has a finding on.
type rig struct {
	t         testing.TB
	connector *connector.Connector
	company   *company.Company
	account   *guard.Request
	facts     ledger.Facts
	// batches holds the calls made so far.
	batches [][]ledger.Call
	// tamper, if set, may change a call's payload.
	tamper func(call ledger.Call, payload string) string
	// payloads spares the company a query that it has run before.
	payloads map[ledger.Call]string
}

func newRig(t testing.TB, name string, seed uint64, hiddenTables ...string) *rig {
	t.Helper()
	connect, _ := unchanged.LoadOrStore(fmt.Sprint(name, seed, hiddenTables), sync.OnceValue(func() *connector.Connector {
		sample := connector.New(connector.Options{Company: name, Seed: seed, HiddenTables: hiddenTables})
		thin(sample.Company())
		return sample
	}))
	return rigOn(t, connect.(func() *connector.Connector)())
}

// unchanged has the connectors that tests only read, so that each company is generated once.
var unchanged sync.Map

var whole = flag.Bool("whole", false, "keep all of a sample company's documents")

// thin keeps the dealings of one party in four, since each query reads all the books. It loses no kind of document.
func thin(c *company.Company) {
	if *whole {
		return
	}
	type kind struct {
		company.Type
		company.Approval
		subsidiary, currency int
		isPostedLate         bool
	}
	isSeen, isKept := map[kind]bool{}, map[int]bool{0: true}
	for _, t := range c.Transactions {
		k := kind{t.Type, t.Approval, t.Subsidiary, t.Currency, t.Period != c.Period(company.Month, t.Date).ID}
		isKept[t.Entity] = isKept[t.Entity] || !isSeen[k] || t.Counterpart != 0 || t.Entity%4 == 0
		isSeen[k] = true
	}
	isDropped := map[int]bool{}
	c.Transactions = slices.DeleteFunc(c.Transactions, func(t *company.Transaction) bool {
		isDropped[t.ID] = !isKept[t.Entity]
		return isDropped[t.ID]
	})
	c.Links = slices.DeleteFunc(c.Links, func(link *company.Link) bool { return isDropped[link.Previous] || isDropped[link.Next] })
}

// newRigOf lets a test change the books first.
func newRigOf(t testing.TB, name string, seed uint64, change func(*company.Company), hiddenTables ...string) *rig {
	t.Helper()
	sample := connector.New(connector.Options{Company: name, Seed: seed, HiddenTables: hiddenTables})
	t.Cleanup(func() { _ = sample.Close() })
	change(sample.Company())
	return rigOn(t, sample)
}

func rigOn(t testing.TB, sample *connector.Connector) *rig {
	t.Helper()
	r := &rig{t: t, connector: sample, company: sample.Company(), payloads: map[ledger.Call]string{}}
	data := store.New(t.TempDir())
	t.Cleanup(func() { _ = data.Close() })
	var err error
	if r.account, err = guard.New(data).NewRequest(guard.Call{Connector: "netsuite"}); err != nil {
		t.Fatal(err)
	}
	cache, g := catalog.For(r.account), guard.New(data, netsuite.App{})
	sections := ledger.Request{Where: "department class location", Compare: "budget"}.Sections()
	for range 4 { // a list that the role cannot read takes further rounds
		due, err := cache.Due(t.Context(), sections...)
		if err != nil {
			t.Fatal(err)
		}
		for _, list := range due {
			call := list.Call
			call.Connector = "netsuite"
			payload, _ := r.connector.Call(t.Context(), call.Tool, call.Input)
			g.After(t.Context(), call, guard.Result{Blocks: []string{payload}})
		}
	}
	if r.facts, err = ledger.FactsOf(t.Context(), cache); err != nil {
		t.Fatal(err)
	}
	r.facts.Today = r.company.Today
	return r
}

func (r *rig) ledger() *ledger.Ledger { return ledger.New(r.facts, r) }

func (r *rig) answer(request ledger.Request) *ledger.Answer {
	r.t.Helper()
	answer, err := r.ledger().Answer(r.t.Context(), request)
	if err != nil {
		r.t.Fatalf("%+v: %v", request, err)
	}
	return answer
}

// text is an answer as a reader gets it.
func text(answer *ledger.Answer) string {
	rows := answer.Table()
	rows.Notes = answer.Remarks()
	return answer.Headline() + "\n" + rows.Render(table.ForTerminal())
}

// Fetch implements [ledger.Source].
func (r *rig) Fetch(ctx context.Context, calls []ledger.Call) ([]ledger.Reply, error) {
	r.batches = append(r.batches, calls)
	replies := make([]ledger.Reply, len(calls))
	for i, call := range calls {
		if r.payloads[call] == "" {
			r.payloads[call] = r.call(ctx, call)
		}
		payload := r.payloads[call]
		if r.tamper != nil {
			payload = r.tamper(call, payload)
		}
		replies[i] = replyOf(r.t, call, payload)
	}
	return replies, nil
}

func (r *rig) call(ctx context.Context, call ledger.Call) string {
	name, args := tool.SuiteQL, guard.Args{}.WithText("sqlQuery", call.SQL).WithInt("pageSize", 1000)
	if call.SQL == "" {
		name, args = tool.Report, guard.Args{}.WithText("dateFrom", call.Report.From).WithText("dateTo", call.Report.To)
		for argument, id := range map[string]string{"reportId": call.Report.ID, "subsidiaryId": call.Report.Subsidiary, "book": call.Report.Book} {
			if number, err := strconv.Atoi(id); err == nil {
				args = args.WithInt(argument, number)
			}
		}
	} else {
		for _, finding := range netsuite.CheckSQL(ctx, r.account, call.SQL, rules.Options{PageIndex: 1}).Findings {
			if finding.Rule != "fields-not-cached" {
				r.t.Errorf("%s: %s\n%s", finding.Rule, finding.Message, call.SQL)
			}
		}
	}
	payload, err := r.connector.Call(ctx, name, guard.Call{}.With(args).Input)
	if err != nil {
		r.t.Fatal(err)
	}
	return payload
}

func replyOf(t testing.TB, call ledger.Call, payload string) ledger.Reply {
	reply := ledger.Reply{Time: time.Now()}
	if fault, failed := faults.Find(payload, []string{call.SQL}); failed {
		reply.Fault = &fault
		return reply
	}
	if call.SQL == "" {
		report, err := reports.Flatten(payload)
		if err != nil {
			t.Fatal(err)
		}
		reply.Rows = report.Table
		return reply
	}
	var rows table.JSONRows
	if err := rows.Read(jsontext.NewDecoder(strings.NewReader(gjson.Get(payload, "data").Raw)), 0); err != nil {
		t.Fatal(err)
	}
	reply.Rows, _ = rows.Table()
	if int(gjson.Get(payload, "totalResults").Int()) > rows.Len() {
		reply.Rows.Completeness = table.Partial
	}
	return reply
}
