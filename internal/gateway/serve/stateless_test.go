package serve_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/upstream"
)

// These are further params of a request.
const (
	noForms   = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	withForms = `,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
)

// write is a tool that NetSuite's guard does not know as a read.
const write = "ns_closePeriod"

func toolCall(tool, arguments, more string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"arguments":%s%s}}`, tool, arguments, more)
}

// stateless posts a request with the headers that repeat its body.
func (s *site) stateless(body string, headers ...string) reply {
	s.t.Helper()
	own := []string{upstream.VersionHeader, rpc.Stateless, "Mcp-Method", gjson.Get(body, "method").Str, "Mcp-Name", gjson.Get(body, "params.name").Str}
	return s.post(body, append(own, headers...)...)
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func TestStatelessRequestsThatAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, handlerOf(echoServer()), serve.Options{})
	call := toolCall(guarded, `{"word":"a"}`, noForms)
	key := s.post(initialize).header.Get(upstream.SessionHeader)
	for _, version := range []string{"1999-01-01", "2099-01-01", "latest"} {
		s.post(initialize, upstream.VersionHeader, version).want(t, 400, `"supported":["2026-07-28","2025-11-25"`)
		s.post(ping, upstream.SessionHeader, key, upstream.VersionHeader, version).want(t, 400, "-32022")
		s.send(http.MethodDelete, "/mcp", "", upstream.SessionHeader, key, upstream.VersionHeader, version).want(t, 400, "-32022")
		s.post(strings.Replace(call, rpc.Stateless, version, 1)).want(t, 400, "-32022")
	}
	s.post(call).want(t, 400, "-32020")
	s.stateless(call, upstream.VersionHeader, rpc.LastWithSessions).want(t, 400, "-32020")
	s.stateless(call, "Mcp-Method", "tools/list").want(t, 400, "-32020")
	s.stateless(call, "Mcp-Name", "other").want(t, 400, "-32020")
	s.stateless(toolCall(guarded, "{}", "")).want(t, 400, "-32602")
	s.stateless(strings.Replace(call, "clientCapabilities", "other", 1)).want(t, 400, "clientCapabilities")
	s.stateless(strings.Replace(call, "tools/call", "ping", 1), "Accept", "text/event-stream").want(t, 404, `{"jsonrpc":"2.0","id":7,"error":{"code":-32601`)
	s.send(http.MethodGet, "/mcp", "", upstream.VersionHeader, rpc.Stateless).want(t, 405, "only POST")

	got := s.stateless(call, "Mcp-Name", "=?base64?bnNfZ2V0UGF0aEZyb21JZA==?=").want(t, 200, `"resultType":"complete"`)
	has(t, got.body, `"io.modelcontextprotocol/serverInfo":{"name":"echo"`)
	if key := got.header.Get(upstream.SessionHeader); key != "" {
		t.Errorf("a stateless request began the session %s", key)
	}
	s.stateless(strings.Replace(call, "tools/call", "tools/list", 1)).want(t, 200, `"cacheScope":"private"`)
}

func countingWrites(sent *atomic.Int64) *mcp.Server {
	server := echoServer()
	mcp.AddTool(server, &mcp.Tool{Name: write}, func(context.Context, *mcp.CallToolRequest, word) (*mcp.CallToolResult, any, error) {
		return nil, word{fmt.Sprint("write number ", sent.Add(1))}, nil
	})
	return server
}

func previewAndWrite(client *mcp.ClientSession, text string) string {
	preview := map[string]any{"tool": write, "input": word{text}}
	if _, err := client.CallTool(context.Background(), &mcp.CallToolParams{Name: "nsx_preview", Arguments: preview}); err != nil {
		return err.Error()
	}
	return say(client, write, text)
}

func TestTheFormDecidesOnAWrite(t *testing.T) {
	t.Parallel()
	everyWay(t, func() *mcp.Server { return countingWrites(new(atomic.Int64)) }, func(t *testing.T, _ *mcp.Server, connect func(*mcp.ClientOptions) *mcp.ClientSession) {
		client := connect(&mcp.ClientOptions{ElicitationHandler: func(_ context.Context, form *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			if strings.Contains(form.Params.Message, "dismissed") {
				return &mcp.ElicitResult{Action: "cancel"}, nil
			}
			return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"approve": strings.Contains(form.Params.Message, "ticked")}}, nil
		}})
		if _, err := client.ListTools(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		has(t, previewAndWrite(client, "left empty"), "the user declined")
		has(t, previewAndWrite(client, "dismissed"), "Held")
		has(t, previewAndWrite(client, "ticked"), "write number 1")
		has(t, previewAndWrite(connect(nil), "no form"), "Held")
	})
}

func TestAFormsStateServesOneCallOfOneCallerOnce(t *testing.T) {
	t.Parallel()
	var sent atomic.Int64
	c := newCluster(t, countingWrites(&sent), serve.Options{Auth: twoCallers(t)}, asNetSuite)
	const yes = `,"inputResponses":{"approval":{"action":"accept","content":{"approve":true}}}`
	try := func(s *site, token, arguments, more string) reply {
		return s.stateless(toolCall(write, arguments, withForms+more), "Authorization", "Bearer "+token)
	}
	c.stateless(toolCall("nsx_preview", `{"tool":"`+write+`","input":{"word":"May"}}`, withForms), "Authorization", "Bearer "+controller).want(t, 200, "May")
	// An answer that nobody asked for counts for nothing.
	form := try(c.replicas[0], controller, `{"word":"May"}`, yes).want(t, 200, `"resultType":"input_required"`)
	answer := yes + `,"requestState":` + gjson.Get(form.body, "result.requestState").Raw
	c.replicas[0].stop()

	try(c.replicas[1], analyst, `{"word":"May"}`, answer).want(t, 400, "requestState")
	try(c.replicas[1], controller, `{"word":"June"}`, answer).want(t, 400, "requestState")
	try(c.replicas[1], controller, `{"word":"May"}`, yes+`,"requestState":"made up"`).want(t, 400, "requestState")
	try(c.replicas[1], controller, `{"word":"May"}`, answer).want(t, 200, "write number 1")
	try(c.replicas[2], controller, `{"word":"May"}`, answer).want(t, 400, "requestState")
	if sent.Load() != 1 {
		t.Errorf("%d writes were sent", sent.Load())
	}
}

// talkative is a server that uses all that a session offers.
//
//nolint:staticcheck // servers of the earlier revisions still use sampling
func talkative() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "talkative"}, &mcp.ServerOptions{
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
	})
	server.AddResource(&mcp.Resource{URI: "note://a", Name: "a"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) { return nil, nil })
	mcp.AddTool(server, &mcp.Tool{Name: "interview"}, func(ctx context.Context, request *mcp.CallToolRequest, _ word) (*mcp.CallToolResult, any, error) {
		form := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"name": {Type: "string"}}}
		asked, err := request.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Who?", RequestedSchema: form})
		if err != nil {
			return nil, nil, err
		}
		sampled, err := request.Session.CreateMessage(ctx, &mcp.CreateMessageParams{MaxTokens: 1})
		if err != nil {
			return nil, nil, err
		}
		err = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Progress: 1})
		return nil, word{fmt.Sprint(asked.Content["name"], " and ", sampled.Model)}, err
	})
	return server
}

//nolint:staticcheck // servers of the earlier revisions still use sampling
func TestTheServersQuestionsAndProgressReachTheClient(t *testing.T) {
	t.Parallel()
	everyWay(t, talkative, func(t *testing.T, _ *mcp.Server, connect func(*mcp.ClientOptions) *mcp.ClientSession) {
		progress := make(chan any, 1)
		client := connect(&mcp.ClientOptions{
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": "Cora"}}, nil
			},
			CreateMessageHandler: func(context.Context, *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
				return &mcp.CreateMessageResult{Role: "assistant", Model: "a model", Content: &mcp.TextContent{Text: "hello"}}, nil
			},
			ProgressNotificationHandler: func(_ context.Context, note *mcp.ProgressNotificationClientRequest) {
				progress <- note.Params.ProgressToken
			},
		})
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "interview", Arguments: word{}, Meta: mcp.Meta{"progressToken": "mine"}})
		if err != nil {
			t.Fatal(err)
		}
		has(t, result.Content[0].(*mcp.TextContent).Text, "Cora and a model")
		has(t, fmt.Sprint(receive(t, progress)), "mine")
	})
}

func TestChangesReachTheClient(t *testing.T) {
	t.Parallel()
	everyWay(t, talkative, func(t *testing.T, server *mcp.Server, connect func(*mcp.ClientOptions) *mcp.ClientSession) {
		tools, resources := make(chan bool, 16), make(chan string, 16)
		client := connect(&mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { tools <- true },
			ResourceUpdatedHandler: func(_ context.Context, note *mcp.ResourceUpdatedNotificationRequest) { resources <- note.Params.URI },
		})
		if err := client.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "note://a"}); err != nil {
			t.Fatal(err)
		}
		if err := client.Ping(t.Context(), nil); err != nil {
			t.Error(err)
		}
		server.RemoveTools("interview")
		receive(t, tools)
		if err := server.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "note://a"}); err != nil {
			t.Fatal(err)
		}
		has(t, receive(t, resources), "note://a")
	})
}

//nolint:staticcheck // servers of the earlier revisions still use logging
func TestAStatelessRequestGetsTheLogFromItsOwnLevel(t *testing.T) {
	t.Parallel()
	server := echoServer()
	mcp.AddTool(server, &mcp.Tool{Name: "chatty"}, func(ctx context.Context, request *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		for _, level := range []mcp.LoggingLevel{"debug", "error"} {
			_ = request.Session.Log(ctx, &mcp.LoggingMessageParams{Level: level, Data: "entry"})
		}
		return nil, in, nil
	})
	s := newSite(t, handlerOf(server), serve.Options{})
	for level, want := range map[string]int{"debug": 2, "warning": 1, "": 0} {
		meta := strings.Replace(noForms, "{}", fmt.Sprintf(`{},%q:%q`, rpc.MetaLogLevel, level), 1)
		if got := s.stateless(toolCall("chatty", `{"word":""}`, meta), "Accept", "text/event-stream").body; strings.Count(got, `"entry"`) != want {
			t.Errorf("at the level %q, want %d entries in %s", level, want, got)
		}
	}
}

func TestAWithdrawnCallEndsAtTheServer(t *testing.T) {
	t.Parallel()
	everyWay(t, echoServer, func(t *testing.T, server *mcp.Server, connect func(*mcp.ClientOptions) *mcp.ClientSession) {
		ctx, withdraw := context.WithCancel(t.Context())
		ended := make(chan bool, 1)
		mcp.AddTool(server, &mcp.Tool{Name: "endless"}, func(ctx context.Context, _ *mcp.CallToolRequest, _ word) (*mcp.CallToolResult, any, error) {
			withdraw()
			<-ctx.Done()
			ended <- true
			return nil, nil, ctx.Err()
		})
		_, _ = connect(nil).CallTool(ctx, &mcp.CallToolParams{Name: "endless", Arguments: word{}})
		receive(t, ended)
	})
}
