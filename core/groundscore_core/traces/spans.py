"""A span as it arrives, and the little of it that is kept."""

from typing import Any, Literal

from msgspec import Struct

StepKind = Literal["retrieval", "reranking", "model", "pipeline", "other"]


class TraceSpan(Struct):
    """A span as it arrives, whatever its format.

    `is_root` is also true of a span whose parent is in another process. An id that is not valid is empty.
    """

    trace_id: str
    span_id: str
    is_root: bool
    start: int
    failed: bool
    attributes: dict[str, Any]
    resource: dict[str, Any]


class PromptMessage(Struct, array_like=True):
    """One message of a prompt."""

    role: str
    text: str


class Step(Struct, omit_defaults=True):
    """What one span says about the question, the documents or the answer.

    A `pipeline` step is a span around the others, and an `other` one follows no convention but is a root or has tags.
    `context` is the part of a prompt that holds the documents, where the span tells it apart.
    """

    span_id: str
    kind: StepKind
    start: int
    is_root: bool = False
    failed: bool = False
    unreadable: bool = False
    question: str | None = None
    documents: list[dict[str, Any]] = []
    prompt: list[PromptMessage] = []
    context: str | None = None
    answer: str | None = None
    tags: dict[str, str] = {}
    environment: str | None = None
