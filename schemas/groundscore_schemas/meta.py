"""Meta-evaluations: a judge version measured against a gold set version."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from groundscore_schemas.common import Label, Metric, Name
from groundscore_schemas.gold import PairText
from groundscore_schemas.messages import CodedReason
from groundscore_schemas.runs import RunCounts, RunStatus
from groundscore_schemas.spend import check_budget
from groundscore_schemas.trust import Trust

Control = Literal["repeat", "evidence_first", "evidence_last", "sources_first", "sources_last"]
CONTROLS: tuple[Control, ...] = get_args(Control)
ProbeKind = Literal["evidence_position", "source_order", "length", "stability", "self_preference"]
GoldReference = Annotated[
    str, Meta(max_length=220, description="A version's id, `NAME@NUMBER`, or a set's name.", examples=["support@2"])
]


class MetaRequest(Struct, forbid_unknown_fields=True):
    """A judge to measure, and the gold version to measure it on."""

    gold: GoldReference
    judge: Name | None = None
    probes: Annotated[bool, Meta(description="Also judge five controls each for up to 200 pairs, uncached.")] = False
    cache: bool = True
    budget_usd: Annotated[Decimal | None, Meta(description="It applies to the pairs, and again to the probes.")] = None

    def __post_init__(self) -> None:
        check_budget(self.budget_usd)


class JudgeScores(Struct, kw_only=True):
    """How well a judge tells SUPPORTED from the other labels, on the pairs that it judged."""

    judged: int
    f1: Metric
    precision: Metric
    recall: Metric
    balanced_accuracy: Metric
    kappa: Metric


class Probe(Struct):
    """A test of one bias of a judge.

    `shift` is the change in the share called SUPPORTED, and `changed` the share of pairs that changed sides.
    """

    kind: ProbeKind
    outcome: Literal["found", "not_found", "not_tested"]
    detail: str
    pairs: int = 0
    shift: float | None = None
    changed: float | None = None
    p_value: float | None = None


class FamilyErrors(Struct):
    """How often the judge wrongly accepts, and wrongly rejects, the statements of one family of models."""

    false_support: Metric
    false_rejection: Metric


class Findings(JudgeScores, kw_only=True):
    """All that follows from the gold labels and the predictions. `confusion[gold][predicted]` counts pairs."""

    unjudged: int
    three_label_kappa: Metric
    confusion: dict[Label, dict[Label, int]]
    by_language: dict[str, JudgeScores]
    by_stratum: dict[str, dict[str, JudgeScores]]
    by_difficulty: dict[str, JudgeScores]
    by_model_family: dict[str, FamilyErrors]
    probes: list[Probe]
    worst_positions: list[int]


class Predictions(Struct, omit_defaults=True):
    """A judge's answers, by the pair's position. `earlier` locates the pairs of earlier versions among these.

    The pairs in `left_out` count for nothing, since the judge was fitted on them.
    """

    labels: list[Label | None]
    probabilities: list[float | None]
    probed: list[int]
    controls: dict[Control, list[Label | None]]
    judge_family: str | None
    earlier: dict[str, list[int]]
    left_out: list[int] = []


class PredictedPair(Struct):
    """A pair's gold label and the judge's, which is null if the pair is unjudged."""

    id: str
    label: Label
    predicted: Label | None


class Miss(PredictedPair):
    """A pair that the judge got wrong."""

    probability: float | None
    text: PairText | None
    reason: str | None


class MetaCost(Struct):
    """What judging the pairs cost, without the probes. The rate leaves out pairs that the cache answered."""

    usd: Decimal | None
    usd_per_1000_pairs: Decimal | None
    cached_pairs: int


class MetaEvaluation(Struct):
    """A measurement of one judge version on one gold version, as far as it has got.

    `verdict` is what this measurement shows alone. A scorecard's trust weighs all those of its judge.
    """

    id: str
    status: RunStatus
    status_reason: str | None
    counts: Annotated[RunCounts, Meta(description="Pairs and controls.")]
    judge: str
    judge_version: int
    judge_version_id: str
    gold_set: str
    gold_version: int
    gold_version_id: str
    run_id: str
    probe_run_id: str | None
    verdict: Trust | None
    cost: MetaCost | None
    created_by: str
    created_at: datetime
    left_out: Annotated[int, Meta(description="Pairs that don't count, since the judge was fitted on them.")] = 0
    coded_status_reason: CodedReason = None

    @property
    def at_rest(self) -> bool:
        return self.verdict is not None or self.status == RunStatus.PAUSED


class MetaReport(Findings, kw_only=True):
    """The findings of a finished meta-evaluation. `trust` weighs all those of its judge version."""

    id: str
    evaluation: MetaEvaluation
    trust: Trust
    cost: MetaCost
    worst_misses: list[Miss]
    pairs: list[PredictedPair]


class Difference(Struct):
    """The difference in a metric between two judges, on the pairs that both judged, with a paired 95% interval.

    In a ranking it is this judge minus the first, and in a fit the fitted judge minus `local`.
    """

    value: float
    low: float | None
    high: float | None


class RankedJudge(Struct):
    """One judge version in a ranking, with how far it is `behind` the first."""

    evaluation: MetaEvaluation
    scores: JudgeScores
    behind: Annotated[dict[str, Difference], Meta(description="For `kappa`, `f1` and `balanced_accuracy`.")]


class Ranking(Struct):
    """The judge versions that were measured on one gold version, best kappa first.

    Each is given by its latest meta-evaluation, with unjudged pairs counted as misses.
    """

    gold_set: str
    gold_version: int
    gold_version_id: str
    judges: list[RankedJudge]
