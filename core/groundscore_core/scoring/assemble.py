"""Turns a judge's verdicts on a plan into the item's result."""

from collections.abc import Container

from groundscore_core.language import language_of
from groundscore_core.scoring.case import Judgement, Verdict
from groundscore_core.scoring.plan import Plan, Texts
from groundscore_core.scoring.tally import counted_label, counting_citations
from groundscore_core.scoring.unsupported_words import locate_words
from groundscore_schemas.common import Label, Span
from groundscore_schemas.messages import Message, text_of, texts_of
from groundscore_schemas.reading import Citation, Statement
from groundscore_schemas.results import (
    CitationResult,
    Diagnosis,
    Escalation,
    ItemResult,
    ReferenceResult,
    ReferenceStatement,
    SourceSpan,
    StatementResult,
    Verdicts,
)

_NOTHING_TO_READ = Verdict(Label.NOT_SUPPORTED)


def assemble(plan: Plan, position: int, judgement: Judgement, dead_urls: Container[str] = ()) -> ItemResult:
    item, reading = plan.item, plan.reading
    verdicts = _Assembly(plan, judgement.verdicts, dead_urls).verdicts()
    escalation = None
    if judgement.escalation_chance is not None:
        screen = None if judgement.screen is None else _Assembly(plan, judgement.screen, dead_urls).verdicts()
        escalation = Escalation(judgement.escalation_chance, screen)
    return ItemResult(
        id=item.id,
        position=position,
        status="scored",
        abstained=reading.refusal == "whole",
        statements=verdicts.statements,
        tags=item.tags,
        language=language_of(" ".join(statement.claim for statement in reading.statements[:4]) or item.answer),
        empty=not reading.statements and reading.refusal != "whole",
        partial_refusal=reading.refusal == "partial",
        should_abstain=item.should_abstain,
        stray_citations=[_unknown(citation) for citation in reading.stray],
        reference=verdicts.reference,
        escalation=escalation,
        notes=texts_of(judgement.notes),
        coded_notes=judgement.notes,
        disputed=any(len(set(verdict.votes)) > 1 for verdict in judgement.verdicts if verdict.votes),
        cached=judgement.cached,
        set_aside=reading.set_aside,
    )


def without_verdicts(item_id: str, position: int, tags: dict[str, str], reason: Message | None = None) -> ItemResult:
    """The result of an unjudged item, or of a pending one if there is no reason."""
    return ItemResult(
        item_id, position, "unjudged" if reason else "pending", False, [], tags, text_of(reason), coded_reason=reason
    )


def _diagnose(statement: StatementResult, reference_contradicts: bool) -> Diagnosis | None:
    if statement.faithfulness is None:
        return None
    if statement.faithfulness != Label.SUPPORTED:
        return Diagnosis.IN_NO_SOURCE
    if reference_contradicts:
        return Diagnosis.FAITHFUL_TO_WRONG_SOURCE
    if statement.citation_support in (Label.SUPPORTED, None):
        return None
    return Diagnosis.CITED_WRONG_SOURCE if statement.citations else Diagnosis.UNCITED


def _unknown(citation: Citation) -> CitationResult:
    return CitationResult(citation.source_id, None, "unknown_source", None, [], url=citation.url)


class _Assembly:
    def __init__(self, plan: Plan, verdicts: list[Verdict], dead_urls: Container[str]) -> None:
        if len(verdicts) != len(plan.case.checks):
            raise ValueError(f"{len(verdicts)} verdicts for {len(plan.case.checks)} checks")
        self._plan, self._verdicts, self._dead_urls = plan, verdicts, dead_urls
        self._source_of_text = list(plan.text_of_source)

    def verdicts(self) -> Verdicts:
        statements = [self._statement(*numbered) for numbered in enumerate(self._plan.reading.statements)]
        return Verdicts(statements, self._reference() if self._plan.reference_statements else None)

    def _on(self, claim: int, texts: Texts) -> Verdict:
        return self._verdicts[self._plan.asked[claim, texts]] if texts else _NOTHING_TO_READ

    def _on_any(self, claim: int, texts: Texts, parts: list[Texts]) -> Verdict:
        """The verdict on the texts together, or on a part of them if the judge found support only in that part."""
        whole = self._on(claim, texts)
        if whole.label == Label.SUPPORTED:
            return whole
        return next((part for some in parts if (part := self._on(claim, some)).label == Label.SUPPORTED), whole)

    def _statement(self, claim: int, statement: Statement) -> StatementResult:
        plan = self._plan
        cited, alone = plan.all_cited(statement), plan.each_cited(statement)
        overall = self._on_any(claim, plan.all_sources, [*alone, cited])
        by_reference = self._on(claim, plan.reference_text)
        together = self._on_any(claim, cited, alone).label
        citations = self._citations(claim, statement, together)
        sources = ((self._source_of_text[span.text], span) for span in overall.evidence)
        result = StatementResult(
            text=plan.item.answer[statement.start : statement.end],
            start=statement.start,
            end=statement.end,
            faithfulness=counted_label(overall.label, citations),
            citation_support=counted_label(together, citations),
            citations=citations,
            evidence=[SourceSpan(plan.item.sources[at].id, at, span.start, span.end) for at, span in sources],
            diagnosis=None,
            claim=statement.claim,
            context=statement.context,
            correctness=by_reference.label if plan.reference_text else None,
            probability=overall.probability,
            reason=overall.reason,
            votes=overall.votes,
        )
        result.diagnosis = _diagnose(result, by_reference.contradicted)
        if result.diagnosis is Diagnosis.IN_NO_SOURCE:
            result.contradicted = overall.contradicted
            result.unsupported = locate_words(plan.item.answer, statement, overall.unsupported)
        elif result.diagnosis in (Diagnosis.CITED_WRONG_SOURCE, Diagnosis.UNCITED):
            cited_ids = {plan.item.sources[at].id for citation in statement.citations for at in citation.sources}
            supporting = dict.fromkeys(span.source_id for span in result.evidence)
            result.supported_by = [source_id for source_id in supporting if source_id and source_id not in cited_ids]
        return result

    def _may_be_clipped_off(self, claim: int, texts: Texts) -> bool:
        """Whether what was clipped from these texts might yet support the claim. A contradiction settles it."""
        sources = self._plan.item.sources
        is_clipped = any(sources[self._source_of_text[text]].clipped for text in texts)
        return is_clipped and not self._on(claim, texts).contradicted

    def _citations(self, claim: int, statement: Statement, together: Label) -> list[CitationResult]:
        results = [self._citation(claim, citation) for citation in statement.citations]
        # By identity, since two citations can have equal results.
        counting = set(map(id, counting_citations(results, together)))
        for citation, result in zip(statement.citations, results, strict=True):
            if id(result) not in counting and self._may_be_clipped_off(claim, self._plan.texts_of(citation)):
                result.label, result.probability, result.votes, result.reason = None, None, None, None
                result.clipped = True
                if result.status != "dead_url":
                    result.status = "no_text"
        return results

    def _citation(self, claim: int, citation: Citation) -> CitationResult:
        if not citation.sources:
            return _unknown(citation)
        texts = self._plan.texts_of(citation)
        verdict = self._on(claim, texts)
        # Of several chunks, the one that holds the best evidence stands for them all.
        shown = next((span.text for span in verdict.evidence if span.text in texts), texts[0] if texts else None)
        position = citation.sources[0] if shown is None else self._source_of_text[shown]
        source = self._plan.item.sources[position]
        result = CitationResult(source.id, position, "no_text", None, [], url=source.url)
        if len(citation.sources) > 1:
            result.chunks = list(citation.sources)
        if texts:
            result.status, result.label, result.reason = "ok", verdict.label, verdict.reason
            result.probability, result.votes = verdict.probability, verdict.votes
            result.evidence = [Span(span.start, span.end) for span in verdict.evidence if span.text == shown]
        if source.url and source.url in self._dead_urls:
            result.status = "dead_url"
        return result

    def _reference(self) -> ReferenceResult:
        plan = self._plan
        alone: list[Texts] = [(text,) for text in plan.all_sources] if plan.checks_reference_by_each_source else []
        claims = range(len(plan.reading.statements), len(plan.case.claims))
        statements = []
        for claim, statement in zip(claims, plan.reference_statements, strict=True):
            start, end = statement.start, statement.end
            result = ReferenceStatement((plan.item.reference or "")[start:end], start, end)
            if plan.checks_reference_by_answer:
                result.in_answer = self._on(claim, plan.answer_text).label
            if plan.checks_reference_by_all_sources and (plan.all_sources or not plan.item.sources):
                label = self._on_any(claim, plan.all_sources, alone).label
                is_unknown = label != Label.SUPPORTED and self._may_be_clipped_off(claim, plan.all_sources)
                result.in_sources = None if is_unknown else label
            statements.append(result)
        useful: list[bool | None] = [None] * len(plan.item.sources)
        for texts in alone:
            labels = {self._on(claim, texts).label for claim in claims}
            source, is_useful = self._source_of_text[texts[0]], labels != {Label.NOT_SUPPORTED}
            useful[source] = is_useful if is_useful or not plan.item.sources[source].clipped else None
        return ReferenceResult(statements, useful)
