package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAWriteIsUnknownIfTheGatewayIsKilledAfterSendingIt(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dataDir, "config.toml"), []byte("read_only = false\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	arrived := make(chan struct{})
	server := mcp.NewServer(&mcp.Implementation{Name: "netsuite"}, nil)
	neverAnswer := func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		close(arrived)
		<-t.Context().Done()
		return nil, t.Context().Err()
	}
	server.AddTool(&mcp.Tool{Name: "ns_createRecord", InputSchema: map[string]any{"type": "object"}}, neverAnswer)
	web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	t.Cleanup(web.Close)

	gateway := nsxCommand(t, dataDir, "gateway", "--name", "netsuite", "--url", web.URL)
	client := connectSDK(t, &mcp.CommandTransport{Command: gateway})
	client.take(step{Tool: previewVendor.Tool, Input: previewVendor.Input, Approve: true})
	go func() {
		<-arrived
		_ = gateway.Process.Kill() // the call below hangs if it fails
	}()
	if result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "ns_createRecord", Arguments: jsontext.Value(newVendor)}); err == nil {
		t.Fatalf("the call was answered: %+v", result.Content[0])
	}

	next := startGateway(t, dataDir, "--name", "netsuite", "--url", web.URL)
	contains(t, "the next briefing", next.InitializeResult().Instructions, "1 write with an unknown outcome", "larch-1")
}
