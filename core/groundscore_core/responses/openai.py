"""OpenAI Responses and chat completions. Offsets are code points within one part; a file citation is a point."""

from collections.abc import Hashable
from typing import Any

from msgspec import Struct, convert

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import ItemDraft, ResponseSource, check_status, check_type, first_choice, locate


class _Annotation(Struct):
    type: str = "url_citation"
    url: str | None = None
    title: str | None = None
    file_id: str | None = None
    filename: str | None = None
    index: int = 0
    start_index: int = 0
    end_index: int = 0


class _Part(Struct):
    type: str
    text: str = ""
    refusal: str = ""
    annotations: list[_Annotation] = []


class _Result(Struct):
    file_id: str | None = None
    filename: str | None = None
    text: str | None = None
    url: str | None = None
    title: str | None = None
    snippet: str | None = None


class _Output(Struct):
    type: str
    phase: str | None = None
    content: list[_Part] = []
    results: list[_Result] = []

    def __post_init__(self) -> None:
        if any(part.type == "output_text" for part in self.content):
            check_type(self.type, "message")


class _Response(Struct):
    output: list[_Output]
    status: str | None = None


class _ChatAnnotation(Struct):
    url_citation: _Annotation | None = None


class _Message(Struct):
    content: str = ""
    refusal: str = ""
    annotations: list[_ChatAnnotation] = []


class _Choice(Struct):
    message: _Message


class _Completion(Struct):
    choices: list[_Choice]


def read(response: Any) -> ItemDraft:
    if isinstance(response, dict) and "choices" in response:
        return _read_completion(convert(response, _Completion))
    parsed, draft = convert(response, _Response), ItemDraft()
    check_status(parsed.status)
    for output in parsed.output:
        for result in output.results:
            _add(draft, result, result.text or result.snippet)
        if output.type == "message" and output.phase != "commentary":
            for part in output.content:
                _read_part(draft, part)
    return draft


def _read_completion(parsed: _Completion) -> ItemDraft:
    message, draft = first_choice(parsed.choices).message, ItemDraft()
    notes = [note.url_citation for note in message.annotations if note.url_citation]
    _read_part(draft, _Part("output_text", message.content, message.refusal, notes))
    return draft


def _add(draft: ItemDraft, named: _Annotation | _Result, text: str | None = None) -> Hashable:
    if named.url:
        return draft.add(page_key(named.url), ResponseSource(url=named.url, title=named.title), text)
    if named.file_id:
        return draft.add(named.file_id, ResponseSource(id=named.file_id, title=named.filename, whole=True), text)
    return None


def _read_part(draft: ItemDraft, part: _Part) -> None:
    offset = draft.write(part.text or part.refusal, gap="\n\n")
    anchors: dict[int, int] = {}
    for note in sorted(part.annotations, key=lambda note: note.start_index):
        if note.type == "file_path" or (key := _add(draft, note)) is None:
            continue
        if note.type == "file_citation":
            draft.cite_at(offset + locate(part.text, note.index, note.index, None)[0], key)
            continue
        start, end = locate(part.text, note.start_index, note.end_index, None)
        if part.text.startswith("([", start) and part.text.endswith("))", start, end):
            # The span is the link that the model appended, often after the full stop, and not the statement.
            before = len(part.text[:start].rstrip())
            anchors[end] = anchors.get(before, before)
            draft.cite_at(offset + anchors[end], key)
        else:
            draft.cite(offset + start, offset + end, key)
