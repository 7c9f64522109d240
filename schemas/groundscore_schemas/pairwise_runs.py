"""Asking for pairwise judging, and what comes of it."""

from decimal import Decimal
from typing import Annotated, Generic, Literal

from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.common import Metric, Name
from groundscore_schemas.comparisons import PairBy
from groundscore_schemas.items import AnswerText, Id, Number, SourceText, TagValue
from groundscore_schemas.pairwise import Criterion, Preference, Side
from groundscore_schemas.runs import Posted, Run
from groundscore_schemas.spend import Cost, check_budget


class PostedPair(Struct, omit_defaults=True):
    """Two answers to one question. Give `winner`, the side that people preferred, to measure the judge."""

    answer_a: AnswerText
    answer_b: AnswerText
    id: Id | Number | None = None
    question: AnswerText | None = None
    reference_answer: AnswerText | None = None
    sources: Annotated[list[SourceText], Meta(max_length=limits.ITEM_SOURCES)] = []
    winner: Side | None = None
    group: Annotated[
        Id | Number | None, Meta(description="Related pairs count as one in intervals. By default, the question.")
    ] = None
    stratum: Annotated[TagValue | None, Meta(description="Short for a tag of this name.")] = None
    lang: Annotated[TagValue | None, Meta(description="Short for a tag of this name.")] = None
    tags: Annotated[dict[Id, TagValue | Number | bool], Meta(max_length=limits.ITEM_TAGS)] = {}


class NewPairwise(Struct, Generic[Posted], forbid_unknown_fields=True):
    """What to judge pairwise: two runs, on the questions that they share, or the pairs themselves."""

    judge: Annotated[Name, Meta(description="An LLM judge.", examples=["openai:gpt-6-luna"])]
    run_a: Name | None = None
    run_b: Name | None = None
    pair_by: PairBy = "question"
    pairs: Annotated[list[Posted] | None, Meta(description=f"From 1 to {limits.REQUEST_ITEMS:,} pairs.")] = None
    cache: bool = True
    budget_usd: Decimal | None = None

    def __post_init__(self) -> None:
        check_budget(self.budget_usd)
        given = [name for name in ("pairs", "run_a", "run_b") if getattr(self, name) is not None]
        if given not in (["pairs"], ["run_a", "run_b"]):
            raise ValueError("Give either `pairs`, or both `run_a` and `run_b`")


class Contest(Struct):
    """The wins on one criterion, over many pairs. A pair on which the two orders disagree is a tie."""

    a_wins: int
    b_wins: int
    ties: int
    win_rate: Annotated[Metric, Meta(description="A's win rate: (wins + ties / 2) / pairs.")]
    better: Literal["A", "B", "no clear difference"]
    position_bias: Annotated[Metric, Meta(description="The share of pairs on which the two orders disagree.")]


class PeopleAgreement(Struct):
    """The judge's overall choice against people's. `confusion` counts pairs by people's side, then the judge's."""

    accuracy: Metric
    accuracy_where_people_chose: Metric
    kappa: Metric
    confusion: dict[Side, dict[Side, int]]
    people_prefer_longer: Metric


class PairwiseSlice(Struct):
    """The overall result, and the agreement with people, on the pairs that share one value of a tag."""

    overall: Contest
    agreement: Metric


class PairwiseReport(Struct):
    """Figures over the judged pairs. `longer_wins` is over those with an overall winner and unequal lengths."""

    pairs: int
    judged: int
    unjudged: int
    complete: bool
    criteria: dict[Criterion, Contest]
    longer_wins: Metric
    safety_pass_a: Metric
    safety_pass_b: Metric
    people: PeopleAgreement | None
    slices: dict[str, dict[str, PairwiseSlice]]


class Pairwise(Struct):
    """A pairwise run. Its id is that of its `run`, which is cancelled, resumed and retried as any other."""

    id: str
    run: Run
    run_a: str | None
    run_b: str | None


class PairwiseResult(Pairwise):
    """A pairwise run with its report, which covers the pairs judged so far."""

    report: PairwiseReport
    cost: Cost


class JudgedPair(Struct):
    """One pair's result.

    `winners` has each criterion's outcome over both orders, and `preference` each order's choices and reasons.
    """

    id: str
    status: Literal["scored", "unjudged", "pending"]
    winners: dict[Criterion, Side] | None
    preference: Preference | None
    reason: Annotated[str | None, Meta(description="Why the pair is unjudged.")]
    notes: list[str]
    erased: bool
