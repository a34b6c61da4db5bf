package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/demo/company"
	"nsx/internal/demo/connector"
)

// consolidatedSheet returns a run of the group's balance sheet whose reads have all
// been made, with so many rows of ledger totals, and the hook that took those rows in.
func consolidatedSheet(b *testing.B, rows int) (statement, afterCall process) {
	sample, dir := connector.New(connector.Options{Company: company.Group}), b.TempDir()
	defer sample.Close()
	statement = nsx(b, dir, "ledger", "balance-sheet", "--period", "2026-10", "--connector", "netsuite", "--json")
	for {
		output, _ := statement.run(b)
		calls := gjson.Get(output, "calls").Array()
		if len(calls) == 0 {
			return statement.wanting(`"verdict":"tied"`), afterCall
		}
		for _, call := range calls {
			tool, input := call.Get("tool").Str, call.Get("arguments").Raw
			// Without a page's number, the connector sends all pages at once.
			input = strings.Replace(input, `"pageIndex":0,`, "", 1)
			payload, err := sample.Call(b.Context(), tool, []byte(input))
			if err != nil {
				b.Fatal(err)
			}
			if call.Get("for").Str == "ledger totals" {
				payload = padded(payload, sample.Company(), rows)
				afterCall = hook(b, b.TempDir(), "post", tool, input, payload)
			}
			hook(b, dir, "post", tool, input, payload).run(b)
		}
	}
}

// padded adds rows for every subsidiary, account and month, in pairs that cancel, so that the statement still ties.
func padded(payload string, c *company.Company, count int) string {
	var rows []string
	for _, row := range gjson.Get(payload, "data").Array() {
		rows = append(rows, row.Raw)
	}
	const closedMonths = 30
	months := c.Months()[:closedMonths]
	for i := 0; len(rows) < count; i++ {
		account, subsidiary := c.Accounts[i%len(c.Accounts)], c.Subsidiaries[i/len(c.Accounts)%len(c.Subsidiaries)]
		month := months[i/len(c.Accounts)/len(c.Subsidiaries)%len(months)]
		for _, sign := range []company.Cents{1, -1} {
			rows = append(rows, fmt.Sprintf(`{"subsidiary":%d,"accountingbook":1,"account":%d,"posted_in":%d,"stretch":0,"total":%s,"line_count":3}`,
				subsidiary.ID, account.ID, month.ID, sign*company.Cents(i*7919%900000+100)))
		}
	}
	return fmt.Sprintf(`{"method":"custom_suiteql","resultCount":%d,"totalResults":%[1]d,"data":[%s]}`, len(rows), strings.Join(rows, ","))
}

func BenchmarkStatementFrom50000Rows(b *testing.B) {
	statement, afterCall := consolidatedSheet(b, 50_000)
	compare(b, statement, afterCall.wanting("rows × 7 cols"))
}

// BenchmarkStatementFromTenTimesTheRows has the statement from 50,000 rows as its baseline.
func BenchmarkStatementFromTenTimesTheRows(b *testing.B) {
	subject, _ := consolidatedSheet(b, 500_000)
	baseline, _ := consolidatedSheet(b, 50_000)
	compare(b, subject, baseline)
}
