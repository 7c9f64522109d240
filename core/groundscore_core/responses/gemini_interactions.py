"""Gemini Interactions. Offsets are UTF-8 bytes within one text, and a zero may be left out."""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct, convert

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import ItemDraft, ResponseSource, Spans, check_status, check_type, locate_bytes
from groundscore_schemas.messages import coded


class _Annotation(Struct):
    start_index: int = 0
    end_index: int = 0
    url: str | None = None
    title: str | None = None
    # A place's.
    name: str | None = None
    place_id: str | None = None
    # A file's. `source` is the passage that was drawn on.
    document_uri: str | None = None
    file_name: str | None = None
    source: str | None = None


class _Content(Struct):
    type: str
    text: str = ""
    annotations: Spans[_Annotation] = []


class _Step(Struct):
    type: str
    content: Any = None


class _Interaction(Struct):
    steps: list[_Step]
    status: str | None = None


def read(response: Any) -> ItemDraft:
    parsed, draft = convert(response, _Interaction), ItemDraft()
    check_status(parsed.status)
    # A stored interaction may also hold the turns before this one.
    asked = max((at for at, step in enumerate(parsed.steps) if step.type == "user_input"), default=-1)
    steps = parsed.steps[asked + 1 :]
    last_search = max((at for at, step in enumerate(steps) if step.type.endswith("_result")), default=-1)
    if steps and not any(step.type == "model_output" for step in steps):
        raise ValueError(coded("response_without_output", "It has no step of the type 'model_output'."))
    for at, step in enumerate(steps):
        contents = convert(step.content or [], list[_Content]) if step.type == "model_output" else []
        # "I'll look that up" before a search is no part of the answer.
        if contents and (at > last_search or any(content.annotations for content in contents)):
            draft.write("", gap="\n\n")
            for content in contents:
                _read_text(draft, content)
    return draft


def _read_text(draft: ItemDraft, content: _Content) -> None:
    if not content.text:
        return
    check_type(content.type, "text")
    offset, encoded = draft.write(content.text), content.text.encode()
    for note in content.annotations:
        if (key := _add(draft, note)) is not None:
            start, end = locate_bytes(encoded, note.start_index, note.end_index)
            draft.cite(offset + start, offset + end, key)


def _add(draft: ItemDraft, note: _Annotation) -> Hashable:
    if note.url:
        return draft.add(page_key(note.url), ResponseSource(url=note.url, title=note.title or note.name))
    if note.place_id:
        return draft.add(note.place_id, ResponseSource(note.place_id, title=note.name))
    if note.document_uri or note.file_name:
        found = ResponseSource(note.document_uri, title=note.file_name)
        return draft.add((note.document_uri, note.file_name), found, note.source)
    return None
