//go:build unix

package e2e

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nsx/internal/demo/connector"
	"nsx/internal/demo/standin"
)

var (
	loadSeed     = flag.Uint64("load.seed", 1, "chooses what each client does, though not how their calls interleave")
	loadPeople   = flag.Int("load.people", 8, "how many people work at once, each in two clients")
	loadCalls    = flag.Int64("load.calls", 600, "how many tool calls must be answered")
	loadFaults   = flag.Int("load.faults", 4, "how many faults strike on the way")
	loadSlots    = flag.Int("load.slots", 4, "the replicas' --max-in-flight")
	loadLatency  = flag.Duration("load.latency", 5*time.Millisecond, "what NetSuite adds to each call")
	loadLifetime = flag.Duration("load.lifetime", 2*time.Second, "how long NetSuite's access tokens last")
	loadSecret   = flag.String("load.secret", "", "makes the integration record confidential")
)

// TestReplicasUnderLoadAndFaults has people work through three replicas, while those are killed and
// PostgreSQL is restarted and crashed. A call may fail only if a fault overlaps it. The full size is
//
//	go test ./e2e -run UnderLoad -v -timeout 30m -load.people 100 -load.calls 20000 -load.faults 18 -load.lifetime 10s
func TestReplicasUnderLoadAndFaults(t *testing.T) {
	t.Parallel()
	run := startLoad(t)
	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	began := time.Now()
	for _, w := range run.workers {
		working.Go(func() { w.work(ctx) })
	}
	for i := range *loadFaults {
		run.awaitCalls(*loadCalls * int64(i+1) / int64(*loadFaults+1))
		run.strike(loadFaultsInTurn()[i%len(loadFaultsInTurn())])
	}
	run.awaitCalls(*loadCalls)
	stop()
	working.Wait()
	t.Logf("%d people had %d calls answered in %v", *loadPeople, run.answered.Load(), time.Since(began).Round(time.Second))

	for _, w := range run.workers {
		working.Go(w.finish)
	}
	working.Wait()
	run.checkAudit()
	run.checkWrites()
	run.checkSignIns()
	run.checkSlots()
	run.checkTokens()
	run.report()
}

// loadRun is what the people of one run were told, to be held against what NetSuite got and what the log has.
type loadRun struct {
	t        *testing.T
	fleet    *fleet
	netSuite *watchedNetSuite
	workers  []*worker
	random   *rand.Rand

	answered, lastID atomic.Int64
	// phase rises as each fault begins and ends, so it is odd during one.
	phase   atomic.Int64
	printed sync.Map

	mu sync.Mutex
	// markPhases has the phase in which each mark was made.
	markPhases map[string]int64
	results    []savedResult
	files      []ownedLink
	sessions   []ownedLink
	// waiting has writes that their owners never answer, and writes has those too.
	waiting []ownedLink
	writes  []*trackedWrite
	tally   map[string]int
}

func startLoad(t *testing.T) *loadRun {
	sample := connector.New(connector.Options{})
	t.Cleanup(func() { sample.Close() })
	run := &loadRun{t: t, random: rand.New(rand.NewPCG(*loadSeed, 0)), markPhases: map[string]int64{}, tally: map[string]int{}}
	run.netSuite = &watchedNetSuite{
		NetSuite: standin.New(sample, standin.Options{ExtraPeople: *loadPeople, TokenLifetime: *loadLifetime, ClientSecret: *loadSecret}),
		run:      run, secrets: map[string]bool{}, calls: map[string]int{}, writes: map[string]int{}, unanswered: map[string]bool{},
	}
	run.fleet = startFleet(t, fleetOptions{
		replicas: 3, people: *loadPeople, slots: *loadSlots, netSuite: run.netSuite, clientSecret: *loadSecret,
		inspect: func(answer string) { run.netSuite.checkNoToken("an answer", answer) },
	})
	for i := range 2 * *loadPeople {
		run.workers = append(run.workers, &worker{
			teamClient: teamClient{fleet: run.fleet, person: i / 2, isStateless: i%2 == 1},
			run:        run, random: rand.New(rand.NewPCG(*loadSeed, uint64(i+1))),
		})
	}
	return run
}

// A mark is in one query or write, and names its person. It is too short for a summary to cut.
var markPattern = regexp.MustCompile(`mark-\d+-[a-z]{6}`)

func ownerOf(mark string) int {
	person, _ := strconv.Atoi(strings.Split(mark, "-")[1]) // the pattern has digits there
	return person
}

// isUntouched reports whether no fault has been under way since a mark was made, or for no mark, ever.
func (r *loadRun) isUntouched(mark string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.isCalmSince(r.markPhases[mark])
}

func (r *loadRun) isCalmSince(phase int64) bool { return phase%2 == 0 && r.phase.Load() == phase }

func (r *loadRun) count(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tally[what]++
}

var particulars = regexp.MustCompile(markPattern.String() + `|\b[a-z]_\w+|\d+`)

// violation fails the test, and prints one of each sort.
func (r *loadRun) violation(kind, format string, args ...any) {
	r.count("violations of " + kind)
	message := kind + ": " + fmt.Sprintf(format, args...)
	sort := fmt.Sprintf("%.200s", particulars.ReplaceAllString(message, ""))
	if _, isRepeat := r.printed.LoadOrStore(sort, true); !isRepeat {
		r.t.Errorf("%.1000s", message)
	}
}

func (r *loadRun) report() {
	for _, what := range slices.Sorted(maps.Keys(r.tally)) {
		r.t.Logf("%6d %s", r.tally[what], what)
	}
}

// awaitCalls waits until so many calls have been answered, and at least a few more than now.
func (r *loadRun) awaitCalls(total int64) {
	total = max(total, r.answered.Load()+int64(2*len(r.workers)))
	for last := r.answered.Load(); last < total; last = r.answered.Load() {
		if !eventually(func() bool { return r.answered.Load() > last }) {
			r.report()
			r.t.Fatalf("no call has been answered for %v", loadPatience)
		}
	}
}

type loadFault struct {
	what string
	at   moment
	// do gets the replica that waits for NetSuite, or any. It calls release once the harm is done.
	do func(r *loadRun, victim *replica, release func())
}

func loadFaultsInTurn() []loadFault {
	const killed, crashed, restarted = "a replica is killed", "PostgreSQL crashes", "PostgreSQL restarts"
	return []loadFault{
		{killed, inWrite, (*loadRun).killOne},
		{crashed, inRenewal, (*loadRun).crashDatabase},
		{restarted, inWrite, (*loadRun).restartDatabase},
		{crashed, anyMoment, (*loadRun).crashDatabase},
		{killed, anyMoment, (*loadRun).killOne},
		{crashed, inWrite, (*loadRun).crashDatabase},
		{"every replica is killed", inRenewal, (*loadRun).killAll},
		{restarted, anyMoment, (*loadRun).restartDatabase},
		{killed, anyMoment, (*loadRun).killOne},
	}
}

func (r *loadRun) strike(fault loadFault) {
	victim, release := r.fleet.replicas[r.random.IntN(len(r.fleet.replicas))], func() {}
	if fault.at != anyMoment {
		trap := r.netSuite.setTrap(fault.at)
		release = sync.OnceFunc(func() { close(trap.release) })
		defer release()
		select {
		case name := <-trap.sprung:
			if at, err := strconv.Atoi(name); err == nil {
				victim = r.fleet.replicas[at]
			}
		case <-time.After(loadPatience):
			r.t.Fatalf("there was no moment %s", fault.at)
		}
	}
	r.t.Logf("%s, after %d calls: %s %s", time.Now().Format(time.TimeOnly), r.answered.Load(), fault.what, fault.at)
	fault.do(r, victim, release)
}

func (r *loadRun) killOne(victim *replica, release func()) {
	r.phase.Add(1)
	r.fleet.kill(victim)
	release()
	r.phase.Add(1)
	r.awaitCalls(0) // the others carry on alone
	r.fleet.restart(victim)
}

func (r *loadRun) killAll(_ *replica, release func()) {
	r.phase.Add(1)
	defer r.phase.Add(1)
	for _, victim := range r.fleet.replicas {
		r.fleet.kill(victim)
	}
	release()
	for _, victim := range r.fleet.replicas {
		r.fleet.restart(victim)
	}
}

func (r *loadRun) crashDatabase(_ *replica, release func()) {
	r.outage(r.fleet.database.Crash, release)
}

func (r *loadRun) restartDatabase(_ *replica, release func()) {
	r.outage(r.fleet.database.Stop, release)
}

// outage takes the database away. The replicas must say so, and come back by themselves.
func (r *loadRun) outage(stop, release func()) {
	r.phase.Add(1)
	defer r.phase.Add(1)
	stop()
	release()
	for _, replica := range r.fleet.replicas {
		if status := r.fleet.readiness(replica); status != http.StatusServiceUnavailable {
			r.violation("recovery", "without a database, /readyz of replica %s gave %d", replica.name, status)
		}
	}
	r.fleet.database.Start()
	for _, replica := range r.fleet.replicas {
		if !eventually(func() bool { return r.fleet.readiness(replica) == http.StatusOK }) {
			r.t.Fatalf("replica %s is not ready again", replica.name)
		}
	}
}
