"""How far a judge can be trusted on a run, and what that rests on."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from groundscore_schemas.common import Metric

TrustStatus = Literal["validated", "failed", "unvalidated"]
TrustCode = Literal[
    "passed",
    "below_bars",
    "never_measured",
    "model_labelled",
    "flagged_set",
    "too_few_pairs",
    "one_sided_set",
    "incomplete",
    "language_missing",
    "weak_in_language",
]
LabelledBy = Literal["people", "model"]


class Bars(Struct, frozen=True, forbid_unknown_fields=True):
    """What a judge must reach to be validated. F1 and kappa are of SUPPORTED against the rest."""

    pairs: Annotated[int, Meta(ge=10, le=100_000)] = 50
    f1: Annotated[float, Meta(gt=0, le=1)] = 0.8
    kappa: Annotated[float, Meta(gt=0, le=1)] = 0.4


class Trust(Struct):
    """Whether this exact judge version has been shown to agree with people. `code` names the reason for programs.

    The bars apply to the point estimates, and copies of a pair count once. A judge is unvalidated if it was
    `never_measured` on a set that is still in use, or only on one that is `model_labelled`, a `flagged_set`, a
    `one_sided_set` or has `too_few_pairs`. It is `incomplete` if under 50 pairs were judged, or if it passes only when
    unjudged pairs are not counted as misses. `language_missing` means that half the run or more is in languages of
    which no passed set has 10 pairs. `weak_in_language` means that in the run's main language, the whole interval of
    its F1 or kappa is under the bar.

    To end a failure, the judge must pass on that gold version or a later one that holds all its pairs, and on those
    pairs alone too. So neither dropping hard pairs nor adding easy ones helps. When trust changes, a scorecard gets a
    new revision the next time it is read.
    """

    status: TrustStatus
    code: TrustCode
    reason: str
    next_step: str | None = None
    gold_set: str | None = None
    gold_version: int | None = None
    gold_version_id: str | None = None
    meta_evaluation_id: str | None = None
    pairs: int | None = None
    f1: Metric | None = None
    kappa: Metric | None = None
    bars: Bars | None = None
    missing_strata: Annotated[dict[str, list[str]], Meta(description="The run's tag values that the set lacks.")] = {}
    missing_languages: list[str] = []


class Marks(Struct, frozen=True):
    """A judge's F1 and kappa, as they are compared with the bars."""

    f1: float
    kappa: float


class Measurement(Struct):
    """The part of a finished meta-evaluation that decides trust. Copies of a pair count once.

    `marks` is keyed by gold version id: the version measured, and each earlier one whose pairs it still holds in full,
    taken on those pairs alone. They count an unjudged pair as a miss, so that failing to answer cannot earn a pass.
    `ceilings` are the upper ends of the intervals in each language.
    """

    meta_evaluation_id: str
    gold_set: str
    gold_version: int
    gold_version_id: str
    labelled_by: LabelledBy
    flagged: bool
    pairs: int
    unjudged: int
    f1: Metric
    kappa: Metric
    one_sided: bool
    marks: dict[str, Marks]
    languages: dict[str, int]
    ceilings: dict[str, Marks]
    strata: dict[str, list[str]]
