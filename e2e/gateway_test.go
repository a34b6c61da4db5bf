package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nsx/internal/testkit"
)

// sdkClient is the Go SDK's client, with a user who answers forms.
type sdkClient struct {
	t *testing.T
	*mcp.ClientSession

	mu       sync.Mutex
	approve  bool
	prompt   string
	prompts  int
	progress int
}

func connectSDK(t *testing.T, transport mcp.Transport) *sdkClient {
	t.Helper()
	c := &sdkClient{t: t}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.prompt = request.Params.Message
			c.prompts++
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": c.approve}}, nil
		},
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.progress++
		},
	})
	var err error
	if c.ClientSession, err = client.Connect(context.Background(), transport, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	if _, err := c.ListTools(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	return c
}

// startGateway connects to a gateway on stdio.
func startGateway(t *testing.T, dataDir string, args ...string) *sdkClient {
	t.Helper()
	return connectSDK(t, &mcp.CommandTransport{Command: nsxCommand(t, dataDir, append([]string{"gateway"}, args...)...)})
}

func nsxCommand(t *testing.T, dataDir string, args ...string) *exec.Cmd {
	cmd := exec.Command(testkit.Binary(t), args...)
	cmd.Env = []string{"NSX_DATA_DIR=" + dataDir, "HOME=" + t.TempDir(), "NSX_KEYRING=off"}
	return cmd
}

type withToken string

func (token withToken) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(request)
}

func dialGateway(t *testing.T, url, token string) *sdkClient {
	t.Helper()
	return connectSDK(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken(token)}})
}

func (c *sdkClient) take(s step) turn {
	c.t.Helper()
	c.mu.Lock()
	c.approve, c.prompt = s.Approve, ""
	c.mu.Unlock()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: s.Tool, Arguments: jsontext.Value(s.Input), Meta: mcp.Meta{"progressToken": "p"}})
	if err != nil {
		c.t.Fatalf("%s: %v", s.Tool, err)
	}
	var saw []string
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			saw = append(saw, block.Text)
		case *mcp.EmbeddedResource:
			saw = append(saw, string(block.Resource.Blob))
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return turn{Saw: strings.Join(saw, "\n"), IsError: result.IsError, Prompted: c.prompt != "", Prompt: c.prompt}
}

var savedID = regexp.MustCompile(`r_[0-9a-f]{6}`)

func (c *sdkClient) converse(steps ...step) session {
	all, id := session{Opening: c.InitializeResult().Instructions}, ""
	for _, s := range steps {
		s.Input = strings.ReplaceAll(s.Input, "{{id}}", id)
		all.Turns = append(all.Turns, c.take(s))
		if ids := savedID.FindAllString(all.Turns[len(all.Turns)-1].Saw, -1); ids != nil {
			id = ids[len(ids)-1]
		}
	}
	return all
}

const (
	invoicesOf2026 = "SELECT id, tranid, BUILTIN.DF(currency) AS currency, foreigntotal FROM transaction " +
		"WHERE type = 'CustInvc' AND trandate >= TO_DATE('2026-01-01', 'YYYY-MM-DD') ORDER BY id"
	newVendor = `{"recordType":"vendor","data":"{\"companyName\":\"Larch Supply\",\"externalId\":\"larch-1\",\"subsidiary\":{\"id\":\"1\"}}"}`
)

var previewVendor = step{Tool: "nsx_preview", Input: `{"tool":"ns_createRecord","input":` + newVendor + `}`}

// behindGateway puts the gateway in front of the sample company, and turns writes on.
func (m *machine) behindGateway(flags ...string) (received func() []gjson.Result) {
	received = m.serveDemo(flags...)
	m.servers["netsuite"] = append([]string{m.nsx, "gateway", "--name", "netsuite", "--"}, m.servers["netsuite"]...)
	m.atTerminal("config", "set", "read_only=false")
	return received
}

func countCalls(calls []gjson.Result, tool string) (count int) {
	for _, call := range calls {
		if call.Get("tool").Str == tool {
			count++
		}
	}
	return count
}

// TestTheMainJobThroughTheGateway has a wrong query stopped, a large result
// gathered, totalled and exported, and a write declined and then approved.
func TestTheMainJobThroughTheGateway(t *testing.T) {
	t.Parallel()
	steps := []step{
		query("SELECT id FROM transaction LIMIT 5"),
		query(invoicesOf2026),
		{Tool: "nsx_results", Input: `{"action":"agg","id":"{{id}}","by":["currency"],"sum":["foreigntotal"]}`},
		{Tool: "nsx_sql", Input: `{"sql":"SELECT COUNT(DISTINCT id) AS invoices FROM {{id}}"}`},
		{Tool: "nsx_export", Input: `{"ids":["{{id}}"],"format":"csv"}`},
		{Tool: "nsx_lookup", Input: `{"what":"reports","words":"balance sheet"}`},
		previewVendor,
		{Tool: "ns_createRecord", Input: newVendor},
		previewVendor,
		{Tool: "ns_createRecord", Input: newVendor, Approve: true},
	}
	for client, converse := range map[string]func(*machine) session{
		"Claude Code": func(m *machine) session { return m.converse(steps...) },
		"Claude Code with the plugin": func(m *machine) session {
			m.run(m.nsx, "install")
			return m.converse(steps...)
		},
		"the SDK": func(m *machine) session {
			return startGateway(m.t, m.dataDir, m.servers["netsuite"][2:]...).converse(steps...)
		},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			received := m.behindGateway()
			got := converse(m)
			turns := got.Turns
			contains(t, "the briefing", got.Opening, "nsx guards NetSuite")
			for i, turn := range turns {
				if want := i == 0 || i == 7; turn.IsError != want || turn.Prompted != (i == 7 || i == 9) {
					t.Errorf("step %d: %+v", i, turn)
				}
			}
			contains(t, "the denial", turns[0].Saw, "FETCH FIRST 5 ROWS ONLY")
			contains(t, "the summary", turns[1].Saw, "[nsx] 3,000 rows", "nsx_results")
			if strings.Count(turns[1].Saw, "saved →") != 1 || len(turns[1].Saw) > 6000 {
				t.Errorf("not one short summary:\n%s", turns[1].Saw)
			}
			contains(t, "the totals", turns[2].Saw, "currency", "foreigntotal")
			contains(t, "the count", strings.ReplaceAll(turns[3].Saw, ",", ""), "3000")
			exported, err := os.ReadFile(regexp.MustCompile(`/.*\.csv`).FindString(turns[4].Saw))
			if lines := strings.Count(string(exported), "\n"); err != nil || lines != 3001 {
				t.Errorf("the export has %d lines (%v): %s", lines, err, turns[4].Saw)
			}
			contains(t, "the look-up", turns[5].Saw, "reportId=-202")
			contains(t, "the prompt", turns[9].Prompt, "Larch Supply")
			contains(t, "the write", turns[9].Saw, "the gateway called ns_getRecord")
			if calls := received(); countCalls(calls, "ns_createRecord") != 1 || countCalls(calls, "ns_getRecord") != 1 {
				t.Errorf("the connector got %v", calls)
			}
			// With the plugin the host's prompt is the only one, and without it the gateway's form.
			means := "elicitation"
			if strings.Contains(client, "plugin") {
				means = "the host's prompt"
			}
			contains(t, "the audit log", m.run(m.nsx, "audit", "tail", "--json"), means)
		})
	}
}

func TestTheGatewayLooksUpAWriteThatTimedOutAndNeverRepeatsIt(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	received := m.behindGateway("--time-out-writes", "1")
	client := startGateway(t, m.dataDir, m.servers["netsuite"][2:]...)
	turns := client.converse(previewVendor, step{Tool: "ns_createRecord", Input: newVendor, Approve: true}).Turns
	contains(t, "the answer", turns[1].Saw, "the gateway called ns_runCustomSuiteQL")
	contains(t, "the writes", m.run(m.nsx, "writes", "--json"), `"done"`)
	if calls := received(); countCalls(calls, "ns_createRecord") != 1 {
		t.Errorf("the connector got %v", calls)
	}
}

func TestTheGatewayWaitsOutARateLimitAndGathersSmallPagesIntoOneSummary(t *testing.T) {
	t.Parallel()
	client := startGateway(t, t.TempDir(), "--name", "netsuite", "--max-pages", "4", "--", testkit.Binary(t), "demo", "serve", "--rate-limit", "1")
	got := client.take(step{Tool: "ns_runCustomSuiteQL", Input: `{"sqlQuery":"SELECT id FROM customer ORDER BY id","pageSize":5}`})
	contains(t, "the answer", got.Saw, "[nsx] 20 rows", "partial", "cap of 4 pages", `{"pageIndex":4}`)
	client.mu.Lock()
	defer client.mu.Unlock()
	if got.IsError || strings.Count(got.Saw, "saved") != 1 || client.progress == 0 {
		t.Errorf("after %d notices of progress: %+v", client.progress, got)
	}
}
