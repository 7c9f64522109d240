"""Cohere Chat, v2 and v1. Offsets are characters, checked against each citation's own text."""

import re
from collections.abc import Hashable
from typing import Any

from msgspec import Struct, convert

from groundscore_core.responses.draft import ItemDraft, ResponseSource, Spans, check_type, locate
from groundscore_schemas.messages import coded

_GENERATED_ID = re.compile(r"doc[:_]([0-9]{1,4})")


class _Source(Struct):
    id: str | None = None
    document: dict[str, Any] = {}
    tool_output: dict[str, Any] = {}


class _Citation(Struct):
    start: int = 0
    end: int = 0
    text: str | None = None
    type: str = "TEXT_CONTENT"
    content_index: int | None = None
    sources: list[_Source] = []
    document_ids: list[str] = []


class _Block(Struct):
    type: str = "text"
    text: str = ""

    def __post_init__(self) -> None:
        if self.text:
            check_type(self.type, "text")


class _Message(Struct):
    content: list[_Block] = []
    citations: Spans[_Citation] = []


class _Response(Struct):
    message: _Message | None = None
    text: str | None = None
    citations: Spans[_Citation] = []
    documents: list[dict[str, Any]] = []


def read(response: Any) -> ItemDraft:
    parsed, draft = convert(response, _Response), ItemDraft()
    if parsed.message is None and parsed.text is None:
        raise ValueError(coded("response_without_text", "It has neither `message` nor `text`."))
    message = parsed.message or _Message([_Block(text=parsed.text or "")], parsed.citations)
    offsets = {at: draft.write(block.text, "\n\n") for at, block in enumerate(message.content) if block.type == "text"}
    for document in parsed.documents:
        _add(draft, _Source(document=document))
    for citation in message.citations:
        if citation.type == "TEXT_CONTENT":
            offset = offsets.get(citation.content_index or 0, 0)
            start, end = locate(draft.answer, offset + citation.start, offset + citation.end, citation.text)
            for source in citation.sources or map(_Source, citation.document_ids):
                draft.cite(start, end, _add(draft, source))
    return draft


def _add(draft: ItemDraft, source: _Source) -> Hashable:
    fields = {name: str(value) for name, value in (source.document or source.tool_output).items()}
    own_id, url, title = fields.pop("id", None), fields.pop("url", None), fields.pop("title", None)
    id = source.id or own_id
    # A document's fields are the caller's own, and the model sees them all.
    text = "\n".join(value if len(fields) == 1 else f"{name}: {value}" for name, value in fields.items())
    generated = _GENERATED_ID.fullmatch(id or "")
    return draft.add(
        id or text, ResponseSource(id, int(generated[1]) if generated else None, url, title, whole=True), text
    )
