//go:build linux

package bench

import (
	"testing"

	"nsx/internal/testkit"
)

// BenchmarkDatabase makes a small guarded call directly, through a gateway on
// SQLite and through one on PostgreSQL in turn. That server has its default settings.
func BenchmarkDatabase(b *testing.B) {
	url, cluster := smallServer(b), testkit.StartCluster(b)
	onSQLite, _ := relay(b, nsx(b, b.TempDir(), "gateway", "--name", "netsuite", "--url", url))
	onPostgres, _ := relay(b, nsx(b, b.TempDir(), "gateway", "--name", "netsuite", "--url", url, "--database", cluster.URL))
	compareDelays(b, smallQuery, "saved (id", direct(b, url), onSQLite, onPostgres)
}
