"""Anthropic Messages. A citation covers its whole text block, and its offsets point into the source."""

from collections.abc import Hashable
from itertools import groupby
from typing import Any

from msgspec import Struct, convert

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import Draft, Found, check_type, web_address


class _Citation(Struct):
    cited_text: str
    document_index: int | None = None
    document_title: str | None = None
    search_result_index: int | None = None
    source: str | None = None
    url: str | None = None
    title: str | None = None


class _Block(Struct):
    type: str
    text: str = ""
    citations: list[_Citation] = []

    def __post_init__(self) -> None:
        if self.text:
            check_type(self.type, "text")


class _Message(Struct):
    content: list[_Block]


def read(response: Any) -> Draft:
    draft, blocks = Draft(), convert(response, _Message).content
    last_search = max((at for at, block in enumerate(blocks) if block.type.endswith("_tool_result")), default=-1)
    for is_text, run in groupby(enumerate(blocks), lambda entry: entry[1].type == "text"):
        passage = list(run)
        # "I'll look that up" before a search is no part of the answer.
        if is_text and (passage[0][0] > last_search or any(block.citations for _, block in passage)):
            draft.write("", gap="\n\n")
            for _, block in passage:
                start = draft.write(block.text)
                for citation in block.citations:
                    draft.cite(start, start + len(block.text), _add(draft, citation))
    return draft


def _add(draft: Draft, citation: _Citation) -> Hashable:
    if citation.document_index is not None:
        found = Found(position=citation.document_index, title=citation.document_title)
        return draft.add(("document", citation.document_index), found, citation.cited_text)
    if citation.search_result_index is not None:
        url = web_address(citation.source)
        found = Found(None if url else citation.source, citation.search_result_index, url, citation.title)
        return draft.add(("result", citation.search_result_index), found, citation.cited_text)
    if citation.url:
        return draft.add(page_key(citation.url), Found(url=citation.url, title=citation.title), citation.cited_text)
    raise ValueError("A citation has no document_index, search_result_index or url.")
