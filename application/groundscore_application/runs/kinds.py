"""The table of run kinds, as SQL conditions on a run's `purpose`."""

from collections.abc import Callable

from groundscore_core.run_kinds import RUN_KINDS, RunKind


def _purpose_where(test: Callable[[RunKind], bool]) -> str:
    purposes = ", ".join(f"'{purpose}'" for purpose, kind in RUN_KINDS.items() if test(kind))
    return f"purpose IN ({purposes})"


IS_STANDALONE = _purpose_where(lambda kind: kind.is_standalone)
HAS_ANSWERS = _purpose_where(lambda kind: kind.items == "answers")
COPIES_NO_GOLD_SET = _purpose_where(lambda kind: not kind.copies_gold_set)
