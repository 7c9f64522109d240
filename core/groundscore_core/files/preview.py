from collections.abc import Iterable, Iterator

from groundscore_core.files.batch import ITEMS
from groundscore_core.files.rows import Row, invalid
from groundscore_core.intake import Intake, unknown_field_warnings
from groundscore_core.reading.answer import read_answer
from groundscore_core.reading.warnings import reading_warnings
from groundscore_core.scoring.plan import has_text
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.preview import (
    Preview,
    PreviewCitation,
    PreviewCounts,
    PreviewItem,
    PreviewSource,
    PreviewStatement,
)
from groundscore_schemas.reading import Citation, Reading, ReadingOptions
from groundscore_schemas.responses import ResponseFormat

_EXCERPT_CHARACTERS = 200
_SAMPLE_ITEMS = 50


def preview_rows(
    rows: Iterable[Row], format: ResponseFormat | None, options: ReadingOptions, limit: int | None
) -> Preview:
    intake, columns = Intake(response_format=format), dict[str, str]()

    def items() -> Iterator[Item]:
        for row in rows:
            columns.update((name, row.columns[name]) for name in row.columns if name not in columns and _is_read(name))
            if item := intake.admit(row.fields, row.where):
                yield item
        intake.refuse_if_faulty()

    preview = preview_items(items(), options, limit)
    preview.columns = columns
    preview.warnings += unknown_field_warnings(intake.unknown_fields)
    return preview


def _is_read(name: str) -> bool:
    return name in ITEMS.aliases or name == "response" or ITEMS.family_of(name) is not None


def preview_items(items: Iterable[Item], options: ReadingOptions, limit: int | None) -> Preview:
    """Reads every answer as a run would, and shows the first `limit` of them."""
    counts, sample = PreviewCounts(), list[Item]()
    preview = Preview(counts, {}, [], [])
    for item in items:
        try:
            shown = _shown(item, read_answer(item, options))
        except TooLarge as error:
            raise invalid(f"item {item.id!r}", error.detail) from error
        _count(counts, shown)
        if limit is None or len(preview.items) < limit:
            preview.items.append(shown)
        if len(sample) < _SAMPLE_ITEMS:
            sample.append(item)
    answers = counts.items - counts.refusals - counts.empty_answers
    preview.warnings += reading_warnings(answers, counts.citations, counts.unknown_citations, sample, options)
    if counts.no_text_citations:
        preview.warnings.append(
            f"{counts.no_text_citations} of {counts.citations} citations are of sources without text, "
            "and cannot be checked. Add the text to `sources`."
        )
    return preview


def _shown(item: Item, reading: Reading) -> PreviewItem:
    def cited(citation: Citation) -> PreviewCitation:
        if citation.source is None:
            return PreviewCitation(citation.source_id, "unknown_source")
        source = item.sources[citation.source]
        return PreviewCitation(source.id, "ok" if has_text(source.text) else "no_text")

    return PreviewItem(
        id=item.id,
        question=item.question,
        answer=item.answer,
        refusal=reading.refusal,
        statements=[
            PreviewStatement(item.answer[s.start : s.end], s.claim, s.start, s.end, list(map(cited, s.citations)))
            for s in reading.statements
        ],
        stray=[citation.source_id for citation in reading.stray],
        sources=[
            PreviewSource(s.id, s.title, s.url, len(s.text or ""), (s.text or "")[:_EXCERPT_CHARACTERS])
            for s in item.sources
        ],
        reference=item.reference,
        should_abstain=item.should_abstain,
        tags=item.tags,
    )


def _count(counts: PreviewCounts, item: PreviewItem) -> None:
    statuses = [citation.status for statement in item.statements for citation in statement.citations]
    counts.items += 1
    counts.statements += len(item.statements)
    counts.cited_statements += sum(bool(statement.citations) for statement in item.statements)
    counts.citations += len(statuses) + len(item.stray)
    counts.unknown_citations += statuses.count("unknown_source") + len(item.stray)
    counts.no_text_citations += statuses.count("no_text")
    counts.sources += len(item.sources)
    counts.refusals += item.refusal == "whole"
    counts.empty_answers += not item.answer.strip()
