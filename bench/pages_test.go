//go:build unix

package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkPages compares 200 pages of 500 rows with 20, each page through a hook of its own.
func BenchmarkPages(b *testing.B) {
	for _, order := range []string{"InOrder", "Shuffled"} {
		b.Run(order, func(b *testing.B) {
			var few, many []time.Duration
			var fewBytes, manyBytes int64
			for b.Loop() {
				took, stored := joinPages(b, 20, order == "Shuffled")
				few, fewBytes = append(few, took), stored
				took, stored = joinPages(b, 200, order == "Shuffled")
				many, manyBytes = append(many, took), stored
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(millis(median(many)), "ms")
			b.ReportMetric(millis(median(few)), "baseline-ms")
			b.ReportMetric(float64(median(many))/float64(median(few)), "ratio")
			b.ReportMetric(float64(manyBytes)/float64(fewBytes), "bytes-ratio")
		})
	}
}

// joinPages returns the time of the hooks and of a count of their result, and the bytes that they stored.
func joinPages(b *testing.B, pages int, isShuffled bool) (took time.Duration, stored int64) {
	b.Helper()
	const size = 500
	dir, order := b.TempDir(), rand.New(rand.NewPCG(1, 2)).Perm(pages)
	var said string
	for i, index := range order {
		if !isShuffled {
			index = i
		}
		rows := make([]string, size)
		for row := range rows {
			id := index*size + row
			rows[row] = fmt.Sprintf(`{"id":%d,"tranid":"INV%d","memo":"Order %d"}`, id, id, id)
		}
		input := fmt.Sprintf(`{"sqlQuery":"SELECT id, tranid, memo FROM transaction ORDER BY id","pageSize":%d,"pageIndex":%d}`, size, index)
		payload := fmt.Sprintf(`{"totalResults":%d,"data":[%s]}`, pages*size, strings.Join(rows, ","))
		output, elapsed := hook(b, dir, "post", "ns_runCustomSuiteQL", input, payload).wanting("(id r_").run(b)
		said, took = output, took+elapsed
	}
	_, id, _ := strings.Cut(said, "(id ")
	id, _, _ = strings.Cut(id, ")")
	_, elapsed := nsx(b, dir, "results", "agg", id, "--count", "--json").wanting(fmt.Sprintf(`[["%d"]]`, pages*size)).run(b)
	err := filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			stored += info.Size()
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return took + elapsed, stored
}
