//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"nsx/internal/testkit"
)

// BenchmarkDatabase makes a small guarded call directly, through a gateway on
// SQLite and through one on PostgreSQL in turn. That server has its default settings.
func BenchmarkDatabase(b *testing.B) {
	url, cluster := smallServer(b), testkit.StartCluster(b)
	onSQLite, _ := relay(b, nsx(b, b.TempDir(), "gateway", "--name", "netsuite", "--url", url))
	onPostgres, _ := relay(b, nsx(b, b.TempDir(), "gateway", "--name", "netsuite", "--url", url, "--database", cluster.URL))
	routes, wants := []route{direct(b, url), onSQLite, onPostgres}, []string{"Acme", "saved (id", "saved (id"}
	times, id := make([][]time.Duration, len(routes)), 0
	round := func() {
		id++
		for i, send := range routes {
			start := time.Now()
			answer := send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, smallQuery))
			times[i] = append(times[i], time.Since(start))
			if !strings.Contains(answer, wants[i]) || strings.Contains(answer, "Tell the user") {
				b.Fatalf("route %d answered %s", i, answer)
			}
		}
	}
	for range 50 {
		round()
	}
	clear(times)
	for b.Loop() {
		round()
	}
	plain := median(times[0])
	sqliteDelay, postgresDelay := median(times[1])-plain, median(times[2])-plain
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(postgresDelay), "added-ms")
	b.ReportMetric(millis(sqliteDelay), "baseline-added-ms")
	b.ReportMetric(float64(postgresDelay)/float64(sqliteDelay), "ratio")
}
