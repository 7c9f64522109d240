"""Making edits to an answer, and tidying the lines and markup that they leave empty."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count, groupby
from typing import NamedTuple

from groundscore_core.reading.blocks import is_bare, is_rule
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.view import LITERAL, MARKER, WORD, Span

_PRIVATE_CHARACTERS = 0xF0000
_MARKERS = re.compile(f"{MARKER}+")
_SEPARATOR = re.compile(r"[ ,，、;；]{0,3}(?:and |和)?")
_PAIRED = re.compile(r"\*\*?|__?|~~|[\"“”(（)）]|<(/?)([a-z]\w*)[^<>]{0,200}>")
_OPENERS = {"”": "“", ")": "(", "）": "（"}
_UNPAIRED_TAGS = ("br", "hr", "img")
_DEEPEST_MARKUP = 4


class Edit(NamedTuple):
    """One change to an answer: `text` takes the place of `answer[start:end]`.

    With None, that stretch goes and the gap is closed.
    """

    start: int
    end: int
    text: str | None = None


def apply_edits(layout: AnswerLayout, edits: list[Edit]) -> str:
    """The answer with the edits made. An edit within another is skipped."""
    answer = layout.answer
    used = set(answer)
    # A character that the answer lacks marks each gap, until all of them are closed together.
    gap = next(sign for sign in map(chr, count(_PRIVATE_CHARACTERS)) if sign not in used)
    edits = [*edits, *_emptied_lines(layout, edits)]
    pieces, done = [], 0
    for start, end, text in sorted(edits, key=_order):
        if start >= done:
            pieces += _around_gap(layout, done, start, end, gap) if text is None else [answer[done:start], text]
        done = max(done, end)
    return _close_gaps("".join(pieces) + answer[done:], gap)


def _order(edit: Edit) -> tuple[int, bool, int, bool]:
    """A sort key by place. At one place, insertions come first, then the longest, then those that write something."""
    return edit.start, edit.start < edit.end, -edit.end, not edit.text


def cut_names(layout: AnswerLayout, names: list[Span], cut: set[int]) -> Iterator[Edit]:
    """Take out the markers or names that start at `cut`, with the commas and wrapping that only they needed."""
    wrappings = [found.span() for found in _MARKERS.finditer(layout.view)]

    def wrapping(name: Span) -> Span:
        at = bisect_right(wrappings, name[0], key=lambda span: span[0]) - 1
        return wrappings[at] if at >= 0 and name[1] <= wrappings[at][1] else name

    runs: list[list[tuple[Span, bool]]] = []
    for span, group in groupby(names, wrapping):
        inside = [(name, name[0] in cut) for name in group]
        yield from cut_among(inside)
        if not (runs and _SEPARATOR.fullmatch(layout.view, runs[-1][-1][0][1], span[0])):
            runs.append([])
        runs[-1].append((span, all(goes for _, goes in inside)))
    for run in runs:
        yield from cut_among(run)
        if all(goes for _, goes in run):
            start, end = run[0][0][0], run[-1][0][1]
            follows_space = layout.answer[start - 1 : start] == " "
            yield Edit(start - 1 if follows_space else start, end, "")


def cut_among(spans: list[tuple[Span, bool]]) -> Iterator[Edit]:
    """Take out the spans of a series that are marked to go, each with one separator, if any other stays."""
    last_staying = max((at for at, (_, goes) in enumerate(spans) if not goes), default=None)
    for at, ((start, end), goes) in enumerate(spans):
        if goes and last_staying is not None:
            yield Edit(start, spans[at + 1][0][0], "") if at < last_staying else Edit(spans[at - 1][0][1], end, "")


def _emptied_lines(layout: AnswerLayout, edits: list[Edit]) -> Iterator[Edit]:
    """Edits that remove each line left with only its bullet or its markup, and the rule under it."""
    left, touched = list(layout.view), bytearray(len(layout.view) + 1)
    for start, end, text in edits:
        if text is None:
            left[start:end], touched[start:end] = " " * (end - start), b"\1" * (end - start)
    for start, end, text in edits:
        # A replacement keeps its line in use, unless it lies within a removed stretch.
        if text and start < end and not (touched[start - 1] and touched[end]):
            left[start] = LITERAL
    view, start, follows_emptied = "".join(left), 0, False
    for line in layout.answer.split("\n"):
        end = start + len(line)
        is_emptied = any(touched[start:end]) and is_bare(view[start:end])
        if is_emptied or (follows_emptied and is_rule(view[start:end]) and line.strip("-=|: \r") == ""):
            yield Edit(start, end)
        start, follows_emptied = end + 1, is_emptied


def _around_gap(layout: AnswerLayout, done: int, start: int, end: int, gap: str) -> list[str]:
    """The text before a gap, and the gap. Markup that opens or closes in it stays, as it also holds what is left."""
    answer = layout.answer
    # The reader takes the first character of a table row's tag for a line break.
    if start > done and answer.startswith("<tr", start - 1):
        start -= 1
    opened: list[tuple[str, str]] = []
    closers = []
    for token in _PAIRED.finditer(answer, start, end):
        sign, seen = token[0], layout.view[token.start()]
        is_text = seen in (LITERAL, MARKER) or (sign[0] in "*_<" and seen == sign[0])
        is_end_tag, tag = token[1], token[2]
        if is_text or tag in _UNPAIRED_TAGS:
            continue
        kind = tag or _OPENERS.get(sign, sign)
        opens = sign in _OPENERS.values() or (bool(tag) and not is_end_tag)
        # A sign such as `*` both opens and closes, so only its place tells which it does.
        may_open = token.start() == start or answer[token.end() : token.end() + 1].isalnum()
        if opened and opened[-1][0] == kind and not opens:
            opened.pop()
        elif opens or (sign == kind and may_open):
            opened.append((kind, sign))
        elif sign[0] in "*_~<" or not WORD.search(layout.view, token.end(), end):
            closers.append(sign)
    before = answer[done:start]
    fills_its_lines = answer[start - 1 : start] in ("", "\n") and answer[end : end + 1] in ("", "\n")
    if fills_its_lines:
        return [before, gap]
    words = before.rstrip(" ") if closers else before
    return [words, *closers, before[len(words) :], *(sign for _, sign in opened), gap]


def _close_gaps(text: str, gap: str) -> str:
    """The text without its gaps. A line that is only a gap leaves no second blank line or divider."""
    if gap not in text:
        return text
    gaps = rf"\s*+{gap}[\s{gap}]*+"
    emptied = re.compile(rf"<([a-z]\w*)[^<>]{{0,200}}>{gaps}</\1>|```[a-z]{{1,20}}{gaps}```")
    for _ in range(_DEEPEST_MARKUP):
        text = emptied.sub(gap, text)
    lines: list[str] = []
    after_gap = False
    for line in text.split("\n"):
        is_spacing = not line.strip(" \t\r>") or line.strip() == "---"
        if gap in line and not line.strip(f" \t\r{gap}"):
            after_gap = True
        elif not (is_spacing and after_gap and _repeats_spacing(line, lines)):
            lines.append(_close_line(line, gap))
            after_gap = after_gap and is_spacing
    while after_gap and lines and lines[-1].strip(" \t\r>") in ("", "---"):
        lines.pop()
    return "\n".join(lines).rstrip()


def _repeats_spacing(line: str, above: list[str]) -> bool:
    """Whether a blank line or a divider would open the text or follow another. A divider may have a blank between."""
    reach = 2 if line.strip() == "---" else 1
    return not above or line in above[-reach:]


def _close_line(line: str, gap: str) -> str:
    if gap not in line:
        return line
    closed = re.sub(f"{gap}[ {gap}]*", "", line)
    return closed.rstrip(" \r") + "\r" * closed.endswith("\r")
