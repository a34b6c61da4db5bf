//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// BenchmarkSubqueryAgainstJoin finds the rows of one result that another lacks. The baseline is a LEFT JOIN.
func BenchmarkSubqueryAgainstJoin(b *testing.B) {
	const rows, missing = 100_000, 54_321
	dataDir := b.TempDir()
	save := func(first int) string {
		var csv strings.Builder
		csv.WriteString("ref,amount\n")
		for n := first; n < first+rows; n++ {
			fmt.Fprintf(&csv, "R%d,%d.25\n", n, n)
		}
		file := filepath.Join(b.TempDir(), "rows.csv")
		if err := os.WriteFile(file, []byte(csv.String()), 0o600); err != nil {
			b.Fatal(err)
		}
		summary, _ := nsx(b, dataDir, "results", "import", file).wanting("r_").run(b)
		return regexp.MustCompile(`r_[0-9a-f]{6,}`).FindString(summary)
	}
	left, right := save(0), save(missing)
	count := func(rest string) process {
		statement := "SELECT COUNT(*) FROM " + left + " a " + fmt.Sprintf(rest, right)
		return nsx(b, dataDir, "results", "sql", statement).wanting(fmt.Sprint(missing))
	}
	join := count("LEFT JOIN %s b ON b.ref = a.ref AND b.amount = a.amount WHERE b.ref IS NULL")
	b.Run("NotExists", func(b *testing.B) {
		compare(b, count("WHERE NOT EXISTS (SELECT 1 FROM %s b WHERE b.ref = a.ref AND b.amount = a.amount)"), join)
	})
	b.Run("NotIn", func(b *testing.B) {
		compare(b, count("WHERE (ref, amount) NOT IN (SELECT ref, amount FROM %s)"), join)
	})
}
