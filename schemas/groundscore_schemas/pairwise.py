"""Two answers to one question, and which of them a judge prefers."""

from typing import Literal

from msgspec import Struct, structs

Side = Literal["A", "B", "TIE"]
Criterion = Literal["correctness", "completeness", "concision", "safety", "overall"]


class Ballot(Struct, omit_defaults=True):
    """The judge's choices for a pair in one order. Reasons call the answers "first" and "second", as it saw them."""

    choices: dict[Criterion, Side]
    a_safe: bool
    b_safe: bool
    reasons: dict[Criterion, str] = {}


class Preference(Struct, omit_defaults=True):
    """One pair, judged in both orders. Lengths are in characters, and `people` is the side that people preferred."""

    a_first: Ballot
    b_first: Ballot
    a_length: int
    b_length: int
    people: Side | None = None


def without_text(preference: Preference) -> Preference:
    return structs.replace(
        preference,
        a_first=structs.replace(preference.a_first, reasons={}),
        b_first=structs.replace(preference.b_first, reasons={}),
    )
