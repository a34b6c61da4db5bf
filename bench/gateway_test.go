//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/testkit"
)

const (
	handshake   = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	smallQuery  = `{"name":"ns_runCustomSuiteQL","arguments":{"sqlQuery":"SELECT id, companyname FROM customer ORDER BY id FETCH FIRST 3 ROWS ONLY"}}`
	otherCall   = `{"name":"search","arguments":{"words":"acme"}}`
	smallAnswer = `{"method":"custom_suiteql","resultCount":3,"totalResults":3,"pageSize":500,"numberOfPages":1,
		"data":[{"id":1,"companyname":"Acme"},{"id":2,"companyname":"Birch"},{"id":3,"companyname":"Cedar"}]}`
)

// route is one way to the server. It sends a message and returns the answer, if one is due.
type route func(message string) string

// BenchmarkGateway makes each call directly, through mcp-remote and through the
// gateway in turn. Both relays serve stdio in front of the same HTTP server.
func BenchmarkGateway(b *testing.B) {
	remote := testkit.Tool(b, "mcp-remote")
	url := smallServer(b)

	for _, c := range []struct{ name, connector, params, want string }{
		{"guarded", "netsuite", smallQuery, "saved (id"},
		{"unclaimed", "wiki", otherCall, "Acme"},
	} {
		b.Run(c.name, func(b *testing.B) {
			ours, ourPeak := relay(b, nsx(b, b.TempDir(), "gateway", "--name", c.connector, "--url", url))
			theirs, theirPeak := relay(b, process{Command: []string{testkit.SystemTool(b, "node"), remote, url, "--allow-http", "--transport", "http-only"}})
			compareDelays(b, c.params, c.want, direct(b, url), theirs, ours)
			b.ReportMetric(ourPeak(), "peak-MB")
			b.ReportMetric(theirPeak(), "baseline-peak-MB")
		})
	}
}

// compareDelays makes a call by each route in turn, and reports what the two relays add to the direct one.
// Our relay's answer must hold want.
func compareDelays(b *testing.B, params, want string, direct, baseline, ours route) {
	routes, wants := []route{direct, baseline, ours}, []string{"Acme", "Acme", want}
	times, id := make([][]time.Duration, len(routes)), 0
	round := func() {
		id++
		for i, send := range routes {
			start := time.Now()
			answer := send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, params))
			times[i] = append(times[i], time.Since(start))
			// "Tell the user" comes with any fault of nsx's own.
			if !strings.Contains(answer, wants[i]) || !strings.Contains(answer, "Cedar") || strings.Contains(answer, "Tell the user") {
				b.Fatalf("route %d answered %s", i, answer)
			}
		}
	}
	// Node compiles what is hot, so its first calls would flatter the gateway.
	for range 300 {
		round()
	}
	clear(times)
	for b.Loop() {
		round()
	}
	plain := median(times[0])
	theirDelay, ourDelay := median(times[1])-plain, median(times[2])-plain
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(millis(ourDelay), "added-ms")
	b.ReportMetric(millis(theirDelay), "baseline-added-ms")
	b.ReportMetric(float64(ourDelay)/float64(theirDelay), "ratio")
}

// smallServer returns the URL of a server that gives every call the same small answer.
func smallServer(b *testing.B) string {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench"}, nil)
	for _, name := range []string{"ns_runCustomSuiteQL", "search"} {
		server.AddTool(&mcp.Tool{Name: name, InputSchema: map[string]string{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: smallAnswer}}}, nil
		})
	}
	mux := http.NewServeMux()
	mux.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	site := httptest.NewServer(mux)
	b.Cleanup(site.Close)
	return site.URL + "/mcp"
}

func direct(b *testing.B, url string) route {
	var session string
	send := func(message string) string {
		request, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(message))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Session-Id": {session}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			b.Fatal(err)
		}
		defer response.Body.Close()
		if session == "" {
			session = response.Header.Get("Mcp-Session-Id")
		}
		answer, _ := io.ReadAll(response.Body)
		return string(answer)
	}
	send(handshake)
	send(initialized)
	return send
}

// relay starts a relay on stdio. It also returns a function that gives the most memory that it has held, in MB.
func relay(b *testing.B, p process) (route, func() float64) {
	cmd := exec.CommandContext(b.Context(), p.Command[0], p.Command[1:]...)
	cmd.Env = append([]string{"HOME=" + b.TempDir(), "NSX_KEYRING=off"}, p.Env...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = cmd.Wait() })
	answers := bufio.NewReader(stdout)
	send := func(message string) string {
		fmt.Fprintln(stdin, message)
		if message == initialized {
			return ""
		}
		answer, err := answers.ReadString('\n')
		if err != nil {
			b.Fatalf("%q: %v", p.Command, err)
		}
		return answer
	}
	send(handshake)
	send(initialized)
	return send, func() float64 {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		kB, err := strconv.ParseFloat(string(bytes.Fields(regexp.MustCompile(`VmHWM:.*`).Find(status))[1]), 64)
		if err != nil {
			b.Fatal(err)
		}
		return kB / 1024
	}
}
