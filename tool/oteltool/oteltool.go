// Package oteltool records tool calls with OpenTelemetry, under its semantic
// conventions for MCP servers.
//
//	tools.Use(oteltool.Middleware(nil))
//
// Each call makes a server span named "tools/call TOOL" and a measurement in
// the histogram mcp.server.operation.duration. Both have the attributes
// mcp.method.name, gen_ai.operation.name and gen_ai.tool.name. A failed call
// adds error.type, which is "tool_error" or the JSON-RPC code, and for the
// latter rpc.response.status_code.
//
// Arguments, results, error text and the caller's identity and address are
// never recorded, as they can hold personal data. Only programs that import
// this package link OpenTelemetry.
package oteltool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/semconv/v1.41.0/mcpconv"
	"go.opentelemetry.io/otel/trace"

	"github.com/storetools/storetools/tool"
)

const scope = "github.com/storetools/storetools/tool/oteltool"

// Options configures [Middleware]. A nil field stands for OpenTelemetry's global one.
type Options struct {
	TracerProvider trace.TracerProvider
	MeterProvider  metric.MeterProvider
	// Propagator finds the span's parent in the call's _meta, and the span in
	// the context is then linked. Failing that, the parent is the span in the
	// context, or else the one that the request's HTTP headers name.
	Propagator propagation.TextMapPropagator
}

// Middleware traces and times each call. opts may be nil. Put it first, so that
// it sees the calls that other middleware refuses.
func Middleware(opts *Options) tool.Middleware {
	o := *cmp.Or(opts, &Options{})
	if o.TracerProvider == nil {
		o.TracerProvider = otel.GetTracerProvider()
	}
	if o.MeterProvider == nil {
		o.MeterProvider = otel.GetMeterProvider()
	}
	if o.Propagator == nil {
		o.Propagator = otel.GetTextMapPropagator()
	}
	tracer := o.TracerProvider.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL))
	durations, err := mcpconv.NewServerOperationDuration(o.MeterProvider.Meter(scope, metric.WithSchemaURL(semconv.SchemaURL)),
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	if err != nil {
		otel.Handle(err) // durations then records nothing
	}
	return func(next tool.Handler) tool.Handler {
		return func(ctx context.Context, t *tool.Tool, args json.RawMessage) (*tool.Result, error) {
			ctx, links := withParent(ctx, o.Propagator)
			attrs := []attribute.KeyValue{semconv.McpMethodNameToolsCall, semconv.GenAIOperationNameExecuteTool, semconv.GenAIToolName(t.Name())}
			start := time.Now()
			ctx, span := tracer.Start(ctx, "tools/call "+t.Name(),
				trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(attrs...), trace.WithLinks(links...))
			defer span.End()

			res, err := next(ctx, t, args)
			failed := failure(res, err)
			if failed != nil {
				span.SetAttributes(failed...)
				span.SetStatus(codes.Error, "")
			}
			durations.RecordSet(ctx, time.Since(start).Seconds(), attribute.NewSet(append(failed, attrs...)...))
			return res, err
		}
	}
}

// withParent returns ctx with the parent of a call's span, and the span's links.
func withParent(ctx context.Context, p propagation.TextMapPropagator) (context.Context, []trace.Link) {
	caller := tool.CallerFrom(ctx)
	if !trace.SpanContextFromContext(ctx).IsValid() {
		ctx = p.Extract(ctx, propagation.HeaderCarrier(caller.Header))
	}
	ambient := trace.SpanContextFromContext(ctx)
	meta := propagation.MapCarrier{}
	for _, key := range p.Fields() {
		meta[key], _ = caller.Meta[key].(string)
	}
	ctx = p.Extract(ctx, meta)
	if !ambient.IsValid() || ambient.Equal(trace.SpanContextFromContext(ctx)) {
		return ctx, nil
	}
	return ctx, []trace.Link{{SpanContext: ambient}}
}

// failure returns the attributes of a failed call, or nil.
func failure(res *tool.Result, err error) []attribute.KeyValue {
	if e, ok := errors.AsType[*tool.Error](err); ok {
		code := strconv.Itoa(e.Code)
		return []attribute.KeyValue{semconv.ErrorTypeKey.String(code), semconv.RPCResponseStatusCode(code)}
	}
	if err != nil || res.IsError && res.Question == nil {
		return []attribute.KeyValue{semconv.ErrorTypeKey.String("tool_error")}
	}
	return nil
}
