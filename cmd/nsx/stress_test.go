package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

var fullStress = flag.Bool("stress", false, "make 2,000 calls from 32 processes at a time, not 96 from 8")

// dataFolder runs nsx on one data folder, with writes on.
type dataFolder struct {
	t   *testing.T
	dir string
}

func newDataFolder(t *testing.T, dir string) dataFolder {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "config.toml"), []byte("read_only = false\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dataFolder{t, dir}
}

func (f dataFolder) try(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "nsx", args...)
	cmd.Env = []string{"NSX_DATA_DIR=" + f.dir, "HOME=" + f.dir, "GORACE=atexit_sleep_ms=0"}
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (f dataFolder) run(stdin string, args ...string) string {
	f.t.Helper()
	output, err := f.try(f.t.Context(), stdin, args...)
	if err != nil {
		f.t.Errorf("nsx %q: %v\n%s", args, err, output)
	}
	return output
}

func createInput(n int) string {
	return fmt.Sprintf(`{"recordType":"customer","data":"{\"externalId\":\"c-%d\",\"companyName\":\"Customer %[1]d\"}"}`, n)
}

const readInput = `{"recordType":"customer","recordId":"1"}`

func hookInput(id, tool, input string) string {
	return fmt.Sprintf(`{"tool_use_id":%q,"tool_name":"mcp__netsuite__%s","tool_input":%s,"tool_response":"{\"success\":true,\"recordId\":\"7\",\"data\":{}}"}`, id, tool, input)
}

// stress is what the hooks of a run told their host.
type stress struct {
	dataFolder
	mu sync.Mutex
	// acknowledged holds "CALL KIND" for each event whose hook ended without reporting a fault.
	acknowledged   []string
	prompts        map[string]int
	killed, faults int
	lastTook       time.Duration
}

// hook runs one hook, and kills one in four at a random moment in the later half
// of its likely life, when it has its databases open.
func (s *stress) hook(event, id, tool, input string) (output string, answered bool) {
	s.mu.Lock()
	life := s.lastTook
	s.mu.Unlock()
	ctx := s.t.Context()
	if rand.N(4) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, life/2+rand.N(life/2+1))
		defer cancel()
	}
	start := time.Now()
	output, err := s.try(ctx, hookInput(id, tool, input), "hook", event)

	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.Contains(output, `"permissionDecision":"ask"`) {
		s.prompts[input]++
	}
	switch {
	case err != nil && ctx.Err() != nil:
		s.killed++
	case err != nil:
		s.t.Errorf("hook %s: %v\n%s", event, err, output)
	case strings.Contains(output, "cannot use"):
		s.faults++
	default:
		s.lastTook = time.Since(start)
		s.acknowledged = append(s.acknowledged, id+" "+map[string]string{"pre": "before", "post": "after"}[event])
	}
	return output, err == nil
}

func TestRacingAndKilledProcesses(t *testing.T) {
	processes, calls := 8, 96
	if *fullStress {
		processes, calls = 32, 2000
	}
	// Of every eight calls, four race for one preview and four read.
	const round = 8
	s := &stress{dataFolder: newDataFolder(t, t.TempDir()), prompts: map[string]int{}}
	var group errgroup.Group
	group.SetLimit(processes)
	for n := range calls / round {
		group.Go(func() error {
			s.run("", "preview", "--connector", "netsuite", "ns_createRecord", createInput(n))
			return nil
		})
	}
	_ = group.Wait() // errors go to t
	for call := range calls {
		id, tool, input := fmt.Sprint("call-", call), "ns_getRecord", readInput
		if call%round < round/2 {
			tool, input = "ns_createRecord", createInput(call/round)
		}
		group.Go(func() error {
			if output, answered := s.hook("pre", id, tool, input); answered && !strings.Contains(output, `"deny"`) {
				s.hook("post", id, tool, input)
			}
			return nil
		})
	}
	_ = group.Wait()

	logged, asked := map[string]int{}, map[string]int{}
	for line := range strings.Lines(s.run("", "audit", "export")) {
		event := gjson.Parse(line)
		logged[event.Get("call_id").Str+" "+event.Get("kind").Str]++
		if event.Get("decision").Str == "ask" {
			asked[event.Get("write.external_id").Str]++
		}
	}
	for _, event := range s.acknowledged {
		if logged[event] != 1 {
			t.Errorf("%s was acknowledged, and is in the log %d times", event, logged[event])
		}
	}
	recorded := map[string]int{}
	for _, id := range gjson.Get(s.run("", "writes", "--json"), "rows.#.8").Array() {
		recorded[id.Str]++
	}
	for what, uses := range map[string]map[string]int{"prompts": s.prompts, "logged prompts": asked, "writes": recorded} {
		for preview, count := range uses {
			if count > 1 {
				t.Errorf("%d %s for %s", count, what, preview)
			}
		}
	}
	if s.killed == 0 || len(s.prompts) == 0 || len(asked) < len(s.prompts) || len(recorded) < len(asked) {
		t.Errorf("%d killed; %d prompts, of which %d are logged and %d recorded", s.killed, len(s.prompts), len(asked), len(recorded))
	}
	t.Logf("%d calls: %d processes killed, %d events acknowledged, %d faults reported, %d of %d previews used. %s",
		calls, s.killed, len(s.acknowledged), s.faults, len(recorded), calls/round, s.run("", "audit", "verify", "--json"))
}
