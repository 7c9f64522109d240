"""Whether a passage gives a claim's numbers, or others in their place."""

import re
from collections.abc import Iterator
from math import inf

from groundscore_core.overlap.index import ClaimTerms
from groundscore_core.overlap.numbers import is_number, with_arabic_numerals
from groundscore_core.overlap.terms import is_han, terms_of

_HEDGE = re.compile(
    r"(?:(?P<over>\b(?:over|above|(?:more|greater) than|at least) |超过|至少|逾)"
    r"|(?P<under>\b(?:under|below|(?:less|fewer) than|at most) |不到|不足|不超过)"
    r"|\b(?:about|around|nearly|almost|approximately|roughly|some|estimated) |约为?|近|~)"
    r"(?P<amount>\S{1,20}(?: \w+)?)|(?P<before>[0-9.]{1,20})(?:[多余]|.{0,2}左右)",
    re.IGNORECASE,
)
_UNIT_KINDS = (
    "second minute hour day week month year 秒 分钟 小时 天 周 个月 年",
    "millimetre centimetre metre kilometre inch yard mile feet 毫米 厘米 米 公里",
    "milligram gram kilogram tonne ounce pound 毫克 克 公斤 斤 吨",
    "dollar euro pound yuan yen 元 美元 欧元 日元",
    "kb mb gb tb",
)
_UNITS = [set(terms_of(kind)) for kind in _UNIT_KINDS]
_LONG_HAN_UNITS = {unit for units in _UNITS for unit in units if is_han(unit) and len(unit) == 2}


def rounded_numbers(claim: ClaimTerms, missing: int, sentences: list[list[str]]) -> int:
    """The bits of those missing numbers that the claim only rounds or bounds: "nearly 500" for 493."""
    values = [float(term) for terms in sentences for term in terms if is_number(term)]
    if not values:
        return 0
    ranges = hedged_ranges(claim.text)
    return sum(
        bits
        for term, bits in claim.bits.items()
        if bits & missing and any(admits(term, ranges, value) for value in values)
    )


def other_quantity(claim: ClaimTerms, missing: int, sentence: list[str], share: float) -> bool:
    """Whether the sentence counts the same thing differently, or gives the same number in another unit.

    `share` is how much of the rest of the claim it holds. It takes more to dispute a number that the texts do give.
    """
    given = list(_slots(sentence))
    for before, number, after in _slots(claim.terms):
        absent = bool(claim.bits.get(number, 0) & missing)
        unit = after[0] if after and not is_number(after[0]) else None
        if any(number == other and _may_count(follows, unit) for _, other, follows in given):
            continue
        for other_before, other, follows in given:
            other_unit = follows[0] if follows else None
            if other == number:
                differs = any(unit in units and other_unit in units for units in _UNITS)
            elif unit is not None and unit == other_unit:
                differs = (absent or share >= 0.75) and not admits(number, hedged_ranges(claim.text), float(other))
            else:
                converted = any(unit in units or other_unit in units for units in _UNITS)
                same_place = before is not None and before == other_before and not converted
                differs = absent and same_place and other not in claim.bits
            if differs:
                return True
    return False


def _may_count(follows: list[str], unit: str | None) -> bool:
    """Whether a number with these terms after it may be in this unit. In a list or a range, the unit comes later."""
    return unit is None or unit in follows or (bool(follows) and is_number(follows[0]))


def _slots(terms: list[str]) -> Iterator[tuple[str | None, str, list[str]]]:
    """Each number with the term before it and the three after."""
    for at, term in enumerate(terms):
        if is_number(term):
            after = [t[0] if is_han(t) and t not in _LONG_HAN_UNITS else t for t in terms[at + 1 : at + 4]]
            yield terms[at - 1] if at else None, term, after


def admits(number: str, ranges: dict[str, tuple[float, float]], value: float) -> bool:
    """Whether the claim's number may stand for this value, by a hedge such as "about" or by rounding."""
    if number in ranges:
        return ranges[number][0] <= value <= ranges[number][1]
    # 1.2 million stands for 1,234,567, and 4.5 for 4.47. But 2000 is a year, and 300 may be exact.
    decimals = len(number.partition(".")[2])
    zeros = len(number) - len(number.rstrip("0"))
    whole_step = 10.0**zeros if zeros >= 4 else 0
    step = 10.0**-decimals if decimals else whole_step
    return abs(value - float(number)) < min(step / 2, 0.05 * value)


def hedged_ranges(text: str) -> dict[str, tuple[float, float]]:
    """The values that each hedged number allows, as "over 500" and "about 40" do."""
    ranges = {}
    for hedge in _HEDGE.finditer(text if text.isascii() else with_arabic_numerals(text)):
        for number in filter(is_number, terms_of(hedge["amount"] or hedge["before"])[:2]):
            value = float(number)
            if hedge["over"] or hedge["under"]:
                ranges[number] = (value, inf) if hedge["over"] else (0, value)
            else:
                ranges[number] = (0.9 * value, 1.1 * value)
    return ranges
