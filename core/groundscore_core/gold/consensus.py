"""What several annotators' labels come to."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from groundscore_core.gold.tasks import implied
from groundscore_core.stats.agreement import as_metric, cohen_kappa, ordinal_alpha
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.common import Label
from groundscore_schemas.samples import Agreement, PairAgreement, Task

LEAST_KAPPA = 0.6
CODES = {Label.SUPPORTED: 0, Label.PARTIAL: 1, Label.NOT_SUPPORTED: 2}
SUPPORTED = CODES[Label.SUPPORTED]
NO_LABEL = -1

# By annotator, then by task number. Tasks are numbered from 1.
Votes = Mapping[str, Mapping[int, Label]]


@dataclass(frozen=True)
class Consensus:
    """The final labels of a sample's tasks, and the tasks that have none yet.

    `disputed` includes settled disputes. `short` are the tasks that wait for more labels.

    `implied` are SUPPORTED because of another task's final label, whatever was said of them.
    """

    labels: dict[int, Label]
    disputed: list[int]
    unsettled: list[int]
    short: list[int]
    implied: dict[int, int]


def consensus(
    tasks: Iterable[int], votes: Votes, settled: Mapping[int, Label], needed: int, narrower: Mapping[int, Sequence[int]]
) -> Consensus:
    """Combine annotators' labels. A majority settles nothing: any disagreement waits for a named person's ruling."""
    given = defaultdict(list)
    for own in votes.values():
        for task, label in with_implied(own, narrower).items():
            given[task].append(label)
    labels, disputed, unsettled, short = {}, [], [], []
    for task in tasks:
        is_disputed = len(set(given[task])) > 1
        if is_disputed:
            disputed.append(task)
        if task in settled:
            labels[task] = settled[task]
        elif is_disputed:
            unsettled.append(task)
        elif len(given[task]) < needed:
            short.append(task)
        else:
            labels[task] = given[task][0]
    # A task that nobody read needs a ruling once every label that spared them it has been overruled.
    read = {task for own in votes.values() for task in own}
    unread = (labels.keys() & narrower.keys()) - read
    for task in sorted(unread, key=lambda task: len(narrower[task])):
        if task not in disputed and all(labels.get(part) not in (None, Label.SUPPORTED) for part in narrower[task]):
            insort(disputed, task)
            if task not in settled:
                insort(unsettled, task)
                del labels[task]
    follows = implied(narrower, labels)
    return Consensus(
        dict(sorted((labels | dict.fromkeys(follows, Label.SUPPORTED)).items())),
        disputed,
        [task for task in unsettled if task not in follows],
        [task for task in short if task not in follows],
        follows,
    )


def with_implied(labels: Mapping[int, Label], narrower: Mapping[int, Sequence[int]]) -> dict[int, Label]:
    """An annotator's labels, and SUPPORTED for the tasks that those spared them."""
    return {**dict.fromkeys(implied(narrower, labels), Label.SUPPORTED), **labels}


def pooled_agreement(samples: Sequence[tuple[Sequence[Task], Votes]]) -> Agreement | None:
    """The agreement over several samples of one run. It is flagged if any is, as their correction is."""
    all_tasks: list[Task] = []
    all_votes = {}
    for tasks, votes in samples:
        for annotator, labels in votes.items():
            all_votes[annotator] = {len(all_tasks) + task: label for task, label in labels.items()}
        all_tasks += tasks
    if pooled := agreement_of(all_tasks, all_votes):
        pooled.flagged = any((alone := agreement_of(*sample)) and alone.flagged for sample in samples)
    return pooled


def agreement_of(tasks: Sequence[Task], votes: Votes) -> Agreement | None:
    """How far the annotators agree. None until some task has two labels."""
    codes = np.full((len(votes), len(tasks)), NO_LABEL)
    for row, labels in zip(codes, votes.values(), strict=True):
        row[[task - 1 for task in labels]] = [CODES[label] for label in labels.values()]
    answers = np.array([task.position for task in tasks], dtype=np.intp)
    between = []
    for (first_name, first), (second_name, second) in combinations(zip(votes, codes, strict=True), 2):
        if (shared := (first != NO_LABEL) & (second != NO_LABEL)).any():
            ours, theirs, clusters = first[shared], second[shared], answers[shared]
            three_labels = as_metric(cohen_kappa(ours, theirs), clusters, "annotators")
            binary = as_metric(cohen_kappa(ours == SUPPORTED, theirs == SUPPORTED), clusters, "annotators")
            between.append(PairAgreement(first_name, second_name, len(ours), three_labels, binary))
    if not between:
        return None
    known = [(pair.kappa.value, pair.tasks) for pair in between if pair.kappa.value is not None]
    kappa = round(sum(value * n for value, n in known) / sum(n for _, n in known), DIGITS) if known else None
    counts = np.column_stack([(codes == code).sum(axis=0) for code in CODES.values()])
    flagged = kappa is not None and kappa < LEAST_KAPPA
    return Agreement(int((counts.sum(axis=1) > 1).sum()), kappa, ordinal_alpha(counts), between, flagged)
