"""Reading an answer into statements, citations and the parts that are set aside."""

from bisect import bisect_left
from typing import Literal

from groundscore_core.reading.anchors import Anchor, Anchors, attach, distinct, span_anchors, widen_to_paragraphs
from groundscore_core.reading.blocks import Block, group_blocks, split_lines
from groundscore_core.reading.citation_limit import CitationLimit
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.markers import find_markers
from groundscore_core.reading.not_prose import hide_code_and_reasoning
from groundscore_core.reading.references import take_references
from groundscore_core.reading.set_aside import complete_set_aside
from groundscore_core.reading.sources import SourceIndex
from groundscore_core.reading.statements import PlacedStatement, StatementFinder
from groundscore_core.reading.view import Span, hide_markup
from groundscore_core.roles.classifier import SecondOpinions
from groundscore_schemas.items import Item
from groundscore_schemas.reading import Citation, Reading, ReadingOptions, SetAside, Statement


def read_answer(item: Item, options: ReadingOptions) -> Reading:
    return lay_out_answer(item, options).reading


def lay_out_answer(item: Item, options: ReadingOptions, opinions: SecondOpinions | None = None) -> AnswerLayout:
    """Read an answer, and keep where each part of it stands.

    To read an edited answer faster, give the `opinions` of the layout that it was made from.
    """
    opinions = opinions or SecondOpinions()
    index = SourceIndex(item.sources, options.index_base)
    view, not_prose = hide_code_and_reasoning(item.answer)
    view, markers = find_markers(view, index, options.markers)
    view = hide_markup(view)
    lines, references = take_references(item.answer, split_lines(view), markers, index, options.markers)

    loose: list[Citation] = []
    if item.citations:
        anchors = span_anchors(view, item.citations, index)
    else:
        anchors = [
            Anchor(marker.start, marker.end, list(map(index.cite, references.complete(marker.targets))))
            for marker in [*markers, *references.closing_markers]
        ]
        loose += (index.cite(target) for marker in references.unlabelled for target in marker.targets)

    blocks, by_position = group_blocks(view, lines), Anchors(anchors)
    finder = StatementFinder(item.answer, view, by_position, opinions)
    placed, asserting_nothing = finder.find(blocks, _before_code(blocks, not_prose), item.abstained)
    statements = [each.statement for each in placed]
    loose += attach(statements, anchors, index.citation_limit)
    _cite_from_above(placed, by_position, index.citation_limit)
    for statement in statements:
        if len(statement.citations) > 1:
            statement.citations = distinct(statement.citations)
        index.citation_limit.spend(sum(len(citation.sources[1:]) for citation in statement.citations))
    if options.scope == "paragraph":
        widen_to_paragraphs(statements, [each.block.paragraph for each in placed], index.citation_limit)

    # A missing source that a statement cites is counted there, and not again for its entry in a reference list.
    stray = [citation for citation in loose if not citation.sources]
    if stray:
        stray = distinct(stray, seen=(citation for statement in statements for citation in statement.citations))
    set_aside = complete_set_aside(item.answer, statements, [*not_prose, *references.set_aside, *asserting_nothing])
    reading = Reading(statements, stray, _refusal(item, statements, set_aside), set_aside)
    written = Anchors(anchors[: len(markers)] if not item.citations else [])
    return AnswerLayout(
        item.answer, view, reading, placed, finder.above_asides, written, references, index, options, opinions
    )


def _before_code(blocks: list[Block], not_prose: list[SetAside]) -> set[int]:
    starts = [block.start for block in blocks] if not_prose else []
    return {bisect_left(starts, part.start) - 1 for part in not_prose if part.reason == "code"}


def _cite_from_above(placed: list[PlacedStatement], anchors: Anchors, limit: CitationLimit) -> None:
    """Give statements the citations of what they stand under.

    A table's header cites each row. A heading or lead-in cites what has no marker of its own, the nearest first.
    """
    known: dict[Span, list[Citation]] = {}

    def citations_in(span: Span) -> list[Citation]:
        if span not in known:
            known[span] = distinct(anchors.citations_in(*span))
        return known[span]

    for each in placed:
        headers = each.block.headers
        taken = citations_in((headers[0][0], headers[-1][1])) if headers else []
        if not (taken or each.statement.citations):
            taken = next(filter(None, map(citations_in, reversed(each.above))), [])
        limit.spend(len(taken))
        each.statement.citations += taken


def _refusal(item: Item, statements: list[Statement], set_aside: list[SetAside]) -> Literal["whole", "partial"] | None:
    if item.abstained:
        return "whole"
    if any(part.reason == "refusal" for part in set_aside):
        return "partial" if statements else "whole"
    return None
