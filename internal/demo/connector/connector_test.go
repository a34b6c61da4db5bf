package connector

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"nsx/internal/netsuite/faults"
	"nsx/internal/netsuite/tool"
)

type client struct {
	*testing.T
	*Connector
}

func connect(t *testing.T, options Options) client {
	c := New(options)
	t.Cleanup(func() { c.Close() })
	return client{t, c}
}

func (c client) call(name, arguments string, args ...any) gjson.Result {
	c.Helper()
	payload, err := c.Call(c.Context(), name, fmt.Appendf(nil, arguments, args...))
	if err != nil {
		c.Fatalf("%s %s: %v", name, arguments, err)
	}
	return gjson.Parse(payload)
}

func (c client) sql(query string, args ...any) gjson.Result {
	c.Helper()
	return c.call(tool.SuiteQL, `{"sqlQuery":%q}`, fmt.Sprintf(query, args...)).Get("data")
}

func (c client) expect(payload gjson.Result, path, want string) {
	c.Helper()
	if got := payload.Get(path).Raw; got != want {
		c.Errorf("%s is %s, want %s, in %.400s", path, got, want, payload.Raw)
	}
}

func sample(t *testing.T, name string) gjson.Result {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "testdata", "netsuite", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(data)
}

func keys(object gjson.Result) []string { return slices.Sorted(maps.Keys(object.Map())) }

func TestEnvelopesHaveTheKeysOfTheSamples(t *testing.T) {
	c := connect(t, Options{})
	const quarter = `"dateFrom":"2026-01-01","dateTo":"2026-03-31","subsidiaryId":1`
	for _, test := range []struct{ sample, tool, arguments, paths string }{
		{"subsidiaries", tool.Subsidiaries, `{}`, "0"},
		{"reports_list", tool.ListReports, `{}`, "0"},
		{"saved_searches_list", tool.ListSavedSearches, `{}`, "0"},
		{"suiteql_tables", tool.SuiteQLMetadata, `{}`, "@this metadata metadata.items.0"},
		{"suiteql_fields", tool.SuiteQLMetadata, `{"recordType":"account"}`, "@this metadata metadata.properties.parent metadata.properties.isInactive"},
		{"suiteql_fields_empty", tool.SuiteQLMetadata, `{"recordType":"transaction"}`, "@this metadata"},
		{"suiteql_page", tool.SuiteQL, `{"sqlQuery":"SELECT id FROM item","pageIndex":0}`, "@this"},
		{"suiteql_all_pages", tool.SuiteQL, `{"sqlQuery":"SELECT id FROM item"}`, "@this"},
		{"record_type_metadata", tool.RecordTypeMetadata, `{"recordType":"customer"}`, "@this metadata metadata.properties.subsidiary.properties"},
		{"record_get", tool.GetRecord, `{"recordType":"customer","recordId":"1001"}`, "@this"},
		{"report_income_statement_by_month", tool.Report, `{"reportId":-200,"range":"month",` + quarter + `}`,
			"@this reportColumns.0 reportData.0 reportData.4 reportData.4.detailLineValues.0 reportData.4.detailLineValues.3"},
		{"report_ap_aging", tool.Report, `{"reportId":286,` + quarter + `}`, "reportData.0.summaryLineValues.4 reportData.0.summaryLineValues.5"},
	} {
		got, want := c.call(test.tool, "%s", test.arguments), sample(t, test.sample)
		for path := range strings.FieldsSeq(test.paths) {
			if a, b := keys(got.Get(path)), keys(want.Get(path)); len(b) == 0 || !slices.Equal(a, b) {
				t.Errorf("%s at %s has %v, want %v", test.sample, path, a, b)
			}
		}
	}
}

func TestPaging(t *testing.T) {
	c := connect(t, Options{})
	const counts = "[resultCount,totalResults,pageSize,numberOfPages,hasNextPage,hasPreviousPage]"
	for arguments, want := range map[string]string{
		`,"pageSize":1000,"pageIndex":0`: "[1000,5500,1000,6,true,false]",
		`,"pageSize":1000,"pageIndex":5`: "[500,5500,1000,6,false,true]",
		`,"pageSize":1000,"pageIndex":6`: "[0,5500,1000,6,false,true]",
		`,"pageSize":9999`:               "[5500,5500,1000,6]",
		`,"pageSize":1,"pageIndex":0`:    "[5,5000,5,1000,true,false]",
		``:                               "[5000,5000,1000,5]",
	} {
		c.expect(c.call(tool.SuiteQL, `{"sqlQuery":"SELECT id FROM transaction WHERE type = 'CustInvc' ORDER BY id"%s}`, arguments), counts, want)
	}
	c.expect(c.call(tool.SuiteQL, `{"sqlQuery":"SELECT id FROM item ORDER BY id","pageSize":5,"pageIndex":1}`), "data.#.id", "[506,507,508,509,510]")
}

func TestUnstablePagesSpareASortedQuery(t *testing.T) {
	c := connect(t, Options{UnstablePages: true})
	const page = `{"sqlQuery":"SELECT id FROM item %s","pageSize":5,"pageIndex":%d}`
	c.expect(c.call(tool.SuiteQL, page, "ORDER BY id", 1), "data.#.id", "[506,507,508,509,510]")
	c.expect(c.call(tool.SuiteQL, page, "", 1), "data.#.id", "[507,508,509,510,511]")
	c.expect(c.call(tool.SuiteQL, page, "", 2), "data.#.id", "[511,512,513,514,515]")
}

func TestSavedSearches(t *testing.T) {
	c := connect(t, Options{})
	const invoices = `{"searchId":"customsearch_hm_invoices_this_year"%s}`
	for arguments, want := range map[string]string{``: "1000", `,"range_end":5000`: "1000", `,"range_start":2990,"range_end":3190`: "10", `,"range_start":4000`: "0"} {
		c.expect(c.call(tool.SavedSearch, invoices, arguments), "#", want)
	}
	last := c.call(tool.SavedSearch, invoices, `,"range_start":2999`).Get("0").Map()
	if last["Amount Paid (Foreign Currency)"].Raw != `".00"` || last["Date"].Str != "2026-12-31" || last["Name"].Type != gjson.String {
		t.Errorf("the last invoice is %v", last)
	}
	c.expect(c.call(tool.SavedSearch, `{"searchId":"customsearch812","type":"SystemNote","range_end":1}`), "#.Set by", `["-5"]`)
	c.expect(c.call(tool.ListSavedSearches, `{"query":"unpaid"}`), "#.id", `["customsearch_hm_unpaid_bills"]`)
}

func TestMetadataOmitsAColumnThatWorks(t *testing.T) {
	c := connect(t, Options{})
	c.expect(c.call(tool.SuiteQLMetadata, `{"recordType":"transactionline"}`), "metadata.properties.[amount.type,netAmount.type]", `["number"]`)
	c.expect(c.sql("SELECT SUM(amount) AS s FROM transactionline"), "0.s", "0")
}

func TestErrorsReadAsTheirClass(t *testing.T) {
	c := connect(t, Options{HiddenTables: []string{"subsidiary"}})
	c.expect(c.call(tool.SuiteQL, `{"sqlQuery":"SELECT id FROM subsidiary"}`), "error", sample(t, "error_suiteql").Get("error").Raw)
	c.expect(c.call(tool.SuiteQLMetadata, `{}`), `metadata.items.#(name=="Subsidiary")`, "")
	for _, test := range []struct {
		tool, arguments string
		want            faults.Class
	}{
		{tool.SuiteQL, `{"sqlQuery":"SELECT id FROM item LIMIT 1"}`, faults.Syntax},
		{tool.SuiteQL, `{"sqlQuery":"SELECT colour FROM item"}`, faults.BadField},
		{tool.SuiteQL, `{"sqlQuery":5}`, faults.Opaque},
		{tool.SavedSearch, `{"searchId":"customsearch812"}`, faults.SearchType},
		{tool.Report, `{"reportId":-200,"dateTo":"2026-01-31"}`, faults.BadArgument},
		{tool.Report, `{"reportId":-202,"dateTo":"2026-01-31"}`, faults.BadArgument},
		{tool.Report, `{"reportId":"-202","dateTo":"2026-01-31","subsidiaryId":1}`, faults.Opaque},
		{tool.GetRecord, `{"recordType":"VendBill","recordId":"1"}`, faults.RecordType},
		{tool.GetRecord, `{"recordType":"vendor","recordId":"1001"}`, faults.NotFound},
		{tool.CreateRecord, `{"recordType":"vendor","data":"{}"}`, faults.BadValue},
		{tool.CreateRecord, `{"recordType":"vendor","data":{}}`, faults.Opaque},
	} {
		text, err := c.Call(t.Context(), test.tool, []byte(test.arguments))
		if got := classOf(text, err); got != test.want {
			t.Errorf("%s gave %s %v, of class %v; want %v", test.arguments, text, err, got, test.want)
		}
	}
}

func TestRateLimitsAndTimeOutsRunOut(t *testing.T) {
	var log strings.Builder
	c := connect(t, Options{RateLimit: 2, TimeOuts: 1, Log: &log})
	c.expect(c.call(tool.SuiteQLMetadata, "{\n}"), "error", sample(t, "error_http_rate_limit").Get("error").Raw)
	for _, want := range []error{errTooMany, errTimedOut, nil} {
		if _, err := c.Call(t.Context(), tool.Books, nil); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	want := `{"tool":"ns_getSuiteQLMetadata","arguments":{}}` + "\n" + strings.Repeat(`{"tool":"ns_getAccountingBooks","arguments":{}}`+"\n", 3)
	if log.String() != want {
		t.Errorf("the log is\n%s", log.String())
	}
}

func TestCallsPastTheConcurrencyAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, Options{Concurrency: 2, Latency: time.Second})
		var calls sync.WaitGroup
		for range 2 {
			calls.Go(func() { c.expect(c.call(tool.Books, `{}`), "#", "2") })
		}
		synctest.Wait()
		if _, err := c.Call(t.Context(), tool.Books, nil); !errors.Is(err, errTooMany) {
			t.Errorf("a third call gave %v", err)
		}
		calls.Wait()
		c.expect(c.call(tool.Books, `{}`), "#", "2")
	})
}

func classOf(payload string, err error) faults.Class {
	if err != nil {
		return faults.Classify(err.Error(), nil).Class
	}
	fault, _ := faults.Find(payload, nil)
	return fault.Class
}
