"""Reading an answer into statements and citations."""

from bisect import bisect_right

from groundscore_core.reading.allowance import Allowance
from groundscore_core.reading.anchors import Anchor, attach, distinct, span_anchors, widen_to_paragraphs
from groundscore_core.reading.blocks import Block, group_blocks, split_lines
from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.references import take_references
from groundscore_core.reading.sources import SourceIndex
from groundscore_core.reading.statements import StatementFinder
from groundscore_core.reading.view import hide_code, hide_markup
from groundscore_schemas.items import Item
from groundscore_schemas.reading import Citation, Reading, ReadingOptions, Statement


def read_answer(item: Item, options: ReadingOptions) -> Reading:
    index = SourceIndex(item.sources, options.index_base)
    view, markers = find_markers(hide_code(item.answer), index, options.markers)
    view = hide_markup(view)
    lines, references = take_references(item.answer, split_lines(view), markers, index)

    loose: list[Citation] = []
    if item.citations:
        anchors = span_anchors(view, item.citations, index)
    else:
        anchors = [
            Anchor(marker.start, marker.end, list(map(index.cite, references.complete(marker.targets))))
            for marker in markers
        ]
        loose += map(index.cite, references.unlabelled)

    finder = StatementFinder(item.answer, view, anchors)
    found = finder.find(group_blocks(view, lines))
    statements = [statement for statement, _ in found]
    loose += attach(statements, anchors, index.allowance)
    _cite_rows_from_headers(found, anchors, index.allowance)
    for statement in statements:
        if len(statement.citations) > 1:
            statement.citations = distinct(statement.citations)
    if options.scope == "paragraph":
        widen_to_paragraphs(statements, [block.paragraph for _, block in found], index.allowance)

    # A missing source that a statement cites is counted there, and not again for its entry in a reference list.
    stray = [citation for citation in loose if citation.source is None]
    if stray:
        stray = distinct(stray, seen=(citation for statement in statements for citation in statement.citations))
    if finder.refuses:
        return Reading(statements, stray, "partial" if statements else "whole")
    return Reading(statements, stray)


def _cite_rows_from_headers(found: list[tuple[Statement, Block]], anchors: list[Anchor], allowance: Allowance) -> None:
    rows = [(statement, block.headers) for statement, block in found if block.headers]
    if not rows:
        return
    ordered = sorted(anchors, key=lambda anchor: anchor.end)
    ends = [anchor.end for anchor in ordered]
    for statement, headers in rows:
        first, after = bisect_right(ends, headers[0][0]), bisect_right(ends, headers[-1][1])
        for anchor in ordered[first:after]:
            allowance.spend(len(anchor.citations))
            statement.citations += anchor.citations
