"""Anthropic Messages. A citation covers its whole text block, and its offsets point into the source."""

from collections.abc import Hashable
from itertools import groupby
from typing import Any

from msgspec import Struct, convert

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import ItemDraft, ResponseSource, check_type, web_address
from groundscore_schemas import limits
from groundscore_schemas.messages import coded

# How far from its stated offset a quote is looked for in a fetched page.
_SLACK = 1_000


class _Citation(Struct):
    cited_text: str
    document_index: int | None = None
    document_title: str | None = None
    start_char_index: int = 0
    search_result_index: int | None = None
    source: str | None = None
    url: str | None = None
    title: str | None = None


class _Block(Struct):
    type: str
    text: str = ""
    citations: list[_Citation] = []
    content: Any = None

    def __post_init__(self) -> None:
        if self.text:
            check_type(self.type, "text")


class _Message(Struct):
    content: list[_Block]


class _Data(Struct):
    type: str
    data: str = ""


class _Document(Struct):
    source: _Data
    title: str | None = None


class _Page(Struct):
    url: str
    content: _Document

    @property
    def text(self) -> str:
        """The page's text. A PDF has none: it comes as base64, and is known only by what is quoted from it."""
        return self.content.source.data if self.content.source.type == "text" else ""


def read(response: Any) -> ItemDraft:
    draft, blocks = ItemDraft(), convert(response, _Message).content
    sources = _Sources(draft, _fetched_pages(blocks))
    last_search = max((at for at, block in enumerate(blocks) if block.type.endswith("_tool_result")), default=-1)
    for is_text, run in groupby(enumerate(blocks), lambda entry: entry[1].type == "text"):
        passage = list(run)
        # "I'll look that up" before a search is no part of the answer.
        if is_text and (passage[0][0] > last_search or any(block.citations for _, block in passage)):
            draft.write("", gap="\n\n")
            for _, block in passage:
                start = draft.write(block.text)
                for citation in block.citations:
                    draft.cite(start, start + len(block.text), sources.add(citation))
    return draft


def _fetched_pages(blocks: list[_Block]) -> list[_Page]:
    results = [block.content for block in blocks if block.type == "web_fetch_tool_result"]
    pages = [convert(each, _Page) for each in results if isinstance(each, dict) and "error_code" not in each]
    if len(pages) > limits.ITEM_SOURCES:
        message = coded("too_many_fetched_pages", "It fetched more than {limit} pages.", limit=limits.ITEM_SOURCES)
        raise ValueError(message)
    return pages


class _Sources:
    def __init__(self, draft: ItemDraft, pages: list[_Page]) -> None:
        self._draft, self._pages = draft, pages
        self._documents: dict[int, _Page | None] = {}
        for page in pages:
            draft.add(
                page_key(page.url),
                ResponseSource(url=page.url, title=page.content.title, whole=bool(page.text)),
                page.text,
            )

    def add(self, citation: _Citation) -> Hashable:
        draft, quote = self._draft, citation.cited_text
        if (index := citation.document_index) is not None:
            if index not in self._documents:
                self._documents[index] = self._page_of(citation)
            if page := self._documents[index]:
                return self._add_quote(page.url, citation.document_title, quote)
            return draft.add(("document", index), ResponseSource(position=index, title=citation.document_title), quote)
        if citation.search_result_index is not None:
            url = web_address(citation.source)
            found = ResponseSource(None if url else citation.source, citation.search_result_index, url, citation.title)
            return draft.add(("result", citation.search_result_index), found, quote)
        if citation.url:
            return self._add_quote(citation.url, citation.title, quote)
        message = coded("citation_without_source", "A citation has no document_index, search_result_index or url.")
        raise ValueError(message)

    def _add_quote(self, url: str, title: str | None, quote: str) -> Hashable:
        known = self._draft.sources.get(page_key(url))
        return self._draft.add(
            page_key(url), ResponseSource(url=url, title=title), None if known and known.whole else quote
        )

    def _page_of(self, citation: _Citation) -> _Page | None:
        """The fetched page that a citation quotes, if any.

        `document_index` cannot tell, since it also counts the request's documents, which a response does not show.
        """
        quote, start = citation.cited_text.strip(), citation.start_char_index
        titled = [page for page in self._pages if citation.document_title in (None, page.content.title)]
        near = slice(max(start - _SLACK, 0), max(start, 0) + len(quote) + _SLACK)
        quoted = next((page for page in titled if quote and quote in page.text[near]), None)
        return quoted or (titled[0] if citation.document_title and len(titled) == 1 else None)
