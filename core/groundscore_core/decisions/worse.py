"""The questions on which a run did worse than its baseline."""

from typing import NamedTuple

import numpy as np

from groundscore_core.decisions.answers import MetricReading
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.rules import TOLERANCE
from groundscore_core.scoring.metric_table import direction, is_rate
from groundscore_core.scoring.metrics import Column
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.gates import Change, RuleResult, WorseItem


class _Movement(NamedTuple):
    """A metric on each question, before and after. `fall` runs from 0, where it got no worse, to 1."""

    metric: str
    before: Column
    after: Column
    fall: Column


def worse_items(matching: Matching, rules: list[RuleResult]) -> list[WorseItem]:
    """The items that got worse, those that fell furthest first. Metrics that did not pass count before any others."""
    if not matching.paired:
        return []
    baseline, run = matching.whole
    movements = [_movement(matching, metric) for metric in dict.fromkeys(rule.metric for rule in rules)]
    troubled = {rule.metric for rule in rules if rule.outcome in ("fail", "inconclusive")}
    loss = sum((each.fall for each in movements), np.zeros(run.size))
    troubled_loss = sum((each.fall for each in movements if each.metric in troubled), np.zeros(run.size))
    worse = np.flatnonzero(loss > TOLERANCE)
    # lexsort sorts by its last key first.
    ranked = worse[np.lexsort((-loss[worse], -troubled_loss[worse]))]
    changes = [_changes(movements, question) for question in ranked.tolist()]
    return list(map(WorseItem, run.item_ids(ranked), baseline.item_ids(ranked), changes))


def _movement(matching: Matching, metric: str) -> _Movement:
    before, after = (_rates(metric, reading) for reading in matching.read(matching.whole, metric))
    # A number such as statements per answer falls as a share of what it was, which puts it on a rate's scale.
    fall = direction(metric) * (before - after) / np.maximum(before, 1)
    return _Movement(metric, before, after, np.nan_to_num(fall).clip(0))


def _rates(metric: str, reading: MetricReading) -> Column:
    """A metric's value on each question, or NaN where there is nothing to measure."""
    top, bottom = reading.numerators, reading.denominators
    rates: Column = np.divide(top, bottom, out=np.full_like(top, np.nan), where=bottom > 0)
    return rates.clip(0, 1 if is_rate(metric) else None)


def _changes(movements: list[_Movement], question: int) -> list[Change]:
    return [
        Change(metric, round(float(before[question]), DIGITS), round(float(after[question]), DIGITS))
        for metric, before, after, fall in movements
        if fall[question] > TOLERANCE
    ]
