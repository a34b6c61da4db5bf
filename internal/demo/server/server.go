// Package server offers the sample company's connector over MCP.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"nsx/internal/demo/connector"
)

// New returns an MCP server with the connector's tools.
func New(c *connector.Connector, version string) *mcp.Server {
	return For(c, connector.User{}, version)
}

// For returns an MCP server with the tools of a user's role, which calls them as that user.
func For(c *connector.Connector, user connector.User, version string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "netsuite-sample", Title: "Halvermoor, the sample company of nsx", Version: version}, nil)
	for _, tool := range user.Role.Tools() {
		described := &mcp.Tool{Name: tool.Name, Description: tool.Description, InputSchema: tool.Input}
		server.AddTool(described, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			text, err := c.CallAs(ctx, user, tool.Name, request.Params.Arguments)
			if err != nil {
				text = err.Error()
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	}
	return server
}

// Stdio serves one client on standard input and output, until it hangs up or the context ends.
func Stdio(ctx context.Context, server *mcp.Server) error {
	if err := server.Run(ctx, &mcp.StdioTransport{}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Listen opens a loopback address, given as host:port. The server asks for
// no password, so it takes no other. With no host it is 127.0.0.1.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not a host and a port; use one like 127.0.0.1:8080", address)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return nil, fmt.Errorf("the sample company has no sign-in, so it listens on loopback only; use 127.0.0.1:%s", port)
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// HTTP serves streamable HTTP, on any path, until the context ends.
func HTTP(ctx context.Context, server *mcp.Server, listener net.Listener) error {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	return Serve(ctx, handler, listener)
}

// Serve serves a handler until the context ends.
func Serve(ctx context.Context, handler http.Handler, listener net.Listener) error {
	web := &http.Server{Handler: http.NewCrossOriginProtection().Handler(handler), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
