package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/testkit"
)

// fakeNotionFlag makes the test program a Notion server. Its value is the log of calls received.
const fakeNotionFlag = "--fake-notion"

// serveFakeNotion answers every query with staff and their emails: as many as its LIMIT says.
func serveFakeNotion(logPath string) error {
	log, err := os.Create(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	type arguments struct {
		Data struct {
			Query string `json:"query"`
		} `json:"data"`
	}
	query := func(_ context.Context, _ *mcp.CallToolRequest, in arguments) (*mcp.CallToolResult, any, error) {
		fmt.Fprintln(log, in.Data.Query)
		var count int
		_, limit, _ := strings.Cut(in.Data.Query, "LIMIT ")
		_, _ = fmt.Sscan(limit, &count) // without one, there are no rows
		rows := make([]string, count)
		for i := range rows {
			rows[i] = object("Name", fmt.Sprint("Person ", i), "Email", fmt.Sprintf("p%d@%s", i, staffDomain), "Salary", 50000+i)
		}
		text := fmt.Sprintf(`{"results":[%s],"has_more":false}`, strings.Join(rows, ","))
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "notion", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "notion-query-data-sources"}, query)
	mcp.AddTool(server, &mcp.Tool{Name: "notion-search"}, query)
	return server.Run(context.Background(), &mcp.StdioTransport{})
}

const staffDomain = "staff.invalid"

func TestNotionGetsNoDeleteAndTheModelNoEmail(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	self, err := os.Executable()
	m.check(err)
	log := filepath.Join(m.dir, "notion.log")
	m.servers["notion"] = []string{self, fakeNotionFlag, log}
	m.run(m.nsx, "install")
	m.run(m.nsx, "policy", "enable", "redact-pii")

	call := func(tool, sql string) step {
		return step{Tool: "mcp__notion__" + tool, Input: object("data", map[string]string{"query": sql})}
	}
	const query = "notion-query-data-sources"
	turns := m.converse(
		call(query, "WITH old AS (SELECT 1) DELETE FROM staff"),
		call(query, "SELECT * FROM staff WHERE Email <> 'boss@"+staffDomain+"' LIMIT 2"),
		call(query, "SELECT * FROM staff LIMIT 3000"), // large enough for the host to spill it
		bash("nsx results head {{id}}"),
		call("notion-search", "LIMIT 3000"), // a tool that only the policy claims
	).Turns

	received, err := os.ReadFile(log)
	m.check(err)
	if strings.Contains(string(received), "DELETE") || !turns[0].IsError {
		t.Errorf("the DELETE was not stopped; the server got:\n%s", received)
	}
	contains(t, "the server's log", string(received), "boss@"+staffDomain)
	contains(t, "the denial", turns[0].Saw, "a write (DELETE")
	contains(t, "the small result", turns[1].Saw, `"Email":"[REDACTED]"`, "50001")
	contains(t, "the summary", turns[2].Saw, "3,000 rows × 3 cols")
	contains(t, "the saved rows", turns[3].Saw, "[REDACTED]", "Person 1")
	contains(t, "the search", turns[4].Saw, "redact-pii")
	for i, turn := range turns {
		if strings.Contains(turn.Saw, staffDomain) {
			t.Errorf("an email reached the model in turn %d:\n%.1000s", i, turn.Saw)
		}
	}

	spills, err := filepath.Glob(filepath.Join(m.home, ".claude", "projects", "*", "*", "tool-results"))
	if err != nil || len(spills) == 0 {
		t.Fatalf("the host spilled nothing (%v)", err)
	}
	for _, dir := range append(spills, m.dataDir) {
		files, err := testkit.FilesHolding(dir, staffDomain)
		m.check(err)
		if len(files) > 0 {
			t.Errorf("emails are in %q", files)
		}
	}
}
