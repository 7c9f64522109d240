"""How much reading a sample asks of each annotator."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from groundscore_core.gold.tasks import implied, narrower_tasks, tasks_of
from groundscore_core.scoring.plan import has_text
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item
from groundscore_schemas.results import ItemResult
from groundscore_schemas.samples import Effort, Task

# Assumed, not measured: a reader who searches a source more than studies it.
WORDS_A_MINUTE = 300
SECONDS_A_PAIR = 10

# The corrected intervals are shown to hold from 30 answers up (benchmarks/statistics/correction_coverage.py).
FEWEST_BY_DEFAULT = 30
MOST_BY_DEFAULT = 50
_PAIRS_BY_DEFAULT = 300
_ANSWERS_A_STRATUM = 4

_HAN = re.compile(r"[\u3400-\u9fff]+")
_CHARACTERS_A_CHINESE_WORD = 1.5


class Workload(NamedTuple):
    """What labelling one answer takes."""

    pairs: int
    words: int


def words_in(text: str) -> int:
    if text.isascii():
        return len(text.split())
    rest = _HAN.sub("", text)
    return len(rest.split()) + round((len(text) - len(rest)) / _CHARACTERS_A_CHINESE_WORD)


def expected_workload(item: Item, result: ItemResult) -> Workload:
    """What labelling an answer takes if people find supported what the judge did, and so skip those tasks."""
    words = {at: words_in(source.text or "") for at, source in enumerate(item.sources) if has_text(source.text)}
    tasks = tasks_of(result, list(words))
    spared = implied(narrower_tasks(tasks), _supported_by_citations(tasks, result))
    asked = [task for number, task in enumerate(tasks, 1) if number not in spared]
    claims = sum(words_in(result.statements[task.statement].claim or "") for task in asked)
    return Workload(len(asked), claims + sum(words[at] for task in asked for at in task.sources))


def default_size(workloads: Sequence[Workload], strata: int = 1) -> int:
    """How many answers to sample: fewer where each takes many labels, but not so few that the strata get thin."""
    pairs = sum(each.pairs for each in workloads)
    affordable = _PAIRS_BY_DEFAULT * len(workloads) // pairs if pairs else MOST_BY_DEFAULT
    return max(FEWEST_BY_DEFAULT, min(MOST_BY_DEFAULT, max(affordable, _ANSWERS_A_STRATUM * strata)))


def effort_of(workloads: Sequence[Workload], answers: int) -> Effort:
    """The effort of labelling this many answers, if they are like those whose workloads are given."""
    scale = answers / len(workloads) if workloads else 0
    pairs, words = scale * sum(each.pairs for each in workloads), scale * sum(each.words for each in workloads)
    return Effort(answers, round(pairs), round(words), math.ceil(words / WORDS_A_MINUTE + pairs * SECONDS_A_PAIR / 60))


def _supported_by_citations(tasks: Sequence[Task], result: ItemResult) -> Mapping[int, Label]:
    def is_supported(task: Task) -> bool:
        statement = result.statements[task.statement]
        cited = [each for each in statement.citations if each.label is not None]
        together = {at for each in cited for at in each.positions}
        return (statement.citation_support == Label.SUPPORTED and together == set(task.sources)) or any(
            each.label == Label.SUPPORTED and set(each.positions) == set(task.sources) for each in cited
        )

    return {number: Label.SUPPORTED for number, task in enumerate(tasks, 1) if is_supported(task)}
