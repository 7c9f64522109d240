"""From an answer's blocks to its statements, each in its context, and the parts that are set aside."""

import re

from msgspec import Struct

from groundscore_core.reading.anchors import Anchors
from groundscore_core.reading.blocks import STOPS, Block, last_sign
from groundscore_core.reading.outline import POINTS_AHEAD, find_parents
from groundscore_core.reading.sentence_roles import RoleFinder, Sentence
from groundscore_core.reading.sentences import split_sentences
from groundscore_core.reading.view import HIDDEN, WORD, Span, plain_text
from groundscore_core.roles.classifier import SecondOpinions
from groundscore_schemas.reading import SetAside, Statement

_LONGEST_HEADER = 120
_LONGEST_CONTEXT = 300
_LABEL = re.compile(r"[^:：,，.。]{1,60}(?::(?= )|：)")


class PlacedStatement(Struct):
    """A statement and where it stands. `above` are the stretches whose markers it takes if it has none."""

    statement: Statement
    block: Block
    above: tuple[Span, ...]


class _Heading(Struct):
    """What a block gives to those under it: words for their context, and the markers in `span`."""

    text: str
    span: Span


class StatementFinder:
    """Finds the statements in one answer's blocks.

    After `find`, `above_asides` holds what each sentence that was set aside stands under, by its start.
    """

    def __init__(self, answer: str, view: str, anchors: Anchors, opinions: SecondOpinions) -> None:
        self._answer = answer
        self._view = view
        self._roles = RoleFinder(answer, view, anchors, opinions)
        self._headers: dict[Span, str] = {}
        self.above_asides: dict[int, tuple[Span, ...]] = {}

    def find(
        self, blocks: list[Block], before_code: set[int], abstained: bool | None
    ) -> tuple[list[PlacedStatement], list[SetAside]]:
        parents = find_parents(self._view, blocks, before_code)
        with_children = {above[-1] for above in parents if above}
        sentences = [each for at, block in enumerate(blocks) for each in self._sentences(block, at, with_children)]
        for sentence in sentences:
            sentence.parent = parents[sentence.block][-1] if parents[sentence.block] else None
        sentences = self._roles.decide(sentences, abstained)

        placed: list[PlacedStatement] = []
        set_aside = [SetAside(None, block.start, block.end, "heading") for block in blocks if block.kind == "header"]
        headings: dict[int, _Heading] = {}
        previous: Sentence | None = None
        label: tuple[str, ...] = ()
        for sentence in sentences:
            block = blocks[sentence.block]
            opens_block = previous is None or previous.block != sentence.block
            start, end = self._as_written(sentence.start, sentence.end, previous.end if previous else 0)
            above = [headings[at] for at in parents[sentence.block] if at in headings]
            spans = tuple(heading.span for heading in above)
            if sentence.reason:
                set_aside.append(SetAside(None, start, end, sentence.reason))
                self.above_asides[start] = spans
            else:
                context = (*(heading.text for heading in above), *(() if opens_block else label))
                placed.append(PlacedStatement(Statement(start, end, sentence.text, [], context), block, spans))
            if sentence.introduces and (heading := self._heading(sentence, block, blocks[sentence.block + 1])):
                headings[sentence.block] = heading
            if opens_block:
                # In "**Pro plan:** It costs $9. It has five seats." the label is the second sentence's subject too.
                found = _LABEL.match(sentence.text)
                label = (found[0],) if found and not sentence.reason else ()
            previous = sentence
        return placed, set_aside

    def _sentences(self, block: Block, at: int, with_children: set[int]) -> list[Sentence]:
        if block.kind == "header":
            return []
        if block.kind == "row":
            found = [Sentence(block.start, block.end, "; ".join(self._labelled_cells(block)), at, "row")]
        elif block.is_title and len(spans := split_sentences(self._view, block.start, block.end)) == 1:
            found = [Sentence(*spans[0], self._plain(spans[0]), at, "title")]
        else:
            spans = split_sentences(self._view, block.start, block.end)
            found = [Sentence(*span, self._plain(span), at, block.kind) for span in spans]
        found = [sentence for sentence in found if WORD.search(sentence.text) or sentence.text in ("✅", "❌")]
        if found:
            found[-1].introduces = at in with_children
        return found

    def _heading(self, last: Sentence, block: Block, first_child: Block) -> _Heading | None:
        """What a block gives to those under it.

        None for a whole sentence that only happens to stand above a list of other whole sentences.
        """
        if block.kind == "item":
            return _Heading(as_context(self._plain((block.start, block.end))), (block.start, block.end))
        is_whole = last_sign(last.text) in STOPS and not block.is_title
        is_needed = first_child.kind == "item" and first_child.is_fragment and not (last.reason or first_child.is_title)
        if is_whole and not (is_needed or last.text.endswith(("?", "？")) or POINTS_AHEAD.search(last.text)):
            return None
        line_end = self._view.find("\n", last.start, last.end) if ":" in last.text[-1:] and not last.reason else -1
        return _Heading(as_context(last.text), (last.start, last.end if line_end < 0 else line_end))

    def _as_written(self, start: int, end: int, earliest: int) -> Span:
        """Leave out the spaces around a statement, and take in the markup that opens its line."""
        text = self._answer[start:end]
        start, end = end - len(text.lstrip()), start + len(text.rstrip())
        if self._view[start - 1 : start] != HIDDEN:
            return start, end
        before = self._answer[max(earliest, start - 5) : start]
        unmarked = before.rstrip("*_`[")
        follows_text = unmarked[-1:].strip()
        return (start if follows_text else start - (len(before) - len(unmarked))), end

    def _labelled_cells(self, row: Block) -> list[str]:
        labelled = []
        for column, cell in enumerate(row.cells):
            if text := self._plain(cell).replace("\\|", "|"):
                header = self._header(row.headers[column]) if column < len(row.headers) else ""
                labelled.append(f"{header}: {text}" if header else text)
        return labelled

    def _header(self, cell: Span) -> str:
        if cell not in self._headers:
            self._headers[cell] = self._plain(cell)[:_LONGEST_HEADER]
        return self._headers[cell]

    def _plain(self, span: Span) -> str:
        return plain_text(self._answer, self._view, *span)


def as_context(text: str) -> str:
    """A text cut to fit a statement's context. A long lead-in keeps its end, which its items go on from."""
    return text if len(text) <= _LONGEST_CONTEXT else "…" + text[-_LONGEST_CONTEXT:]
