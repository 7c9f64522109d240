"""A run's corrected scores, from labels alone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter

import numpy as np

from groundscore_core.gold.sampling import StratumKey, stratum_of
from groundscore_core.gold.tasks import relabel
from groundscore_core.scoring.metric_table import METRICS
from groundscore_core.scoring.tally import Tally, tally
from groundscore_core.stats.ppi import Floats, Stratum, answers_needed, corrected_metric, estimate_ratio
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import Corrected, CorrectionInputs, Needed

# For each field of a correction, the two counts that its metric divides.
_RATIOS = {
    metric.corrected_field: (*metric.numerator.fields, *metric.denominator.fields)
    for metric in METRICS.values()
    if metric.corrected_field
}
COUNTED = ("statements", "citations", *(name for names in _RATIOS.values() for name in names))


@dataclass
class _Tallies:
    """A stratum's labelled answers, by people and by the judge, and its other answers."""

    human: list[Tally] = field(default_factory=list)
    judged: list[Tally] = field(default_factory=list)
    others: list[Tally] = field(default_factory=list)

    def stratum(self, metric: str) -> Stratum:
        return Stratum(_counts(self.human, metric), _counts(self.judged, metric), _counts(self.others, metric))


def in_population(counts: Tally) -> bool:
    """Whether an item bears on a corrected metric. Refusals and unjudged items don't, so none is drawn."""
    return bool(counts.statements or counts.citations)


def correct(
    inputs: CorrectionInputs,
    run: Iterable[tuple[int, Mapping[str, str], Tally]],
    labelled: Mapping[int, ItemResult],
) -> Corrected:
    """The run's scores, corrected by people's labels on a sample of its answers.

    `run` gives each item's position, tags and tally, in order. `labelled` holds the results of `inputs.answers`.
    """
    human = {
        answer.position: tally(relabel(labelled[answer.position], answer.readable, dict(answer.labels)))
        for answer in inputs.answers
    }
    excluded = set(inputs.excluded) - human.keys()
    groups: dict[StratumKey, _Tallies] = defaultdict(_Tallies)
    for position, tags, counts in run:
        if in_population(counts) and position not in excluded:
            group = groups[stratum_of(tags, inputs.strata)]
            if position in human:
                group.human.append(human[position])
                group.judged.append(counts)
            else:
                group.others.append(counts)
    strata = [group for group in groups.values() if group.human]
    estimates = {name: estimate_ratio([group.stratum(name) for group in strata]) for name in _RATIOS}
    labels_an_answer = sum(len(answer.labels) for answer in inputs.answers) / len(inputs.answers)
    more = {name: answers_needed(each, inputs.width) if each else None for name, each in estimates.items()}
    return Corrected(
        id=inputs.id,
        **{name: corrected_metric(estimate) for name, estimate in estimates.items()},
        sample_ids=inputs.sample_ids,
        labelled_answers=len(human),
        answers=sum(len(group.judged) + len(group.others) for group in strata),
        flagged=inputs.flagged,
        width=inputs.width,
        needed={name: None if n is None else Needed(n, math.ceil(n * labels_an_answer)) for name, n in more.items()},
    )


def _counts(tallies: Iterable[Tally], metric: str) -> Floats:
    # Tallies are stored in single precision, and a verifier's fresh ones must give the same figures.
    return np.fromiter(map(attrgetter(*_RATIOS[metric]), tallies), dtype=(np.float32, 2)).astype(np.float64)
