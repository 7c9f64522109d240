"""Pointing an answer's markers and reference lists at the sources that support the statements that it keeps."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from groundscore_core.checking.editing import Edit, cut_among, cut_names
from groundscore_core.checking.kept import KeptStatement, is_spoken_of, start_of_link
from groundscore_core.checking.writer import MarkerWriter
from groundscore_core.reading.anchors import Anchor, distinct
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.references import ReferenceLine
from groundscore_core.reading.view import WORD, Span
from groundscore_schemas.reading import Citation

_CLOSING_SIGNS = ".!?。！？;；:： |"


def mend_citations(layout: AnswerLayout, kept: dict[int, KeptStatement], writer: MarkerWriter) -> list[Edit]:
    return _CitationMender(layout, kept, writer).mend()


class _CitationMender:
    """Changes the markers that are at fault, and no others.

    `_cut` and `_settled` hold markers by their starts.
    """

    def __init__(self, layout: AnswerLayout, kept: dict[int, KeptStatement], writer: MarkerWriter) -> None:
        self._layout, self._kept, self._writer = layout, kept, writer
        self._edits: list[Edit] = []
        self._cut: set[int] = set()
        self._settled: set[int] = set()
        self._closing = {line.span: line for line in layout.references.lines if line.cites}
        self._at_fault = {
            at
            for at, each in enumerate(layout.placed)
            if at not in kept or not all(map(kept[at].may_cite, each.statement.citations))
        }

    def mend(self) -> list[Edit]:
        layout = self._layout
        served: dict[int, bool] = {}
        for span, sharers in self._shared_markers().items():
            served.update(dict.fromkeys(sharers, self._mend_shared(span, sharers)))
        disturbed = {layout.placed[at].block.paragraph for at in self._at_fault}
        for at, each in self._kept.items():
            # With paragraph scope, a statement may have taken its markers from one that changes.
            if each.placed.statement.citations and (at in served or each.placed.block.paragraph in disturbed):
                self._mend_own(each, served.get(at, False))
        self._mend_lists()
        for marker in layout.markers.ordered:
            if marker.start not in self._settled and not all(citation.sources for citation in marker.citations):
                self._rewrite(marker, [citation.sources[0] for citation in marker.citations if citation.sources])
        return [*self._edits, *cut_names(layout, sorted(layout.all_names()), self._cut)]

    def _shared_markers(self) -> dict[Span, list[int]]:
        """The kept statements that each table header, closing line, heading or lead-in cites with its markers."""
        layout = self._layout
        sharers: dict[Span, list[int]] = defaultdict(list)
        for span, line in self._closing.items():
            sharers[span] = [at for at in layout.statements_in(*(line.cites or span)) if at in self._kept]
        closed = {at for each in sharers.values() for at in each}
        for at, each in self._kept.items():
            headers, statement = each.placed.block.headers, each.placed.statement
            spans_above = [(headers[0][0], headers[-1][1])] if headers else []
            if at not in closed and not layout.markers.any_in(statement.start, statement.end):
                spans_above += reversed(each.placed.above)
            if shared := next((span for span in spans_above if layout.markers.any_in(*span)), None):
                sharers[shared].append(at)
        return sharers

    def _mend_shared(self, span: Span, positions: list[int]) -> bool:
        """Mend the markers in `span`, which these statements share.

        Returns whether those still serve the statements. If not, each needs markers of its own.
        """
        layout, sharers = self._layout, [self._kept[at] for at in positions]
        markers = layout.markers_in(*span)
        names = layout.names_in(self._closing[span]) if span in self._closing else markers
        cited = distinct(citation for name in names for citation in name.citations)
        is_right = all(each.may_cite(citation) for each in sharers for citation in cited)
        if inside := layout.statements_in(*span):
            return is_right and self._at_fault.isdisjoint([*inside, *positions])
        self._settled.update(name.start for name in names)
        if sharers and is_right:
            return not any(each.lacks(cited) for each in sharers)
        agree = bool(markers and sharers and sharers[0].sources) and all(
            each.sources == sharers[0].sources for each in sharers
        )
        if span in self._closing and not agree:
            self._edits.append(Edit(*span))
            return False
        for marker in markers:
            self._rewrite(marker, sharers[0].sources if agree and marker is markers[0] else [])
        return agree

    def _mend_own(self, kept: KeptStatement, is_served: bool) -> None:
        """Mend a statement's own markers, and add the ones that it lacks unless shared markers serve it."""
        statement = kept.placed.statement
        markers = self._layout.markers_in(statement.start, statement.end)
        missing = [] if is_served else kept.lacks([citation for each in markers for citation in each.citations])
        for marker in markers:
            right = [citation.sources[0] for citation in marker.citations if kept.may_cite(citation)]
            if len(right) < len(marker.citations):
                is_needed = is_spoken_of(self._layout, kept.placed, marker.start)
                self._rewrite(marker, [*right, *missing] or (kept.sources if is_needed else []))
                missing = []
        if text := self._writer.markers(missing):
            end = self._end_of_words(kept)
            space = " " if self._layout.answer[end - 1].isascii() and not text.startswith("[^") else ""
            self._edits.append(Edit(end, end, space + text))

    def _end_of_words(self, kept: KeptStatement) -> int:
        statement, view = kept.placed.statement, self._layout.view
        cells = [cell for cell in kept.placed.block.cells if WORD.search(view, *cell)]
        start, end = cells[-1] if cells else (statement.start, statement.end)
        return start + len(self._layout.answer[start:end].rstrip(_CLOSING_SIGNS))

    def _rewrite(self, marker: Anchor, sources: list[int]) -> None:
        self._settled.add(marker.start)
        text = self._writer.markers(sources, self._layout.answer[marker.start : marker.end])
        if (link := start_of_link(self._layout, marker)) is not None:
            # The words of the link are part of the sentence, and stay.
            self._edits += [Edit(link, link + 1, ""), Edit(marker.start, marker.end, f" {text}".rstrip())]
        elif text:
            self._edits.append(Edit(marker.start, marker.end, text))
        else:
            self._cut.add(marker.start)

    def _mend_lists(self) -> None:
        """Mend the reference lists.

        A list loses what is made up or no longer cited, gains what is newly cited, and goes if it is left empty.
        """
        layout = self._layout
        before = {at for each in layout.reading.statements for cited in each.citations for at in cited.sources}
        after = {at for each in self._kept.values() if each.placed.statement.citations for at in each.sources}

        def stays(citation: Citation) -> bool:
            is_dropped = after.isdisjoint(citation.sources) and not before.isdisjoint(citation.sources)
            return bool(citation.sources) and not is_dropped

        lines = [line for line in layout.references.lines if not line.cites]
        gone = {line.span for line in lines if not line.is_title and not self._mend_entry(line, stays)}
        labelled = [line for line in lines if line.label and line.label.targets[0].number is not None]
        if labelled and (entries := "\n".join(self._new_entries(labelled, after - before))):
            start, end = last = labelled[-1].span
            self._edits.append(Edit(start, end, entries) if last in gone else Edit(end, end, f"\n{entries}"))
            gone.discard(last)
        has_entries = False
        for line in reversed(lines):
            if line.span in gone or (line.is_title and not has_entries):
                self._edits.append(Edit(*line.span))
            has_entries = not line.is_title and (has_entries or line.span not in gone)

    def _mend_entry(self, line: ReferenceLine, stays: Callable[[Citation], bool]) -> bool:
        """Take dead names out of an entry of a reference list. Returns whether anything is left of it."""
        names = self._layout.names_in(line)
        if line.line.prefix[:1].isdigit() and not line.label:
            # Markdown would give its number to the entry after it, so only one that is made up goes.
            dead = [name for name in names if not any(citation.sources for citation in name.citations)]
        else:
            dead = [name for name in names if not any(map(stays, name.citations))]
        self._settled.update(name.start for name in dead)
        label_is_dead = line.label and dead and dead[0] is names[0] and line.label.targets[0].number is not None
        no_statement_stays = self._layout.placed and not self._kept
        all_are_dead = dead and len(dead) == len(names)
        if no_statement_stays or label_is_dead or all_are_dead:
            return False
        starts = {name.start for name in dead}
        if starts and not line.label and WORD.search(self._layout.view, names[-1].end, line.line.end):
            # In "Sources: [1] Times, [2] Fares", the words after a marker go with it.
            bounds = pairwise([*(name.start for name in names), line.line.end])
            spans = [(start, start + len(self._layout.answer[start:end].rstrip(" ,;，；、"))) for start, end in bounds]
            self._edits += cut_among([(span, span[0] in starts) for span in spans])
        else:
            self._cut |= starts
        return True

    def _new_entries(self, labelled: list[ReferenceLine], sources: set[int]) -> Iterator[str]:
        """Entries written like the list's last, for those of the sources that it lacks."""
        layout, line, label = self._layout, labelled[-1].line, labelled[-1].label
        assert label is not None
        listed = {at for each in labelled for cited in layout.markers.citations_in(*each.span) for at in cited.sources}
        separator = ": " if layout.answer.startswith(":", label.end) else " "
        for position in sorted(sources - listed):
            source = layout.index.sources[position]
            url = source.url if "://" in layout.answer[label.end : line.end] else None
            name = url or source.title or source.url or (f"Source {source.id}" if source.numbered else source.id)
            marker = self._writer.markers([position], layout.answer[label.start : label.end])
            if marker and name not in marker:
                yield line.prefix + marker + separator + " ".join(name.split())
