package sequences_test

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/gateway"
	"nsx/internal/gateway/approval"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/hook"
	"nsx/internal/netsuite/tool"
	"nsx/internal/netsuite/writes"
	"nsx/internal/rawjson"
)

// hooks plays Claude Code.
type hooks struct{ w *world }

func (h hooks) input(name string, input jsontext.Value) hook.Input {
	h.w.calls++
	return hook.Input{SessionID: "session", ToolName: "mcp__" + connectorName + "__" + name, ToolUseID: fmt.Sprint("use-", h.w.calls), ToolInput: input}
}

func (h hooks) write(try *attempt) {
	w, handler, ctx := h.w, hook.Handler{Guard: h.w.guard}, h.w.t.Context()
	in := h.input(try.call())
	asked := handler.Pre(ctx, in)
	switch {
	case asked != nil && asked.Decision == "deny":
		w.note("  %.120s", asked.Reason)
		return
	case asked == nil || asked.Decision != "ask":
		w.fail("a write passed with no prompt")
	}
	time.Sleep(pick(w, 3*time.Second, 3*time.Second, 6*time.Minute))
	if w.random.IntN(6) == 0 {
		w.note("  the person says no")
		return
	}
	try.approvedPrompt = asked.Reason
	payload := w.account.receive(try)
	try.knownSent = try.fate.ending != killed
	switch try.fate.ending {
	case killed:
	case silence:
		in.Error = "Connection closed"
		handler.Failure(ctx, in)
	default:
		in.ToolResponse = rawjson.Encode(payload)
		handler.Post(ctx, in)
	}
}

func (h hooks) read(name string, input jsontext.Value) string {
	in := h.input(name, input)
	payload := h.w.account.read(name, input)
	in.ToolResponse = rawjson.Encode(payload)
	hook.Handler{Guard: h.w.guard}.Post(h.w.t.Context(), in)
	return payload
}

// reaction is what happens when the gateway shows its form.
type reaction string

const (
	saysYes            reaction = "yes"
	saysNo             reaction = "no"
	headless           reaction = "the client declines by itself"
	yesAfterReadOnly   reaction = "yes, once writes are off"
	killedWhileWaiting reaction = "the gateway is killed"
)

// gatewayDoor plays both the gateway's client and its connection to the account.
// A kill ends the goroutine of the call on the spot, and the next call has a new gateway.
type gatewayDoor struct {
	w        *world
	session  *gateway.Session
	try      *attempt
	reaction reaction
}

func newGatewayDoor(w *world) *gatewayDoor {
	g := &gatewayDoor{w: w}
	g.start()
	w.t.Cleanup(func() { g.session.Close(context.Background()) })
	return g
}

func (g *gatewayDoor) start() {
	options := gateway.Options{Name: connectorName, Server: g, Guard: g.w.guard, Log: slog.New(slog.DiscardHandler), Timeout: time.Minute}
	g.session = gateway.New(options).Open(gateway.Caller{}, func(rpc.Message) bool { return true })
	g.request(rpc.Initialize, jsontext.Value(`{"capabilities":{"elicitation":{}}}`))
}

// request returns the first text of the response, and whether one came.
func (g *gatewayDoor) request(method string, params jsontext.Value) (text string, ok bool) {
	<-g.session.Receive(rpc.NewRequest(rawjson.Encode(1), method, params), gateway.Caller{}, func(message rpc.Message) bool {
		if message.Method == rpc.Elicit {
			g.session.Receive(rpc.NewResult(message.ID, g.react(rawjson.Members(message.Params).Text("message"))), gateway.Caller{}, nil)
		} else if message.IsResponse() {
			text, ok = gjson.GetBytes(message.Result, "content.0.text").Str, true
		}
		return true
	})
	return text, ok
}

func (g *gatewayDoor) call(name string, input jsontext.Value) (text string, ok bool) {
	return g.request(rpc.CallTool, rawjson.Object{}.With("name", rawjson.Encode(name)).With("arguments", input).JSON())
}

func (g *gatewayDoor) react(prompt string) jsontext.Value {
	g.w.note("  the form: %s", g.reaction)
	if g.reaction != headless {
		time.Sleep(3 * time.Second)
	}
	switch g.reaction {
	case saysNo, headless:
		return jsontext.Value(`{"action":"decline"}`)
	case killedWhileWaiting:
		runtime.Goexit()
	case yesAfterReadOnly:
		g.w.setReadOnly(true) // which voids the yes
	case saysYes:
		g.try.approvedPrompt = prompt
	}
	return jsontext.Value(`{"action":"accept","content":{"approve":true}}`)
}

func (g *gatewayDoor) write(try *attempt) {
	w := g.w
	g.try = try
	g.reaction = pick(w, saysYes, saysYes, saysYes, saysYes, saysYes, saysNo, headless, headless, yesAfterReadOnly, killedWhileWaiting)
	text, alive := g.call(try.call())
	if strings.Contains(text, "nsx approve") {
		w.claimWrite(try)
		g.answerAtTerminal()
		text, alive = g.call(try.call())
	}
	w.note("  %.120s", text)
	try.knownSent = try.left
	if g.reaction == yesAfterReadOnly {
		w.setReadOnly(false)
	}
	if alive {
		return
	}
	g.session.Close(w.t.Context())
	g.start()
	if try.left {
		w.seen["gateway killed"]++
		w.claimWrite(try)
		briefing := w.guard.Briefing(w.t.Context(), guard.Call{Connector: connectorName})
		if w.states()[try.writeID] != writes.Unknown || !strings.Contains(briefing, try.writeID) {
			w.fail("write %s was sent before the kill, but the briefing is:\n%s", try.writeID, briefing)
		}
	}
}

func (g *gatewayDoor) answerAtTerminal() {
	w, queue := g.w, approval.Queue{Guard: g.w.guard}
	w.seen["held"]++
	waiting, err := queue.Unapproved(w.t.Context())
	w.must(err)
	answer := guard.Answer{Outcome: pick(w, approval.Approved, approval.Approved, approval.Declined)}
	w.note("  at the terminal: %s", answer.Outcome)
	for _, held := range waiting {
		w.must(queue.Answer(w.t.Context(), held, answer))
		if answer.Outcome == approval.Approved {
			g.try.approvedPrompt = held.Words()
		}
	}
}

func (g *gatewayDoor) read(name string, input jsontext.Value) string {
	text, _ := g.call(name, input)
	return text
}

func (g *gatewayDoor) Connect(upstream.Listener, *slog.Logger) (upstream.Conn, error) { return g, nil }
func (g *gatewayDoor) Send(context.Context, rpc.Message) error                        { return nil }
func (g *gatewayDoor) Lost() bool                                                     { return false }
func (g *gatewayDoor) Close()                                                         {}

func (g *gatewayDoor) Start(ctx context.Context, request rpc.Message, _ upstream.Listener) func() (rpc.Message, error) {
	return func() (rpc.Message, error) {
		params := rawjson.Members(request.Params)
		var payload string
		switch name := params.Text("name"); {
		case request.Method != rpc.CallTool:
		case tool.IsRead(name):
			payload = g.w.account.read(name, params.Get("arguments"))
		default:
			payload = g.w.account.receive(g.try)
			switch g.try.fate.ending {
			case killed:
				runtime.Goexit()
			case silence:
				<-ctx.Done()
				return rpc.Message{}, context.Cause(ctx)
			}
		}
		return rpc.NewResult(request.ID, fmt.Appendf(nil, `{"content":[{"type":"text","text":%s}]}`, rawjson.Encode(payload))), nil
	}
}
