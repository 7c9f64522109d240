"""Perplexity chat completions. The answer's own `[n]` markers count from 1 into `citations`."""

from typing import Any

from msgspec import Struct, convert

from groundscore_core.responses.draft import Draft, Found


class _Chunk(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Chunk] = ""


class _Choice(Struct):
    message: _Message


class _Result(Struct):
    url: str
    title: str | None = None
    snippet: str | None = None


class _Response(Struct):
    choices: list[_Choice]
    citations: list[str] = []
    search_results: list[_Result] = []


def read(response: Any) -> Draft:
    parsed, draft = convert(response, _Response), Draft()
    if not parsed.choices:
        raise ValueError("It has no choices.")
    content = parsed.choices[0].message.content
    draft.write(content if isinstance(content, str) else "".join(chunk.text for chunk in content))
    results = parsed.search_results
    if parsed.citations and parsed.citations != [result.url for result in results]:
        by_url = {result.url: result for result in results}
        results = [by_url.get(url) or _Result(url) for url in parsed.citations]
    for at, result in enumerate(results):
        draft.add(at, Found(str(at + 1), at, result.url, result.title), result.snippet)
    return draft
