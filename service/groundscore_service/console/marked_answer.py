"""An answer as HTML, with its verdicts laid over it. Every page and report that shows an answer uses this.

A statement may cross Markdown's structure, so the text is cut wherever anything begins or ends. Each piece says which
elements it stands in, and tags are opened and closed between one piece and the next.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import msgspec
from markupsafe import Markup, escape

from groundscore_core.display import context_line, worth_showing
from groundscore_core.reading.not_prose import hide_code_and_reasoning
from groundscore_core.reading.view import LITERAL
from groundscore_schemas.common import Span
from groundscore_schemas.comparisons import ComparedRun
from groundscore_schemas.items import Item
from groundscore_schemas.reading import ReadingOptions, SetAside
from groundscore_schemas.results import StatementResult
from groundscore_service.console import markdown
from groundscore_service.console.markdown import Element, TextPiece, element
from groundscore_service.console.marker_places import MarkerPlace, marker_places
from groundscore_service.console.marking import Range, statement_verdict

T = TypeVar("T")

_UNSUPPORTED, _ASIDE = element("mark"), element("span", 'class="aside"')
_INLINE_SIGNS = re.compile(r"[*`]")


class Badge(NamedTuple):
    """Where the template draws a statement's verdict, or that of one of its citations. Both go by index."""

    statement: int
    citation: int | None = None


Part = Markup | Badge


def whole(
    item: Item, statements: Sequence[StatementResult], set_aside: Iterable[SetAside], options: ReadingOptions
) -> list[Part]:
    """The formatted answer. Each citation has one badge, in place of its marker or else after its statement."""
    view, _ = hide_code_and_reasoning(item.answer)
    overlay = _Overlay(item.answer, dict(enumerate(statements)))
    for part in worth_showing(set_aside):
        overlay.set_aside(part)
    for index, statement in enumerate(statements):
        overlay.place(index, statement)
    for start, end in {(words.start, words.end) for statement in statements for words in statement.unsupported}:
        overlay.mark(Span(start, end))
    for marker in marker_places(item, view, statements, options):
        overlay.replace(marker)
    return overlay.over(_parsed(item.answer, view))


def unjudged(answer: str) -> list[Part]:
    """A formatted answer that has no verdicts."""
    return _Overlay(answer, {}).over(_parsed(answer, hide_code_and_reasoning(answer)[0]))


def quoted(statement: StatementResult, index: int, claim: str, context: Sequence[str] = ()) -> list[Part]:
    """One statement on one line, as the judge read it. `claim` and `context` may have been cut short."""
    text = context_line([*context, claim])
    start, written = len(text) - len(claim), statement.text or ""
    overlay = _Overlay(text, {index: statement})
    overlay.set_aside(Span(0, start))
    overlay.place(index, Span(start, len(text)))
    for words in statement.unsupported:
        if found := _INLINE_SIGNS.sub("", words.text or ""):
            is_above = words.start < statement.start
            earlier = 0 if is_above else written.count(found, 0, words.start - statement.start)
            within = (0, start) if is_above else (start, len(text))
            matches = list(re.compile(re.escape(found)).finditer(text, *within))
            # A table's row is quoted with its headers. If they hold the words too, the wrong ones could be marked.
            is_in_doubt = not is_above and len(matches) > max(1, _INLINE_SIGNS.sub("", written).count(found))
            for match in [] if is_in_doubt else matches[earlier : earlier + 1]:
                overlay.mark(Span(*match.span()))
    return overlay.over([TextPiece(0, len(text))])


def reading_of(run: ComparedRun) -> ReadingOptions:
    """How the markers of a gate's run were read. An older record does not say, and then the defaults serve."""
    return msgspec.convert({"markers": run.markers or "auto", "index_base": run.index_base}, ReadingOptions)


def _parsed(answer: str, view: str) -> Iterator[Markup | TextPiece]:
    """Parse an answer as Markdown, leaving alone what the reader found to be maths or inline code."""
    masked = "".join("x" if seen == LITERAL and sign != "\n" else sign for sign, seen in zip(answer, view, strict=True))
    return markdown.parse(answer, masked)


class _Overlay:
    """What lies over each character of a text. `_cuts` are the offsets at which any of that may change."""

    def __init__(self, text: str, statements: Mapping[int, StatementResult]) -> None:
        self._text, self._statements = text, statements
        self._cuts: set[int] = set()
        self._statement: list[int | None] = [None] * len(text)
        self._marker: list[MarkerPlace | None] = [None] * len(text)
        self._is_aside, self._is_unsupported = [False] * len(text), [False] * len(text)
        self._drawn: set[Badge] = set()
        self._last_marker: MarkerPlace | None = None
        self._wrappers = {
            index: element("span", f'data-statement="{index}" data-verdict="{statement_verdict(statement)}"')
            for index, statement in statements.items()
        }

    def place(self, index: int, span: Range) -> None:
        self._fill(self._statement, span, index)

    def set_aside(self, span: Range) -> None:
        self._fill(self._is_aside, span, True)

    def mark(self, span: Range) -> None:
        self._fill(self._is_unsupported, span, True)

    def replace(self, marker: MarkerPlace) -> None:
        self._fill(self._marker, marker, marker)

    def over(self, parsed: Iterable[Markup | TextPiece]) -> list[Part]:
        pieces = list(self._cut(parsed))
        last_piece = {self._statement[each.start]: each for each in pieces if isinstance(each, TextPiece)}
        writer = _Writer()
        for piece in pieces:
            if isinstance(piece, Markup):
                writer.write((), piece)
            else:
                self._write(writer, piece, is_last=piece is last_piece[self._statement[piece.start]])
        # A statement that has no text to show still has its verdicts.
        for index in sorted(self._statements.keys() - last_piece.keys()):
            self._draw(writer, index, [None, *range(len(self._statements[index].citations))])
        return writer.finish()

    def _write(self, writer: "_Writer", piece: TextPiece, *, is_last: bool) -> None:
        at, text = piece.start, escape(self._text[piece.start : piece.end])
        inner = (*piece.within, _UNSUPPORTED) if self._is_unsupported[at] else piece.within
        if (index := self._statement[at]) is None:
            writer.write((_ASIDE, *inner) if self._is_aside[at] else inner, text)
            return
        self._draw(writer, index, [None])
        if marker := self._marker[at]:
            if marker is not self._last_marker:
                self._draw(writer, index, marker.citations)
            self._last_marker = marker
        else:
            writer.write((self._wrappers[index], *inner), text)
        if is_last:
            self._draw(writer, index, range(len(self._statements[index].citations)))

    def _draw(self, writer: "_Writer", index: int, citations: Iterable[int | None]) -> None:
        """Write a statement's badges.

        Badges are links, so they stand outside the answer's own elements, which may be links too.
        """
        for badge in (Badge(index, citation) for citation in citations):
            if badge not in self._drawn:
                self._drawn.add(badge)
                writer.write((self._wrappers[index],), badge)

    def _cut(self, parsed: Iterable[Markup | TextPiece]) -> Iterator[Markup | TextPiece]:
        cuts = sorted(self._cuts)
        for part in parsed:
            if isinstance(part, Markup):
                yield part
                continue
            inside = cuts[bisect_right(cuts, part.start) : bisect_left(cuts, part.end)]
            for start, end in zip([part.start, *inside], [*inside, part.end], strict=True):
                if start < end:
                    yield TextPiece(start, end, part.within)

    def _fill(self, layer: list[T], span: Range, value: T) -> None:
        self._cuts.update((span.start, span.end))
        layer[span.start : span.end] = [value] * (min(span.end, len(layer)) - span.start)


class _Writer:
    """Writes each part inside the elements that it asks for, and keeps open those that the last part shares."""

    def __init__(self) -> None:
        self._parts: list[Part] = []
        self._open: tuple[Element, ...] = ()

    def write(self, within: tuple[Element, ...], part: Part) -> None:
        if within != self._open:
            shared = next(at for at in range(len(within) + 1) if within[at : at + 1] != self._open[at : at + 1])
            closing = [each.closing for each in reversed(self._open[shared:])]
            self._parts.append(Markup("".join([*closing, *(each.opening for each in within[shared:])])))
            self._open = within
        self._parts.append(part)

    def finish(self) -> list[Part]:
        self.write((), Markup())
        return self._parts
