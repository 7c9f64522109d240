"""Choosing which sentences, headings and table rows are statements."""

from bisect import bisect_right

from groundscore_core.reading.anchors import Anchor
from groundscore_core.reading.asides import follows_up_refusal, is_aside, is_courtesy, normalised
from groundscore_core.reading.blocks import Block, Span
from groundscore_core.reading.refusals.clauses import asserting_parts
from groundscore_core.reading.sentences import split_sentences
from groundscore_core.reading.view import HIDDEN, WORD, plain_text
from groundscore_schemas.reading import Statement

_LONGEST_HEADER = 120
_LONGEST_GREETING = 40


class StatementFinder:
    """Collects an answer's statements, still without citations, and notes whether it refuses anywhere."""

    def __init__(self, answer: str, view: str, anchors: list[Anchor]) -> None:
        self._answer = answer
        self._view = view
        self._cited_at = sorted(anchor.end for anchor in anchors)
        self._headers: dict[Span, str] = {}
        self._just_refused = False
        self.refuses = False

    def find(self, blocks: list[Block]) -> list[tuple[Statement, Block]]:
        found = [(statement, block) for block in blocks for statement in self._statements(block)]
        return [] if self.refuses and all(self._follows_up(statement) for statement, _ in found) else found

    def _statements(self, block: Block) -> list[Statement]:
        if block.kind == "row":
            claim = "; ".join(self._labelled_cells(block))
            return [Statement(block.start, block.end, claim, [])] if WORD.search(claim) else []
        if block.kind == "heading" and not self._is_cited(block.start, block.end):
            return []
        statements: list[Statement] = []
        for sentence in split_sentences(self._view, block.start, block.end):
            parts = asserting_parts(self._view, *sentence, self._is_cited)
            if parts is not None:
                self.refuses = self._just_refused = True
            for start, end in [sentence] if parts is None else parts:
                claim = plain_text(self._answer, self._view, start, end)
                if not self._asserts(claim, start, end):
                    continue
                statement = Statement(*self._as_written(start, end, statements[-1].end if statements else 0), claim, [])
                if not (self._just_refused and self._follows_up(statement)):
                    statements.append(statement)
                    self._just_refused = False
        return statements

    def _asserts(self, claim: str, start: int, end: int) -> bool:
        if not WORD.search(claim):
            return False
        if self._is_cited(start, end):
            return len(claim) > _LONGEST_GREETING or not is_courtesy(normalised(claim))
        return bool(WORD.search(self._view, start, end)) and not is_aside(normalised(claim))

    def _follows_up(self, statement: Statement) -> bool:
        return not self._is_cited(statement.start, statement.end) and follows_up_refusal(normalised(statement.claim))

    def _is_cited(self, start: int, end: int) -> bool:
        return bisect_right(self._cited_at, start) < bisect_right(self._cited_at, end)

    def _as_written(self, start: int, end: int, earliest: int) -> Span:
        """Leave out the spaces around a statement, and take in the markup that opens its line."""
        text = self._answer[start:end]
        start, end = end - len(text.lstrip()), start + len(text.rstrip())
        if self._view[start - 1 : start] != HIDDEN:
            return start, end
        before = self._answer[max(earliest, start - 5) : start]
        unmarked = before.rstrip("*_`[")
        return start - (0 if unmarked[-1:].strip() else len(before) - len(unmarked)), end

    def _labelled_cells(self, row: Block) -> list[str]:
        labelled = []
        for column, cell in enumerate(row.cells):
            if text := plain_text(self._answer, self._view, *cell).replace("\\|", "|"):
                header = self._header(row.headers[column]) if column < len(row.headers) else ""
                labelled.append(f"{header}: {text}" if header else text)
        return labelled

    def _header(self, cell: Span) -> str:
        if cell not in self._headers:
            self._headers[cell] = plain_text(self._answer, self._view, *cell)[:_LONGEST_HEADER]
        return self._headers[cell]
