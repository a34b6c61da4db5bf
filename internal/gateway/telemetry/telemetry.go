// Package telemetry reports a gateway's traces and metrics to an OpenTelemetry
// collector, by the conventions for MCP. No argument, result or error text is in them.
//
// It uses the OpenTelemetry SDK, but not the SDK's exporters: those link gRPC and
// protobuf's reflection, whose start-up every hook would pay for.
package telemetry

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// Transport is how MCP travels, as network.transport names it.
type Transport string

// The transports of MCP.
const (
	Stdio Transport = "pipe"
	HTTP  Transport = "tcp"
)

// Options describe the gateway that reports.
type Options struct {
	Version string
	// Clients and Server are how those two sides are reached.
	Clients, Server Transport
	Log             *slog.Logger
}

// Telemetry records what a gateway does. A nil one records nothing.
type Telemetry struct {
	log    *slog.Logger
	traces *sdktrace.TracerProvider
	meters *sdkmetric.MeterProvider
	// The gateway is a server to its clients, and a client to the server behind it.
	server, client side

	mu    sync.Mutex
	named map[string]bool
}

type side struct {
	kind               trace.SpanKind
	transport          Transport
	operation, session metric.Float64Histogram
}

const scopeName = "nsx"

// Start returns nil unless the environment names a collector. A fault in those
// variables is only logged, since they may be meant for the program that started nsx.
func Start(ctx context.Context, options Options) *Telemetry {
	traces, metrics := collectorFor("traces", options.Log), collectorFor("metrics", options.Log)
	if traces == nil && metrics == nil {
		return nil
	}
	warn := func(err error) { options.Log.Warn("telemetry was not delivered", "error", err) }
	otel.SetErrorHandler(otel.ErrorHandlerFunc(warn))
	// Without an id of its own, one replica's totals would overwrite another's.
	source, err := resource.New(ctx, resource.WithAttributes(
		attribute.String("service.name", "nsx"), attribute.String("service.version", options.Version), attribute.String("service.instance.id", rand.Text()),
	), resource.WithTelemetrySDK(), resource.WithFromEnv())
	if err != nil {
		options.Log.Warn("part of OTEL_RESOURCE_ATTRIBUTES is left out", "error", err)
	}

	t := &Telemetry{log: options.Log, named: map[string]bool{}}
	if traces != nil {
		t.traces = sdktrace.NewTracerProvider(sdktrace.WithResource(source), sdktrace.WithBatcher(spanExporter{traces}))
	}
	reading := []sdkmetric.Option{sdkmetric.WithResource(source)}
	if metrics != nil {
		reading = append(reading, sdkmetric.WithReader(sdkmetric.NewPeriodicReader(metricExporter{metrics})))
	}
	t.meters = sdkmetric.NewMeterProvider(reading...)
	t.server = side{trace.SpanKindServer, options.Clients, t.seconds("mcp.server.operation.duration"), t.seconds("mcp.server.session.duration")}
	t.client = side{trace.SpanKindClient, options.Server, t.seconds("mcp.client.operation.duration"), t.seconds("mcp.client.session.duration")}
	return t
}

func (t *Telemetry) seconds(name string) metric.Float64Histogram {
	buckets := metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300)
	histogram, _ := t.meters.Meter(scopeName).Float64Histogram(name, metric.WithUnit("s"), buckets) // the names and the buckets are valid
	return histogram
}

// Close sends what is left, and does not wait long for a collector that is down.
func (t *Telemetry) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	var err error
	if t.traces != nil {
		err = t.traces.Shutdown(ctx)
	}
	if err := errors.Join(err, t.meters.Shutdown(ctx)); err != nil {
		t.log.Warn("telemetry was not delivered", "error", err)
	}
}
