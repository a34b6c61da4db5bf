package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/rawjson"
	"nsx/internal/run"
)

// sender takes a runner's calls to the server, for one request of the client.
type sender struct {
	*exchange
	// call is the client's own, which leaves in the request that it came in.
	call guard.Call

	mu sync.Mutex
	// responses, if not nil, keeps each under its call's id.
	responses map[string]rpc.Message
}

func (s *sender) runner() *run.Runner {
	return &run.Runner{Guard: s.gateway.Guard, Send: s.sendCall, Approve: s.approve, Lacks: s.lacks, Progress: s.report, MaxPages: s.gateway.MaxPages}
}

// Dial returns a runner with a session of its own, for a command that has no client.
func (g *Gateway) Dial(version string) (runner *run.Runner, hangUp func()) {
	nobody := func(rpc.Message) bool { return false }
	session := g.Open(Caller{}, nobody)
	greeting := fmt.Sprintf(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"nsx","version":%s}}`, rawjson.Encode(version))
	session.link.handshake.Store(new(rpc.NewRequest(session.link.newID(), rpc.Initialize, jsontext.Value(greeting))))
	runner = (&sender{exchange: &exchange{Session: session, send: nobody}}).runner()
	runner.Approve = nil
	return runner, func() { session.Close(context.Background()) }
}

func (s *sender) sendCall(ctx context.Context, call guard.Call, release func() error) (guard.Result, error) {
	if err := s.checkLate(ctx, call); err != nil {
		return guard.Result{Interrupted: wasWithdrawn(ctx)}, run.NeverArrived{Cause: err}
	}
	response, err := s.inSlot(ctx, call, outgoing{request: s.requestFor(call), once: release != nil, beforeSend: release, related: s.noteProgress})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.responses != nil {
		s.responses[call.ID] = response
	}
	if upstream.NeverArrived(err) {
		err = run.NeverArrived{Cause: err}
	}
	if err != nil {
		return guard.Result{Interrupted: wasWithdrawn(ctx)}, err
	}
	return resultOf(response), nil
}

func (s *sender) requestFor(call guard.Call) rpc.Message {
	if call.ID == s.call.ID && bytes.Equal(call.Input, s.call.Input) {
		return s.request
	}
	if call.ID == s.call.ID {
		return s.request.With("params", rawjson.Members(s.request.Params).With("arguments", call.Input).JSON())
	}
	params := rawjson.Object{}.With("name", rawjson.Encode(call.Tool))
	if call.Input != nil {
		params = params.With("arguments", call.Input)
	}
	return rpc.NewRequest(s.link.newID(), rpc.CallTool, params.JSON())
}

var errNotToolResult = errors.New("the server's answer is not a tool result that nsx can read")

func resultOf(response rpc.Message) guard.Result {
	if response.Failed() {
		fault := rawjson.Members(response.Error)
		result := guard.Failure(fault.Text("message"))
		result.Structured = fault.Get("data")
		return result
	}
	if err := rpc.Unambiguous(rawjson.Members(response.Result), "content", "structuredContent", "isError"); err != nil {
		return guard.Result{Unreadable: fmt.Errorf("%w: %w", errNotToolResult, err)}
	}
	result, ok := guard.ParseToolResult(response.Result)
	if !ok {
		return guard.Result{Unreadable: errNotToolResult}
	}
	// Apps read the text, which should repeat structuredContent but may only say "400 rows".
	const wrapping = 64
	if !result.Failed && len(result.Structured) > 2*len(result.Text())+wrapping {
		result.Blocks = append(result.Blocks, string(result.Structured))
	}
	return result
}

// report tells a client that asked for progress which call comes now.
func (s *sender) report(next guard.Next) {
	token := s.request.ProgressToken()
	if token == nil {
		return
	}
	// The lock keeps progress figures in rising order as they are sent.
	s.mu.Lock()
	defer s.mu.Unlock()
	params := rawjson.Object{}.With("progressToken", token).With("progress", rawjson.Encode(s.progress.Add(1))).With("message", rawjson.Encode(next.Doing()))
	s.send(rpc.NewRequest(nil, rpc.Progress, params.JSON()))
}

// noteProgress passes on a message of the server, so that the gateway's own progress can go on from the server's.
func (x *exchange) noteProgress(message rpc.Message) bool {
	if message.Method == rpc.Progress {
		if figure, err := strconv.ParseFloat(string(rawjson.Members(message.Params).Get("progress")), 64); err == nil {
			x.progress.Store(int64(math.Ceil(min(figure, 1<<52))))
		}
	}
	return x.send(message)
}
