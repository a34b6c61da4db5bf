package gateway_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"nsx/internal/audit"
	"nsx/internal/gateway"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/run"
	"nsx/internal/store"
)

// ledger is an app whose tools do what their names say. It claims the server, and no other tool.
type ledger struct{}

func (ledger) Claim(_ context.Context, request *guard.Request) guard.Claim {
	if request.Tool == "ledger_erase" {
		return guard.FailClosed
	}
	if request.Tool == "" || strings.HasPrefix(request.Tool, "ledger_") {
		return guard.FailOpen
	}
	return guard.Unclaimed
}

func (ledger) Brief(context.Context, *guard.Request) (string, error) { return "Mind the ledger.", nil }

func (ledger) Before(_ context.Context, request *guard.Request) (guard.Decision, error) {
	args, err := request.Args()
	switch {
	case args.Text("query") == "wrong":
		return guard.Denied("wrong", "Denied: that query is wrong."), nil
	case request.Tool == "ledger_write":
		return guard.Decision{Verdict: guard.Ask, Reason: "This writes to the ledger."}, nil
	case request.Tool == "ledger_capped":
		return guard.Decision{Input: args.WithInt("limit", 5).JSON(), Notes: []string{"Added a limit."}}, nil
	}
	return guard.Decision{}, err
}

// After does what the server's text tells it to.
func (ledger) After(_ context.Context, request *guard.Request, result guard.Result) (guard.Reply, error) {
	args, _ := request.Args()
	page, _ := args.Int("page")
	nextPage := []guard.Next{{Step: guard.NextPage, Call: request.With(args.WithInt("page", page+1)), Why: "For the next page"}}
	summary := []string{fmt.Sprintf("[nsx] summary of %d pages", page+1)}
	var reply guard.Reply
	switch text := result.Text(); {
	case text == "busy":
		reply.Notes, reply.Next = []string{"It was busy."}, []guard.Next{{Step: guard.Retry, Call: request.Call, Delay: 5 * time.Second, Why: "Retry"}}
	case text == "large":
		reply.Replacement = summary
	case text == "large and more":
		reply.Replacement, reply.Next = summary, nextPage
	case text == "small and more":
		reply.Next = nextPage
	case strings.HasPrefix(text, "then "):
		reply.Next = []guard.Next{{Step: guard.ReadBack, Call: guard.Call{Tool: text[5:], Input: jsontext.Value(`{}`)}, Why: "To check it"}}
	case result.Failed:
		reply.Notes = []string{"It failed."}
	}
	reply.Outcome = "complete"
	return reply, nil
}

type echoTools struct{}

func (echoTools) List(bool) []jsontext.Value { return []jsontext.Value{[]byte(`{"name":"nsx_sql"}`)} }

func (echoTools) Call(ctx context.Context, call guard.Call, runner *run.Runner) (guard.Result, error) {
	account, _, err := runner.Guard.Rehearse(ctx, guard.Call{Connector: call.Connector})
	if err == nil {
		_, err = (&run.Fetcher{Guard: runner.Guard}).Fetch(ctx, runner, account, []run.Need{{Call: guard.Call{Tool: "ledger_unlisted"}}})
	}
	return guard.Result{Blocks: []string{"own " + call.Tool}}, err
}

// peer is the client or the server, as a test plays it.
type peer struct {
	t     *testing.T
	lines chan string
	to    *io.PipeWriter
}

func (p *peer) Write(line []byte) (int, error) {
	p.lines <- strings.TrimSuffix(string(line), "\n")
	return len(line), nil
}

func (p *peer) say(format string, args ...any) {
	fmt.Fprintf(p.to, format+"\n", args...)
	synctest.Wait()
}

// hear returns the next message, which must contain each part.
func (p *peer) hear(parts ...string) gjson.Result {
	p.t.Helper()
	select {
	case line := <-p.lines:
		for _, part := range parts {
			if !strings.Contains(line, part) {
				p.t.Fatalf("want %s in %s", part, line)
			}
		}
		synctest.Wait()
		return gjson.Parse(line)
	case <-time.After(time.Hour):
		p.t.Fatalf("no message came; want %q", parts)
		return gjson.Result{}
	}
}

func (p *peer) hearNothing() {
	p.t.Helper()
	synctest.Wait()
	if len(p.lines) > 0 {
		p.t.Fatalf("unexpected message %s", <-p.lines)
	}
}

func (p *peer) answer(request gjson.Result, result string) {
	p.say(`{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id").Raw, result)
}

func (p *peer) call(id int, tool, arguments string) {
	p.say(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func text(text string) string { return fmt.Sprintf(`{"content":[{"type":"text","text":%q}]}`, text) }

// rig is a gateway on stdio between two peers, on a clock of its own.
type rig struct {
	t      *testing.T
	client *peer
	// server is the peer of the latest connection.
	server *peer
	store  *store.Store
	guard  *guard.Guard
	fresh  chan *peer
}

func (r *rig) Connect(listen upstream.Listener, log *slog.Logger) (upstream.Conn, error) {
	output, to := io.Pipe()
	server := &peer{r.t, make(chan string, 4096), to}
	r.fresh <- server
	return upstream.NewStream(output, server, listen, log, func() { to.Close() }), nil
}

// accept waits for the gateway to connect.
func (r *rig) accept() *peer {
	r.server = <-r.fresh
	return r.server
}

// withRig runs a test after a handshake in which the client declares these capabilities.
func withRig(t *testing.T, capabilities string, test func(r *rig), changes ...func(*gateway.Options)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		in, to := io.Pipe()
		r := &rig{t: t, client: &peer{t, make(chan string, 4096), to}, store: store.New(t.TempDir()), fresh: make(chan *peer, 16)}
		defer r.store.Close()
		options := gateway.Options{Name: "books", Server: r, Guard: guard.New(r.store, ledger{}).With(ownTools), Own: echoTools{}, Log: slog.New(slog.DiscardHandler)}
		for _, change := range changes {
			change(&options)
		}
		r.guard = options.Guard
		ctx, stop := context.WithCancel(t.Context())
		served := make(chan error)
		go func() { served <- serve.Stdio(ctx, gateway.New(options), bufio.NewReader(in), r.client) }()
		defer func() {
			stop()
			to.Close()
			if err := <-served; err != nil {
				t.Error(err)
			}
		}()

		r.client.say(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":%s}}`, capabilities)
		r.accept().answer(r.server.hear(`"initialize"`), `{"protocolVersion":"2025-11-25","instructions":"Be kind."}`)
		r.client.hear(`"instructions":"Be kind.\n\n[nsx] Mind the ledger."`)
		r.client.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		r.server.hear("initialized")
		test(r)
	})
}

// audited returns the kind and the decision or outcome of each event.
func (r *rig) audited() string {
	entries, err := audit.New(r.store).Reader().Tail(r.t.Context(), audit.Filter{}, 100)
	if err != nil {
		r.t.Fatal(err)
	}
	var events []string
	for _, entry := range entries {
		events = append(events, fmt.Sprintf("%s:%s%s", entry.Kind, entry.Decision, entry.Outcome))
	}
	return strings.Join(events, " ")
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

var ownTools = guard.Declared{OwnTools: []string{"nsx_export", "nsx_sql"}}
