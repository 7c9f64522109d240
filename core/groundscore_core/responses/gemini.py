"""Gemini generateContent. Offsets are UTF-8 bytes within one part, and a zero is left out."""

from typing import Any

from msgspec import Struct, convert, field

from groundscore_core.responses import gemini_interactions
from groundscore_core.responses.draft import ItemDraft, ResponseSource, Spans, locate, web_address
from groundscore_schemas.messages import coded


class _Place(Struct):
    uri: str | None = None
    title: str | None = None
    text: str | None = None


class _Chunk(Struct):
    web: _Place | None = None
    retrieved_context: _Place | None = None
    maps: _Place | None = None


class _Segment(Struct):
    part_index: int | None = None
    start_index: int = 0
    end_index: int = 0
    text: str | None = None


class _Support(Struct):
    segment: _Segment
    grounding_chunk_indices: list[int] = []


class _Grounding(Struct):
    grounding_chunks: list[_Chunk] = []
    grounding_supports: Spans[_Support] = []


class _Part(Struct):
    text: str = ""
    thought: bool = False


class _Content(Struct):
    parts: list[_Part] = []


class _Candidate(Struct):
    content: _Content = field(default_factory=_Content)
    grounding_metadata: _Grounding = field(default_factory=_Grounding)


class _Response(Struct):
    candidates: list[_Candidate]


def read(response: Any) -> ItemDraft:
    if isinstance(response, dict) and "steps" in response:
        return gemini_interactions.read(response)
    draft, candidates = ItemDraft(), convert(response, _Response).candidates
    if not candidates:
        raise ValueError(coded("response_without_candidates", "It has no candidates."))
    parts, grounding = candidates[0].content.parts, candidates[0].grounding_metadata
    written = {at: (draft.write(part.text), part.text.encode()) for at, part in enumerate(parts) if not part.thought}
    for at, chunk in enumerate(grounding.grounding_chunks):
        place = chunk.web or chunk.retrieved_context or chunk.maps or _Place()
        url = web_address(place.uri)
        draft.add(at, ResponseSource(None if url else place.uri, at, url, place.title, whole=True), place.text)
    for support in grounding.grounding_supports:
        segment = support.segment
        offset, part = written.get(segment.part_index or 0, (0, draft.answer.encode()))
        if not segment.text and not 0 <= segment.start_index <= segment.end_index <= len(part):
            message = coded(
                "segment_outside_text",
                "A segment spans bytes {start} to {end} of {length}.",
                start=segment.start_index,
                end=segment.end_index,
                length=len(part),
            )
            raise ValueError(message)
        start, end = (
            offset + len(part[:at].decode(errors="ignore")) for at in (segment.start_index, segment.end_index)
        )
        start, end = locate(draft.answer, start, end, segment.text)
        for index in support.grounding_chunk_indices:
            if index not in draft.sources:
                message = coded(
                    "unknown_grounding_chunk",
                    "A segment cites chunk {index}, but there are {count} groundingChunks.",
                    index=index,
                    count=len(draft.sources),
                )
                raise ValueError(message)
            draft.cite(start, end, index)
    return draft
