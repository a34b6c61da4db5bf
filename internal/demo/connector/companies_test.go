package connector

import (
	"fmt"
	"testing"

	"nsx/internal/demo/company"
	"nsx/internal/netsuite/tool"
)

func TestEachCompanyAnswersItsListsSearchesAndReports(t *testing.T) {
	for name, want := range map[string]struct{ subsidiaries, lastDay string }{
		company.Halvermoor: {`["1","2","3","-1"]`, `"2026-12-31"`},
		company.Group:      {`["1","2","3","4","5","6","7","-1","-2"]`, `"12/31/2026"`},
		company.Single:     {`[]`, `"31/12/26"`},
	} {
		c := connect(t, Options{Company: name})
		c.expect(c.call(tool.Subsidiaries, `{}`), "#.id", want.subsidiaries)
		for _, listed := range c.call(tool.ListSavedSearches, `{}`).Array() {
			rows := c.call(tool.SavedSearch, `{"searchId":%s,"type":"SystemNote","range_end":1}`, listed.Get("id").Raw)
			if !rows.IsArray() || listed.Get("public").Bool() && !rows.Get("0").Exists() {
				t.Errorf("%s: %s gave %s", name, listed.Get("title"), rows.Raw)
			}
		}
		for _, listed := range c.call(tool.ListReports, `{}`).Array() {
			arguments := fmt.Sprintf(`"reportId":%d,"dateFrom":"2026-12-01","dateTo":"2026-12-31"`, listed.Get("id").Int())
			if listed.Get("has_subsidiary_filter").Bool() {
				arguments += `,"subsidiaryId":1`
			}
			c.expect(c.call(tool.Report, "{%s}", arguments), "title", listed.Get("title").Raw)
		}
		c.create("salesorder", `{"entity":1001,"memo":"new","item":{"items":[{"item":501}]}}`)
		orders := c.call(tool.SavedSearch, `{"searchId":"customsearch_hm_open_orders"}`)
		c.expect(orders, `#(Memo=="new").Date`, want.lastDay)
		equal(t, name+"'s searches showing a subsidiary", orders.Get("0.Subsidiary").Exists(), name != company.Single)
	}
}

func TestASeedGivesOtherBooks(t *testing.T) {
	total := func(seed uint64) string {
		return connect(t, Options{Company: company.Single, Seed: seed}).sql("SELECT SUM(foreigntotal) AS x FROM transaction").Raw
	}
	equal(t, "the default seed's books", total(0), total(company.Seed))
	equal(t, "another seed's books being the same", total(2) == total(company.Seed), false)
}

func TestRowsLeaveOutWhatIsNull(t *testing.T) {
	c := connect(t, Options{})
	c.expect(c.sql("SELECT id, parent, NULL AS nothing FROM subsidiary WHERE id < 3 ORDER BY id"), "@this", `[{"id":1},{"id":2,"parent":1}]`)
	c.expect(c.sql("SELECT id FROM subsidiary WHERE id = 0"), "@this", `[]`)
}

func TestGroupRefusesWhatItsLocksAndChartForbid(t *testing.T) {
	c := connect(t, Options{Company: company.Group})
	c.expect(c.call(tool.SuiteQLMetadata, `{}`), "metadata.items.#", "1600")
	const invoice = `{"entity":1001,"tranDate":%q,"postingPeriod":%s,"item":{"items":[{"item":501}]}}`
	period := func(name string) string {
		return c.sql("SELECT id FROM accountingperiod WHERE periodname = '%s'", name).Get("0.id").Raw
	}
	c.expectRefusal(c.write("invoice", "", fmt.Sprintf(invoice, "2026-11-15", "null")), "Nov 2026 is locked")
	c.expectRefusal(c.write("invoice", "", fmt.Sprintf(invoice, "2026-12-15", period("Nov 2026"))), "Nov 2026 is locked")
	c.expectRefusal(c.write("invoice", "", fmt.Sprintf(invoice, "2026-12-15", period("Oct 2026"))), "field: postingPeriod")
	late := c.create("invoice", fmt.Sprintf(invoice, "2026-10-15", period("Dec 2026")))
	c.expect(c.write("invoice", late, `{"item":{"items":[{"line":1,"quantity":2}]}}`), "success", "true")
	c.expect(c.get("invoice", late, ""), "postingPeriod.refName", `"Dec 2026"`)

	c.create("journalentry", fmt.Sprintf(journal, "2026-11-15", company.Rent, 12.5))
	for _, unfit := range []string{"issummary = 'T'", "isinactive = 'T'", "accttype = 'Stat'"} {
		account := c.sql("SELECT MAX(id) AS id FROM account WHERE %s", unfit).Get("0.id").Int()
		c.expectRefusal(c.write("journalentry", "", fmt.Sprintf(journal, "2026-12-15", account, 12.5)), "field: account")
	}
}

func TestPayingInEveryCurrencyKeepsTheAgingTied(t *testing.T) {
	c := connect(t, Options{Company: company.Group})
	const open = `SELECT MIN(t.id) AS id, t.recordtype FROM transaction t JOIN transactionline l ON l.transaction = t.id AND l.id = 0
		WHERE t.foreignamountunpaid > 100 AND t.posting = 'T' GROUP BY t.recordtype, t.currency, l.subsidiary, l.expenseaccount`
	for _, owed := range c.sql(open).Array() {
		id, source := owed.Get("id").Raw, owed.Get("recordtype").Str
		payment := map[string]string{"invoice": "customerpayment", "vendorbill": "vendorpayment"}[source]
		c.transformed(source, id, payment, `{"apply":{"items":[{"doc":`+id+`,"amount":37}]}}`)
		c.transformed(source, id, payment, "")
		left := c.sql(`SELECT SUM(amountunpaid) AS x FROM transactionaccountingline WHERE transaction = %s`, id)
		c.expect(left, "0.x", "0")
	}
	const gap = `SELECT (SELECT SUM(openbalance) FROM accountsreceivableaging) - (SELECT SUM(openbalance) FROM accountspayableaging) - SUM(a.amount) AS x
		FROM transactionaccountingline a JOIN transaction t ON t.id = a.transaction
		WHERE a.posting = 'T' AND a.accounttype IN ('AcctRec', 'AcctPay') AND t.type NOT IN ('FxReval', 'PEJrnl')`
	c.expect(c.sql(gap), "0.x", "0")
}

func BenchmarkStartAndAnswer(b *testing.B) {
	const query = `{"sqlQuery":"SELECT a.account, t.postingperiod, SUM(a.amount) AS amount FROM transaction t ` +
		`JOIN transactionaccountingline a ON a.transaction = t.id WHERE a.accountingbook = 1 GROUP BY a.account, t.postingperiod"}`
	for _, name := range company.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := New(Options{Company: name})
				if _, err := c.Call(b.Context(), tool.SuiteQL, []byte(query)); err != nil {
					b.Fatal(err)
				}
				c.Close()
			}
		})
	}
}
