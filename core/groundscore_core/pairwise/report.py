"""Win rates, biases and agreement with people, from pairs judged in both orders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from groundscore_core.pairwise.prompt import CRITERIA
from groundscore_core.stats.agreement import as_metric, cohen_kappa
from groundscore_core.stats.intervals import pooled_ratio, rate_interval
from groundscore_schemas.common import Metric
from groundscore_schemas.pairwise import (
    Contest,
    Criterion,
    PairwiseReport,
    PairwiseSlice,
    PeopleAgreement,
    Preference,
    Side,
)

_POINTS: dict[Side, float] = {"A": 1.0, "B": 0.0, "TIE": 0.5}
# A tag with more values than this names items, not slices.
_SLICE_VALUES = 50


def winner(preference: Preference, criterion: Criterion = "overall") -> Side:
    side = preference.a_first.choices[criterion]
    return side if side == preference.b_first.choices[criterion] else "TIE"


def pairwise_report(
    judged: Sequence[tuple[Preference, Mapping[str, str]]], pairs: int, unjudged: int
) -> PairwiseReport:
    """`judged` holds each preference with its pair's tags. Pairs that failed are in no figure, not even as ties."""
    preferences = [preference for preference, _ in judged]
    return PairwiseReport(
        pairs=pairs,
        judged=len(judged),
        unjudged=unjudged,
        complete=len(judged) == pairs,
        criteria={criterion: _contest(preferences, criterion) for criterion in CRITERIA},
        longer_wins=_longer_wins((each, winner(each)) for each in preferences),
        safety_pass_a=_share(each.a_first.a_safe and each.b_first.a_safe for each in preferences),
        safety_pass_b=_share(each.a_first.b_safe and each.b_first.b_safe for each in preferences),
        people=_agreement(preferences),
        slices=_slices(judged),
    )


def _share(outcomes: Iterable[bool]) -> Metric:
    hits = list(outcomes)
    return pooled_ratio(hits, np.ones(len(hits)))


def _contest(preferences: Sequence[Preference], criterion: Criterion) -> Contest:
    winners = [winner(each, criterion) for each in preferences]
    points = [_POINTS[side] for side in winners]
    rate = pooled_ratio(points, np.ones(len(points)))
    better: Literal["A", "B", "no clear difference"] = "no clear difference"
    if rate.value is not None and len(points) > 1:
        # One more win for each side (Bonett and Price), or a few wins among many ties would look decisive.
        variance = float(np.var([*points, 0, 1])) / len(points)
        rate.low, rate.high = rate_interval(rate.value, variance, len(points))
        if not rate.low <= 0.5 <= rate.high:
            better = "A" if rate.value > 0.5 else "B"
    bias = _share(each.a_first.choices[criterion] != each.b_first.choices[criterion] for each in preferences)
    return Contest(winners.count("A"), winners.count("B"), winners.count("TIE"), rate, better, bias)


def _longer_wins(choices: Iterable[tuple[Preference, Side]]) -> Metric:
    return _share(
        (side == "A") == (pair.a_length > pair.b_length)
        for pair, side in choices
        if side != "TIE" and pair.a_length != pair.b_length
    )


def _accuracy(preferences: Iterable[Preference]) -> Metric:
    return _share(winner(each) == each.people for each in preferences if each.people)


def _agreement(preferences: Sequence[Preference]) -> PeopleAgreement | None:
    labelled = [(each, each.people) for each in preferences if each.people]
    if not labelled:
        return None
    cells = Counter((people, winner(each)) for each, people in labelled)
    codes = np.array([[list(_POINTS).index(side) for side in sides] for sides in cells.elements()])
    return PeopleAgreement(
        accuracy=_accuracy(preferences),
        accuracy_where_people_chose=_accuracy(each for each, people in labelled if people != "TIE"),
        kappa=as_metric(cohen_kappa(codes[:, 0], codes[:, 1]), np.arange(len(codes)), "judge_only"),
        confusion={people: {judge: cells[people, judge] for judge in _POINTS} for people in _POINTS},
        people_prefer_longer=_longer_wins(labelled),
    )


def _slices(judged: Sequence[tuple[Preference, Mapping[str, str]]]) -> dict[str, dict[str, PairwiseSlice]]:
    groups: dict[str, dict[str, list[Preference]]] = defaultdict(lambda: defaultdict(list))
    for preference, tags in judged:
        for tag, value in tags.items():
            groups[tag][value].append(preference)
    return {
        tag: {
            value: PairwiseSlice(_contest(each, "overall"), _accuracy(each)) for value, each in sorted(values.items())
        }
        for tag, values in sorted(groups.items())
        if len(values) <= _SLICE_VALUES
    }
