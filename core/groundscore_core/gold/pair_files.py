"""Gold pairs from a file, with the same tolerance as a batch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from groundscore_core.files import cells
from groundscore_core.files.layout import FileLayout, fold
from groundscore_core.files.records import read_records
from groundscore_core.files.rows import Row, convert_each
from groundscore_core.files.sources import SOURCE_COLUMN, sources_in, take_numbered_columns
from groundscore_core.files.tags import TAG_COLUMN, take_tags
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.gold.intake import admit_pairs
from groundscore_core.gold.labels import LABEL_NAMES, label_in
from groundscore_core.gold.versions import NewPair
from groundscore_core.intake import unknown_field_warnings
from groundscore_schemas.messages import Message, coded

# Columns that are taken as tags without the `tag.` prefix.
_TAGS = ("stratum", "type", "risk", "model", "model_family")
_WHOLE_NUMBER = re.compile(r"([0-9]+)\.0")

PAIRS = FileLayout(
    aliases={
        "claim": ("statement", "hypothesis", "陈述", "陳述", "声明", "论断", "断言", "主张"),
        "source": ("sources", "source_text", "premise", "来源", "来源文本", "原文", "参考资料"),
        "label": LABEL_NAMES,
        "id": (),
        "question": ("问题",),
        "claim_context": ("statement_context", "语境"),
        "tags": (),
        "hard": ("hard_case", "难例"),
        "group": ("answer_id", "分组"),
        **dict.fromkeys(_TAGS, ()),
    },
    fallbacks={
        "claim": ("sentence", "answer", "response", "句子", "回答"),
        "source": ("evidence", "context", "contexts", "passage", "document", "doc", "证据", "上下文", "文档"),
        "label": ("gold", "support", "结果"),
        "id": ("pair_id", "编号", "序号"),
        "question": ("query",),
    },
    required=("claim", "source", "label"),
    families={"source": SOURCE_COLUMN, "tags": TAG_COLUMN},
)


@dataclass(frozen=True)
class GoldFile:
    pairs: list[NewPair]
    warnings: list[Message]
    encoding: str | None


def read_pairs(
    stream: BinaryIO,
    name: str,
    columns: Mapping[str, str] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> GoldFile:
    """The gold pairs in a file. Raises Invalid, naming each bad row and column."""
    rows: list[Row] = []
    fields: set[str] = set()

    def shape(row: Row) -> dict[str, Any]:
        rows.append(row)
        posted = _posted(row)
        fields.update(row.fields)
        return posted

    warnings = FileWarnings()
    records = read_records(stream, name, PAIRS, columns, sheet=sheet, encoding=encoding)
    posted = convert_each(warnings.watch(records), shape)
    pairs = admit_pairs(posted, lambda index, path: rows[index].where(path))
    unknown = [field for field in fields - PAIRS.aliases.keys() if not PAIRS.family_of(field)]
    return GoldFile(pairs, warnings.all() + unknown_field_warnings(unknown), warnings.encoding)


def _posted(row: Row) -> dict[str, Any]:
    label = label_in(row)
    if label is None:
        raise row.invalid("label", coded("blank_label", "The label is blank. Label the pair, or delete its row."))
    context = _context(row)
    return {
        "claim": _text(row, "claim") or "",
        "source": _source(row),
        "label": label,
        "id": _name(row, "id"),
        "question": _text(row, "question"),
        "context": context,
        "tags": _tags(row),
        "hard": _is_hard(row),
        "group": _name(row, "group"),
    }


def _context(row: Row) -> Any:
    """The claim's context, which is written as a list or with an entry on each line."""
    field = _context_field(row)
    if isinstance(text := row.fields.get(field), str):
        row.convert(field, cells.structure if row.tabular and cells.is_structure(text) else _lines)
    return row.fields.pop(field, None)


def _context_field(row: Row) -> str:
    """The field that holds the claim's context.

    Other tools call the source `context`, so that name means the claim's context only beside another source.
    """
    if "claim_context" in row.fields:
        return "claim_context"
    is_numbered = any(PAIRS.family_of(field) == "source" for field in row.fields)
    spare = (field for field in row.fields if field not in PAIRS.aliases or (field == "source" and is_numbered))
    return next((field for field in spare if fold(row.columns.get(field, field)) == "context"), "claim_context")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines()]


def _source(row: Row) -> Any:
    source, numbered = row.fields.get("source"), take_numbered_columns(row)
    if numbered and source:
        message = coded("source_given_twice", "The source is given both here and in numbered columns. Keep one form.")
        raise row.invalid("source", message)
    if isinstance(source, list | dict) or (isinstance(source, str) and row.tabular and cells.is_structure(source)):
        row.convert("source", sources_in, (str, list, dict))
        return row.fields["source"]
    return numbered or _text(row, "source") or ""


def _tags(row: Row) -> Any:
    tags = take_tags(row)
    if isinstance(tags, dict):
        tags |= {field: value for field in _TAGS if field in row.fields and (value := _text(row, field))}
    return tags


def _is_hard(row: Row) -> Any:
    row.fields["hard"] = row.text("hard") or False
    row.convert("hard", cells.flag)
    return row.fields["hard"]


def _text(row: Row, field: str) -> str | None:
    text = row.text(field)
    return text and text.strip()


def _name(row: Row, field: str) -> str | None:
    """A field that names something, without the ".0" that pandas adds to numbers in a column with blanks."""
    name = _text(row, field)
    return whole[1] if name and (whole := _WHOLE_NUMBER.fullmatch(name)) else name
