//go:build unix

package bench

import (
	"fmt"
	"strings"
	"testing"

	"nsx/internal/testkit"
)

const typicalQuery = `{"description":"Open invoices by customer","sqlQuery":"SELECT BUILTIN.DF(t.entity) AS customer, BUILTIN.DF(t.currency) AS currency, COUNT(*) AS invoices, SUM(t.foreignamountunpaid) AS unpaid FROM transaction t JOIN transactionline tl ON tl.transaction = t.id AND tl.mainline = 'T' WHERE t.type = 'CustInvc' AND tl.subsidiary = 1 AND t.trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD') GROUP BY BUILTIN.DF(t.entity), BUILTIN.DF(t.currency) ORDER BY SUM(t.foreignamountunpaid) DESC"}`

const invoiceQuery = `{"sqlQuery":"SELECT t.id, t.tranid, t.trandate, BUILTIN.DF(t.entity) AS customer, BUILTIN.DF(t.currency) AS currency, t.memo, t.posting, t.foreigntotal, t.foreignamountunpaid FROM transaction t WHERE t.type = 'CustInvc' ORDER BY t.id"}`

// invoices returns the connector's answer to invoiceQuery: nine columns of so many rows.
func invoices(count int) string {
	rows := make([]string, count)
	for i := range rows {
		cents := i*7919%900000 + 100
		rows[i] = fmt.Sprintf(`{"id":%d,"tranid":"INV-%06d","trandate":"2026-%d-%d","customer":"Customer %03d Ltd","currency":%q,"memo":"Order %d","posting":"T","foreigntotal":%d.%02d,"foreignamountunpaid":%d.%02d}`,
			100000+i, i, i%12+1, i%28+1, i%400, []string{"USD", "GBP", "EUR"}[i%3], i*31, cents/100, cents%100, cents/300, cents%100)
	}
	return fmt.Sprintf(`{"method":"custom_suiteql","resultCount":%d,"totalResults":%d,"data":[%s],"pageSize":1000,"numberOfPages":%d}`,
		count, count, strings.Join(rows, ","), (count+999)/1000)
}

func BenchmarkBeforeCall(b *testing.B) {
	compareInstalled(b, "pre", typicalQuery, "", "updatedInput", node(b, ""))
}

func BenchmarkAfterCall3000Rows(b *testing.B) {
	compareInstalled(b, "post", invoiceQuery, invoices(3000), "3,000 rows × 9 cols", node(b, ""))
}

func BenchmarkAfterCall50000Rows(b *testing.B) {
	parse := node(b, `console.log(JSON.parse(JSON.parse(require("fs").readFileSync(0, "utf8")).tool_response[0].text).data.length)`)
	compareInstalled(b, "post", invoiceQuery, invoices(50000), "50,000 rows × 9 cols", parse.wanting("50000"))
}

// compareInstalled times a query's hook as the installed plugin runs it, in turn with
// that of release 0.1.0 and with a script in Node that is given the same input.
func compareInstalled(b *testing.B, event, input, payload, want string, script process) {
	run := func(binary string) process {
		dataDir := b.TempDir()
		return installedHook(b, binary, dataDir, event, hook(b, dataDir, event, "ns_runCustomSuiteQL", input, payload).Stdin).wanting(want)
	}
	subject := run(testkit.Binary(b))
	script.Stdin = subject.Stdin
	baselines := []baseline{{Name: "node", process: script}}
	if release, isThere := firstRelease(b); isThere {
		baselines = append(baselines, baseline{Name: "0.1.0", process: run(release)})
	}
	compareAll(b, subject, baselines...)
}
