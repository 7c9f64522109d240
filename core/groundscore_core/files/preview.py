from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from groundscore_core.files.admission import admit_in_parts
from groundscore_core.files.batch import ITEMS
from groundscore_core.files.rows import Row
from groundscore_core.intake import Batch
from groundscore_core.reading.answer import read_answer
from groundscore_core.reading.warnings import reading_warnings
from groundscore_core.scoring.plan import has_text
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


def preview_rows(rows: Iterator[Row], format: ResponseFormat | None, options: ReadingOptions, limit: int) -> Preview:
    first = next(rows)
    columns = {
        name: column
        for name, column in first.columns.items()
        if name in ITEMS.aliases or name == "response" or ITEMS.family_of(name)
    }
    return preview_batches(admit_in_parts(chain([first], rows), format), options, limit, columns)


def preview_batches(
    batches: Iterable[Batch], options: ReadingOptions, limit: int, columns: Mapping[str, str] | None = None
) -> Preview:
    """Reads every answer as a run would, and shows the first `limit` of them."""
    preview = Preview(PreviewCounts(), dict(columns or {}), [], [])
    counts = preview.counts
    sample: list[Item] = []
    for batch in batches:
        preview.warnings += [warning for warning in batch.warnings if warning not in preview.warnings]
        sample += batch.items[: _SAMPLE_ITEMS - len(sample)]
        for item in batch.items:
            shown = _shown(item, read_answer(item, options))
            _count(counts, shown)
            if len(preview.items) < limit:
                preview.items.append(shown)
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
