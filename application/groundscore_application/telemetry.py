"""OpenTelemetry export, which is off unless an OTLP endpoint is set. Spans and metrics hold ids and counts, no text."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from opentelemetry import metrics, trace
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

tracer = trace.get_tracer("groundscore")
meter = metrics.get_meter("groundscore")


@contextmanager
def span(
    name: str, kind: trace.SpanKind, parent: str | None, attributes: Mapping[str, str | int]
) -> Iterator[trace.Span]:
    """A span under a W3C `traceparent`. It names an error's type only, since the message may quote users' text."""
    context = TraceContextTextMapPropagator().extract({"traceparent": parent}) if parent else None
    with tracer.start_as_current_span(
        name, context, kind, attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except Exception as error:
            current.set_status(trace.StatusCode.ERROR, type(error).__name__)
            raise


@contextmanager
def exporting(service: str) -> Iterator[None]:
    wanted = [
        signal
        for signal in ("TRACES", "METRICS")
        if os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")
    ]
    if not wanted:
        yield
        return

    from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    resource = Resource.create({"service.name": os.environ.get("OTEL_SERVICE_NAME", service)})
    traces = TracerProvider(resource=resource)
    if "TRACES" in wanted:
        traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    readers = [PeriodicExportingMetricReader(OTLPMetricExporter())] if "METRICS" in wanted else []
    measures = MeterProvider(readers, resource)
    trace.set_tracer_provider(traces)
    metrics.set_meter_provider(measures)
    try:
        yield
    finally:
        traces.shutdown()
        measures.shutdown()
