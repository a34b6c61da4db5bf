package serve_test

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/gateway/serve"
)

var calls = flag.Int("calls", 640, "how many calls the load test makes in all")

// TestLoad has 32 callers use the same request ids at once. Three calls in four are guarded.
func TestLoad(t *testing.T) {
	const callers, rounds = 32, 5
	var tokenFile strings.Builder
	for caller := range callers {
		fmt.Fprintf(&tokenFile, "%020d\n", caller)
	}
	tokens, err := serve.ParseTokens(tokenFile.String())
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t, handlerOf(echoServer()), serve.Options{Auth: tokens, Rate: 1e6})
	var sessions []*mcp.ClientSession
	for caller := range callers {
		sessions = append(sessions, s.connect(fmt.Sprintf("%020d", caller), nil))
	}

	began := time.Now()
	var heaps []float64
	for round := range rounds {
		var group sync.WaitGroup
		for caller, session := range sessions {
			group.Go(func() {
				for call := range *calls / callers / rounds {
					sent := fmt.Sprintf("caller %d round %d call %d", caller, round, call)
					ask := prompt
					if call%4 != 0 {
						ask = func(session *mcp.ClientSession, text string) string { return say(session, guarded, text) }
					}
					if got := ask(session, sent); got != sent {
						t.Errorf("sent %q, got %q", sent, got)
						return
					}
				}
			})
		}
		group.Wait()
		heaps = append(heaps, liveMB())
	}
	t.Logf("%d calls in %.1f s; live heap after each fifth, clients and server included: %.1f MB", *calls, time.Since(began).Seconds(), heaps)
	if growth := heaps[rounds-1] - heaps[1]; growth > 4 {
		t.Errorf("the heap grew by %.1f MB", growth)
	}
}

func liveMB() float64 {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc) / (1 << 20)
}
