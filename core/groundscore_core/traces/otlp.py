"""Reads the body of an OTLP export, in protobuf or JSON, into spans."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from google.protobuf.message import DecodeError
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.resource.v1.resource_pb2 import Resource
from opentelemetry.proto.trace.v1 import trace_pb2

from groundscore_core.strict_json import decode
from groundscore_core.traces.spans import TraceSpan
from groundscore_schemas.errors import Invalid, Malformed, TooLarge
from groundscore_schemas.messages import coded
from groundscore_schemas.traces import REQUEST_SPANS, TRACE_BYTES, AnyValue, KeyValue, OtlpSpan, TraceExport

# A value takes 2 or 3 bytes in a request and about 100 in memory, so values are counted as well as bytes.
_MOST_VALUES = 2_000_000
_PARENT_IS_REMOTE = 0x200
_ERROR = 2
_VARINT, _DELIMITED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}
_HEX = re.compile(r"(?!0*$)[0-9a-f]+")


def read_protobuf(body: bytes) -> Iterator[TraceSpan]:
    try:
        yield from _limited(_ProtobufReader().spans(memoryview(body)))
    except DecodeError:
        message = coded(
            "bad_otlp_protobuf", "The body is not an ExportTraceServiceRequest in protobuf, or was cut short."
        )
        raise Malformed(message) from None


def read_json(body: bytes) -> Iterator[TraceSpan]:
    if body.count(b"{") > _MOST_VALUES:
        message = coded(
            "too_many_otlp_objects",
            "A request may hold {limit:,} JSON objects. Lower the exporter's batch size.",
            limit=_MOST_VALUES,
        )
        raise TooLarge(message)
    try:
        export = decode(body, TraceExport)
    except Invalid as error:
        message = coded("bad_otlp_json", "The body is not an ExportTraceServiceRequest. {cause}", cause=error.message)
        raise Malformed(message) from None
    return _limited(spans_in(export))


def spans_in(export: TraceExport) -> Iterator[TraceSpan]:
    try:
        for group in export.resource_spans or ():
            resource = _json_attributes(group.resource.attributes if group.resource else None)
            yield from (_json_span(span, resource) for scope in group.scope_spans or () for span in scope.spans or ())
    except ValueError:
        message = coded("bad_otlp_number", "A span's `startTimeUnixNano` or an `intValue` is not a whole number.")
        raise Malformed(message) from None
    except RecursionError:
        raise Malformed(coded("attribute_nested_too_deeply", "An attribute is nested too deeply.")) from None


def _limited(spans: Iterable[TraceSpan]) -> Iterator[TraceSpan]:
    for count, span in enumerate(spans, 1):
        if count > REQUEST_SPANS:
            message = coded(
                "too_many_spans",
                "A request may hold {limit:,} spans. Lower the exporter's batch size.",
                limit=REQUEST_SPANS,
            )
            raise TooLarge(message)
        yield span


def _id(written: str | None, digits: int) -> str:
    lower = (written or "").lower()
    return lower if len(lower) == digits and _HEX.fullmatch(lower) else ""


def _json_span(span: OtlpSpan, resource: dict[str, Any]) -> TraceSpan:
    return TraceSpan(
        _id(span.trace_id, 32),
        _id(span.span_id, 16),
        is_root=not (span.parent_span_id or "").strip("0") or bool((span.flags or 0) & _PARENT_IS_REMOTE),
        start=int(span.start_time_unix_nano or 0) % 2**64,
        failed=span.status is not None and span.status.code in (_ERROR, "STATUS_CODE_ERROR"),
        attributes=_json_attributes(span.attributes),
        resource=resource,
    )


def _json_attributes(pairs: list[KeyValue] | None) -> dict[str, Any]:
    return {pair.key: _json_value(pair.value) for pair in pairs or () if pair.value}


def _json_value(value: AnyValue) -> Any:
    if value.array_value:
        return [_json_value(each) for each in value.array_value.values or ()]
    if value.kvlist_value:
        return _json_attributes(value.kvlist_value.values)
    if value.int_value is not None:
        return int(value.int_value)
    return next((each for each in (value.string_value, value.bool_value, value.double_value) if each is not None), None)


class _ProtobufReader:
    """Parses one span at a time. Parsed whole, a request of empty spans would take gigabytes before it was refused."""

    def __init__(self) -> None:
        self._values = 0

    def spans(self, body: memoryview) -> Iterator[TraceSpan]:
        # The numbers are those of the fields resource_spans, resource, scope_spans and spans.
        for group in self._fields(body, 1):
            resource: dict[str, Any] = {}
            for written in self._fields(group, 1):
                resource |= self._attributes(Resource.FromString(_within_limit(written)).attributes)
            for scope in self._fields(group, 2):
                for written in self._fields(scope, 2):
                    yield self._span(trace_pb2.Span.FromString(_within_limit(written)), resource)

    def _span(self, span: trace_pb2.Span, resource: dict[str, Any]) -> TraceSpan:
        return TraceSpan(
            _id(span.trace_id.hex(), 32),
            _id(span.span_id.hex(), 16),
            is_root=not any(span.parent_span_id) or bool(span.flags & _PARENT_IS_REMOTE),
            start=span.start_time_unix_nano,
            failed=span.status.code == _ERROR,
            attributes=self._attributes(span.attributes),
            resource=resource,
        )

    def _attributes(self, pairs: Iterable[common_pb2.KeyValue]) -> dict[str, Any]:
        return {pair.key: self._value(pair.value) for pair in pairs}

    def _value(self, value: common_pb2.AnyValue) -> Any:
        self._count()
        match value.WhichOneof("value"):
            case "array_value":
                return [self._value(each) for each in value.array_value.values]
            case "kvlist_value":
                return self._attributes(value.kvlist_value.values)
            case "string_value" | "bool_value" | "int_value" | "double_value" as name:
                return getattr(value, name)
        return None

    def _fields(self, message: memoryview, number: int) -> Iterator[memoryview]:
        """The messages in one field of a message."""
        at = 0
        while at < len(message):
            self._count()
            tag, at = _varint(message, at)
            field, wire_type = divmod(tag, 8)
            if wire_type == _VARINT:
                size, at = 0, _varint(message, at)[1]
            elif wire_type == _DELIMITED:
                size, at = _varint(message, at)
            else:
                size = _FIXED_SIZES.get(wire_type, len(message))
            if at + size > len(message) or field == 0:
                raise DecodeError
            if field == number and wire_type == _DELIMITED:
                yield message[at : at + size]
            at += size

    def _count(self) -> None:
        self._values += 1
        if self._values > _MOST_VALUES:
            message = coded(
                "too_many_otlp_values",
                "A request may hold {limit:,} values. Lower the exporter's batch size.",
                limit=_MOST_VALUES,
            )
            raise TooLarge(message)


def _within_limit(message: memoryview) -> bytes:
    if len(message) > 2 * TRACE_BYTES:
        raise TooLarge(coded("span_too_large", "A span may take {megabytes} MB.", megabytes=2 * TRACE_BYTES >> 20))
    return bytes(message)


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    """The protobuf varint at this offset, and where it ends."""
    number = 0
    for index, byte in enumerate(message[at : at + 10]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, at + index + 1
    raise DecodeError
