"""Live answers, sampled and scored, and whether their metrics hold."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Generic, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from groundscore_schemas import limits
from groundscore_schemas.common import Metric, Name, Paged
from groundscore_schemas.judges import SavedName
from groundscore_schemas.messages import CodedReason, CodedWarnings
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.runs import Format, Posted
from groundscore_schemas.scorecards import ItemDetail, Scores
from groundscore_schemas.spend import check_budget
from groundscore_schemas.traces import DestinationState, TraceCounts
from groundscore_schemas.trust import Trust

Status = Literal["alerting", "no_data", "warming_up", "ok"]
AlertKind = Literal["alerted", "recovered"]
Period = Literal["hour", "day", "week"]

SampleRate = Annotated[float, Meta(gt=0, le=1, description="Each answer's chance of being scored.")]
DailyAnswers = Annotated[int, Meta(ge=0, le=10**8, description="The most answers scored in a day, in UTC.")]
StaleAfter = Annotated[int, Meta(ge=1, le=31 * 86_400, description="How long a scored answer counts as data.")]
ScoresTo = Annotated[
    list[SavedName],
    Meta(max_length=5, description="Destinations that the operator has configured, for the scores of traces."),
]
Thresholds = Annotated[
    dict[str, Annotated[float, Meta(ge=0.001, le=0.999)]],
    Meta(
        min_length=1,
        description="A floor for each metric, or a ceiling where lower is better.",
        examples=[{"faithfulness": 0.8, "citation_hallucination": 0.05}],
    ),
]


class NewMonitor(Struct, forbid_unknown_fields=True, kw_only=True):
    """A monitor's settings.

    The thresholds and the way of scoring are fixed for the monitor's life. Only an upgrade changes its judge.
    """

    name: Annotated[SavedName, Meta(examples=["support-bot"])]
    thresholds: Thresholds
    judge: Annotated[Name | None, Meta(examples=["rule"])] = None
    sample_rate: SampleRate = 1.0
    daily_answers: DailyAnswers = 10_000
    daily_budget_usd: Decimal | None = None
    stale_after_seconds: StaleAfter = 3_600
    check_urls: bool = False
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    scores_to: ScoresTo = []

    def __post_init__(self) -> None:
        check_budget(self.daily_budget_usd)


class MonitorChange(Struct, forbid_unknown_fields=True):
    """Changes to a monitor's settings. Fields that are left out stay as they are, and a null budget lifts it."""

    sample_rate: SampleRate | UnsetType = UNSET
    daily_answers: DailyAnswers | UnsetType = UNSET
    daily_budget_usd: Decimal | UnsetType | None = UNSET
    stale_after_seconds: StaleAfter | UnsetType = UNSET
    scores_to: ScoresTo | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.daily_budget_usd is not UNSET:
            check_budget(self.daily_budget_usd)


class Monitor(NewMonitor, kw_only=True):
    """A watch on live answers, which scores a sample of them and alerts when a metric crosses its threshold."""

    id: str
    judge_version_id: str
    created_at: datetime
    archived_at: datetime | None


class LiveAnswers(Struct, Generic[Posted], forbid_unknown_fields=True):
    """Answers for a monitor to sample."""

    items: Annotated[list[Posted], Meta(description=f"From 1 to {limits.REQUEST_ITEMS:,} items.")]
    format: Format = None


class Receipt(Struct):
    """What became of a post. Answers that were not sampled, or were over budget, are counted and not stored."""

    received: int
    sampled: int
    over_budget: int
    run_id: Annotated[str | None, Meta(description="The run that scores the sampled answers.")]
    warnings: list[str] = []
    coded_warnings: CodedWarnings = []


class MetricState(Struct):
    """How one of a monitor's metrics stands against its threshold."""

    status: Status
    threshold: float
    higher_is_better: bool
    answers: Annotated[int, Meta(description="Answers that have counted towards this metric.")]
    recent: Annotated[Metric, Meta(description="The metric over the last 100 of them.")]
    last_answer_at: datetime | None
    alerting_since: datetime | None


class Day(Struct):
    """One day's traffic, in UTC. `usd` includes what is set aside for answers that are still being scored."""

    day: date
    received: int = 0
    sampled: int = 0
    over_budget: Annotated[int, Meta(description="Drawn for the sample, but past a daily limit.")] = 0
    scored: int = 0
    unjudged: Annotated[int, Meta(description="Sampled, but the judge failed or was stopped.")] = 0
    usd: Decimal = Decimal(0)


class MonitorState(Struct):
    """How a monitor stands now. `status` is that of its worst metric, and `healthy` is true only if that is `ok`."""

    id: str
    name: str
    status: Status
    healthy: bool
    metrics: dict[str, MetricState]
    today: Day
    problem: Annotated[
        str | None, Meta(description="Why the latest answers could not be judged, or cannot be held to a threshold.")
    ]
    traces: Annotated[TraceCounts, Meta(description="Today's traces.")] = field(default_factory=TraceCounts)
    destinations: dict[str, DestinationState] = {}
    coded_problem: CodedReason = None


class Alert(Struct):
    """A record that a metric crossed its threshold, or recovered. `run_id` holds the answer that settled it."""

    id: str
    monitor_id: str
    kind: AlertKind
    metric: str
    threshold: float
    recent: Metric
    run_id: str
    created_at: datetime


class Window(Struct):
    """The scores of the answers sampled from `start` up to `end`."""

    start: datetime
    end: datetime
    scores: Scores
    trust: Trust


class FailureFilter(Struct):
    """Which of a monitor's failing answers to list. An `alert` stands for its own metric and period."""

    alert: str | None = None
    metric: str | None = None
    since: datetime | None = None
    until: datetime | None = None


class FailingAnswer(ItemDetail):
    """A sampled answer that counts against a metric."""

    id: str
    run_id: str
    posted_at: datetime


class FailingAnswers(Paged):
    """The answers posted from `since` up to `until` that count against any of `metrics`, newest first."""

    metrics: list[str]
    since: datetime | None
    until: datetime | None
    data: list[FailingAnswer]
    has_more: bool
