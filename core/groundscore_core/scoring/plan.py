"""The questions that a judge must answer about an item."""

from collections.abc import Collection, Iterable

from groundscore_core.reading.answer import read_answer
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.case import Case, Check, Claim, Text
from groundscore_schemas.items import Item
from groundscore_schemas.reading import Citation, Reading, ReadingOptions, Statement
from groundscore_schemas.runs import Purpose, RunOptions

REFERENCE_METRICS = ("completeness", "factual_correctness", "context_recall", "context_precision")

Texts = tuple[int, ...]


class Plan:
    """An item as read, and the case to put to its judge. A question that two metrics share is asked once."""

    def __init__(self, item: Item, reading: Reading, metrics: Collection[str] = ()) -> None:
        self.item = item
        self.reading = reading
        chosen = metrics if has_text(item.reference) else ()
        self.checks_answer_by_reference = "factual_correctness" in chosen
        self.checks_reference_by_answer = "completeness" in chosen
        self.checks_reference_by_all_sources = "context_recall" in chosen
        self.checks_reference_by_each_source = "context_precision" in chosen
        claims = [Claim(statement.claim, context=statement.context) for statement in reading.statements]
        self.case = Case(item.question, claims, [], [])
        self.asked: dict[tuple[int, Texts], int] = {}
        self.text_of_source = {
            position: self._add_text(Text(source.text or "", source.title))
            for position, source in enumerate(item.sources)
            if has_text(source.text)
        }
        self.all_sources = tuple(self.text_of_source.values())
        self.reference_statements: list[Statement] = []
        self.answer_text: Texts = ()
        self.reference_text: Texts = ()
        for claim, statement in enumerate(reading.statements):
            self._ask(claim, [self.all_sources, *self.each_cited(statement), self.all_cited(statement)])
        if self.checks_answer_by_reference and claims:
            self._ask_about_answer_by_reference(item.reference or "")
        if (
            self.checks_reference_by_answer
            or self.checks_reference_by_all_sources
            or self.checks_reference_by_each_source
        ):
            self._ask_about_reference(item.reference or "")

    def texts_of(self, citation: Citation) -> Texts:
        return tuple(self.text_of_source[source] for source in citation.sources if source in self.text_of_source)

    def each_cited(self, statement: Statement) -> list[Texts]:
        return sorted(filter(None, map(self.texts_of, statement.citations)))

    def all_cited(self, statement: Statement) -> Texts:
        return tuple(sorted({text for citation in statement.citations for text in self.texts_of(citation)}))

    def cited_urls(self) -> set[str]:
        sources = {source for citation in self.reading.citations() for source in citation.sources}
        return {source.url for position, source in enumerate(self.item.sources) if position in sources and source.url}

    def _ask_about_answer_by_reference(self, reference: str) -> None:
        self.reference_text = (self._add_text(Text(reference, kind="reference")),)
        for claim in range(len(self.case.claims)):
            self._ask(claim, [self.reference_text])

    def _ask_about_reference(self, reference: str) -> None:
        claims = [claim.in_context for claim in self.case.claims]
        if self.checks_reference_by_answer and claims:
            self.answer_text = (self._add_text(Text("\n".join(claims), kind="answer")),)
        against = [self.answer_text]
        if self.checks_reference_by_all_sources:
            against.append(self.all_sources)
        if self.checks_reference_by_each_source:
            against += [(text,) for text in self.all_sources]
        self.reference_statements = read_answer(Item("reference", reference, []), ReadingOptions()).statements
        for statement in self.reference_statements:
            self.case.claims.append(Claim(statement.claim, "reference", statement.context))
            self._ask(len(self.case.claims) - 1, against)

    def _add_text(self, text: Text) -> int:
        self.case.texts.append(text)
        return len(self.case.texts) - 1

    def _ask(self, claim: int, against: Iterable[Texts]) -> None:
        for texts in against:
            if texts and (claim, texts) not in self.asked:
                self.asked[claim, texts] = len(self.case.checks)
                self.case.checks.append(Check(claim, texts))


def plan_item(item: Item, options: RunOptions, purpose: Purpose = "scoring") -> Plan:
    if RUN_KINDS[purpose].items == "claims":
        # People labelled the claim as it stands, so it is not read for sentences or markers.
        return Plan(item, Reading([Statement(0, len(item.answer), item.answer, [], item.context)]))
    metrics = REFERENCE_METRICS if options.metrics is None else options.metrics
    return Plan(item, read_answer(item, options.reading), metrics)


def default_metrics(*, with_relevance: bool) -> list[str]:
    """The optional metrics that a run scores if it chooses none."""
    return [*REFERENCE_METRICS, "answer_relevance"] if with_relevance else [*REFERENCE_METRICS]


def has_text(text: str | None) -> bool:
    return bool(text and not text.isspace())
