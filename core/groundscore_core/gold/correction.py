"""A run's corrected scores, from labels alone."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from groundscore_core.gold.sampling import StratumKey, stratum_of
from groundscore_core.gold.tasks import relabel
from groundscore_core.scoring.tally import Tally, tally
from groundscore_core.stats.ppi import Stratum, answers_needed, corrected_metric, estimate_ratio
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import Corrected, CorrectionInputs, Needed

_RATIOS = {
    "faithfulness": ("faithful", "faithfulness_checked"),
    "precision": ("counting_citations", "precision_checked"),
    "recall": ("recalled", "recall_checked"),
}
COUNTED = ("statements", "citations", *(field for fields in _RATIOS.values() for field in fields))


def in_population(counts: Tally) -> bool:
    """Whether an item bears on a corrected metric. Refusals and unjudged items don't, so none is drawn."""
    return bool(counts.statements or counts.citations)


def correct(
    inputs: CorrectionInputs,
    run: Iterable[tuple[int, Mapping[str, str], Tally]],
    labelled: Mapping[int, ItemResult],
) -> Corrected:
    """`run` gives each item's position, tags and tally, in order. `labelled` holds the results of `inputs.answers`."""
    human = {
        answer.position: _counts(tally(relabel(labelled[answer.position], answer.readable, dict(answer.labels))))
        for answer in inputs.answers
    }
    excluded = set(inputs.excluded) - human.keys()
    rows: dict[StratumKey, tuple[list[list[float]], ...]] = defaultdict(lambda: ([], [], []))
    for position, tags, counts in run:
        if in_population(counts) and position not in excluded:
            truth, judged, others = rows[stratum_of(tags, inputs.strata)]
            if position in human:
                truth.append(human[position])
            (judged if position in human else others).append(_counts(counts))
    # Tallies are stored in single precision, and a verifier's fresh ones must give the same figures.
    strata = [
        [np.array(part, dtype=np.float32).astype(np.float64).reshape(-1, len(_RATIOS), 2) for part in parts]
        for parts in rows.values()
        if parts[0]
    ]
    estimates = {
        name: estimate_ratio([Stratum(*(part[:, at] for part in parts)) for parts in strata])
        for at, name in enumerate(_RATIOS)
    }
    labels_an_answer = sum(len(answer.labels) for answer in inputs.answers) / len(inputs.answers)
    more = {name: answers_needed(each, inputs.width) if each else None for name, each in estimates.items()}
    return Corrected(
        id=inputs.id,
        **{name: corrected_metric(estimate) for name, estimate in estimates.items()},
        sample_ids=inputs.sample_ids,
        labelled_answers=len(human),
        answers=sum(len(judged) + len(others) for _, judged, others in strata),
        flagged=inputs.flagged,
        width=inputs.width,
        needed={name: None if n is None else Needed(n, math.ceil(n * labels_an_answer)) for name, n in more.items()},
    )


def _counts(counts: Tally) -> list[float]:
    return [getattr(counts, field) for fields in _RATIOS.values() for field in fields]
