"""How well a judge's predictions match a gold version. A verifier repeats all of this from labels alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from msgspec import structs

from groundscore_core.gold.consensus import CODES, NO_LABEL, SUPPORTED
from groundscore_core.gold.probes import control_probes
from groundscore_core.gold.self_preference import errors_by_family, self_preference
from groundscore_core.stats import agreement
from groundscore_core.stats.agreement import Codes, Statistic, as_metric
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import Difference, Findings, JudgeScores, Predictions
from groundscore_schemas.trust import Marks

BASIS = "gold"
WORST_MISSES = 20
# A tag with more values than this is an id of some kind, not a stratum.
STRATUM_VALUES = 50

_COMPARED = {"kappa": agreement.cohen_kappa, "f1": agreement.f1, "balanced_accuracy": agreement.balanced_accuracy}


def findings_of(pairs: Sequence[GoldPair], predictions: Predictions) -> Findings:
    gold, predicted, clusters = _gold(pairs), _codes(predictions.labels), _clusters(pairs)
    judged = predicted != NO_LABEL
    scores = partial(_scores, gold, predicted, clusters)

    def sliced(values: Iterable[str | None]) -> dict[str, JudgeScores]:
        groups = defaultdict(list)
        for position, value in enumerate(values):
            if value is not None:
                groups[value].append(position)
        return {value: scores(groups[value]) for value in sorted(groups)}

    cells = Counter(zip((pair.label for pair in pairs), predictions.labels, strict=True))
    value_counts = Counter(tag for tag, _ in {entry for pair in pairs for entry in pair.tags.items()})
    return Findings(
        **structs.asdict(scores(range(len(pairs)))),
        unjudged=int((~judged).sum()),
        three_label_kappa=as_metric(agreement.cohen_kappa(gold[judged], predicted[judged]), clusters[judged], BASIS),
        confusion={label: {guess: cells[label, guess] for guess in Label} for label in Label},
        by_language=sliced(pair.language for pair in pairs),
        by_stratum={
            tag: sliced(pair.tags.get(tag) for pair in pairs)
            for tag in sorted(value_counts)
            if value_counts[tag] <= STRATUM_VALUES
        },
        by_difficulty=sliced("hard" if pair.hard else "ordinary" for pair in pairs),
        by_model_family=errors_by_family(pairs, predictions.labels),
        probes=[*control_probes(pairs, predictions), self_preference(pairs, predictions)],
        worst_positions=_worst(gold, predicted, predictions.probabilities),
    )


def distinct(pairs: Sequence[GoldPair], positions: Iterable[int]) -> list[int]:
    """The positions without those of copies, which would let one easy pair outweigh many hard ones."""
    first: dict[tuple[bytes, Label], int] = {}
    for at in positions:
        first.setdefault((pairs[at].digest, pairs[at].label), at)
    return list(first.values())


def scores_at(pairs: Sequence[GoldPair], predictions: Predictions, positions: Sequence[int]) -> JudgeScores:
    return _scores(_gold(pairs), _codes(predictions.labels), _clusters(pairs), positions)


def marks_of(pairs: Sequence[GoldPair], predictions: Predictions, version_id: str) -> dict[str, Marks]:
    """The judge's F1 and kappa on this version, and on the pairs of each earlier one.

    So added easy pairs cannot dilute a failure. A pair that went unjudged counts as wrong.
    """
    gold, predicted = _gold(pairs) == SUPPORTED, _codes(predictions.labels)
    supported = np.where(predicted == NO_LABEL, ~gold, predicted == SUPPORTED)
    parts = {name: distinct(pairs, at) for name, at in {**predictions.earlier, version_id: range(len(pairs))}.items()}
    return {
        version: Marks(
            _value(agreement.f1(gold[positions], supported[positions])),
            _value(agreement.cohen_kappa(gold[positions], supported[positions])),
        )
        for version, positions in parts.items()
    }


def differences(
    pairs: Sequence[GoldPair], first: Sequence[Label | None], second: Sequence[Label | None]
) -> dict[str, Difference]:
    """The first judge's metrics minus the second's, on the pairs that both judged."""
    ours, theirs = _codes(first), _codes(second)
    both = (ours != NO_LABEL) & (theirs != NO_LABEL)
    gold, clusters = _gold(pairs)[both] == SUPPORTED, _clusters(pairs)[both]
    found = {}
    for name, statistic in _COMPARED.items():
        one, other = statistic(gold, ours[both] == SUPPORTED), statistic(gold, theirs[both] == SUPPORTED)
        if one and other:
            found[name] = Difference(*agreement.paired_difference(one, other, clusters))
    return found


def _scores(gold: Codes, predicted: Codes, clusters: Codes, positions: Sequence[int]) -> JudgeScores:
    chosen = np.array(positions, dtype=np.intp)
    chosen = chosen[predicted[chosen] != NO_LABEL]
    truth, guess = gold[chosen] == SUPPORTED, predicted[chosen] == SUPPORTED
    statistics = {**_COMPARED, "precision": agreement.precision, "recall": agreement.recall}
    metrics = {name: as_metric(each(truth, guess), clusters[chosen], BASIS) for name, each in statistics.items()}
    return JudgeScores(judged=len(chosen), **metrics)


def _worst(gold: Codes, predicted: Codes, probabilities: Sequence[float | None]) -> list[int]:
    """The positions of the judge's worst misses.

    Opposite labels come first. Among those comes false support, which misleads most, and then the most confident.
    """

    def badness(at: int) -> tuple[int, bool, float]:
        chance = probabilities[at]
        return (
            abs(int(gold[at] - predicted[at])),
            bool(gold[at] != SUPPORTED),
            0 if chance is None else abs(chance - 0.5),
        )

    missed = np.flatnonzero((predicted != NO_LABEL) & ((gold == SUPPORTED) != (predicted == SUPPORTED))).tolist()
    return sorted(missed, key=badness, reverse=True)[:WORST_MISSES]


def _value(statistic: Statistic | None) -> float:
    return round(statistic.value, DIGITS) if statistic else 0.0


def _codes(labels: Iterable[Label | None]) -> Codes:
    return np.array([NO_LABEL if label is None else CODES[label] for label in labels], dtype=np.intp)


def _gold(pairs: Sequence[GoldPair]) -> Codes:
    return _codes(pair.label for pair in pairs)


def _clusters(pairs: Sequence[GoldPair]) -> Codes:
    return np.array([pair.cluster for pair in pairs], dtype=np.intp)
