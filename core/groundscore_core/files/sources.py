"""An item's sources, from the forms that files give them."""

import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.layout import fold
from groundscore_core.files.rows import Row
from groundscore_core.files.source_blocks import listed_blocks, named_blocks, numbered_blocks
from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.not_prose import hide_code_and_reasoning
from groundscore_core.reading.sources import SourceIndex
from groundscore_schemas import limits

_STEM = (
    r"(?:sources?|contexts?|retrieved[\W_]?contexts?|doc(?:ument)?s?|passages?|chunks?"
    r"|[来來]源|文[档檔]|(?:[参參]考)?[资資]料|上下文|片段)"
)
_PART = r"(text|content|url|link|title|id|[内內]容|[链鏈]接|[连連]結|[标標][题題])"
SOURCE_COLUMN = re.compile(rf"{_STEM}[\W_]*(?:{_PART}[\W_]*)?([0-9]{{1,3}})[\W_]*(?:{_PART}\W*)?", re.IGNORECASE)

# fmt: off
_PARTS = {
    "text": ("text", "content", "pagecontent", "contents", "passage", "chunk", "body", "snippet",
             "内容", "正文", "文本"),
    "url": ("url", "link", "uri", "链接", "链结", "网址"),
    "title": ("title", "标题"),
    "id": ("id", "编号"),
}
# fmt: on
_PART_OF = {alias: part for part, aliases in _PARTS.items() for alias in aliases}
_URL = re.compile(r"https?://\S+")
_URL_GAP = re.compile(r"(?<![\s,;|])[\s,;|]++(?=https?://)")
# What retrievers say about a passage. An object that has no other keys is a source without text.
# fmt: off
_ABOUT = frozenset({
    "metadata", "source", "sourceid", "docid", "documentid", "chunkid", "fileid", "file", "filename", "filepath",
    "path", "page", "pagenumber", "index", "rank", "score", "similarity", "distance", "relevance", "relevancescore",
    "type", "author", "authors", "date", "year",
})
# fmt: on
_LIKE_AN_ID = re.compile(r"\D{0,20}\d+|.*\.\w{2,4}(?:#.*)?|https?://.*|[0-9a-f-]{8,}")
_BRACKETED = re.compile(r"[\[【]([^\[\]【】]{1,200})[\]】]")
_ONE_LIST = (
    "Some sources are a numbered list in one cell, and their answers cite no number but the first. Each was read as "
    "one source. If they are several, number them [1], [2] and so on."
)
_NOT_SPLIT = (
    "Some sources are one text that could not be split, though their answers cite a later number. Each was read as "
    "one source. If they are several, begin each on a new line with [1], [2] and so on."
)
_LATER_NUMBER = re.compile(r"[2-9]|[1-9][0-9]")

# Gives the names and numbers that an item's answer cites. It is called only where they settle a doubt.
_Cited = Callable[[], set[str]]


def read_sources(row: Row) -> None:
    """Converts an item's `sources`."""
    written = row.fields.get("sources")
    row.convert("sources", lambda value: sources_in(value, lambda: _cited_in(row)), (str, list, dict))
    if isinstance(written, str) and row.fields["sources"] == [written.strip()]:
        if listed_blocks(written.strip()):
            row.warnings += (_ONE_LIST,)
        elif any(map(_LATER_NUMBER.fullmatch, _cited_in(row))):
            row.warnings += (_NOT_SPLIT,)


def sources_in(value: Any, cited: _Cited = set) -> Any:
    """One field's sources. What is no list of them is left for validation to name."""
    if isinstance(value, str):
        if not cells.is_structure(value):
            return _typed_sources(value.strip(), cited)
        value = cells.structure(value)
    if isinstance(value, dict):
        is_by_id = _is_by_id(value, cited)
        value = [{"id": key, **as_object(entry)} for key, entry in value.items()] if is_by_id else [value]
    if isinstance(value, list):
        return [_source_from(entry) if isinstance(entry, dict) else entry for entry in value]
    return value


def as_object(source: Any) -> dict[str, Any]:
    return source if isinstance(source, dict) else {"text": source}


def _cited_in(row: Row) -> set[str]:
    answer, spans = row.fields.get("answer"), row.fields.get("citations")
    if isinstance(spans, list) and spans:
        return {str(span.get("source_id")) for span in spans if isinstance(span, dict)}
    answer = answer[: limits.ANSWER_CHARACTERS] if isinstance(answer, str) else ""
    _, markers = find_markers(hide_code_and_reasoning(answer)[0], SourceIndex([], None), "auto")
    targets = [target for marker in markers for target in marker.targets]
    names = {each.name if each.number is None else str(each.number + 1 - each.first) for each in targets}
    return names.union(_BRACKETED.findall(answer))


def _is_by_id(value: dict[str, Any], cited: _Cited) -> bool:
    """Whether an object gives a passage for each id, and is not itself one source or one record."""
    if any(fold(key) in _PART_OF for key in value) or not all(isinstance(each, str | dict) for each in value.values()):
        return False
    are_sources = all(isinstance(each, dict) and "text" in _renamed(each) for each in value.values())
    return are_sources or all(_LIKE_AN_ID.fullmatch(key[:200]) for key in value) or not cited().isdisjoint(value)


def _source_from(entry: dict[str, Any]) -> dict[str, Any]:
    """A record, such as a product's row in a database, has no field of text. All of it is the text."""
    source = _renamed(entry)
    if isinstance(source.get("text"), dict):
        return {**source, "text": json.dumps(source["text"], ensure_ascii=False)}
    if "text" in source or "url" in source or all(key in _PARTS or fold(key) in _ABOUT for key in source):
        return source
    names = {part: source[part] for part in ("id", "title") if part in source}
    return {**names, "text": json.dumps(entry, ensure_ascii=False)}


def _typed_sources(text: str, cited: _Cited) -> list[Any]:
    """A passage, some links, or several passages with their numbers or names."""
    numbered = numbered_blocks(text)
    if len(numbered) < 2 and (listed := listed_blocks(text)) and cited() & set(map(str, list(listed)[1:])):
        numbered = listed
    if numbered:
        return _by_number({number: _passage(body) for number, body in numbered.items()})
    if (named := named_blocks(text)) and (len(named) > 1 or named[0][0] in cited()):
        return [{"url" if _URL.fullmatch(name) else "id": name, "text": body} for name, body in named]
    if _URL.match(text) and all(map(_URL.fullmatch, links := _URL_GAP.split(text))):
        return [{"url": link} for link in links]
    return [text] if text else []


def _passage(text: str) -> dict[str, Any]:
    return {"url" if _URL.fullmatch(text.strip()) else "text": text.strip()}


def _renamed(source: dict[Any, Any]) -> dict[Any, Any]:
    if source.keys() <= _PARTS.keys():
        return source
    renamed = dict(source)
    keys = {fold(str(key)): key for key in source}
    for part, aliases in _PARTS.items():
        if part not in source and (alias := next((alias for alias in aliases if alias in keys), None)):
            renamed[part] = renamed.pop(keys[alias])
    # LangChain keeps a passage's address or file name here, and answers cite it by that.
    if isinstance(metadata := source.get("metadata"), dict) and isinstance(origin := metadata.get("source"), str):
        renamed.setdefault("url" if _URL.fullmatch(origin) else "title", origin)
    return renamed


def take_numbered_columns(row: Row) -> list[Any] | None:
    """Removes `source_1`, `source_1_url` and the like from the row. None if it has no such column."""
    sources: dict[int, dict[str, Any]] = {}
    present = False
    for name in list(row.fields):
        if found := SOURCE_COLUMN.fullmatch(unicodedata.normalize("NFKC", name).strip()):
            present = True
            if text := row.text(name):
                part = found[1] or found[3]
                parts = {_PART_OF[fold(part)]: text.strip()} if part else _passage(text)
                source = sources.setdefault(int(found[2]), {})
                if source.keys() & parts.keys():
                    raise row.invalid(name, f"Another column also gives source {found[2]}. Rename one.")
                source.update(parts)
            del row.fields[name]
    return _by_number(sources) if present else None


def _by_number(sources: dict[int, dict[str, Any]]) -> list[Any]:
    """After a blank `source_2`, the marker `[3]` must still mean `source_3`."""
    numbers = sorted(sources)
    if numbers == list(range(1, len(numbers) + 1)):
        return [sources[number] for number in numbers]
    return [{"id": str(number), **sources[number]} for number in numbers]
