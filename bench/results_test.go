//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// groupedSum saves so many invoices through the hook. It returns the command
// that totals them by customer and currency, and a total that it must print.
func groupedSum(b *testing.B, rows int) (run process, payload string) {
	dataDir := b.TempDir()
	payload = invoices(rows)
	summary, _ := hook(b, dataDir, "post", "ns_runCustomSuiteQL", invoiceQuery, payload).wanting("id r_").run(b)
	id := regexp.MustCompile(`r_[0-9a-f]{6}`).FindString(summary)
	cents := int64(0)
	gjson.Get(payload, "data").ForEach(func(_, row gjson.Result) bool {
		if row.Get("customer").Str == "Customer 001 Ltd" && row.Get("currency").Str == "GBP" {
			cents += gjson.Parse(strings.Replace(row.Get("foreigntotal").Raw, ".", "", 1)).Int()
		}
		return true
	})
	run = nsx(b, dataDir, "results", "agg", id, "--by", "customer", "--by", "currency", "--sum", "foreigntotal", "--json")
	return run.wanting(fmt.Sprintf("%d.%02d", cents/100, cents%100)), payload
}

func BenchmarkGroupedSum100000Rows(b *testing.B) {
	duckdb := testkit.Tool(b, "duckdb")
	subject, payload := groupedSum(b, 100_000)
	var csv strings.Builder
	csv.WriteString("id,tranid,trandate,customer,currency,memo,posting,foreigntotal,foreignamountunpaid\n")
	for _, row := range gjson.Get(payload, "data.#.@values").Array() {
		csv.WriteString(strings.Trim(row.Raw, "[]") + "\n")
	}
	file := filepath.Join(b.TempDir(), "invoices.csv")
	if err := os.WriteFile(file, []byte(csv.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	query := fmt.Sprintf("SELECT customer, currency, round(sum(foreigntotal), 2) FROM '%s' GROUP BY ALL ORDER BY ALL", file)
	compare(b, subject, process{Command: []string{duckdb, "-csv", "-c", query}, Env: []string{"HOME=" + b.TempDir()}, Want: subject.Want})
}

// BenchmarkGroupedSumTenTimesTheRows has the sum over 100,000 rows as its baseline.
func BenchmarkGroupedSumTenTimesTheRows(b *testing.B) {
	subject, _ := groupedSum(b, 1_000_000)
	baseline, _ := groupedSum(b, 100_000)
	compare(b, subject, baseline)
}
