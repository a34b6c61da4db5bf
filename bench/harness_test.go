//go:build unix

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/testkit"
)

func TestMain(m *testing.M) {
	if os.Getenv(meterVariable) != "" {
		meter(os.Args[1:])
		return
	}
	os.Setenv("CGO_ENABLED", "0") // as a release is built
	testkit.Main(m)
	os.RemoveAll(releaseDir)
}

// process is a program to measure. It runs with nothing in its environment but Env.
type process struct {
	Command []string
	Env     []string
	Stdin   []byte
	// Want must be in its output, so that a run that did no work cannot count.
	Want string
}

// nsx returns a run of nsx on a data folder.
func nsx(b *testing.B, dataDir string, args ...string) process {
	return process{Command: append([]string{testkit.Binary(b)}, args...), Env: []string{"NSX_DATA_DIR=" + dataDir}}
}

// hook returns a run of one hook on a call to the server "netsuite". The payload is for "post".
func hook(b *testing.B, dataDir, event, tool, input, payload string) process {
	message := map[string]any{
		"session_id": "bench", "tool_use_id": "call", "transcript_path": filepath.Join(dataDir, "session.jsonl"),
		"tool_name": "mcp__netsuite__" + tool, "tool_input": jsontext.Value(input),
	}
	if event == "post" {
		message["tool_response"] = []map[string]string{{"type": "text", "text": payload}}
	}
	run := nsx(b, dataDir, "hook", event)
	var err error
	if run.Stdin, err = json.Marshal(message); err != nil {
		b.Fatal(err)
	}
	return run
}

// node returns a run of a script. With an empty one it is the usual baseline.
func node(b *testing.B, script string) process {
	return process{Command: []string{testkit.SystemTool(b, "node"), "-e", script}}
}

func (p process) wanting(text string) process {
	p.Want = text
	return p
}

// run returns the process's output and how long it took.
func (p process) run(b *testing.B) (string, time.Duration) {
	b.Helper()
	cmd := exec.Command(p.Command[0], p.Command[1:]...)
	cmd.Env, cmd.Stdin = append([]string{}, p.Env...), bytes.NewReader(p.Stdin)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil || !bytes.Contains(output, []byte(p.Want)) {
		b.Fatalf("%q: %v; want %q in:\n%.2000s", p.Command, err, p.Want, output)
	}
	return string(output), took
}

// compare runs two processes in turn and reports their medians, the ratio of
// those, and the subject's peak memory.
func compare(b *testing.B, subject, other process) {
	b.Helper()
	compareAll(b, subject, baseline{Name: "baseline", process: other})
}

// baseline is a process to compare with, and its name in the report.
type baseline struct {
	Name string
	process
}

// compareAll is compare for any number of baselines.
func compareAll(b *testing.B, subject process, baselines ...baseline) {
	b.Helper()
	subject.run(b)
	for _, other := range baselines {
		other.run(b)
	}
	var ours []time.Duration
	theirs := make([][]time.Duration, len(baselines))
	for b.Loop() {
		// A run slows the one after it, so each baseline has a run of the subject on either side.
		for i, other := range baselines {
			_, took := subject.run(b)
			ours = append(ours, took)
			_, took = other.run(b)
			theirs[i] = append(theirs[i], took)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(median(ours)), "ms")
	for i, other := range baselines {
		b.ReportMetric(millis(median(theirs[i])), other.Name+"-ms")
		b.ReportMetric(float64(median(ours))/float64(median(theirs[i])), "ratio-to-"+other.Name)
	}
	b.ReportMetric(subject.peakMB(b), "peak-MB")
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

const meterVariable = "NSX_BENCH_METER"

// peakMB returns the most memory that the process holds. A child's figure
// starts at its parent's, so a fresh copy of this program starts it.
func (p process) peakMB(b *testing.B) float64 {
	b.Helper()
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	p.Command, p.Env, p.Want = append([]string{self}, p.Command...), append(slices.Clone(p.Env), meterVariable+"=1"), ""
	output, _ := p.run(b)
	peak, err := strconv.ParseFloat(strings.TrimSpace(output), 64)
	if err != nil {
		b.Fatal(err)
	}
	return peak / (1 << 20)
}

// meter runs a command and prints its peak memory in bytes.
func meter(command []string) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); err != nil {
		fmt.Println(err)
		return
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(peak)
}
