"""Two answers to one question, and which of them a judge prefers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from groundscore_schemas import limits
from groundscore_schemas.common import Metric, Name
from groundscore_schemas.items import AnswerText, Id, SourceText, TagValue

Side = Literal["A", "B", "TIE"]
Criterion = Literal["correctness", "completeness", "concision", "safety", "overall"]


class PostedPair(Struct, omit_defaults=True):
    """Two answers to one question. Give `winner`, the side that people preferred, to measure the judge."""

    answer_a: AnswerText
    answer_b: AnswerText
    id: Id | int | None = None
    question: AnswerText | None = None
    reference: AnswerText | None = None
    sources: Annotated[list[SourceText], Meta(max_length=limits.ITEM_SOURCES)] = []
    winner: Side | None = None
    tags: Annotated[dict[Id, TagValue], Meta(max_length=limits.ITEM_TAGS)] = {}


class NewPairwise(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Give two runs, whose shared questions are judged, or the pairs themselves."""

    judge: Name
    run_a: Name | None = None
    run_b: Name | None = None
    pairs: Annotated[list[PostedPair], Meta(min_length=1, max_length=limits.REQUEST_ITEMS)] | None = None


class Ballot(Struct, omit_defaults=True):
    """The choices in one order of showing. Reasons call the answers "first" and "second", as the judge saw them."""

    choices: dict[Criterion, Side]
    a_safe: bool
    b_safe: bool
    reasons: dict[Criterion, str] = {}


class Preference(Struct, omit_defaults=True):
    """One pair, judged in both orders. Lengths are in characters, and `people` is the side that people preferred."""

    a_first: Ballot
    b_first: Ballot
    a_length: int
    b_length: int
    people: Side | None = None


def without_text(preference: Preference) -> Preference:
    return structs.replace(
        preference,
        a_first=structs.replace(preference.a_first, reasons={}),
        b_first=structs.replace(preference.b_first, reasons={}),
    )


class Contest(Struct):
    """One criterion over many pairs. A pair on which the two orders disagree is a tie."""

    a_wins: int
    b_wins: int
    ties: int
    win_rate: Annotated[Metric, Meta(description="A's: (wins + ties / 2) / pairs.")]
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
