"""Whether a judge's labels move when they shouldn't.

Each probe compares two labels of the same pair with an exact sign test (McNemar's), so a judge that is merely noisy,
and errs both ways alike, shows as unstable and not as biased.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import bdtr

from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import Predictions, Probe, ProbeKind

SIGNIFICANCE = 0.01
LEAST_PAIRS = 20
TOLERATED_FLIPS = 0.05

_Labels = Sequence[Label | None]


@dataclass(frozen=True)
class _Change:
    pairs: int
    gained: int
    lost: int
    p_value: float


def control_probes(pairs: Sequence[GoldPair], predictions: Predictions) -> list[Probe]:
    controls = predictions.controls
    if not controls:
        kinds: list[ProbeKind] = ["evidence_position", "source_order", "length", "stability"]
        return [Probe(kind, "not_tested", "Probes were not asked for.") for kind in kinds]
    gold = [pairs[position].label for position in predictions.probed]
    moved = _change(gold, controls["evidence_first"], controls["evidence_last"])
    reordered = _change(gold, controls["sources_first"], controls["sources_last"])
    repeated = _change(gold, [predictions.labels[position] for position in predictions.probed], controls["repeat"])
    # Padding on one side also moves the evidence, so length is blamed only if padding on either side has the effect.
    padded = [_change(gold, controls["repeat"], controls[side]) for side in ("evidence_first", "evidence_last")]
    lengthened = max(padded, key=lambda change: change.p_value)
    flips = repeated.gained + repeated.lost
    # The chance of this many flips or more, from a judge that flips as often as is tolerated.
    unstable = float(1 - bdtr(flips - 1, repeated.pairs, TOLERATED_FLIPS)) if flips else 1.0
    return [
        _probe("evidence_position", "With the evidence after neutral text instead of before it", moved, moved.p_value),
        _probe("source_order", "With the sources in reverse order", reordered, reordered.p_value),
        _probe("length", "With neutral padding", lengthened, lengthened.p_value),
        _probe("stability", "Asked again without the cache", repeated, unstable),
    ]


def _change(gold: Sequence[Label], before: _Labels, after: _Labels) -> _Change:
    """How labels moved between two conditions, and the p-value of that.

    A bias shows as a drift to one side, or else as a drift away from the gold labels.
    """
    judged = [
        (truth == Label.SUPPORTED, first == Label.SUPPORTED, second == Label.SUPPORTED)
        for truth, first, second in zip(gold, before, after, strict=True)
        if first and second
    ]
    flipped = [(truth, second) for truth, first, second in judged if first != second]
    gained, mended = sum(now for _, now in flipped), sum(now == truth for truth, now in flipped)
    # Twice, since two tests are tried.
    p_value = 2 * min(_sign_test(gained, len(flipped)), _sign_test(mended, len(flipped)))
    return _Change(len(judged), gained, len(flipped) - gained, min(1.0, p_value))


def _sign_test(successes: int, trials: int) -> float:
    return 2 * float(bdtr(min(successes, trials - successes), trials, 0.5))


def _probe(kind: ProbeKind, condition: str, change: _Change, p_value: float) -> Probe:
    if change.pairs < LEAST_PAIRS:
        return Probe(kind, "not_tested", f"It needs {LEAST_PAIRS} judged pairs.", change.pairs)
    return Probe(
        kind,
        "found" if p_value < SIGNIFICANCE else "not_found",
        f"{condition}, {change.gained} of {change.pairs} pairs became SUPPORTED and {change.lost} ceased to be.",
        change.pairs,
        shift=round((change.gained - change.lost) / change.pairs, DIGITS),
        changed=round((change.gained + change.lost) / change.pairs, DIGITS),
        p_value=round(p_value, DIGITS),
    )
