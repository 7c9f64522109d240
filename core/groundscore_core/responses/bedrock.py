"""Bedrock RetrieveAndGenerate. A span's end is inclusive, and is checked against the span's own text."""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct, convert, field

from groundscore_core.responses.draft import ItemDraft, ResponseSource, locate, web_address


class _Span(Struct):
    start: int = 0
    end: int = 0


class _TextPart(Struct):
    text: str | None = None
    span: _Span = field(default_factory=_Span)


class _Part(Struct):
    text_response_part: _TextPart


class _Column(Struct):
    column_name: str = ""
    column_value: str = ""


class _Content(Struct):
    text: str | None = None
    row: list[_Column] = []


class _Location(Struct):
    uri: str | None = None
    url: str | None = None
    id: str | None = None


class _Reference(Struct):
    content: _Content = field(default_factory=_Content)
    location: dict[str, _Location | str] = {}


class _Citation(Struct):
    generated_response_part: _Part | None = None
    retrieved_references: list[_Reference] = []


class _Output(Struct):
    text: str


class _Response(Struct):
    output: _Output
    citations: list[_Citation] = []


def read(response: Any) -> ItemDraft:
    parsed, draft = convert(response, _Response), ItemDraft()
    draft.write(parsed.output.text)
    for citation in parsed.citations:
        keys = [_add(draft, reference) for reference in citation.retrieved_references]
        if keys and citation.generated_response_part:
            part = citation.generated_response_part.text_response_part
            end = part.span.end + 1 if part.span.end < len(draft.answer) else part.span.end
            start, end = locate(draft.answer, part.span.start, end, part.text)
            for key in keys:
                draft.cite(start, end, key)
    return draft


def _add(draft: ItemDraft, reference: _Reference) -> Hashable:
    """Add a chunk as a source of its own, though several may come from one document."""
    place = next((place for place in reference.location.values() if isinstance(place, _Location)), _Location())
    location, content = place.url or place.uri or place.id, reference.content
    text = content.text or "\n".join(f"{column.column_name}: {column.column_value}" for column in content.row)
    url = web_address(location)
    return draft.add((location, text), ResponseSource(url=url, title=None if url else location, whole=True), text)
