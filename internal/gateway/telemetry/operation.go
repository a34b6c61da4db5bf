package telemetry

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"nsx/internal/gateway/rpc"
	"nsx/internal/rawjson"
)

// other stands for a value that a peer made up, so that no peer can multiply the series.
const other = "_OTHER"

// mostNames is how many tools and prompts have series of their own.
const mostNames = 256

// Peer is what is known of the conversation that a request belongs to.
type Peer struct {
	// Session is the id that the logs have. The Mcp-Session-Id is a secret.
	Session string
	Version string
}

// End reports a request's response, or the error that came in its place.
type End func(response rpc.Message, err error)

func ignore(rpc.Message, error) {}

// Receive begins the span of a client's request, under the traceparent in its _meta.
func (t *Telemetry) Receive(ctx context.Context, request rpc.Message, peer Peer) (context.Context, End) {
	if t == nil {
		return ctx, ignore
	}
	meta := request.Meta()
	parent := propagation.MapCarrier{"traceparent": meta.Text("traceparent"), "tracestate": meta.Text("tracestate")}
	return t.begin(propagation.TraceContext{}.Extract(ctx, parent), t.server, request, peer)
}

// Send begins the span of a request to the server, and returns the request with that span as its traceparent.
func (t *Telemetry) Send(ctx context.Context, request rpc.Message, peer Peer) (rpc.Message, End) {
	if t == nil {
		return request, ignore
	}
	ctx, end := t.begin(ctx, t.client, request, peer)
	if t.traces == nil || request.Params != nil && request.Params.Kind() != '{' {
		return request, end
	}
	parent := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, parent)
	for name, value := range parent {
		request = request.WithMeta(name, rawjson.Encode(value))
	}
	return request, end
}

// SessionEnded reports how long a client's session lasted.
func (t *Telemetry) SessionEnded(began time.Time, version string) {
	if t != nil {
		t.server.session.Record(context.Background(), time.Since(began).Seconds(), metric.WithAttributes(t.server.facts(version)...))
	}
}

// ConnectionEnded reports how long a session with the server lasted.
func (t *Telemetry) ConnectionEnded(began time.Time, version string) {
	if t != nil {
		t.client.session.Record(context.Background(), time.Since(began).Seconds(), metric.WithAttributes(t.client.facts(version)...))
	}
}

func (s side) facts(version string) []attribute.KeyValue {
	facts := []attribute.KeyValue{attribute.String("network.transport", string(s.transport))}
	if slices.Contains(rpc.Versions(), version) {
		facts = append(facts, attribute.String("mcp.protocol.version", version))
	}
	return facts
}

func (t *Telemetry) begin(ctx context.Context, s side, request rpc.Message, peer Peer) (context.Context, End) {
	began, method := time.Now(), knownMethod(request.Method)
	facts := append(s.facts(peer.Version), attribute.String("mcp.method.name", method))
	if method == rpc.CallTool {
		facts = append(facts, attribute.String("gen_ai.operation.name", "execute_tool"))
	}
	target, hasTarget := targetOf(request)
	span := trace.SpanFromContext(context.Background())
	if t.traces != nil {
		name, details := method, []attribute.KeyValue{attribute.String("jsonrpc.request.id", idText(request.ID))}
		if hasTarget {
			name, details = method+" "+target.Value.AsString(), append(details, target)
		}
		if peer.Session != "" {
			details = append(details, attribute.String("mcp.session.id", peer.Session))
		}
		ctx, span = t.traces.Tracer(scopeName).Start(ctx, name, trace.WithSpanKind(s.kind), trace.WithAttributes(slices.Concat(facts, details)...))
	}
	return ctx, func(response rpc.Message, err error) {
		if fault := faultOf(response, err); fault != nil {
			facts = append(facts, fault...)
			span.SetAttributes(fault...)
			span.SetStatus(codes.Error, "") // an error's words may repeat the arguments
		}
		span.End()
		if hasTarget {
			facts = append(facts, t.bounded(target, err == nil && !response.Failed()))
		}
		s.operation.Record(context.Background(), time.Since(began).Seconds(), metric.WithAttributes(facts...))
	}
}

func knownMethod(method string) string {
	switch method {
	case rpc.Initialize, rpc.Discover, rpc.Ping, rpc.ListTools, rpc.CallTool, rpc.GetPrompt, rpc.ReadResource,
		rpc.Subscribe, rpc.Unsubscribe, rpc.SetLogLevel, "prompts/list", "resources/list", "resources/templates/list",
		"completion/complete", "tasks/get", "tasks/result", "tasks/list", "tasks/cancel":
		return method
	}
	return other
}

// targetOf names the tool or prompt of a request. A resource's URI is left out: it is an argument.
func targetOf(request rpc.Message) (attribute.KeyValue, bool) {
	const longest = 128
	var key attribute.Key
	switch request.Method {
	case rpc.CallTool:
		key = "gen_ai.tool.name"
	case rpc.GetPrompt:
		key = "gen_ai.prompt.name"
	default:
		return attribute.KeyValue{}, false
	}
	name := rawjson.Members(request.Params).Text("name")
	if name == "" || len(name) > longest || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		name = other
	}
	return key.String(name), true
}

// bounded gives a name a series of its own once it has had a result, while there is room.
func (t *Telemetry) bounded(target attribute.KeyValue, answered bool) attribute.KeyValue {
	name := target.Value.AsString()
	t.mu.Lock()
	defer t.mu.Unlock()
	if answered && len(t.named) < mostNames {
		t.named[name] = true
	}
	if !t.named[name] {
		return target.Key.String(other)
	}
	return target
}

func idText(id jsontext.Value) string {
	const longest = 100
	text := strings.Trim(string(id), `"`)
	return text[:min(len(text), longest)]
}

// faultOf returns the attributes of a request that failed, or nil.
func faultOf(response rpc.Message, err error) []attribute.KeyValue {
	const errorType = attribute.Key("error.type")
	const firstReserved, lastReserved = -32768, -32000
	switch code := response.Code(); {
	case errors.Is(err, context.Canceled):
		return []attribute.KeyValue{errorType.String("cancelled")}
	case errors.Is(err, context.DeadlineExceeded):
		return []attribute.KeyValue{errorType.String("timeout")}
	case err != nil:
		return []attribute.KeyValue{errorType.String("connection_error")}
	case code >= firstReserved && code <= lastReserved:
		return []attribute.KeyValue{errorType.String(strconv.Itoa(code)), attribute.String("rpc.response.status_code", strconv.Itoa(code))}
	case response.Failed():
		return []attribute.KeyValue{errorType.String(other)}
	case rawjson.Members(response.Result).Get("isError").Kind() == 't':
		return []attribute.KeyValue{errorType.String("tool_error")}
	}
	return nil
}
