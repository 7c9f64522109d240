"""Joins the steps of one trace into an item, or says why they make none."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from groundscore_core.intake import admit
from groundscore_core.shapes.cited import CitedNames
from groundscore_core.shapes.documents import read_documents
from groundscore_core.traces.prompts import count_quoted, shown_sources
from groundscore_core.traces.spans import Step
from groundscore_schemas import limits
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import Item, PostedItem, PostedSource
from groundscore_schemas.traces import Unusable

# These bound the search for documents in prompts.
_MOST_DOCUMENTS = 1_000
_LATEST_CALLS = 8
_SHORTEST_QUOTATION = 20


class TracedAnswer(NamedTuple):
    """The item that a trace makes. `span_id` is the span that wrote the answer, to which its scores go."""

    posted: PostedItem
    item: Item
    span_id: str
    environment: str | None


def join(trace_id: str, given: Iterable[Step]) -> TracedAnswer | Unusable:
    """The trace's item, or why it makes none. The order of the steps makes no difference."""
    steps = sorted(given, key=lambda step: (step.start, step.span_id))
    if any(step.failed and step.is_root for step in steps):
        return "failed"
    if not (searches := [step for step in steps if step.kind in ("retrieval", "reranking")]):
        return "no_retrieval"
    if any(step.unreadable for step in steps):
        return "unreadable"
    if sum(len(step.documents) for step in searches) > _MOST_DOCUMENTS:
        return "too_large"
    if not (documents := _documents(searches)):
        return "failed" if any(step.failed for step in searches) else "no_documents"
    writer = _writer(steps, searches, documents)
    if writer is None or writer.answer is None:
        return "failed" if any(step.failed for step in steps) else "no_answer"
    question = _question(steps, writer, documents)
    sources = _sources(writer, searches, question)
    if not any(source.text and source.text.strip() for source in sources):
        return "no_document_text"
    tags = {name: value[: limits.ID_CHARACTERS] for step in steps for name, value in step.tags.items()}
    return _admitted(PostedItem(writer.answer, [*sources], trace_id, question, tags={**tags} or None), writer)


def _admitted(posted: PostedItem, writer: Step) -> TracedAnswer | Unusable:
    try:
        (item,) = admit([msgspec.json.encode(posted)]).items
    except Invalid:
        return "too_large"
    return TracedAnswer(posted, item, writer.span_id, writer.environment)


def _documents(searches: Sequence[Step], answer: str = "") -> list[PostedSource]:
    """The retrieved documents, named as the answer cites them.

    One that two searches found counts once, but those without text all count.
    """
    found: dict[str | int, dict[str, Any]] = {}
    for document in (document for step in searches for document in step.documents):
        found.setdefault(document["text"] or len(found), document)
    sources = read_documents(list(found.values()), CitedNames(answer))
    return [PostedSource(*map(source.get, PostedSource.__struct_fields__)) for source in sources]


def _writer(steps: Sequence[Step], searches: Sequence[Step], documents: Sequence[PostedSource]) -> Step | None:
    """The step that wrote the answer, among those that rewrite a query, call a tool, grade an answer or title it."""
    pipeline = next((step for step in steps if step.kind == "pipeline" and step.answer), None)
    returned = pipeline.answer if pipeline else None
    calls = [step for step in steps if step.kind == "model" and step.start >= searches[0].start]
    replies = [step for step in calls if step.answer is not None and not step.failed]
    if same := [step for step in replies if returned and (step.answer or "").strip() == returned.strip()]:
        return same[-1]
    if returned and replies and (last := (replies[-1].answer or "").strip()) and returned.strip().startswith(last):
        # What the pipeline added to the reply was shown to the user too.
        return msgspec.structs.replace(replies[-1], answer=returned)
    # What was written before the last search, or before a call that failed, was only a step on the way.
    last_search = max((step.start for step in searches if replies and step.start <= replies[-1].start), default=0)
    replies = [step for step in replies if step.start >= last_search][-_LATEST_CALLS:]
    if replies and not (calls[-1].failed and pipeline is None):
        informed = [step for step in replies if shown_sources(step, documents, None)] or replies
        return next(step for at, step in reversed(list(enumerate(informed))) if not _reviews(step, informed[:at]))
    if pipeline and returned and calls:
        # A structured answer comes as a tool call, and only the pipeline's output has it as text.
        return msgspec.structs.replace(calls[-1], answer=returned)
    # A pipeline that returns just its documents has written nothing.
    return pipeline if returned and not _is_only(returned, documents) else None


def _reviews(call: Step, earlier: Sequence[Step]) -> bool:
    """Whether a call was given an earlier reply, and wrote something about it rather than a new version of it."""
    prompt, own = "\n".join(turn.text for turn in call.prompt if turn.role != "assistant"), _pieces(call.answer or "")
    quoted = [step.answer for step in earlier if step.answer and len(step.answer) >= _SHORTEST_QUOTATION]
    quoted = [answer for answer in quoted if answer.strip() in prompt]
    known = _pieces(" ".join(quoted))
    return bool(quoted) and 2 * len(own & known) <= min(len(own), len(known))


def _pieces(text: str) -> set[str]:
    """A text's runs of four characters, which stand in for words since not every language has spaces."""
    return {text[at : at + 4] for at in range(len(text) - 3)}


def _is_only(text: str, documents: Sequence[PostedSource]) -> bool:
    return len(documents) > 1 and count_quoted([text], documents) == [len(documents)]


def _question(steps: Sequence[Step], writer: Step, documents: Sequence[PostedSource]) -> str | None:
    """What the pipeline was asked, or else the prompt's last message if that is no template, or else the query."""
    if asked := next((step.question for step in steps if step.kind == "pipeline" and step.question), None):
        return asked
    query = next((step.question for step in steps if step.kind == "retrieval" and step.question), None)
    last = next((turn for turn in reversed(writer.prompt) if turn.role == "user"), None)
    others = msgspec.structs.replace(writer, prompt=[turn for turn in writer.prompt if turn is not last], context=None)
    if last and count_quoted([last.text], documents) == [0] and shown_sources(others, documents, None):
        return last.text
    return writer.question or query


def _sources(writer: Step, searches: Sequence[Step], question: str | None) -> list[PostedSource]:
    documents = _documents(searches, writer.answer or "")
    sources = shown_sources(writer, documents, question)
    if not sources and any(document.text for document in documents):
        sources = _documents([step for step in searches if step.kind == "reranking"], writer.answer or "") or documents
    # An agent's answer may also rest on what its other tools returned.
    results = [turn.text for turn in writer.prompt if turn.role == "tool" and turn.text.strip()]
    others = [text for text, quoted in zip(results, count_quoted(results, sources), strict=True) if not quoted]
    return sources + [PostedSource(f"tool result {number}", text) for number, text in enumerate(others, 1)]
