//go:build unix

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// joined returns so many items with commas between them.
func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// searchTitle gives titles with a vocabulary of some thousands of words, as a large account's have.
func searchTitle(i int) string {
	pick := func(step int, words string) string {
		list := strings.Split(words, ",")
		return list[i/step%len(list)]
	}
	owner := pick(1, "Al,Be,Co,Da,El,Fi,Go,Ha,In,Jo,Ka,Lu,Mo") + pick(13, "ran,den,mir,los,ter,vik,sun,bal,nor,pet,qua") + pick(143, "a,ic,ex,on,is,ia,um,el,ar,os,y,ant,ine,ow")
	return fmt.Sprintf("%s %s %s by %s %d", owner,
		pick(1, "Open,Overdue,Unapproved,Closed,Pending,Monthly,Intercompany"),
		pick(7, "Invoices,Vendor Bills,Sales Orders,Journals,A/R Aging,A/P Aging,Customers,Items,Expense Reports,Payments,Credit Memos"),
		pick(77, "Subsidiary,Department,Region,Sales Rep,Period"), 2015+i%12)
}

// fullCache returns a data folder that knows 5,000 saved searches, 600 reports,
// 3,000 tables, and 400 fields of each of 30 tables.
func fullCache(b *testing.B) string {
	dir := b.TempDir()
	learn := func(tool, input, payload string) { hook(b, dir, "post", tool, input, payload).wanting("Cached").run(b) }
	learn("ns_listSavedSearches", `{}`, "["+joined(5000, func(i int) string {
		return fmt.Sprintf(`{"id":"customsearch%d","title":%q,"recordtype":"Transaction","public":true}`, i, searchTitle(i))
	})+"]")
	learn("ns_listAllReports", `{}`, "["+joined(600, func(i int) string {
		return fmt.Sprintf(`{"id":%d,"title":%q,"as_of_format":false,"has_subsidiary_filter":true,"supports_range":true}`, i, searchTitle(i))
	})+"]")
	learn("ns_getSubsidiaries", `{}`, "["+joined(200, func(i int) string { return fmt.Sprintf(`{"id":"%d","name":"Company %[1]d"}`, i+1) })+"]")
	learn("ns_getAccountingBooks", `{}`, `[{"id":1,"name":"Primary"},{"id":2,"name":"Tax"}]`)
	learn("ns_getSuiteQLMetadata", `{}`, `{"metadata":{"items":[`+joined(2998, func(i int) string {
		return fmt.Sprintf(`{"name":"customrecord_%d","title":"Record %[1]d"}`, i)
	})+`,{"name":"transaction"},{"name":"transactionline"}]}}`)

	fields := joined(400, func(i int) string { return fmt.Sprintf(`"custom_%d":{"title":"Field %[1]d","type":"string"}`, i) })
	queried := strings.Fields("id entity currency foreignamountunpaid transaction mainline type subsidiary trandate")
	fields += "," + joined(len(queried), func(i int) string { return fmt.Sprintf(`%q:{"type":"object"}`, queried[i]) })
	tables := "transaction,transactionline," + joined(28, func(i int) string { return fmt.Sprint("customrecord_", i) })
	for name := range strings.SplitSeq(tables, ",") {
		learn("ns_getSuiteQLMetadata", fmt.Sprintf(`{"recordType":%q}`, name), `{"metadata":{"properties":{`+fields+`}}}`)
	}
	return dir
}

func BenchmarkFullCache(b *testing.B) {
	dir := fullCache(b)
	for _, run := range []struct {
		name    string
		subject process
	}{
		{"Search5000", nsx(b, dir, "searches", "search", "overdue recievables ageing by region").wanting("Overdue A/R Aging by Region")},
		{"BeforeQuery", hook(b, dir, "pre", "ns_runCustomSuiteQL", typicalQuery, "").wanting("updatedInput")},
		{"BeforeSavedSearch", hook(b, dir, "pre", "ns_runSavedSearch", `{"searchId":"customsearch4999"}`, "").wanting("updatedInput")},
		{"BeforeReport", hook(b, dir, "pre", "ns_runReport", `{"reportId":"599","dateFrom":"2026-01-01","dateTo":"2026-03-31","subsidiaryId":200}`, "").wanting("updatedInput")},
	} {
		b.Run(run.name, func(b *testing.B) { compare(b, run.subject, node(b, "")) })
	}
}
