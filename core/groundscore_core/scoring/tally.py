"""An item's tally: the counts that it adds to each metric."""

from msgspec import Struct, structs

from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, Diagnosis, Finding, ItemResult, ReferenceResult, StatementResult

# Every stored tally has this many counts. It has a later field only if it was stored after that field was added.
ORIGINAL_COUNTS = 45


class Tally(Struct, gc=False):
    """One item's counts. They are stored as an array in this order, so a new field goes last."""

    scored: float = 0
    unjudged: float = 0
    refusals: float = 0
    partial_refusals: float = 0
    empty_answers: float = 0
    statements: float = 0
    faithful: float = 0
    faithfulness_checked: float = 0
    recalled: float = 0
    recall_checked: float = 0
    cited_statements: float = 0
    citations: float = 0
    precision_checked: float = 0
    counting_citations: float = 0
    supported_citations: float = 0
    unknown_citations: float = 0
    dead_citations: float = 0
    unchecked_citations: float = 0
    right_refusals: float = 0
    missed_refusals: float = 0
    right_answers: float = 0
    wrong_refusals: float = 0
    relevance: float = 0
    relevance_checked: float = 0
    complete: float = 0
    completeness_checked: float = 0
    correct: float = 0
    correctness_checked: float = 0
    retrieved: float = 0
    retrieval_checked: float = 0
    useful_sources: float = 0
    sources_checked: float = 0
    in_no_source: float = 0
    faithful_to_wrong_source: float = 0
    cited_wrong_source: float = 0
    uncited: float = 0
    english: float = 0
    chinese: float = 0
    cached: float = 0
    escalated: float = 0
    disputed: float = 0
    reference_statements: float = 0
    reference_sources: float = 0
    odds_against_draw: float = 0
    drawn: float = 0


def tally(result: ItemResult) -> Tally:
    """An item's counts as the scorecard uses them.

    In a cascade, an escalated item stands for all those that could have been escalated and weren't. Its counts are
    f + (g - f) / chance, for first judge f and second judge g, which is unbiased for g.
    """
    final = plain_tally(result)
    if result.escalation is None or result.escalation.screen is None:
        return final
    screen, chance = result.escalation.screen, result.escalation.chance
    first = plain_tally(structs.replace(result, statements=screen.statements, reference=screen.reference))
    return Tally(*(f + (g - f) / chance for f, g in zip(structs.astuple(first), structs.astuple(final), strict=True)))


def plain_tally(result: ItemResult) -> Tally:
    """An item's counts from the labels that it shows, without a cascade's weight."""
    if result.status != "scored":
        return Tally(unjudged=result.status == "unjudged")
    counts = Tally(
        scored=1,
        refusals=result.abstained,
        partial_refusals=result.partial_refusal,
        empty_answers=result.empty,
        right_refusals=result.should_abstain is True and result.abstained,
        missed_refusals=result.should_abstain is True and not result.abstained,
        right_answers=result.should_abstain is False and not result.abstained,
        wrong_refusals=result.should_abstain is False and result.abstained,
        relevance=result.relevance or 0,
        relevance_checked=result.relevance is not None,
        english=result.language == "en",
        chinese=result.language == "zh",
        cached=result.cached,
        escalated=result.escalation is not None and result.escalation.screen is not None,
        disputed=result.disputed,
    )
    for statement in result.statements:
        _add_statement(counts, statement)
    _add_citations(counts, result.stray_citations, together=None)
    if result.escalation and result.escalation.chance < 1:
        counts.odds_against_draw, counts.drawn = 1 / result.escalation.chance - 1, counts.escalated
    if result.reference:
        _add_reference(counts, result.reference)
    return counts


def is_unchecked(citation: CitationResult) -> bool:
    return citation.source is not None and citation.label is None


def counted_label(label: Label | None, citations: list[CitationResult]) -> Label | None:
    """A statement's label, or None if it is left out because a missing text might have supported it."""
    return None if label != Label.SUPPORTED and any(map(is_unchecked, citations)) else label


def counting_citations(citations: list[CitationResult], together: Label | None) -> list[CitationResult]:
    """The citations of one statement that count towards precision.

    Partial support counts only where it is needed, and the citations `together` are enough (Liu et al. 2023).
    """
    supporting = [citation for citation in citations if citation.label == Label.SUPPORTED]
    if supporting or together != Label.SUPPORTED:
        return supporting
    return [citation for citation in citations if citation.label == Label.PARTIAL]


def findings(counts: Tally) -> list[Finding]:
    """The findings that users can filter an item by, from its plain tally."""
    found = {Finding(diagnosis.value): getattr(counts, diagnosis) for diagnosis in Diagnosis}
    found[Finding.UNSUPPORTED_CITATION] = (
        counts.precision_checked - counts.counting_citations - counts.unknown_citations
    )
    found[Finding.HALLUCINATED_CITATION] = counts.unknown_citations + counts.dead_citations
    found[Finding.WRONG_ABSTENTION] = counts.missed_refusals + counts.wrong_refusals
    found[Finding.FAILED] = any(found.values())
    found[Finding.UNJUDGED] = counts.unjudged
    found[Finding.UNCHECKED_CITATION] = counts.unchecked_citations
    found[Finding.REFUSAL] = counts.refusals
    found[Finding.DISPUTED] = counts.disputed
    return [finding for finding, amount in found.items() if amount]


def _add_statement(counts: Tally, statement: StatementResult) -> None:
    faithfulness = counted_label(statement.faithfulness, statement.citations)
    support = counted_label(statement.citation_support, statement.citations)
    counts.statements += 1
    counts.cited_statements += bool(statement.citations)
    counts.faithful += faithfulness == Label.SUPPORTED
    counts.faithfulness_checked += faithfulness is not None
    counts.recalled += support == Label.SUPPORTED
    counts.recall_checked += support is not None
    counts.correct += statement.correctness == Label.SUPPORTED
    counts.correctness_checked += statement.correctness is not None
    if statement.diagnosis:
        setattr(counts, statement.diagnosis, getattr(counts, statement.diagnosis) + 1)
    _add_citations(counts, statement.citations, support)


def _add_citations(counts: Tally, citations: list[CitationResult], together: Label | None) -> None:
    unchecked = sum(map(is_unchecked, citations))
    counts.citations += len(citations)
    counts.precision_checked += len(citations) - unchecked
    counts.unchecked_citations += unchecked
    counts.counting_citations += len(counting_citations(citations, together))
    for citation in citations:
        counts.supported_citations += citation.label == Label.SUPPORTED
        counts.unknown_citations += citation.status == "unknown_source"
        counts.dead_citations += citation.status == "dead_url"


def _add_reference(counts: Tally, reference: ReferenceResult) -> None:
    counts.reference_statements += len(reference.statements)
    counts.reference_sources += len(reference.useful_sources)
    for statement in reference.statements:
        counts.complete += statement.in_answer == Label.SUPPORTED
        counts.completeness_checked += statement.in_answer is not None
        counts.retrieved += statement.in_sources == Label.SUPPORTED
        counts.retrieval_checked += statement.in_sources is not None
    for useful in reference.useful_sources:
        counts.useful_sources += useful is True
        counts.sources_checked += useful is not None
