package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/shared"
	"nsx/internal/rawjson"
)

// MaxHandshakeBytes is the most that a client may say of itself, where the gateway has to keep that.
const MaxHandshakeBytes = 64 << 10

// Bridge answers the stateless revision of MCP from a server that has sessions.
// Each request becomes a short session, on the pooled link of its caller and client.
type Bridge struct {
	pool *Pool
	// realm keeps the calls of callers without a name apart from those at another bridge.
	realm string
	// stopping ends what only waits, and stopped what is still at work.
	stopping, stopped context.Context
	stop, cutOff      context.CancelFunc

	mu   sync.Mutex
	work sync.WaitGroup
}

// NewBridge returns a bridge. Replicas give the same realm.
func (p *Pool) NewBridge(realm string) *Bridge {
	b := &Bridge{pool: p, realm: realm}
	b.stopping, b.stop = context.WithCancel(context.Background())
	b.stopped, b.cutOff = context.WithCancel(context.Background())
	return b
}

// enter counts a request as work under way, unless the bridge is closing.
func (b *Bridge) enter() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopping.Err() != nil {
		return false
	}
	b.work.Add(1)
	return true
}

// Close lets open requests finish until ctx ends, and fails the rest.
func (b *Bridge) Close(ctx context.Context) {
	b.mu.Lock()
	b.stop()
	b.mu.Unlock()
	defer b.cutOff()
	defer context.AfterFunc(ctx, b.cutOff)()
	b.work.Wait()
}

// Begin takes a request, and returns the work of answering it, which must be run. That
// sends the response and what leads up to it, unless ctx ends first and so withdraws the
// request. Its error is [ErrBusy] or [ErrStopped], and then it has sent nothing.
func (b *Bridge) Begin(request rpc.Message, caller Caller, send Sender) (answer func(context.Context) error) {
	if !b.enter() {
		return func(context.Context) error { return ErrStopped }
	}
	return func(ctx context.Context) error {
		defer b.work.Done()
		response, err := b.respond(ctx, request, caller, send)
		if err == nil && ctx.Err() == nil {
			send(response.With("id", request.ID))
		}
		return err
	}
}

func (b *Bridge) respond(ctx context.Context, request rpc.Message, caller Caller, send Sender) (rpc.Message, error) {
	if !request.IsStateless() {
		return b.respondToBare(ctx, request, caller), nil
	}
	if refusal, refused := checkStateless(request); refused {
		return refusal, nil
	}
	round := new(round)
	if mayAsk(request) {
		params := rawjson.Members(request.Params)
		round.binding = digest(b.pool.gateway.Name, caller.Key(), request.Method, inOrder(withoutAnswers(params).Without("_meta").JSON()))
		switch state := params.Text("requestState"); {
		case strings.HasPrefix(state, waitingState):
			return b.forward(ctx, waitingAddress(state, round.binding), request, send), nil
		case state != "":
			err := round.takeAnswer(ctx, shared.Forms{Store: b.pool.gateway.Guard.Store()}, request)
			if errors.Is(err, shared.ErrNoForm) {
				return unknownState(request), nil
			}
			if err != nil {
				return failure(request, err), nil
			}
		}
	}
	link, err := b.pool.take(caller, handshakeOf(request))
	if err != nil {
		return rpc.Message{}, err
	}
	if request.Method == rpc.Listen {
		return b.listen(ctx, link, request, send), nil
	}
	return b.newCall(link, request, caller, round).await(ctx, request, send), nil
}

func checkStateless(request rpc.Message) (refusal rpc.Message, refused bool) {
	invalid := func(words string) (rpc.Message, bool) {
		return rpc.NewError(request.ID, rpc.CodeInvalidParams, "[nsx] "+words), true
	}
	meta := request.Meta()
	client, capabilities := meta.Get(rpc.MetaClient), meta.Get(rpc.MetaCapabilities)
	if err := rpc.Unambiguous(rawjson.Members(request.Params), "_meta", "requestState", "inputResponses"); err != nil {
		return rpc.Refusal(request, err), true
	}
	switch {
	case meta.Text(rpc.MetaVersion) != rpc.Stateless:
		return rpc.UnsupportedVersion(request.ID, meta.Text(rpc.MetaVersion)), true
	case capabilities.Kind() != '{':
		return invalid("The request's _meta needs the object " + rpc.MetaCapabilities + ".")
	case client != nil && client.Kind() != '{':
		return invalid("In the request's _meta, " + rpc.MetaClient + " must be an object.")
	case len(client)+len(capabilities) > MaxHandshakeBytes:
		return invalid("The client's name and capabilities take more than 64 KB.")
	case slices.Contains([]string{rpc.Initialize, rpc.Ping, rpc.SetLogLevel, rpc.Subscribe, rpc.Unsubscribe}, request.Method):
		return rpc.NewError(request.ID, rpc.CodeNoSuchMethod, fmt.Sprintf("[nsx] MCP %s has no %s.", rpc.Stateless, request.Method)), true
	}
	return rpc.Message{}, false
}

// respondToBare answers a request that lacks the _meta of this revision. The Go SDK still
// sends these two so, and they worked while it had to fall back to a session.
func (b *Bridge) respondToBare(ctx context.Context, request rpc.Message, caller Caller) rpc.Message {
	switch request.Method {
	case rpc.Ping:
	case rpc.SetLogLevel:
		for _, link := range b.pool.linksOf(caller) {
			link.logs.setDefault(rawjson.Members(request.Params).Text("level"))
			link.logs.ask(ctx, link.link)
			b.pool.giveBack(link)
		}
	default:
		return rpc.NewError(request.ID, rpc.CodeInvalidParams, "[nsx] The request's _meta needs "+rpc.MetaVersion+".")
	}
	return rpc.NewResult(request.ID, jsontext.Value("{}"))
}

// Notify takes a client's notification. Without a session, only news of its roots can mean anything to the server.
func (b *Bridge) Notify(ctx context.Context, notification rpc.Message, caller Caller) {
	if notification.Method != rpc.RootsChanged || !b.enter() {
		return
	}
	defer b.work.Done()
	for _, link := range b.pool.linksOf(caller) {
		_ = link.send(ctx, notification) // a server that connects again asks for the roots anyway
		b.pool.giveBack(link)
	}
}

// mayAsk reports whether a request is of a kind that input_required can answer.
func mayAsk(request rpc.Message) bool {
	return request.Method == rpc.CallTool || request.Method == rpc.GetPrompt || request.Method == rpc.ReadResource
}

func unknownState(request rpc.Message) rpc.Message {
	return rpc.NewError(request.ID, rpc.CodeInvalidParams,
		"[nsx] This requestState has expired, has been used, or is for another call or caller. Nothing was sent. Make the request again without it.")
}

// handshakeOf returns the initialize request that tells the server what a request says of its client.
func handshakeOf(request rpc.Message) rpc.Message {
	meta := request.Meta()
	client := meta.Get(rpc.MetaClient)
	if client == nil {
		client = jsontext.Value(`{"name":"an unnamed client","version":"0"}`)
	}
	params := rawjson.Object{}.With("protocolVersion", rawjson.Encode(rpc.LastWithSessions))
	return rpc.NewRequest(jsontext.Value("0"), rpc.Initialize, params.With("capabilities", meta.Get(rpc.MetaCapabilities)).With("clientInfo", client).JSON())
}

func withoutAnswers(params rawjson.Object) rawjson.Object {
	return params.Without("requestState").Without("inputResponses")
}

// inSession returns a stateless request as a session has it.
func inSession(request rpc.Message) rpc.Message {
	params := withoutAnswers(rawjson.Members(request.Params))
	meta := request.Meta().Without(rpc.MetaVersion).Without(rpc.MetaClient).Without(rpc.MetaCapabilities).Without(rpc.MetaLogLevel)
	if len(meta) == 0 {
		return request.With("params", params.Without("_meta").JSON())
	}
	return request.With("params", params.With("_meta", meta.JSON()).JSON())
}

// asStateless returns a session's response as the stateless revision has it.
func asStateless(method string, response rpc.Message, link *link) rpc.Message {
	const resourceNotFound = -32002
	if method == rpc.ReadResource && response.Code() == resourceNotFound {
		return response.With("error", rawjson.Members(response.Error).With("code", rawjson.Encode(rpc.CodeInvalidParams)).JSON())
	}
	if response.Failed() || response.Result.Kind() != '{' {
		return response
	}
	result := rawjson.Members(response.Result)
	if result.Get("resultType") == nil {
		result = result.With("resultType", rawjson.Encode("complete"))
	}
	// What a role or a policy lets one caller see is for no cache that others share.
	if method == rpc.Discover || method == rpc.ReadResource || strings.HasSuffix(method, "/list") {
		result = result.With("ttlMs", rawjson.Encode(0)).With("cacheScope", rawjson.Encode("private"))
	}
	if server := link.serverSaid("serverInfo"); server != nil {
		result = result.With("_meta", rawjson.Members(result.Get("_meta")).With(rpc.MetaServer, server).JSON())
	}
	return response.With("result", result.JSON())
}
