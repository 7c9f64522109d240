"""Showing how a batch would be read, without judging it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from groundscore_core.files.batch import ITEMS
from groundscore_core.files.rows import Row, invalid
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import Intake, unknown_field_warnings
from groundscore_core.reading.answer import read_answer
from groundscore_core.reading.numbering import SAMPLE_ITEMS, settle_numbering
from groundscore_core.reading.warnings import reading_warnings
from groundscore_core.scoring.plan import has_text
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.messages import add_warnings, coded
from groundscore_schemas.preview import (
    Preview,
    PreviewCitation,
    PreviewCounts,
    PreviewItem,
    PreviewSource,
    PreviewStatement,
    PreviewStatus,
)
from groundscore_schemas.reading import Citation, Reading, ReadingOptions, Statement
from groundscore_schemas.responses import ResponseFormat

_EXCERPT_CHARACTERS = 200
_SAMPLE_ITEMS = 50


def preview_rows(
    rows: Iterable[Row], format: ResponseFormat | None, options: ReadingOptions, limit: int | None
) -> Preview:
    intake, columns = Intake(response_format=format), dict[str, str]()
    warnings = FileWarnings()

    def items() -> Iterator[Item]:
        for row in warnings.watch(rows):
            for name, column in row.columns.items():
                columns.setdefault(name, column)
            if item := intake.admit(row.fields, row.where):
                yield item
        intake.refuse_if_faulty()

    preview = preview_items(items(), options, limit)
    preview.columns = {name: column for name, column in columns.items() if _is_read(name)}
    add_warnings(preview, warnings.all() + unknown_field_warnings(intake.unknown_fields))
    return preview


def _is_read(name: str) -> bool:
    return name in ITEMS.aliases or name == "response" or ITEMS.family_of(name) is not None


def preview_items(items: Iterable[Item], options: ReadingOptions, limit: int | None) -> Preview:
    """Reads every answer as a run would, and shows the first `limit` of them."""
    counts, sample = PreviewCounts(), list[Item]()
    preview = Preview(counts, {}, [], [])
    unread = iter(items)
    first = list(islice(unread, SAMPLE_ITEMS))
    options, warnings = settle_numbering(first, options)
    for item in chain(first, unread):
        try:
            reading = read_answer(item, options)
        except TooLarge as error:
            raise invalid(f"item {item.id!r}", error.message) from error
        _count(counts, item, reading)
        if limit is None or len(preview.items) < limit:
            preview.items.append(_shown(item, reading))
        if len(sample) < _SAMPLE_ITEMS:
            sample.append(item)
    answers = counts.items - counts.refusals - counts.empty_answers
    warnings += reading_warnings(answers, counts.citations, counts.unknown_citations, sample, options)
    if counts.no_text_citations:
        warnings.append(
            coded(
                "sources_without_text",
                "{count} of {citations} citations are of sources without text, and cannot be checked. Add the text to "
                "`sources`.",
                count=counts.no_text_citations,
                citations=counts.citations,
            )
        )
    add_warnings(preview, warnings)
    return preview


def _status(item: Item, citation: Citation) -> PreviewStatus:
    if not citation.sources:
        return "unknown_source"
    return "ok" if any(has_text(item.sources[at].text) for at in citation.sources) else "no_text"


def _shown(item: Item, reading: Reading) -> PreviewItem:
    def shown(statement: Statement) -> PreviewStatement:
        start, end = statement.start, statement.end
        citations = [PreviewCitation(citation.source_id, _status(item, citation)) for citation in statement.citations]
        return PreviewStatement(item.answer[start:end], statement.claim, start, end, citations, statement.context)

    return PreviewItem(
        id=item.id,
        question=item.question,
        answer=item.answer,
        refusal=reading.refusal,
        statements=list(map(shown, reading.statements)),
        set_aside=reading.set_aside,
        stray=[citation.source_id for citation in reading.stray],
        sources=[
            PreviewSource(s.id, s.title, s.url, len(s.text or ""), (s.text or "")[:_EXCERPT_CHARACTERS])
            for s in item.sources
        ],
        reference=item.reference,
        should_abstain=item.should_abstain,
        tags=item.tags,
    )


def _count(counts: PreviewCounts, item: Item, reading: Reading) -> None:
    statuses = [_status(item, citation) for citation in reading.citations()]
    counts.items += 1
    counts.statements += len(reading.statements)
    counts.cited_statements += sum(bool(statement.citations) for statement in reading.statements)
    counts.citations += len(statuses)
    counts.unknown_citations += statuses.count("unknown_source")
    counts.no_text_citations += statuses.count("no_text")
    counts.sources += len(item.sources)
    counts.refusals += reading.refusal == "whole"
    counts.empty_answers += not item.answer.strip()
