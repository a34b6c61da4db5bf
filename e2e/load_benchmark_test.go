//go:build linux

package e2e

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
)

// BenchmarkReplicas has 32 people make small guarded reads as fast as they can, and reports what is
// used up. Replicas, PostgreSQL, and this process (clients, proxy and NetSuite) share the machine.
//
//	go test ./e2e -run '^$' -bench Replicas -benchtime 10s
func BenchmarkReplicas(b *testing.B) {
	for _, c := range []struct {
		slots   int
		latency time.Duration
	}{{4, 0}, {32, 0}, {4, 50 * time.Millisecond}} {
		for _, replicas := range []int{1, 3} {
			b.Run(fmt.Sprintf("slots=%d/netsuite=%v/replicas=%d", c.slots, c.latency, replicas), func(b *testing.B) {
				measureFleet(b, replicas, c.slots, c.latency)
			})
		}
	}
}

func measureFleet(b *testing.B, replicas, slots int, latency time.Duration) {
	const people, warmUp = 32, 6
	sample := connector.New(connector.Options{Latency: latency})
	b.Cleanup(func() { sample.Close() })
	f := startFleet(b, fleetOptions{replicas: replicas, people: people, slots: slots, netSuite: standin.New(sample, standin.Options{ExtraPeople: people})})
	database, err := pgx.Connect(b.Context(), f.database.URL)
	if err != nil {
		b.Fatal(err)
	}
	defer database.Close(context.Background())

	var id atomic.Int64
	read := func(c *teamClient) {
		n := id.Add(1)
		got, err := c.call(n, "ns_runCustomSuiteQL", markedQuery(fmt.Sprint("call-", n)))
		if err != nil || !strings.Contains(got.text, "3 rows × 3 cols saved") {
			b.Errorf("got %s (%v)", got.body, err)
		}
	}
	turns := make(chan struct{})
	var ready, working sync.WaitGroup
	for person := range people {
		c := &teamClient{fleet: f, person: person, isStateless: person%2 == 1}
		if err := c.connect(); err != nil {
			b.Fatal(err)
		}
		ready.Add(1)
		working.Go(func() {
			for range warmUp {
				read(c)
			}
			ready.Done()
			for range turns {
				read(c)
			}
		})
	}
	ready.Wait()

	before := usageOf(b, f, database)
	stopSampling := sampleLocks(b, database)
	for b.Loop() {
		turns <- struct{}{}
	}
	close(turns)
	working.Wait()
	locks := stopSampling()
	after := usageOf(b, f, database)

	calls, elapsed := float64(b.N), after.at.Sub(before.at)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(calls/elapsed.Seconds(), "calls/s")
	var busy time.Duration
	for name, used := range after.cpu {
		used -= before.cpu[name]
		busy += used
		b.ReportMetric(used.Seconds()*1000/calls, name+"-cpu-ms/call")
	}
	b.ReportMetric(100*busy.Seconds()/elapsed.Seconds()/float64(runtime.NumCPU()), "cpu-busy-%")
	b.ReportMetric(float64(after.commits-before.commits)/calls, "commits/call")
	b.ReportMetric(float64(after.auditCommits-before.auditCommits)/calls, "audit-commits/call")
	b.ReportMetric(100*locks.chain/locks.samples, "chain-locked-%")
	b.ReportMetric(100*locks.flushing/locks.samples, "flushing-%")
	b.ReportMetric(locks.slots/locks.samples, "slots-held")
}

// fleetUsage is what has been used so far. commits are those that changed something.
type fleetUsage struct {
	at                    time.Time
	cpu                   map[string]time.Duration
	commits, auditCommits int64
}

func usageOf(b *testing.B, f *fleet, database *pgx.Conn) fleetUsage {
	usage := fleetUsage{at: time.Now(), cpu: map[string]time.Duration{"client": cpuTimeOf(b, os.Getpid())}}
	for _, r := range f.replicas {
		usage.cpu["replicas"] += cpuTimeOf(b, r.process.Process.Pid)
	}
	var backends []int
	err := database.QueryRow(b.Context(), `SELECT txid_current(), (SELECT count(DISTINCT xmin::text) FROM events),
		ARRAY(SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type <> 'autovacuum worker')`,
	).Scan(&usage.commits, &usage.auditCommits, &backends)
	if err != nil {
		b.Fatal(err)
	}
	for _, pid := range backends {
		usage.cpu["postgres"] += cpuTimeOf(b, pid)
	}
	return usage
}

// cpuTimeOf adds a process's user and system time, which Linux gives in hundredths of a second.
func cpuTimeOf(b *testing.B, pid int) (used time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		b.Fatal(err)
	}
	const userTime, systemTime = 11, 12
	_, afterName, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(afterName)
	for _, at := range []int{userTime, systemTime} {
		ticks, _ := strconv.Atoi(fields[at]) // the kernel writes numbers
		used += time.Duration(ticks) * 10 * time.Millisecond
	}
	return used
}

// lockSamples are sums over looks at the database.
type lockSamples struct{ samples, chain, flushing, slots float64 }

// Only the holder of the chain's lock touches events. A slot is an advisory lock of the session that asks for slots.
const lookAtLocks = `SELECT
	(SELECT least(count(*), 1) FROM pg_locks WHERE relation = 'events'::regclass AND mode <> 'ShareUpdateExclusiveLock'),
	(SELECT least(count(*), 1) FROM pg_stat_activity WHERE wait_event IN ('WALSync', 'WALWrite')),
	(SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'
		AND (query LIKE '%pg_try_advisory_lock%' OR query LIKE '%pg_advisory_unlock%'))`

func sampleLocks(b *testing.B, database *pgx.Conn) (stop func() lockSamples) {
	var sum lockSamples
	var isOver atomic.Bool
	var sampling sync.WaitGroup
	sampling.Go(func() {
		for ; !isOver.Load(); time.Sleep(40 * time.Millisecond) {
			var chain, flushing, slots float64
			if err := database.QueryRow(b.Context(), lookAtLocks).Scan(&chain, &flushing, &slots); err != nil {
				b.Error(err)
				return
			}
			sum = lockSamples{sum.samples + 1, sum.chain + chain, sum.flushing + flushing, sum.slots + slots}
		}
	})
	return func() lockSamples {
		isOver.Store(true)
		sampling.Wait()
		return sum
	}
}
