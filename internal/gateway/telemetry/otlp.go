package telemetry

import (
	"context"
	"encoding/binary"
	"math"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

// proto is a protobuf message being written. The field numbers below are those of
// OTLP 1, which are fixed; the tests decode them with OpenTelemetry's own definitions.
type proto []byte

func (p proto) tag(field, wireType uint64) proto { return binary.AppendUvarint(p, field<<3|wireType) }

func (p proto) number(field, value uint64) proto { return binary.AppendUvarint(p.tag(field, 0), value) }

func (p proto) fixed(field, value uint64) proto {
	return binary.LittleEndian.AppendUint64(p.tag(field, 1), value)
}

func (p proto) time(field uint64, value time.Time) proto {
	return p.fixed(field, uint64(value.UnixNano()))
}

func (p proto) bytes(field uint64, value []byte) proto {
	return append(binary.AppendUvarint(p.tag(field, 2), uint64(len(value))), value...)
}

// text mends what is not UTF-8, for which a collector would refuse the whole report.
func (p proto) text(field uint64, value string) proto {
	return p.bytes(field, []byte(strings.ToValidUTF8(value, "\uFFFD")))
}

// attributes writes each value as a string, which is all that this package records.
func (p proto) attributes(field uint64, attributes []attribute.KeyValue) proto {
	const key, value, stringValue = 1, 2, 1
	for _, a := range attributes {
		p = p.bytes(field, proto{}.text(key, string(a.Key)).bytes(value, proto{}.text(stringValue, a.Value.AsString())))
	}
	return p
}

// report wraps spans or metrics, whose export requests have one shape.
func report(source *resource.Resource, items []proto) proto {
	const byResource, itsResource, itsAttributes, byScope, itsScope, itsName, item = 1, 1, 1, 2, 1, 1, 2
	scoped := proto{}.bytes(itsScope, proto{}.text(itsName, scopeName))
	for _, encoded := range items {
		scoped = scoped.bytes(item, encoded)
	}
	return proto{}.bytes(byResource, proto{}.bytes(itsResource, proto{}.attributes(itsAttributes, source.Attributes())).bytes(byScope, scoped))
}

type spanExporter struct{ *collector }

func (e spanExporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	if len(spans) == 0 {
		return nil
	}
	items := make([]proto, len(spans))
	for i, span := range spans {
		items[i] = encodeSpan(span)
	}
	return e.post(ctx, report(spans[0].Resource(), items))
}

func encodeSpan(span sdktrace.ReadOnlySpan) proto {
	const traceID, spanID, traceState, parentID, name, kind, start, end, attributes, status = 1, 2, 3, 4, 5, 6, 7, 8, 9, 15
	const statusCode, statusError = 3, 2
	own := span.SpanContext()
	ofTrace, ofSpan, ofParent := own.TraceID(), own.SpanID(), span.Parent().SpanID()
	p := proto{}.bytes(traceID, ofTrace[:]).bytes(spanID, ofSpan[:]).text(traceState, own.TraceState().String())
	if ofParent.IsValid() {
		p = p.bytes(parentID, ofParent[:])
	}
	p = p.text(name, span.Name()).number(kind, uint64(span.SpanKind()))
	p = p.time(start, span.StartTime()).time(end, span.EndTime()).attributes(attributes, span.Attributes())
	if span.Status().Code == codes.Error {
		p = p.bytes(status, proto{}.number(statusCode, statusError))
	}
	return p
}

type metricExporter struct{ *collector }

func (metricExporter) Temporality(sdkmetric.InstrumentKind) metricdata.Temporality {
	return metricdata.CumulativeTemporality
}

func (metricExporter) Aggregation(kind sdkmetric.InstrumentKind) sdkmetric.Aggregation {
	return sdkmetric.DefaultAggregationSelector(kind)
}

func (metricExporter) ForceFlush(context.Context) error { return nil }

// Export sends the histograms, which are all that this package records.
func (e metricExporter) Export(ctx context.Context, read *metricdata.ResourceMetrics) error {
	const name, unit, histogram = 1, 3, 9
	var items []proto
	for _, scope := range read.ScopeMetrics {
		for _, m := range scope.Metrics {
			if data, ok := m.Data.(metricdata.Histogram[float64]); ok {
				items = append(items, proto{}.text(name, m.Name).text(unit, m.Unit).bytes(histogram, encodeHistogram(data)))
			}
		}
	}
	if len(items) == 0 {
		return nil
	}
	return e.post(ctx, report(read.Resource, items))
}

func encodeHistogram(histogram metricdata.Histogram[float64]) proto {
	const dataPoint, temporality, cumulative = 1, 2, 2
	const start, end, count, sum, bucketCounts, bounds, attributes = 2, 3, 4, 5, 6, 7, 9
	p := proto{}.number(temporality, cumulative)
	for _, point := range histogram.DataPoints {
		var counts, limits []byte
		for _, n := range point.BucketCounts {
			counts = binary.LittleEndian.AppendUint64(counts, n)
		}
		for _, limit := range point.Bounds {
			limits = binary.LittleEndian.AppendUint64(limits, math.Float64bits(limit))
		}
		encoded := proto{}.time(start, point.StartTime).time(end, point.Time).fixed(count, point.Count).fixed(sum, math.Float64bits(point.Sum))
		p = p.bytes(dataPoint, encoded.bytes(bucketCounts, counts).bytes(bounds, limits).attributes(attributes, point.Attributes.ToSlice()))
	}
	return p
}
