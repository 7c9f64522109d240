"""A file of traces, in OTLP or as Langfuse exports them, read into a row for each trace that has an answer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from groundscore_core.files.encodings import as_text
from groundscore_core.files.json_records import json_records
from groundscore_core.files.layout import ColumnMatcher
from groundscore_core.files.rows import Row, invalid
from groundscore_core.shapes.items import ITEMS
from groundscore_core.strict_json import convert
from groundscore_core.traces import otlp
from groundscore_core.traces.conventions import is_bare, step_of
from groundscore_core.traces.joining import join
from groundscore_core.traces.langfuse_export import is_observation, span_of
from groundscore_core.traces.spans import Step, TraceSpan
from groundscore_schemas.errors import Invalid, Malformed
from groundscore_schemas.messages import coded, message_of
from groundscore_schemas.traces import TRACE_BYTES, TRACE_STEPS, WHY_UNUSABLE, TraceExport, Unusable

_OPENING_BYTES = 100_000
_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*[{\[].*?"(?:resourceSpans|traceId|trace_id)"', re.DOTALL)
_PROTOBUF = re.compile(rb"\n.*?\n\x0cservice\.name\x12", re.DOTALL)
_ITEMS = ColumnMatcher(ITEMS)


def holds_traces(stream: BinaryIO, name: str, encoding: str | None) -> bool:
    """Whether a file holds traces. A file of answers may have trace ids too, so its first record decides."""
    opening = _opening(stream)
    if not _JSON.match(opening):
        return bool(_PROTOBUF.match(opening))
    with as_text(stream, name, encoding) as text:
        _, first = next(json_records(text, _ITEMS), ("", None))
    if not isinstance(first, dict) or not _ITEMS.missing(list(first)):
        return False
    return "resourceSpans" in first or any(map(is_observation, _observations(first)))


def read_traces(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[Row]:
    """A row for each trace. Those that make no item are left out, and counted in a warning."""
    answers, unusable = [], Counter[Unusable]()
    for trace_id, steps in _by_trace(_spans(stream, name, encoding)).items():
        too_large = len(steps) > TRACE_STEPS or len(msgspec.json.encode(steps)) > TRACE_BYTES
        result = join(trace_id, steps.values()) if not too_large else "too_large"
        if isinstance(result, str):
            unusable[result] += 1
        else:
            answers.append(result.posted)
    total = len(answers) + unusable.total()
    warnings = [
        coded(
            "traces_left_out",
            "Left out {count:,} of {total:,} traces. {cause}",
            count=count,
            total=total,
            cause=WHY_UNUSABLE[why],
        )
        for why, count in unusable.items()
    ]
    if not answers:
        empty = coded("no_usable_traces", "The file holds no trace with an answer to score.")
        raise invalid(name, empty.followed_by(*warnings))
    for posted in answers:
        yield Row(f"trace {posted.id}", msgspec.to_builtins(posted), warnings=tuple(warnings))


def _by_trace(spans: Iterable[TraceSpan]) -> dict[str, dict[str, Step]]:
    traces: dict[str, dict[str, Step]] = {}
    for span in spans:
        if (step := step_of(span)) and (step.failed or not is_bare(step)):
            traces.setdefault(span.trace_id, {})[span.span_id] = step
    return traces


def _spans(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[TraceSpan]:
    if not _JSON.match(_opening(stream)):
        yield from _with_ids(otlp.read_protobuf(stream.read()), name)
        return
    with as_text(stream, name, encoding) as text:
        for location, record in json_records(text, _ITEMS):
            yield from _with_ids(_spans_in(record), location)


def _with_ids(spans: Iterable[TraceSpan], location: str) -> Iterator[TraceSpan]:
    try:
        for span in spans:
            if not span.trace_id or not span.span_id:
                message = coded(
                    "bad_span_id", "A span has no valid id, or no valid trace id. In OTLP's JSON, ids are in hex."
                )
                raise ValueError(message)
            yield span
    except (ValueError, Invalid, Malformed) as error:
        raise invalid(location, message_of(error)) from None


def _spans_in(record: Any) -> Iterator[TraceSpan]:
    if isinstance(record, ValueError):
        raise record
    if isinstance(record, dict) and "resourceSpans" in record:
        yield from otlp.spans_in(convert(record, TraceExport))
        return
    for observation in _observations(record):
        if not is_observation(observation):
            message = coded(
                "not_a_trace",
                "Expected OTLP's `resourceSpans`, or an observation with a trace id, type and start time.",
            )
            raise ValueError(message)
        yield span_of(observation)


def _observations(record: Any) -> list[Any]:
    """The observations in a record: itself, or those inside a trace that was downloaded whole."""
    inner = record.get("observations") if isinstance(record, dict) else None
    return inner if isinstance(inner, list) else [record]


def _opening(stream: BinaryIO) -> bytes:
    stream.seek(0)
    opening = stream.read(_OPENING_BYTES)
    stream.seek(0)
    return opening
