"""An item's sources, from the forms that files give them."""

import re
import unicodedata
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.layout import fold
from groundscore_core.files.rows import Row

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
_NUMBERED = re.compile(r"^[ \t]*[\[【]([0-9]{1,3})[\]】][ \t:：]*", re.MULTILINE)


def sources_in(value: Any) -> Any:
    """One field's sources. What is no list of them is left for validation to name."""
    if isinstance(value, str):
        if not cells.is_structure(value):
            return _typed_sources(value.strip())
        value = cells.structure(value)
    if isinstance(value, dict):
        is_one_source = any(fold(str(key)) in _PART_OF for key in value)
        value = [value] if is_one_source else [{"id": key, **as_object(entry)} for key, entry in value.items()]
    if isinstance(value, list):
        return [_renamed(entry) if isinstance(entry, dict) else entry for entry in value]
    return value


def as_object(source: Any) -> dict[str, Any]:
    return source if isinstance(source, dict) else {"text": source}


def _typed_sources(text: str) -> list[Any]:
    """A passage, some links, or passages that each begin a line with `[1]`, `[2]` and so on."""
    before, *rest = _NUMBERED.split(text)
    numbers = [int(number) for number in rest[::2]]
    if numbers and not before and numbers == sorted(set(numbers)):
        return _by_number({number: _passage(body) for number, body in zip(numbers, rest[1::2], strict=True)})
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
