"""A file of pairs, read into the pairs of a request."""

from collections.abc import Mapping
from typing import Any, BinaryIO, NamedTuple

import msgspec

from groundscore_core.files.layout import FileLayout, fold
from groundscore_core.files.records import read_records
from groundscore_core.files.rows import Row, convert_each
from groundscore_core.files.sources import SOURCE_COLUMN, as_object, sources_in, take_numbered_columns
from groundscore_core.files.tags import TAG_COLUMN, take_tags
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import FIELD_REQUIRED, duplicate_id, unknown_field_warnings
from groundscore_core.strict_json import validation_fault
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.pairwise_runs import PostedPair

PAIRS = FileLayout(
    aliases={
        "answer_a": ("response_a", "output_a", "answer_1", "response_1", "output_1", "回答A", "答案A"),
        "answer_b": ("response_b", "output_b", "answer_2", "response_2", "output_2", "回答B", "答案B"),
        "id": ("编号",),
        "question": ("query", "prompt", "input", "instruction", "问题"),
        "reference_answer": ("reference", "ground_truth", "参考答案"),
        "sources": ("contexts", "context", "来源"),
        "winner": ("preferred", "preference", "label", "胜者", "偏好"),
        "group": (),
        "stratum": (),
        "lang": ("language",),
        "tags": ("标签",),
    },
    required=("answer_a", "answer_b"),
    families={"sources": SOURCE_COLUMN, "tags": TAG_COLUMN},
)

# Digits are left out: 1 is A in some files and B in others.
_WINNERS = {
    fold(word): side
    for side, words in {
        "A": ("a", "answer_a", "response_a", "model_a", "回答A", "答案A"),
        "B": ("b", "answer_b", "response_b", "model_b", "回答B", "答案B"),
        "TIE": ("tie", "tie (bothbad)", "draw", "equal", "平", "平局"),
    }.items()
    for word in words
}


class PairwiseFile(NamedTuple):
    pairs: list[PostedPair]
    warnings: list[Message]


def read_pairs(
    stream: BinaryIO, name: str, columns: Mapping[str, str], sheet: str | None, encoding: str | None = None
) -> PairwiseFile:
    """The pairs of answers in a file. Raises Invalid, naming each bad row and column."""
    unknown: set[str] = set()
    first_with_id: dict[object, str] = {}

    def read(row: Row) -> PostedPair:
        pair = _pair(row)
        unknown.update(row.fields.keys() - PAIRS.aliases.keys())
        if pair.id is not None and (earlier := first_with_id.setdefault(pair.id, row.location)) != row.location:
            raise row.invalid("id", duplicate_id(earlier).with_full_stop())
        return pair

    warnings = FileWarnings()
    records = read_records(stream, name, PAIRS, columns, sheet=sheet, encoding=encoding)
    pairs = list(convert_each(warnings.watch(records), read))
    return PairwiseFile(pairs, warnings.all() + unknown_field_warnings(unknown))


def _pair(row: Row) -> PostedPair:
    fields = {
        **{name: _answer(row, name) for name in PAIRS.required},
        **{name: row.text(name) for name in ("question", "reference_answer")},
        **{name: (row.text(name) or "").strip() or None for name in ("id", "group", "stratum", "lang")},
        "winner": _winner(row),
        "sources": _sources(row),
        "tags": take_tags(row),
    }
    try:
        return msgspec.convert(fields, PostedPair)
    except msgspec.ValidationError as error:
        fault = validation_fault(error)
        raise row.invalid(fault.location, fault.cause.with_full_stop()) from None


def _answer(row: Row, name: str) -> str:
    """One of the row's answers. A blank answer is an answer, but a missing one is a mistake."""
    if row.fields.get(name) is None:
        raise row.invalid(name, FIELD_REQUIRED.with_full_stop())
    return row.text(name) or ""


def _winner(row: Row) -> str | None:
    word = row.text("winner")
    if word and fold(word) not in _WINNERS:
        raise row.invalid("winner", coded("unknown_winner", "Expected A, B or TIE, got {found!r}.", found=word[:40]))
    return _WINNERS[fold(word)] if word else None


def _sources(row: Row) -> Any:
    """The texts of the row's sources. The judge is not asked about citations, so ids and links mean nothing to it."""
    row.convert("sources", sources_in, (str, list, dict))
    sources = row.fields.get("sources") or []
    if not isinstance(sources, list):
        return sources
    return [text for each in sources + (take_numbered_columns(row) or []) if (text := as_object(each).get("text"))]
