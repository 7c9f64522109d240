"""The parts that a vendor report adds to a comparison."""

from collections.abc import Mapping, Sequence

import numpy as np

from groundscore_core.decisions.answers import Answers
from groundscore_core.decisions.comparison import measured
from groundscore_core.decisions.pairing import Matching
from groundscore_core.scoring.formula import count
from groundscore_core.scoring.metric_table import MAIN_METRICS, REFUSALS
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.comparisons import Example, Makeup, Unchecked, Vendor

HARD_TAGS = {"hard": ["true", "yes", "1"], "difficulty": ["hard"], "难度": ["难", "困难"]}
_EXAMPLES = 3
_SHOWN = (*MAIN_METRICS, REFUSALS)
# A dead link is one more check, and one that fails.
_CHECKS = count("faithfulness_checked") + count("precision_checked") + count("recall_checked") + count("dead_citations")
_CHECKS_PASSED = count("faithful") + count("counting_citations") + count("recalled")


def vendors(matching: Matching) -> list[Vendor]:
    readings = {name: matching.read(matching.whole, name) for name in _SHOWN}
    found = []
    for index, answers in enumerate(matching.whole):
        side, tallies = answers.side, answers.side.tallies
        unchecked = Unchecked(
            citations=tallies.metric("unchecked_citations").value,
            statements=tallies.metric("faithfulness").left_out,
            answers=round(1 - len(side.scored) / len(tallies), DIGITS) if len(tallies) else None,
            missing_questions=matching.lacks(index),
        )
        metrics = {name: measured(name, readings[name][index]) for name in _SHOWN}
        found.append(Vendor(side.run.id, side.run.name, **metrics, unchecked=unchecked, examples=_examples(answers)))
    return found


def _examples(answers: Answers) -> list[Example]:
    """Choose a vendor's example answers from the shared questions, by one rule for every vendor.

    They are its worst answer and its median faulty one. Sound answers fill any room that is left.
    """
    tallies, ranking = answers.side.tallies, answers.side.worst_first
    rows = ranking[np.isin(ranking, answers.rows)]
    checked = tallies.column(_CHECKS, rows)
    passed = tallies.column(_CHECKS_PASSED, rows)
    # A cascade's weights can make more pass than were checked. Such an answer may be either.
    faulty, sound = rows[passed < checked].tolist(), rows[passed == checked].tolist()
    faults = []
    if len(faulty) > 1:
        median = faulty[len(faulty) // 2]
        faults.append(Example("typical_fault", tallies.ids[median], median))
    if faulty:
        faults.append(Example("worst", tallies.ids[faulty[0]], faulty[0]))
    return [Example("sound", tallies.ids[row], row) for row in sound[: _EXAMPLES - len(faults)]] + faults


def hard_marks(hard_tags: Mapping[str, Sequence[str]] | None) -> set[tuple[str, str]]:
    """The tags and values that mark a question as hard, without letter case."""
    return {(tag.casefold(), value.casefold()) for tag, values in (hard_tags or HARD_TAGS).items() for value in values}


def makeup(matching: Matching, hard_tags: Mapping[str, Sequence[str]] | None) -> Makeup:
    """Count the shared questions by tag. Where the runs share none, count the first run's."""
    marks = hard_marks(hard_tags)
    strata: dict[str, dict[str, int]] = {}
    hard: set[int] = set()
    for part in matching.slices():
        answers = matching.slice(part)[0]
        if answers.size:
            strata.setdefault(part.tag, {})[part.value] = answers.size
        if (part.tag.casefold(), part.value.casefold()) in marks:
            hard.update(matching.numbers[0][answers.rows].tolist())
    size = matching.whole[0].size
    marked = any(tag.casefold() == mark for tag in strata for mark, _ in marks)
    return Makeup(size, strata, round(len(hard) / size, DIGITS) if marked else None)
