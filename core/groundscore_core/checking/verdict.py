"""From an item's result to a check's: whether the answer passes, why not, and the answer repaired."""

from collections.abc import Iterator

from groundscore_core.checking.repair import repair
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.scoring.tally import counting_citations, is_unchecked
from groundscore_schemas.checks import CheckDiagnosis, CheckEvidence, CheckFailure, CheckResult
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult

NO_SOURCE_STATES_IT = "No source states this."
CITES_SOURCE_WITHOUT_TEXT = "It cites a source that has no text, so that citation could not be checked."
CITES_CLIPPED_SOURCE = "It cites a source of which only a quote was given, and the quote does not state this."
CITES_NO_SOURCE = "It cites a source that is not among those given."
CITES_WRONG_SOURCE = "The sources support this, but it cites one that does not."


def check_result(item: Item, layout: AnswerLayout, result: ItemResult, judge_version_id: str) -> CheckResult:
    statements = result.statements
    failures = [failure for statement in statements if (failure := _failure(item, statement))]
    repaired = item.answer
    if failures or result.stray_citations:
        failures += _stray_failures(item.answer, layout, result.stray_citations)
        repaired = repair(item, layout, statements)
    supported = sum(statement.faithfulness is Label.SUPPORTED for statement in statements)
    return CheckResult(
        passed=not failures,
        score=supported / len(statements) if statements else None,
        failures=sorted(failures, key=lambda failure: failure.start),
        repaired=repaired,
        statements=statements,
        abstained=result.abstained,
        set_aside=result.set_aside,
        judge_version_id=judge_version_id,
    )


def _failure(item: Item, statement: StatementResult) -> CheckFailure | None:
    if (fault := _fault(statement)) is None:
        return None
    evidence = [
        CheckEvidence(source.id, (source.text or "")[span.start : span.end], span.start, span.end)
        for span in statement.evidence
        for source in [item.sources[span.source]]
    ]
    is_supported = statement.faithfulness is Label.SUPPORTED
    return CheckFailure(
        item.answer[statement.start : statement.end],
        statement.start,
        statement.end,
        *fault,
        contradicted=statement.contradicted,
        unsupported=statement.unsupported,
        evidence=evidence,
        supported_by=list(dict.fromkeys(each.source_id for each in evidence)) if is_supported else [],
    )


def _fault(statement: StatementResult) -> tuple[CheckDiagnosis, str] | None:
    citations = statement.citations
    if statement.faithfulness not in (Label.SUPPORTED, None):
        return "in_no_source", statement.reason or NO_SOURCE_STATES_IT
    if any(map(is_unchecked, citations)):
        is_clipped = any(citation.clipped for citation in citations)
        return "unchecked", CITES_CLIPPED_SOURCE if is_clipped else CITES_SOURCE_WITHOUT_TEXT
    if any(citation.source is None for citation in citations):
        return "hallucinated_citation", CITES_NO_SOURCE
    if len(counting_citations(citations, statement.citation_support)) < len(citations):
        return "cited_wrong_source", CITES_WRONG_SOURCE
    return None


def _stray_failures(answer: str, layout: AnswerLayout, stray: list[CitationResult]) -> Iterator[CheckFailure]:
    places = layout.places_of_unknown()
    for citation in stray:
        start, end = places.get(citation.source_id or "", (0, 0))
        yield CheckFailure(answer[start:end], start, end, "hallucinated_citation", CITES_NO_SOURCE)
