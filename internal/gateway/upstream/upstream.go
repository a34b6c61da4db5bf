// Package upstream connects to the MCP server behind the gateway, over stdio
// or streamable HTTP. Messages travel as they were written.
package upstream

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
)

// Listener receives requests and notifications from the server.
type Listener func(rpc.Message)

// Server is an MCP server that can be connected to any number of times.
type Server interface {
	// Connect opens a connection. What belongs to no request goes to listen.
	Connect(listen Listener, log *slog.Logger) (Conn, error)
}

// Conn is one connection to a server. It is safe for concurrent use.
type Conn interface {
	// Start begins a request, whose id no other under way may have. Wait must be
	// called, and returns the response. Until then, related gets what the server
	// sends on the request's behalf.
	Start(ctx context.Context, request rpc.Message, related Listener) (wait func() (rpc.Message, error))
	// Send delivers a notification or a response.
	Send(ctx context.Context, message rpc.Message) error
	// Lost reports whether the connection can serve no more requests.
	Lost() bool
	Close()
}

// ErrSessionLost means that the server has forgotten the session, and so did not run the request.
var ErrSessionLost = errors.New("connection closed: the server no longer knows this session")

// NeverArrived reports whether an error of a request proves that the server did not get to run it.
func NeverArrived(err error) bool {
	network, isNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, ErrSessionLost) || isNetwork && network.Op == "dial"
}

var errTooLarge = errors.New("the answer was larger than 256 MB, so it was not read; ask for less")

const maxMessageBytes = guard.MaxPayloadBytes

// closed words the loss of a connection as hosts do, which is how apps recognise it.
func closed(cause error) error { return fmt.Errorf("connection closed: %w", cause) }

// each calls handle with every message in raw, which old servers may fill with
// a batch. A response that is unfit to pass on becomes an error, so that its
// caller does not wait.
func each(raw []byte, log *slog.Logger, handle Listener) {
	if len(bytes.TrimSpace(raw)) == 0 {
		return
	}
	parts := []jsontext.Value{raw}
	if parts[0].Kind() == '[' && parts[0].IsValid() {
		parts = rawjson.Elements(raw)
	}
	for _, part := range parts {
		message, err := rpc.Parse(part)
		switch {
		case err == nil:
			handle(message)
		case message.IsResponse() && message.ID != nil:
			handle(rpc.NewError(message.ID, rpc.CodeInternal, fmt.Sprintf("[nsx] The server's answer was not passed on: %v.", err)))
		default:
			log.Warn("dropped output of the server that is not a message", "bytes", len(part))
		}
	}
}
