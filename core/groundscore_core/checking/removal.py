"""Taking statements out of an answer, with whatever has no meaning without them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from groundscore_core.checking.editing import Edit
from groundscore_core.checking.kept import KeptStatement
from groundscore_core.reading.blocks import STOPS, Block, last_sign
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.sentence_roles import CONTRAST
from groundscore_core.reading.view import Span
from groundscore_schemas.reading import SetAsideReason

_LABEL = re.compile(r"[^:：\n]*[:：][*_]* ?")
_JOINT = rf"[ ,，;；:：—–-]*(?:\b(?=[a-z])|(?![a-z]))(?:{CONTRAST.pattern}|and )?"
_JOINT_AFTER = re.compile(_JOINT, re.IGNORECASE)
_JOINT_BEFORE = re.compile(rf"{_JOINT}\Z", re.IGNORECASE)
_LONGEST_JOINT = 24


class _Part(NamedTuple):
    """A statement, whose `reason` is None, or a part that is set aside. It `goes` if the repair removes it."""

    start: int
    end: int
    reason: SetAsideReason | None
    above: tuple[Span, ...]
    goes: bool


def remove_statements(layout: AnswerLayout, kept: dict[int, KeptStatement]) -> Iterator[Edit]:
    parts = list(_parts(layout, kept))

    def block_and_fate(at: int) -> tuple[int, bool]:
        return layout.placed[at].block.start, at not in kept

    for (_, goes), run in groupby(range(len(layout.placed)), block_and_fate):
        if goes:
            yield _without_sentences(layout, list(run), kept)
    yield from (Edit(part.start, part.end) for part in parts if part.goes and part.reason)
    yield from _close_refusals(layout, parts)
    # A heading, lead-in or table header goes when nothing is left under it.
    in_use = {
        span for part in parts if not part.goes and part.reason in (None, "code", "refusal") for span in part.above
    }
    emptied = {span for part in parts if part.goes for span in part.above} - in_use
    before_code = {
        offset
        for part, code in pairwise(parts)
        if code.reason == "code" and not code.goes
        for offset in range(part.start, part.end)
    }
    yield from (Edit(*span) for span in emptied if not (layout.statements_in(*span) or span[0] in before_code))


def _parts(layout: AnswerLayout, kept: dict[int, KeptStatement]) -> Iterator[_Part]:
    """The answer's parts in order, each marked to stay or go.

    An aside goes with the statement that it stands under, and code with whatever comes just before it.
    """
    found = [
        _Part(each.statement.start, each.statement.end, None, (*each.above, *_header_row(each.block)), at not in kept)
        for at, each in enumerate(layout.placed)
    ]
    gone: dict[Span, bool] = {}
    for aside in layout.reading.set_aside:
        if aside.reason not in ("markup", "reference_list", "reasoning"):
            above = layout.above_asides.get(aside.start, ())
            for span in set(above).difference(gone):
                inside = layout.statements_in(*span)
                gone[span] = bool(inside) and not any(at in kept for at in inside)
            found.append(_Part(aside.start, aside.end, aside.reason, above, any(gone[span] for span in above)))
    previous = None
    for part in sorted(found, key=lambda part: part.start):
        if previous and part.reason == "code":
            previous = part._replace(above=part.above or previous.above, goes=previous.goes or part.goes)
        else:
            previous = part
        yield previous


def _header_row(block: Block) -> list[Span]:
    return [(block.headers[0][0], block.headers[-1][1])] if block.headers else []


def _without_sentences(layout: AnswerLayout, run: list[int], kept: dict[int, KeptStatement]) -> Edit:
    """The edit that removes a run of statements from one block.

    In "**Pro:** It costs $9. It has five seats." the label stays for as long as a sentence needs it.
    """
    first, after = layout.placed[run[0]], kept.get(run[-1] + 1)
    start, end = first.statement.start, layout.placed[run[-1]].statement.end
    needs_label = (
        after and after.placed.block is first.block and after.placed.statement.context != first.statement.context
    )
    label = needs_label and _LABEL.match(layout.answer, start, first.statement.end)
    return Edit(label.end() if label else start, end)


def _close_refusals(layout: AnswerLayout, parts: list[_Part]) -> Iterator[Edit]:
    """Edits that make a whole sentence of a refusal whose other half goes.

    An example is "I can't find the fare, but dogs go free." Either half may come first.
    """
    answer, view = layout.answer, layout.view
    for first, second in pairwise(parts):
        if "\n" in view[first.end : second.start] or last_sign(view[first.start : first.end]) in STOPS:
            continue
        if first.reason == "refusal" and second.goes and not first.goes:
            joint = _JOINT_BEFORE.search(view, max(first.start, first.end - _LONGEST_JOINT), second.start)
            stop = "。" if last_sign(view[second.start : second.end]) in "。！？" else "."
            yield Edit(joint.start() if joint else first.end, second.end, stop)
        elif first.goes and second.reason == "refusal" and (joint := _JOINT_AFTER.match(view, first.end, second.end)):
            yield Edit(first.start, joint.end() + 1, answer[joint.end() : joint.end() + 1].upper())
