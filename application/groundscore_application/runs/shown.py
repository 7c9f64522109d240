"""A scorecard as one caller may see it."""

from msgspec.structs import replace

from groundscore_application.access import Caller, Permission
from groundscore_core.intake import UNKNOWN_FIELD
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.scorecard import score
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import Scorecard


def shown_to(caller: Caller, run: Run, card: Scorecard) -> Scorecard:
    """The scorecard with the run's present warnings, and without what would tell a reviewer one answer's verdict."""
    # The names of unknown fields are users' text. They stay with the run, where they can be erased.
    warnings = [each.text for each in run.coded_warnings if each.text in card.warnings or each.code == UNKNOWN_FIELD]
    if caller.may(Permission.INSPECT):
        return replace(card, warnings=warnings)
    # Hiding only the small slices would not do: the total less the large ones gives them back.
    return replace(card, warnings=warnings, slices=[], worst=score(Tallies(0)).worst)
