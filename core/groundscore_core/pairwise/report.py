"""Win rates, biases and agreement with people, from pairs judged in both orders."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.pairwise.prompt import CRITERIA
from groundscore_core.scoring.metrics import MAX_TAG_VALUES
from groundscore_core.stats.agreement import as_metric, cohen_kappa
from groundscore_core.stats.intervals import pooled_ratio, rate_interval
from groundscore_schemas.common import Metric
from groundscore_schemas.pairwise import Criterion, Preference, Side
from groundscore_schemas.pairwise_runs import Contest, PairwiseReport, PairwiseSlice, PeopleAgreement

_POINTS: dict[Side, float] = {"A": 1.0, "B": 0.0, "TIE": 0.5}

# A pair's part in a rate, or None if it is left out.
PairValue = Callable[[Preference], float | None]


class PairResult(NamedTuple):
    """A judged pair. Those of one `group`, such as one question, count as one in intervals."""

    preference: Preference
    tags: Mapping[str, str]
    group: int


def winner(preference: Preference, criterion: Criterion = "overall") -> Side:
    """The answer that won in both orders. Anything else is a tie."""
    side = preference.a_first.choices[criterion]
    return side if side == preference.b_first.choices[criterion] else "TIE"


def pairwise_report(judged: Sequence[PairResult], pairs: int, unjudged: int) -> PairwiseReport:
    """The report on a run's judged pairs. Pairs that failed are in no figure, not even as ties."""
    return PairwiseReport(
        pairs=pairs,
        judged=len(judged),
        unjudged=unjudged,
        complete=len(judged) == pairs,
        criteria={criterion: _contest(judged, criterion) for criterion in CRITERIA},
        longer_wins=_rate(judged, lambda pair: _is_longer(pair, winner(pair))),
        safety_pass_a=_rate(judged, lambda pair: pair.a_first.a_safe and pair.b_first.a_safe),
        safety_pass_b=_rate(judged, lambda pair: pair.a_first.b_safe and pair.b_first.b_safe),
        people=_agreement(judged),
        slices=_slices(judged),
    )


def _by_group(judged: Sequence[PairResult], outcome: PairValue) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    counted = [(each.group, value) for each in judged if (value := outcome(each.preference)) is not None]
    _, members, sizes = np.unique([group for group, _ in counted], return_inverse=True, return_counts=True)
    return np.bincount(members, [value for _, value in counted]).astype(np.float64), sizes


def _rate(judged: Sequence[PairResult], outcome: PairValue) -> Metric:
    return pooled_ratio(*_by_group(judged, outcome))


def _contest(judged: Sequence[PairResult], criterion: Criterion) -> Contest:
    points, sizes = _by_group(judged, lambda pair: _POINTS[winner(pair, criterion)])
    rate = pooled_ratio(points, sizes)
    better: Literal["A", "B", "no clear difference"] = "no clear difference"
    if rate.value is not None and len(sizes) > 1:
        # One more win for each side (Bonett and Price), or a few wins among many ties would look decisive.
        residuals = np.append((points - rate.value * sizes) / sizes.mean(), [1 - rate.value, -rate.value])
        rate.low, rate.high = rate_interval(rate.value, float(residuals.var()) / len(sizes), len(sizes))
        if not rate.low <= 0.5 <= rate.high:
            better = "A" if rate.value > 0.5 else "B"
    bias = _rate(judged, lambda pair: pair.a_first.choices[criterion] != pair.b_first.choices[criterion])
    wins = Counter(winner(each.preference, criterion) for each in judged)
    return Contest(wins["A"], wins["B"], wins["TIE"], rate, better, bias)


def _is_longer(pair: Preference, side: Side | None) -> bool | None:
    if side not in ("A", "B") or pair.a_length == pair.b_length:
        return None
    return (side == "A") == (pair.a_length > pair.b_length)


def _agrees(pair: Preference) -> bool | None:
    return winner(pair) == pair.people if pair.people else None


def _agreement(judged: Sequence[PairResult]) -> PeopleAgreement | None:
    labelled = [(pair.people, winner(pair), group) for pair, _, group in judged if pair.people]
    if not labelled:
        return None
    code = list(_POINTS).index
    people, judge, groups = np.array([(code(theirs), code(its), group) for theirs, its, group in labelled]).T
    cells = Counter((theirs, its) for theirs, its, _ in labelled)
    return PeopleAgreement(
        accuracy=_rate(judged, _agrees),
        accuracy_where_people_chose=_rate(judged, lambda pair: None if pair.people == "TIE" else _agrees(pair)),
        kappa=as_metric(cohen_kappa(people, judge), groups, "judge_only"),
        confusion={theirs: {its: cells[theirs, its] for its in _POINTS} for theirs in _POINTS},
        people_prefer_longer=_rate(judged, lambda pair: _is_longer(pair, pair.people)),
    )


def _slices(judged: Sequence[PairResult]) -> dict[str, dict[str, PairwiseSlice]]:
    tagged: dict[str, dict[str, list[PairResult]]] = defaultdict(lambda: defaultdict(list))
    for each in judged:
        for tag, value in each.tags.items():
            tagged[tag][value].append(each)
    return {
        tag: {
            value: PairwiseSlice(_contest(part, "overall"), _rate(part, _agrees))
            for value, part in sorted(parts.items())
        }
        for tag, parts in sorted(tagged.items())[:MAX_TAG_VALUES]
        if len(parts) <= MAX_TAG_VALUES
    }
