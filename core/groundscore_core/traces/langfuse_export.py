"""Langfuse's exported observations, as the spans that its client sent."""

from datetime import datetime
from typing import Any

import msgspec

from groundscore_core.files.cells import json_string
from groundscore_core.files.layout import fold
from groundscore_core.traces.spans import TraceSpan
from groundscore_schemas.messages import coded


def is_observation(record: Any) -> bool:
    return isinstance(record, dict) and {"traceid", "type", "starttime"} <= set(map(fold, record))


def span_of(observation: dict[str, Any]) -> TraceSpan:
    """The span that an observation was. Raises ValueError with the cause.

    The API names fields in camel case, and exports to storage in snake case.
    """
    fields = {fold(name): value for name, value in observation.items()}
    try:
        start = datetime.fromisoformat(fields["starttime"]).timestamp()
    except (TypeError, ValueError, OverflowError):
        raise ValueError(coded("bad_start_time", "An observation's start time is not an ISO 8601 time.")) from None
    attributes = {"type": str(fields["type"]).lower(), "input": fields.get("input"), "output": fields.get("output")}
    return TraceSpan(
        str(fields["traceid"] or ""),
        str(fields.get("id") or ""),
        is_root=not fields.get("parentobservationid") or fields.get("isrootobservation") is True,
        start=round(start * 1e6) * 1_000,
        failed=fields.get("level") == "ERROR",
        attributes={f"langfuse.observation.{name}": _value(value) for name, value in attributes.items()},
        resource={},
    )


def _value(value: Any) -> Any:
    """A field's value, decoded if it was exported as a JSON string."""
    value = (json_string(value) or value) if isinstance(value, str) else value
    msgspec.json.encode(value)  # It raises for half of a surrogate pair, which no item may hold.
    return value
