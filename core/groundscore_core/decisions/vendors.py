"""What a vendor report adds to a comparison."""

from collections.abc import Mapping, Sequence

from groundscore_core.decisions.comparison import measured
from groundscore_core.decisions.pairing import Matching
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.comparisons import Makeup, Unchecked, Vendor

HARD_TAGS = {"hard": ["true", "yes", "1"], "difficulty": ["hard"]}
_SHOWN = ("faithfulness", "citation_precision", "citation_recall", "citation_hallucination", "refusals")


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
        found.append(Vendor(side.run.id, side.run.name, **metrics, unchecked=unchecked))
    return found


def makeup(matching: Matching, hard_tags: Mapping[str, Sequence[str]] | None) -> Makeup:
    """The shared questions by tag. Where the runs share none, the first run's."""
    marks = {(tag.casefold(), value.casefold()) for tag, values in (hard_tags or HARD_TAGS).items() for value in values}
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
