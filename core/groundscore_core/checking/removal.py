"""Taking statements out of an answer, so that what is left still reads well and means what it did."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import count

from groundscore_core.checking.citations import Edit
from groundscore_core.reading.layout import Layout
from groundscore_core.reading.statements import Placed
from groundscore_core.reading.view import WORD, Span

_LABEL = re.compile(r"[^:：\n]*[:：][*_]* ?")
_NUMBER_OR_TAG = re.compile(r"^\W*\d{1,3}[.)、）]|</?\w+>")
_TABLE_RULE = re.compile(r"[ |]*\n[ |:]*-[ |:-]*")
_PRIVATE_CHARACTERS = 0xF0000


def without_statements(answer: str, layout: Layout, unsupported: set[int], other_edits: list[Edit]) -> str:
    """The statements under a removed one go with it, and so does a heading that has nothing left under it."""
    gap = next(sign for sign in map(chr, count(_PRIVATE_CHARACTERS)) if sign not in answer)
    removed = _with_dependants(layout.placed, unsupported)
    spans = [_removed_span(answer, layout.placed, at, removed) for at in removed]
    spans += [*_emptied_headings(answer, layout.placed, removed), *layout.lines_of_unknown_references()]
    edited, done = [], 0
    for start, end, text in sorted([*(Edit(*span, gap) for span in spans), *other_edits], key=_outermost_first):
        if start >= done:
            edited += [answer[done:start], text]
        done = max(done, end)
    return _close_gaps("".join(edited) + answer[done:], gap)


def _outermost_first(edit: Edit) -> tuple[int, int]:
    return edit.start, -edit.end


def _statements_in(placed: list[Placed], span: Span) -> range:
    first = bisect_right(placed, span[0], key=lambda each: each.statement.end)
    return range(first, bisect_left(placed, span[1], key=lambda each: each.statement.start))


def _with_dependants(placed: list[Placed], unsupported: set[int]) -> set[int]:
    """Left behind, the items of a removed lead-in would seem to belong to the lead-in before it."""
    removed = set(unsupported)
    for at, each in enumerate(placed):
        if any(above and removed.issuperset(above) for above in (_statements_in(placed, span) for span in each.above)):
            removed.add(at)
    return removed


def _removed_span(answer: str, placed: list[Placed], at: int, removed: set[int]) -> Span:
    """In "**Pro:** It costs $9. It has five seats." the label stays for as long as a sentence needs it."""
    own = placed[at]
    in_block = _statements_in(placed, (own.block.start, own.block.end))
    needs_label = any(
        placed[later].statement.context != own.statement.context for later in in_block if later not in removed
    )
    label = at == in_block.start and needs_label and _LABEL.match(answer, own.statement.start, own.statement.end)
    return label.end() if label else own.statement.start, own.statement.end


def _emptied_headings(answer: str, placed: list[Placed], removed: set[int]) -> Iterator[Span]:
    def above(each: Placed) -> Iterator[Span]:
        yield from each.above
        if headers := each.block.headers:
            rule = _TABLE_RULE.match(answer, headers[-1][1])
            yield headers[0][0], rule.end() if rule else headers[-1][1]

    in_use = {span for at, each in enumerate(placed) if at not in removed for span in above(each)}
    emptied = {span for at in removed for span in above(placed[at])} - in_use
    return (span for span in emptied if removed.issuperset(_statements_in(placed, span)))


def _close_gaps(text: str, gap: str) -> str:
    """A line that is left with only its bullet or its markup goes whole, and leaves no second blank line."""
    lines: list[str] = []
    after_gap = False
    for line in text.split("\n"):
        if gap in line and not WORD.search(_NUMBER_OR_TAG.sub("", line)):
            after_gap = True
        elif line.strip() or not after_gap or (lines and lines[-1].strip()):
            lines.append(_close_line(line, gap) if gap in line else line)
            after_gap = after_gap and not line.strip()
    return "\n".join(lines).rstrip() if gap in text else text


def _close_line(line: str, gap: str) -> str:
    closed = re.sub(f"{gap}[ {gap}]*", "", line)
    # Bold type may have begun or ended in what was removed.
    return (closed.replace("**", "") if closed.count("**") % 2 else closed).rstrip(" ")
