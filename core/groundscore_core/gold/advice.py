"""What whoever leads the labelling should do next, and which score they can quote meanwhile."""

from groundscore_schemas.samples import NextStep, ScoreToQuote
from groundscore_schemas.scorecards import Scorecard
from groundscore_schemas.trust import Trust

_AFTER_MEASURING: dict[str, NextStep] = {
    "passed": "done",
    "below_bars": "change_judge",
    "weak_in_language": "change_judge",
    "model_labelled": "ask_people",
    "flagged_set": "improve_guideline",
    "too_few_pairs": "label_more",
    "one_sided_set": "label_more",
    "language_missing": "label_more",
}


def score_to_quote(card: Scorecard) -> ScoreToQuote:
    """Which of a scorecard's scores can be relied on.

    Corrected scores hold whatever the judge is worth, but only if the annotators agreed.
    """
    if card.corrected and not card.corrected.flagged:
        return "corrected"
    return "judge" if card.trust.status == "validated" else "neither"


def step_after_measuring(trust: Trust) -> NextStep:
    return _AFTER_MEASURING.get(trust.code, "measure")
