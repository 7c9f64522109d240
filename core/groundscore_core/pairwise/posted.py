"""Pairs as people bring them: in a request, or in a file."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Raw

from groundscore_core.files.layout import Layout, fold
from groundscore_core.files.rows import Row
from groundscore_core.files.sources import as_object, sources_in
from groundscore_core.intake import Batch, question_key, refusal, unknown_field_warnings
from groundscore_core.pairwise.pairs import as_item
from groundscore_core.pairwise.prompt import Pair
from groundscore_core.strict_json import decode
from groundscore_schemas.errors import Fault, GroundscoreError
from groundscore_schemas.pairwise_runs import PostedPair

PAIR_LAYOUT = Layout(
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
    },
    required=("answer_a", "answer_b"),
)

# Digits are left out: 1 is A in some files and B in others.
_WINNERS = {
    fold(word): side
    for side, words in {
        "A": ("a", "answer_a", "response_a", "model_a", "回答A"),
        "B": ("b", "answer_b", "response_b", "model_b", "回答B"),
        "TIE": ("tie", "tie (bothbad)", "draw", "equal", "平", "平局"),
    }.items()
    for word in words
}


def pair_in(row: Row) -> PostedPair:
    texts = [name for name in PAIR_LAYOUT.aliases if name != "sources"]
    fields: dict[str, Any] = {name: row.text(name) for name in texts}
    for name in PAIR_LAYOUT.required:
        if row.fields.get(name) is None:
            raise row.invalid(name, "This field is required.")
        fields[name] = fields[name] or ""
    if word := fields["winner"]:
        if fold(word) not in _WINNERS:
            raise row.invalid("winner", f"Expected A, B or TIE, got {word[:40]!r}.")
        fields["winner"] = _WINNERS[fold(word)]
    try:
        sources = sources_in(row.fields.get("sources") or [])
        if isinstance(sources, list):
            sources = [text for each in sources if (text := as_object(each).get("text"))]
        return msgspec.convert(fields | {"sources": sources, "tags": row.fields.get("tags") or {}}, PostedPair)
    except ValueError as error:
        raise row.invalid("", str(error)) from None


def admit_pairs(posted: Sequence[Raw]) -> tuple[Batch, list[int]]:
    """The pairs as items, with each one's group: the position of the first pair in it. One bad pair refuses all."""
    batch, groups, faults = Batch(), [], []
    unknown: set[str] = set()
    seen: dict[str, int] = {}
    firsts: dict[object, int] = {}
    for at, raw in enumerate(posted):
        try:
            unknown |= decode(raw, dict[str, Raw]).keys() - PostedPair.__struct_fields__
            each = decode(raw, PostedPair)
        except GroundscoreError as error:
            found = error.faults or [Fault("", error.detail)]
            faults += [Fault(f"pairs[{at}].{fault.location}".rstrip("."), fault.message) for fault in found]
            continue
        pair_id = f"pair-{at + 1}" if each.id is None else str(each.id)
        if (earlier := seen.setdefault(pair_id, at)) != at:
            faults.append(Fault(f"pairs[{at}].id", f"Duplicate id: pairs[{earlier}] has it too", pair_id))
        tags = each.tags | {tag: value for tag, value in (("stratum", each.stratum), ("lang", each.lang)) if value}
        pair = Pair(each.answer_a, each.answer_b, each.question, each.reference_answer, each.sources)
        batch.items.append(as_item(pair_id, pair, tags, each.winner))
        groups.append(firsts.setdefault(each.group or question_key(each.question) or at, at))
    if faults:
        raise refusal(faults)
    batch.warnings = unknown_field_warnings(unknown)
    return batch, groups
