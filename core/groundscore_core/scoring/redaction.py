"""The part of a result that outlives erasure: labels and offsets, with the item's id and tags."""

from msgspec.structs import replace

from groundscore_schemas import pairwise
from groundscore_schemas.results import (
    CitationResult,
    Escalation,
    ItemResult,
    ReferenceResult,
    SourceSpan,
    StatementResult,
    Verdicts,
)


def without_text(result: ItemResult) -> ItemResult:
    verdicts = _verdicts(Verdicts(result.statements, result.reference))
    step = result.escalation
    return replace(
        result,
        statements=verdicts.statements,
        reference=verdicts.reference,
        set_aside=[replace(part, text=None) for part in result.set_aside],
        stray_citations=[_citation(citation) for citation in result.stray_citations],
        escalation=step and Escalation(step.chance, step.screen and _verdicts(step.screen)),
        preference=result.preference and pairwise.without_text(result.preference),
    )


def _verdicts(verdicts: Verdicts) -> Verdicts:
    reference = verdicts.reference
    if reference:
        statements = [replace(statement, text=None) for statement in reference.statements]
        reference = ReferenceResult(statements, reference.useful_sources)
    return Verdicts([_statement(statement) for statement in verdicts.statements], reference)


def _statement(statement: StatementResult) -> StatementResult:
    return replace(
        statement,
        text=None,
        claim=None,
        context=(),
        unsupported=[replace(words, text=None) for words in statement.unsupported],
        reason=None,
        supported_by=[],
        citations=[_citation(citation) for citation in statement.citations],
        evidence=[SourceSpan(None, span.source, span.start, span.end) for span in statement.evidence],
    )


def _citation(citation: CitationResult) -> CitationResult:
    # A source's id is often a file name or a URL, so it counts as text.
    return replace(citation, source_id=None, reason=None, url=None)
