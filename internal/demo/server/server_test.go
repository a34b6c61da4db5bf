package server

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/demo/connector"
	"nsx/internal/netsuite/tool"
	"nsx/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestStdio(t *testing.T) {
	serve := exec.Command(testkit.Binary(t), "demo", "serve")
	serve.Env = []string{"NSX_DATA_DIR=" + t.TempDir()}
	converse(t, &mcp.CommandTransport{Command: serve})
}

func TestHTTP(t *testing.T) {
	listener, err := Listen("localhost:0")
	if err != nil {
		t.Fatal(err)
	}
	sample := connector.New(connector.Options{})
	defer sample.Close()
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- HTTP(ctx, New(sample, "test"), listener) }()

	converse(t, &mcp.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String() + "/mcp"})
	stop()
	if err := <-stopped; err != nil {
		t.Errorf("stopping: %v", err)
	}
}

func converse(t *testing.T, transport mcp.Transport) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != len(connector.Tools()) {
		t.Fatalf("tools: %v, %v", list, err)
	}
	for _, test := range []struct {
		query  any
		failed bool
		want   string
	}{
		{"SELECT COUNT(*) AS n FROM subsidiary", false, `"data":[{"n":3}]`},
		{"SELECT id FROM campaign", false, `Record 'campaign' was not found.`},
		{7, true, "Tool execution failed"},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool.SuiteQL, Arguments: map[string]any{"sqlQuery": test.query}})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*mcp.TextContent).Text; result.IsError != test.failed || !strings.Contains(text, test.want) {
			t.Errorf("%v gave %s (isError %t)", test.query, text, result.IsError)
		}
	}
}
