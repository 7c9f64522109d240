"""What a verification has found so far."""

from collections import Counter
from typing import Any

import msgspec

from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import Verification

SHOWN_PROBLEMS = 100

# What decoding a damaged line can raise. msgspec's errors are ValueErrors.
UNREADABLE = (ValueError, RecursionError)

# Another release of numpy or scipy may round the last digit the other way.
_TOLERANCE = 1.5 * 10**-DIGITS


class Report:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.checked: list[str] = []
        self.not_checked: list[str] = []
        self.problems: list[str] = []
        self.problem_count = 0
        self.checkpoint: str | None = None

    def fail(self, problem: str) -> None:
        self.problem_count += 1
        if len(self.problems) < SHOWN_PROBLEMS:
            # A damaged bundle must not be able to write to the terminal.
            shown = "".join(letter if letter.isprintable() else "?" for letter in problem[:1000])
            self.problems.append(shown[0].upper() + shown[1:] + ".")

    def compare(self, what: str, recorded: object, recomputed: object) -> bool:
        """Whether a recorded figure equals the recomputed one. A difference is reported as a problem."""
        difference = _difference("", msgspec.to_builtins(recorded), msgspec.to_builtins(recomputed))
        if difference:
            self.fail(f"{what} does not follow from the labels: {difference}")
        return not difference

    def result(self) -> Verification:
        """The verification. It lists what held only if everything did, so that no failure reads as a partial pass."""
        ok = not self.problem_count
        checked, not_checked = (self.checked, self.not_checked) if ok else ([], [])
        return Verification(ok, checked, not_checked, self.problems, self.problem_count, self.checkpoint)


def describe_event(event: Event) -> str:
    return f"event {event.id} ({event.type} of {event.subject})"


def _difference(path: str, recorded: Any, recomputed: Any) -> str | None:
    """The first difference between the two values, in words."""
    if recorded == recomputed:
        return None
    if isinstance(recorded, dict) and isinstance(recomputed, dict):
        parts = [(name, recorded.get(name), recomputed.get(name)) for name in recorded | recomputed]
    elif isinstance(recorded, list | tuple) and isinstance(recomputed, list | tuple):
        if len(recorded) != len(recomputed):
            return f"{path[1:]} has {len(recorded)} entries, and they give {len(recomputed)}"
        parts = [(at, *pair) for at, pair in enumerate(zip(recorded, recomputed, strict=True))]
    elif isinstance(recorded, float) and isinstance(recomputed, float) and abs(recorded - recomputed) < _TOLERANCE:
        return None
    else:
        return f"{path[1:]} is {recorded!r}, and they give {recomputed!r}"
    return next(filter(None, (_difference(f"{path}.{name}", *pair) for name, *pair in parts)), None)
