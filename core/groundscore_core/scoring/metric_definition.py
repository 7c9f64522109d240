"""The fields of an entry in the table of metrics."""

from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from groundscore_core.scoring.formula import Formula
from groundscore_schemas.common import Metric
from groundscore_schemas.results import Finding
from groundscore_schemas.scorecards import Metrics, Scorecard

# "comparison" includes a system's history. "cli" and "console" are the scorecard as those show it.
Use = Literal["scorecard", "gate", "monitor", "comparison", "cli", "console"]


class Words(NamedTuple):
    """A metric's words in one language.

    `counted` reads out its numerator `{part}` and denominator `{n}`. A pair gives the singular and then the plural.
    `axis` labels a main metric's chart in a vendor report.
    """

    title: str
    meaning: str
    counted: str | tuple[str, str] = "{part} / {n}"
    axis: str = ""


class RequiredInput(NamedTuple):
    """A field that an item must have for a metric to be measured, and the counts that show that it had it."""

    field: str
    shown_by: Formula


@dataclass(frozen=True, kw_only=True)
class MetricDefinition:
    """A metric: the sum of its `numerator` over a run's items, divided by the sum of its `denominator`."""

    # Policies, monitors and stored records hold the name, so it and the formulas never change once released.
    name: str
    numerator: Formula
    denominator: Formula
    # The denominator before anything was left out for want of a source's text.
    whole: Formula | None = None
    higher_is_better: bool = True
    # A share of things that pass or fail, a mean of scores from 0 to 1, or a number with no upper limit.
    kind: Literal["share", "mean", "number"] = "share"
    # Whether it rests on the judge's labels, so that a cascade's sampling widens its interval.
    judged: bool = False
    requires: RequiredInput | None = None

    # A metric is used everywhere but in these places.
    omitted_from: tuple[Use, ...] = ()
    # Which of the three dimensions it is a main metric of. Those head every report, and are fields of a `Vendor`.
    dimension: Literal[1, 2, 3] | None = None
    # Its own field in a scorecard. A metric without one goes in `added_metrics`, under its name.
    field: str | None = None
    # Its field in a scorecard's `corrected`, if people's labels can correct it.
    corrected_field: str | None = None
    # Its margin in the default gate policy, if it has a rule there.
    default_margin: float | None = None
    # The statements to quote from an answer that fails on it. By default, any that failed.
    finding: Finding | None = None

    english: Words
    chinese: Words
    # The CLI's sentence about its `{count}`, such as "76 of 83". By default the CLI prints `english.meaning`.
    cli_sentence: str | None = None
    # What a score that is sent back to a trace says that it counts. Only a metric with this is sent.
    trace_explanation: str | None = None

    def __post_init__(self) -> None:
        if self.kind == "number" and not {"scorecard", "monitor"} <= set(self.omitted_from):
            raise ValueError(f"{self.name} is no rate, so it must be omitted from scorecards and monitors.")

    @cached_property
    def counts(self) -> frozenset[str]:
        """The Tally fields that the metric reads."""
        formulas = filter(None, (self.numerator, self.denominator, self.whole))
        return frozenset(name for formula in formulas for name in formula.fields)

    @cached_property
    def path(self) -> tuple[str, ...]:
        """The keys that lead to the metric in a scorecard's JSON."""
        return tuple(self.field.split(".")) if self.field else ("added_metrics", self.name)

    @property
    def uses_embeddings(self) -> bool:
        return "relevance" in self.counts

    @property
    def uses_link_checks(self) -> bool:
        return "dead_citations" in self.counts

    def read(self, scores: Metrics) -> Metric | None:
        """The metric's figure in a scorecard or a slice, or None if that was made without it."""
        if self.field:
            metric: Metric = attrgetter(self.field)(scores)
            return metric
        return (scores.added_metrics or {}).get(self.name)

    def read_corrected(self, card: Scorecard) -> Metric | None:
        """The metric's figure as people's labels corrected it, if they did."""
        return getattr(card.corrected, self.corrected_field) if card.corrected and self.corrected_field else None
