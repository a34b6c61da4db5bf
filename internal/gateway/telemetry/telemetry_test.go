package telemetry_test

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	metrics "go.opentelemetry.io/proto/slim/otlp/metrics/v1"
	traces "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"nsx/internal/gateway"
	"nsx/internal/gateway/rpc"
	"nsx/internal/gateway/serve"
	"nsx/internal/gateway/telemetry"
	"nsx/internal/gateway/upstream"
	"nsx/internal/guard"
	"nsx/internal/store"
)

func TestMain(m *testing.M) {
	// The tests must not report to a collector of whoever runs them.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "OTEL_") {
			os.Unsetenv(name)
		}
	}
	os.Exit(m.Run())
}

// collector decodes what it gets with OpenTelemetry's own definitions.
type collector struct {
	mu      sync.Mutex
	raw     []byte
	traces  traces.TracesData
	metrics metrics.MetricsData
}

func newCollector(t *testing.T) *collector {
	c := new(collector)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		into := map[string]proto.Message{"/base/v1/traces": &c.traces, "/base/v1/metrics": &c.metrics}[r.URL.Path]
		unpacked, err := gzip.NewReader(r.Body)
		if err != nil || into == nil || r.Header.Get("Api-Key") != "a b" || r.Header.Get("Content-Type") != "application/x-protobuf" {
			t.Errorf("%s with %v: %v", r.URL, r.Header, err)
			return
		}
		body, _ := io.ReadAll(unpacked)
		c.raw = append(c.raw, body...)
		if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal(body, into); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", server.URL+"/base/")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "api-key=a%20b")
	t.Setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
	return c
}

func (c *collector) span(t *testing.T, name string, kind traces.Span_SpanKind) *traces.Span {
	t.Helper()
	for _, source := range c.traces.ResourceSpans {
		for _, span := range source.ScopeSpans[0].Spans {
			if span.Name == name && span.Kind == kind {
				return span
			}
		}
	}
	t.Fatalf("no %v span %q in %v", kind, name, &c.traces)
	return nil
}

func (c *collector) points(name string) []*metrics.HistogramDataPoint {
	for _, metric := range c.metrics.ResourceMetrics[0].ScopeMetrics[0].Metrics {
		if metric.Name == name && metric.Unit == "s" && metric.GetHistogram().AggregationTemporality == metrics.AggregationTemporality_AGGREGATION_TEMPORALITY_CUMULATIVE {
			return metric.GetHistogram().DataPoints
		}
	}
	return nil
}

func hasAttributes(t *testing.T, attributes []*common.KeyValue, wanted ...string) {
	t.Helper()
	var all []string
	for _, a := range attributes {
		all = append(all, a.Key+"="+a.Value.GetStringValue())
	}
	for _, want := range wanted {
		if !slices.Contains(all, want) {
			t.Errorf("want %s in %s", want, all)
		}
	}
}

func start(log io.Writer) *telemetry.Telemetry {
	return telemetry.Start(context.Background(), telemetry.Options{Version: "1.2.3", Clients: telemetry.Stdio, Server: telemetry.HTTP, Log: slog.New(slog.NewTextHandler(log, nil))})
}

type word struct {
	Word string `json:"word"`
}

// callThroughGateway makes a call that fails with its argument in the error, and returns the traceparent that the server got.
func callThroughGateway(t *testing.T, version, traceparent string) (passed any) {
	server := mcp.NewServer(&mcp.Implementation{Name: "books"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "find"}, func(_ context.Context, request *mcp.CallToolRequest, in word) (*mcp.CallToolResult, any, error) {
		passed = request.Params.Meta["traceparent"]
		return nil, nil, fmt.Errorf("no %s", in.Word)
	})
	behind := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	defer behind.Close()
	state, reporter := store.New(t.TempDir()), start(t.Output())
	defer state.Close()
	defer reporter.Close()
	g := gateway.New(gateway.Options{Name: "books", Server: upstream.Endpoint{URL: behind.URL}, Guard: guard.New(state), Log: slog.New(slog.DiscardHandler), Telemetry: reporter})
	in, toGateway := io.Pipe()
	fromGateway, out := io.Pipe()
	var serving sync.WaitGroup
	defer serving.Wait()
	serving.Go(func() { _ = serve.Stdio(t.Context(), g, in, out) })
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromGateway, Writer: toGateway}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if _, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "find", Arguments: word{"salaries"}, Meta: mcp.Meta{"traceparent": traceparent}}); err != nil {
		t.Fatal(err)
	}
	return passed
}

func TestACallIsTracedFromTheClientToTheServer(t *testing.T) {
	const traceID, parentID = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
	for _, version := range []string{rpc.Stateless, rpc.LastWithSessions} {
		t.Run(version, func(t *testing.T) {
			c := newCollector(t)
			passed := callThroughGateway(t, version, "00-"+traceID+"-"+parentID+"-01")
			received, sent := c.span(t, "tools/call find", traces.Span_SPAN_KIND_SERVER), c.span(t, "tools/call find", traces.Span_SPAN_KIND_CLIENT)
			got := fmt.Sprintf("%x %x %x %v %v", received.TraceId, received.ParentSpanId, sent.ParentSpanId, passed, received.Status.GetCode())
			want := fmt.Sprintf("%s %s %x 00-%s-%s-01 STATUS_CODE_ERROR", traceID, parentID, received.SpanId, traceID, hex.EncodeToString(sent.SpanId))
			if got != want || received.StartTimeUnixNano > sent.StartTimeUnixNano || sent.EndTimeUnixNano <= sent.StartTimeUnixNano {
				t.Errorf("got  %s\nwant %s\n%v", got, want, sent)
			}
			call := []string{"mcp.method.name=tools/call", "gen_ai.tool.name=find", "gen_ai.operation.name=execute_tool", "error.type=tool_error"}
			hasAttributes(t, received.Attributes, append(call, "jsonrpc.request.id=2", "network.transport=pipe", "mcp.protocol.version="+version)...)
			hasAttributes(t, sent.Attributes, append(call, "network.transport=tcp", "mcp.protocol.version="+rpc.LastWithSessions)...)
			hasAttributes(t, c.traces.ResourceSpans[0].Resource.Attributes, "service.name=nsx", "service.version=1.2.3")
			for _, name := range []string{"mcp.server.operation.duration", "mcp.client.operation.duration", "mcp.client.session.duration"} {
				points := c.points(name)
				if len(points) == 0 || points[0].Count != 1 || points[0].GetSum() <= 0 || len(points[0].BucketCounts) != len(points[0].ExplicitBounds)+1 {
					t.Errorf("%s: %v", name, points)
				}
			}
			if hasSession := len(c.points("mcp.server.session.duration")) > 0; hasSession != rpc.HasSessions(version) {
				t.Errorf("a session was reported: %v", hasSession)
			}
			if strings.Contains(string(c.raw), "salaries") {
				t.Error("the collector got an argument")
			}
		})
	}
}

func TestNoPeerCanMultiplyTheSeries(t *testing.T) {
	c := newCollector(t)
	reporter := start(t.Output())
	const requests = 1000
	for i := range requests {
		for _, method := range []string{rpc.CallTool, fmt.Sprint("made/up", i)} {
			request := rpc.NewRequest([]byte("1"), method, fmt.Appendf(nil, `{"name":"tool%d"}`, i))
			_, end := reporter.Receive(t.Context(), request, telemetry.Peer{Session: fmt.Sprint(i), Version: fmt.Sprint(i)})
			end(rpc.NewResult(request.ID, []byte("{}")), nil)
		}
	}
	reporter.Close()
	points := c.points("mcp.server.operation.duration")
	var count uint64
	for _, point := range points {
		count += point.Count
	}
	if len(points) != 256+2 || count != 2*requests {
		t.Errorf("%d series count %d requests", len(points), count)
	}
}

func TestTelemetryIsOffUnlessACollectorCanBeUsed(t *testing.T) {
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:1 "
	for variables, warning := range map[string]string{
		"OTEL_SERVICE_NAME=books":                                         "",
		endpoint + "OTEL_SDK_DISABLED=true":                               "",
		endpoint + "OTEL_TRACES_EXPORTER=none OTEL_METRICS_EXPORTER=none": "",
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc":                     "http/protobuf",
		endpoint + "OTEL_EXPORTER_OTLP_HEADERS=key":                       "name=value",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=collector:4318":               "must begin with",
	} {
		t.Run(variables, func(t *testing.T) {
			for variable := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			var log strings.Builder
			if start(&log) != nil || !strings.Contains(log.String(), warning) || warning == "" && log.Len() > 0 {
				t.Errorf("it is on, or logged %q", &log)
			}
		})
	}
}
