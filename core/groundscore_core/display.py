"""What people are shown of a reading, alike in the terminal, the console and spreadsheets."""

from collections.abc import Iterable, Sequence

from groundscore_core.scoring.case import CONTEXT_JOINT
from groundscore_schemas.reading import SetAside


def clip(text: str | None, most: int = 160) -> str:
    return f"{text[:most].rstrip()}…" if text and len(text) > most else text or ""


def context_line(context: Sequence[str]) -> str:
    return CONTEXT_JOINT.join(context)


def in_context(context: Sequence[str], claim: str) -> str:
    return context_line([*context, claim])


def worth_showing(set_aside: Iterable[SetAside]) -> list[SetAside]:
    """The parts without markup, such as the numbers of a list, which would bury the rest."""
    return [part for part in set_aside if part.reason != "markup"]
