"""Perplexity's Agent API, and its earlier chat completions. The answer's own markers name the search results."""

import re
from typing import Any

from msgspec import Struct, convert

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import (
    ItemDraft,
    ResponseSource,
    Spans,
    check_status,
    check_type,
    first_choice,
    locate,
)

_MARKER = re.compile(r"\[(?:web:)?\d")


class _Annotation(Struct):
    url: str | None = None
    title: str | None = None
    start_index: int = 0
    end_index: int = 0


class _Part(Struct):
    text: str = ""
    annotations: Spans[_Annotation] = []


class _Result(Struct):
    url: str
    id: int | None = None
    title: str | None = None
    snippet: str | None = None


class _Output(Struct):
    type: str
    content: list[_Part] = []
    # Other tools' outputs have other things under these two names.
    results: Any = None
    contents: Any = None


class _Response(Struct):
    output: list[_Output]
    status: str | None = None


class _Message(Struct):
    content: str | list[_Part] = ""


class _Choice(Struct):
    message: _Message


class _Completion(Struct):
    choices: list[_Choice]
    citations: list[str] = []
    search_results: list[_Result] = []


def read(response: Any) -> ItemDraft:
    if isinstance(response, dict) and "choices" in response:
        return _read_completion(convert(response, _Completion))
    parsed, draft = convert(response, _Response), ItemDraft()
    check_status(parsed.status)
    keys = _add_results(draft, parsed.output)
    notes = []
    for output in parsed.output:
        for part in output.content:
            check_type(output.type, "message")
            offset = draft.write(part.text, gap="\n\n")
            notes += [(offset, part.text, note) for note in part.annotations]
    # Spans take the place of markers, so they are used only where the answer has none.
    if not _MARKER.search(draft.answer):
        for offset, text, note in notes:
            if note.url and note.end_index:
                key = draft.add(
                    keys.get(page_key(note.url), page_key(note.url)), ResponseSource(url=note.url, title=note.title)
                )
                start, end = locate(text, note.start_index, note.end_index, None)
                draft.cite(offset + start, offset + end, key)
    return draft


def _add_results(draft: ItemDraft, outputs: list[_Output]) -> dict[str, str]:
    """Adds what was found and what was fetched, and returns the key of each page. `[n]` names a result's `id`."""
    keys: dict[str, str] = {}
    for output in outputs:
        for result in convert(output.results or [], list[_Result]) if output.type == "search_results" else []:
            at = len(draft.sources)
            id = str(at + 1 if result.id is None else result.id)
            draft.add(id, ResponseSource(id, at, result.url, result.title), result.snippet)
            keys.setdefault(page_key(result.url), id)
    for output in outputs:
        for page in convert(output.contents or [], list[_Result]) if output.type == "fetch_url_results" else []:
            # A number would let a marker of no result pass for this page's.
            id = keys.setdefault(page_key(page.url), f"fetched-{len(draft.sources) + 1}")
            draft.add(id, ResponseSource(id, url=page.url, title=page.title), page.snippet)
    return keys


def _read_completion(parsed: _Completion) -> ItemDraft:
    """Read a chat completion, whose `[n]` counts from 1 into `citations`."""
    content, draft = first_choice(parsed.choices).message.content, ItemDraft()
    draft.write(content if isinstance(content, str) else "".join(part.text for part in content))
    results = parsed.search_results
    if parsed.citations and parsed.citations != [result.url for result in results]:
        by_url = {result.url: result for result in results}
        results = [by_url.get(url) or _Result(url) for url in parsed.citations]
    for at, result in enumerate(results):
        draft.add(at, ResponseSource(str(at + 1), at, result.url, result.title), result.snippet)
    return draft
