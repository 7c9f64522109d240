"""OTLP's messages in their JSON form, and what becomes of a trace."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from groundscore_schemas.messages import Message, coded

REQUEST_SPANS = 20_000
TRACE_STEPS = 1_000
TRACE_BYTES = 8 * 1024 * 1024

Unusable = Literal[
    "no_retrieval", "no_documents", "no_document_text", "no_answer", "failed", "too_large", "unreadable", "expired"
]
WHY_UNUSABLE: dict[Unusable, Message] = {
    "no_retrieval": coded("trace_without_retrieval", "The trace has no retrieval span."),
    "no_documents": coded(
        "trace_without_documents", "The retrieval found nothing, or its documents were not recorded."
    ),
    "no_document_text": coded(
        "trace_without_document_text", "The documents have no text, and the prompt does not show where they are."
    ),
    "no_answer": coded(
        "trace_without_answer", "No answer follows the retrieval, or the content of messages was not recorded."
    ),
    "failed": coded("trace_failed", "The request ended in an error."),
    "too_large": coded("trace_too_large", "The trace is over the limits of a trace or of an item."),
    "unreadable": coded(
        "trace_unreadable", "The documents or messages are in a shape that cannot be read, or were cut short."
    ),
    "expired": coded("trace_expired", "The trace could not be scored in time, or its monitor was archived."),
}


class AnyValue(Struct, rename="camel", omit_defaults=True):
    string_value: str | None = None
    bool_value: bool | None = None
    int_value: int | str | None = None
    double_value: float | str | None = None
    array_value: "ArrayValue | None" = None
    kvlist_value: "KeyValueList | None" = None


class KeyValue(Struct):
    key: str = ""
    value: AnyValue | None = None


class ArrayValue(Struct):
    values: list[AnyValue] | None = None


class KeyValueList(Struct):
    values: list[KeyValue] | None = None


class OtlpSpanStatus(Struct):
    code: int | str | None = None


class OtlpSpan(Struct, rename="camel"):
    trace_id: Annotated[str, Meta(description="32 hex digits.")] = ""
    span_id: Annotated[str, Meta(description="16 hex digits.")] = ""
    parent_span_id: str | None = None
    flags: int | None = None
    start_time_unix_nano: int | str | None = None
    attributes: list[KeyValue] | None = None
    status: OtlpSpanStatus | None = None


class OtlpResource(Struct):
    attributes: list[KeyValue] | None = None


class ScopeSpans(Struct):
    spans: list[OtlpSpan] | None = None


class ResourceSpans(Struct, rename="camel"):
    resource: OtlpResource | None = None
    scope_spans: list[ScopeSpans] | None = None


class TraceExport(Struct, rename="camel"):
    """OTLP's ExportTraceServiceRequest. Only the fields that are read are listed."""

    resource_spans: list[ResourceSpans] | None = None


class PartialSuccess(Struct, rename="camel"):
    rejected_spans: Annotated[str, Meta(description="A count, which OTLP writes as a string.")]
    error_message: str


class TraceReceipt(Struct, rename="camel", omit_defaults=True):
    """OTLP's ExportTraceServiceResponse. It is empty if every span was accepted."""

    partial_success: PartialSuccess | None = None


class OtlpError(Struct):
    """An error as OTLP asks for it: a google.rpc.Status."""

    message: str


class TraceCounts(Struct):
    """The traces that first arrived on one day, by what has become of them."""

    spans: Annotated[int, Meta(description="All spans received, with repeats and those of no interest.")] = 0
    waiting: Annotated[int, Meta(description="Traces that may not have ended yet.")] = 0
    used: Annotated[int, Meta(description="Traces that gave the monitor an answer.")] = 0
    erased: Annotated[int, Meta(description="Traces that were erased while they waited.")] = 0
    unusable: dict[Unusable, int] = field(default_factory=dict)


class DestinationState(Struct):
    """How scores are getting to one destination."""

    pending: Annotated[int, Meta(description="Answers whose scores are still to be delivered.")]
    last_delivered_at: datetime | None
    error: Annotated[str | None, Meta(description="Why the latest attempt failed, if it did.")]
