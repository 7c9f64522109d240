"""An item's sources, from the forms that files give them."""

import re
import unicodedata
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.layout import fold
from groundscore_core.files.rows import Row
from groundscore_core.files.source_blocks import listed_blocks, named_blocks, numbered_blocks
from groundscore_core.shapes.cited import CitedNames
from groundscore_core.shapes.documents import PART_OF, URL, has_text_field, read_documents
from groundscore_schemas import limits
from groundscore_schemas.messages import coded

_STEM = (
    r"(?:sources?|contexts?|retrieved[\W_]?contexts?|doc(?:ument)?s?|passages?|chunks?"
    r"|[来來]源|文[档檔]|(?:[参參]考)?[资資]料|上下文|片段)"
)
_PART = r"(text|content|url|link|title|id|[内內]容|[链鏈]接|[连連]結|[标標][题題])"
SOURCE_COLUMN = re.compile(rf"{_STEM}[\W_]*(?:{_PART}[\W_]*)?([0-9]{{1,3}})[\W_]*(?:{_PART}\W*)?", re.IGNORECASE)

_URL_GAP = re.compile(r"(?<![\s,;|])[\s,;|]++(?=https?://)")
_LIKE_AN_ID = re.compile(r"\D{0,20}\d+|.*\.\w{2,4}(?:#.*)?|https?://.*|[0-9a-f-]{8,}")
_ONE_LIST = coded(
    "sources_in_one_list",
    "Some sources are a numbered list in one cell, and their answers cite no number but the first. Each was read as "
    "one source. If they are several, number them [1], [2] and so on.",
)
_NOT_SPLIT = coded(
    "sources_not_split",
    "Some sources are one text that could not be split, though their answers cite a later number. Each was read as "
    "one source. If they are several, begin each on a new line with [1], [2] and so on.",
)
_LATER_NUMBER = re.compile(r"[2-9]|[1-9][0-9]")


def read_sources(row: Row) -> None:
    """Turn a row's `sources` into a list, with a warning if one text may really be several sources."""
    written, cited = row.fields.get("sources"), CitedNames(row.fields.get("answer"), row.fields.get("citations"))
    if isinstance(written, list) and len(written) > limits.ITEM_SOURCES:
        # Validation refuses it, and reading each would only delay that.
        return
    row.convert("sources", lambda value: sources_in(value, cited), (str, list, dict))
    if isinstance(written, str) and row.fields["sources"] == [written.strip()]:
        if listed_blocks(written.strip()):
            row.warnings += (_ONE_LIST,)
        elif any(map(_LATER_NUMBER.fullmatch, cited.names)):
            row.warnings += (_NOT_SPLIT,)


def sources_in(value: Any, cited: CitedNames | None = None) -> Any:
    """One field's sources. What is no list of them is left for validation to name."""
    cited = cited or CitedNames()
    if isinstance(value, str):
        if not cells.is_structure(value):
            return _typed_sources(value.strip(), cited)
        value = cells.structure(value)
    if isinstance(value, dict):
        is_by_id = _is_by_id(value, cited)
        value = [{"id": key, **as_object(entry)} for key, entry in value.items()] if is_by_id else [value]
    return read_documents(value, cited) if isinstance(value, list) else value


def as_object(source: Any) -> dict[str, Any]:
    return source if isinstance(source, dict) else {"text": source}


def _is_by_id(value: dict[str, Any], cited: CitedNames) -> bool:
    """Whether an object gives a passage for each id, and is not itself one source or one record."""
    if any(fold(key) in PART_OF for key in value) or not all(isinstance(each, str | dict) for each in value.values()):
        return False
    if has_text_field(value):
        return False
    are_sources = all(isinstance(each, dict) and has_text_field(each) for each in value.values())
    return are_sources or all(_LIKE_AN_ID.fullmatch(key[:200]) for key in value) or not cited.names.isdisjoint(value)


def _typed_sources(text: str, cited: CitedNames) -> list[Any]:
    """A passage, some links, or several passages with their numbers or names."""
    numbered = numbered_blocks(text)
    if len(numbered) < 2 and (listed := listed_blocks(text)) and cited.names & set(map(str, list(listed)[1:])):
        numbered = listed
    if numbered:
        return _by_number({number: _passage(body) for number, body in numbered.items()})
    if (named := named_blocks(text)) and (len(named) > 1 or named[0][0] in cited.names):
        return [{"url" if URL.fullmatch(name) else "id": name, "text": body} for name, body in named]
    if URL.match(text) and all(map(URL.fullmatch, links := _URL_GAP.split(text))):
        return [{"url": link} for link in links]
    return [text] if text else []


def _passage(text: str) -> dict[str, Any]:
    return {"url" if URL.fullmatch(text.strip()) else "text": text.strip()}


def take_numbered_columns(row: Row) -> list[Any] | None:
    """The sources in `source_1`, `source_1_url` and the like, which leave the row. None if there are none."""
    sources: dict[int, dict[str, Any]] = {}
    present = False
    for name in list(row.fields):
        if found := SOURCE_COLUMN.fullmatch(unicodedata.normalize("NFKC", name).strip()):
            present = True
            if text := row.text(name):
                part = found[1] or found[3]
                parts = {PART_OF[fold(part)]: text.strip()} if part else _passage(text)
                source = sources.setdefault(int(found[2]), {})
                if source.keys() & parts.keys():
                    message = coded(
                        "duplicate_source_column",
                        "Another column also gives source {source}. Rename one.",
                        source=found[2],
                    )
                    raise row.invalid(name, message)
                source.update(parts)
            del row.fields[name]
    return _by_number(sources) if present else None


def _by_number(sources: dict[int, dict[str, Any]]) -> list[Any]:
    """The sources in order, with ids if a number is missing: after a blank `source_2`, `[3]` is `source_3`."""
    numbers = sorted(sources)
    if numbers == list(range(1, len(numbers) + 1)):
        return [sources[number] for number in numbers]
    return [{"id": str(number), **sources[number]} for number in numbers]
