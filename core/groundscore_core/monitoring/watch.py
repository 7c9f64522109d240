"""A monitor's memory of each metric, and the state that follows from it."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple, get_args

import numpy as np
from msgspec import Struct

from groundscore_core.monitoring.detector import Detector, advance
from groundscore_core.scoring.metric_table import direction, metrics_for
from groundscore_core.scoring.metrics import Column, Indexes, Tallies
from groundscore_core.stats.intervals import pooled_ratio, unseen_variance
from groundscore_schemas.common import Metric
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.monitors import AlertKind, MetricState, NewMonitor, Status

RECENT_ANSWERS = 100
# A new monitor is not called healthy on fewer answers than the first figure. If they lie on the wrong side of the
# threshold it waits for the second, by when the detector has had time to raise an alert.
WARM_ANSWERS = 30
PATIENT_ANSWERS = 300
# A threshold holds only by this many standard errors of what a cascade's draws may have missed: one-sided 95%.
_UNSEEN_ERRORS = 1.645

# A judge is failing once this share of the latest answers went unjudged. The latest answer makes up a tenth of it.
FAILING_SHARE = 0.5
_LATEST_WEIGHT = 0.1


class MetricWatch(Struct):
    """All that a monitor remembers of one metric.

    `numerators` and `denominators` are those of the latest answers that counted, and so are a cascade's `odds`
    against their being drawn and whether they were `drawn`. `through` is the number of the last post counted, and
    `before_gap` is the watch as it stood before a post that has not ended (see `order.py`).

    It is `unconfirmed` from a change of judge or reader until the new scores have held the threshold, which was set
    for the old ones. A fall in that time may be the change's doing, so it is no alert.
    """

    detector: Detector = Detector()
    numerators: list[float] = []
    denominators: list[float] = []
    warm: bool = False
    last_answer_at: datetime | None = None
    alerting_since: datetime | None = None
    unconfirmed: bool = False
    odds: list[float] = []
    drawn: list[float] = []
    through: int = 0
    before_gap: "MetricWatch | None" = None

    @property
    def in_doubt(self) -> bool:
        return self.unconfirmed and self.detector.alerting


class StateChange(NamedTuple):
    """The answer at which a metric began to alert, recovered or came into doubt."""

    row: int
    kind: AlertKind | Literal["doubted"]
    metric: str
    recent: Metric


class Stream(NamedTuple):
    """One of a monitor's `rules`, and what each of some answers adds to its metric."""

    name: str
    threshold: float
    rules: int
    top: Column
    total: Column
    odds: Column
    drawn: Column
    posted: Sequence[datetime]

    @classmethod
    def of(cls, tallies: Tallies, name: str, threshold: float, rules: int, posted: Sequence[datetime]) -> "Stream":
        return cls(name, threshold, rules, *tallies.fraction(name), *tallies.draws(name), posted)

    def counted(self, rows: Indexes) -> Indexes:
        """Those of the rows that add anything to the metric."""
        return rows[np.flatnonzero((self.total[rows] != 0) | (self.top[rows] != 0))]


def check_thresholds(settings: NewMonitor, has_embeddings: bool) -> None:
    """Refuses a metric that would never be measured, or would always look perfect."""
    if "dead_url" in settings.thresholds and not settings.check_urls:
        raise Invalid(coded("watch_needs_link_checks", "A monitor can watch 'dead_url' only with `check_urls`."))
    watchable = metrics_for("monitor")
    for name in settings.thresholds:
        if name not in watchable:
            message = coded(
                "cannot_watch_metric",
                "A monitor cannot watch {metric!r}. Choose from: {known}.",
                metric=name[:100],
                known=list(watchable),
            )
            raise Invalid(message)
        if watchable[name].uses_embeddings and not has_embeddings:
            message = coded(
                "watch_needs_local_judge", "A monitor can watch {metric!r} only with the `local` judge.", metric=name
            )
            raise Invalid(message)


def start_afresh(watch: MetricWatch) -> MetricWatch:
    """Forget the scores of an earlier judge or reader. An alert stands, since only answers can end it."""
    alerting = watch.alerting_since is not None
    return MetricWatch(
        Detector(alerting),
        last_answer_at=watch.last_answer_at,
        alerting_since=watch.alerting_since,
        unconfirmed=not alerting and (watch.warm or watch.unconfirmed),
        through=watch.through,
    )


def doubt_in_words(metrics: Iterable[str]) -> Message:
    return coded(
        "threshold_in_doubt",
        "Since an upgrade changed the judge or the answer reader, the threshold of {metrics} has not held. Read the "
        "latest answers. If they are as good as before, archive the monitor and create it with a new one.",
        metrics=list(metrics),
    )


def unjudged_share(share: float, answers: int, scored: int) -> float:
    """The fading share of answers that the judge failed on, after one more post."""
    kept = (1 - _LATEST_WEIGHT) ** answers
    return share * kept + (1 - kept) * (1 - scored / answers)


def metric_state(watch: MetricWatch, name: str, threshold: float, fresh_after: datetime, blind: bool) -> MetricState:
    """A watched metric's status and recent figure.

    An alert outlasts silence: only answers can end it. A `blind` monitor is sent answers that it can't score.
    """
    status: Status = "ok" if watch.warm else "warming_up"
    if watch.alerting_since:
        status = "alerting"
    elif blind or watch.in_doubt or watch.last_answer_at is None or watch.last_answer_at < fresh_after:
        status = "no_data"
    return MetricState(
        status=status,
        threshold=threshold,
        higher_is_better=direction(name) > 0,
        answers=watch.detector.answers,
        recent=_recent(watch.numerators, watch.denominators, watch.odds, watch.drawn),
        last_answer_at=watch.last_answer_at,
        alerting_since=watch.alerting_since,
    )


def next_stale(watches: Iterable[MetricWatch], patience_seconds: int, now: datetime) -> datetime | None:
    """The time at which the first metric that still has fresh data will go stale."""
    patience = timedelta(seconds=patience_seconds)
    ends = (watch.last_answer_at + patience for watch in watches if watch.last_answer_at)
    return min((end for end in ends if end > now), default=None)


def worst(statuses: Iterable[Status]) -> Status:
    """The most serious of some statuses. `Status` lists them in that order."""
    return min(statuses, key=get_args(Status).index)


def observe(watch: MetricWatch, stream: Stream, rows: Indexes) -> tuple[MetricWatch, list[StateChange]]:
    """Count these rows of the stream in order. Gives the new watch, and its changes of state."""
    rows, changes = stream.counted(rows), []
    while len(rows):
        # Answers that confirm a threshold must do so before the next are seen, or a fall among those is no alert.
        size = WARM_ANSWERS if watch.unconfirmed else len(rows)
        watch, found = _observe_counted(watch, stream, rows[:size])
        rows = rows[size:]
        changes += found
    return watch, changes


def _observe_counted(watch: MetricWatch, stream: Stream, rows: Indexes) -> tuple[MetricWatch, list[StateChange]]:
    name, threshold, posted = stream.name, stream.threshold, stream.posted
    top, total, known = stream.top[rows], stream.total[rows], len(watch.numerators)
    numerators, denominators = watch.numerators + top.tolist(), watch.denominators + total.tolist()
    # A watch that was stored without them has no draws.
    odds = (watch.odds or [0.0] * known) + stream.odds[rows].tolist()
    drawn = (watch.drawn or [0.0] * known) + stream.drawn[rows].tolist()
    unseen = unseen_variance(_sums_before(odds), _sums_before(drawn)) / _sums_before(denominators).clip(1)
    good, floor = (top, threshold) if direction(name) > 0 else (total - top, 1 - threshold)
    detector, positions = advance(watch.detector, good, total, floor, stream.rules, unseen[known:])

    changes, since, unconfirmed, in_doubt = [], watch.alerting_since, watch.unconfirmed, watch.in_doubt
    for position in positions:
        end = known + position + 1
        recent = slice(max(0, end - RECENT_ANSWERS), end)
        row = int(rows[position])
        metric = _recent(numerators[recent], denominators[recent], odds[recent], drawn[recent])
        if in_doubt:
            unconfirmed = in_doubt = False
        elif unconfirmed:
            in_doubt = True
            changes.append(StateChange(row, "doubted", name, metric))
        else:
            since = None if since else posted[row]
            changes.append(StateChange(row, "alerted" if since else "recovered", name, metric))

    numerators, denominators, odds, drawn = (each[-RECENT_ANSWERS:] for each in (numerators, denominators, odds, drawn))
    allowance = _UNSEEN_ERRORS * math.sqrt(unseen_variance(sum(odds), sum(drawn)))
    surplus = direction(name) * (sum(numerators) - threshold * sum(denominators))
    holds = surplus >= allowance
    warm = watch.warm or detector.answers >= (WARM_ANSWERS if holds else PATIENT_ANSWERS)
    if warm and holds and not in_doubt:
        unconfirmed = False
    latest = max(posted[rows[-1]], watch.last_answer_at or posted[rows[-1]])
    after = MetricWatch(
        detector, numerators, denominators, warm, latest, since, unconfirmed, odds, drawn, watch.through
    )
    return after, changes


def _recent(numerators: list[float], denominators: list[float], odds: list[float], drawn: list[float]) -> Metric:
    return pooled_ratio(numerators, denominators, added_variance=unseen_variance(sum(odds), sum(drawn)))


def _sums_before(values: list[float]) -> Column:
    """The sum of the values of the recent answers before each answer."""
    sums, ends = np.cumsum([0.0, *values]), np.arange(len(values))
    starts = (ends - RECENT_ANSWERS).clip(0)
    before: Column = sums[ends] - sums[starts]
    return before
