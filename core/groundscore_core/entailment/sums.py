"""Working out, in code, the figures that a statement derives from those of its evidence and the question.

The model cannot do arithmetic. So where a statement has a figure that the evidence lacks, and one step of arithmetic or
a conversion gives it, the model is shown that step. Whether it was the right step to take is left to the model.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from groundscore_core.overlap.numbers import DIGITS, NUMBER_WORDS, SCALES, with_arabic_numerals

if TYPE_CHECKING:
    from pint import UnitRegistry

_WORDS = {word: float(value) for word, value in NUMBER_WORDS.items()} | {"one": 1.0, "half": 0.5, "半": 0.5}
_ARTICLES = {"a": 1.0, "an": 1.0, "per": 1.0, "每": 1.0}
# fmt: off
_UNITS = {
    "second": "seconds? secs? s 秒", "millisecond": "milliseconds? ms 毫秒", "minute": "minutes? mins? 分[钟鐘]",
    "hour": "hours? hrs? h [个個]?小[时時]", "day": "days? 天 日", "week": "weeks? [周週] [个個]?星期",
    "month": "months? [个個]月", "year": "years? yrs? 年",
    "millimetre": "millimet(?:re|er)s? mm 毫米", "centimetre": "centimet(?:re|er)s? cm 厘米",
    "kilometre": "kilomet(?:re|er)s? km 公里 千米", "metre": "met(?:re|er)s? m 米", "inch": "inch(?:es)? 英寸",
    "foot": "f(?:oo|ee)?t 英尺", "mile": "miles? 英里", "milligram": "milligrams? mg 毫克",
    "kilogram": "kilo(?:gram)?s? kg 公斤 千克", "gram": "grams? g 克", "tonne": "tonnes? [吨噸]",
    "pound": "pounds? lbs? 磅", "ounce": "ounces? oz", "millilitre": "millilit(?:re|er)s? ml 毫升",
    "litre": "lit(?:re|er)s? l 升", "gallon": "gallons?", "degC": "°c ℃", "degF": "°f",
    "kilobyte": "kb", "megabyte": "mb", "gigabyte": "gb", "terabyte": "tb",
    "kilowatt": "kw 千瓦", "watt": "watts? w 瓦",
}
# fmt: on
_UNIT = "|".join(f"(?P<{name}>{'|'.join(spellings.split())})" for name, spellings in _UNITS.items())
_FIGURE = re.compile(
    rf"(?:[$€£¥]?(?<![\d.:])(?P<digits>{DIGITS})(?!:\d|\d)"
    rf"|(?P<word>\b(?:{'|'.join(sorted({*_WORDS, *_ARTICLES})[::-1])})\b|[半每]))"
    rf"(?: (?P<scale>{'|'.join(SCALES)})\b)?(?:(?P<percent> ?%| per ?cent|折)|(?P<money>[元块]| (?:dollar|euro)s?)"
    rf"|[ -]?(?:{_UNIT})(?![a-z]))?",
    re.IGNORECASE,
)
_CURRENCY_SIGNS = "$€£¥"
_MONEY = "money"
_TIMES_A_YEAR = {12: "months", 52: "weeks"}
_MOST_OPERANDS = 24
_MOST_OPERANDS_OF_THREE = 7
_MOST_FIGURES = 6
_ROUNDING = 0.025


class Figure(NamedTuple):
    value: float
    written: str
    unit: str | None = None
    is_share: bool = False


def worked_steps(statement: str, evidence: str, given: str) -> list[str]:
    """A step for each figure of the statement that needs one. `given` is the question and the statement before."""
    own = [figure for figure in figures_in(statement) if figure.written.split()[0].lower() not in _ARTICLES]
    if not own:
        return []
    from_evidence, from_given = figures_in(evidence), figures_in(given)
    stated = {figure.value for figure in from_evidence}
    # Figures that the statement or the question repeats are the likeliest operands, so they are tried first.
    repeated = {figure.value for figure in (*own, *from_given)}
    known = [*from_given, *sorted(from_evidence, key=lambda figure: figure.value not in repeated)]
    steps = []
    for target in own[:_MOST_FIGURES]:
        if target.value not in stated and (step := next(_conversions(target, known), None) or _sum(target, known)):
            steps.append(step)
            known.insert(0, target)
    return steps


def figures_in(text: str) -> list[Figure]:
    figures = []
    for match in _FIGURE.finditer(text if text.isascii() else with_arabic_numerals(text)):
        unit = match.lastgroup if match.lastgroup in _UNITS else None
        word = (match["word"] or "").casefold()
        if word and word not in _WORDS and not unit:
            continue
        value = (_WORDS.get(word) or 1.0) if word else float(match["digits"].replace(",", "")[:20])
        value *= SCALES.get((match["scale"] or "").casefold(), 1)
        if match["percent"] == "折" and value < 10:
            value *= 10
        is_money = match[0][0] in _CURRENCY_SIGNS or match["money"]
        figures.append(Figure(value, match[0], _MONEY if is_money else unit, bool(match["percent"])))
    return figures


def _sum(target: Figure, known: list[Figure]) -> str | None:
    if target.value <= 1 or any(figure.value == target.value for figure in known):
        return None
    distinct = {figure.value: figure for figure in reversed(known) if figure.value not in (0, 1)}
    operands = [figure for figure in dict.fromkeys(known) if distinct.get(figure.value) == figure][:_MOST_OPERANDS]
    results = _shares(operands) if target.is_share else _amounts(operands, target.unit)
    tolerance = min(0.005, 1e-3 * target.value)
    return next(
        (f"{text} = {target.written}" for value, text in results if abs(value - target.value) <= tolerance), None
    )


def _pairs(operands: list[Figure]) -> Iterator[tuple[Figure, Figure]]:
    """The larger of each pair first, and the pairs of early operands before the others."""
    for later, first in enumerate(operands):
        for second in operands[:later]:
            yield (first, second) if first.value > second.value else (second, first)


def _shares(operands: list[Figure]) -> Iterator[tuple[float, str]]:
    for large, small in _pairs(operands):
        if large.is_share and small.is_share:
            yield large.value + small.value, f"{large.written} + {small.written}"
            yield large.value - small.value, f"{large.written} - {small.written}"
        elif _alike(None, large, small):
            change, gap = 100 * (large.value - small.value), f"({large.written} - {small.written})"
            yield 100 * small.value / large.value, f"{small.written} ÷ {large.written}"
            yield change / small.value, f"{gap} ÷ {small.written}"
            yield change / large.value, f"{gap} ÷ {large.written}"


def _amounts(operands: list[Figure], unit: str | None) -> Iterator[tuple[float, str]]:
    for large, small in _pairs(operands):
        yield from _of_two(large, small, unit)
    for figure in operands:
        if _alike(unit, figure):
            yield from ((figure.value * n, f"{figure.written} × {n} {period}") for n, period in _TIMES_A_YEAR.items())
    for three in combinations(operands[:_MOST_OPERANDS_OF_THREE], 3):
        if _alike(unit, *three):
            yield sum(figure.value for figure in three), " + ".join(figure.written for figure in three)
        for added, first, second in (three, three[::-1], (three[1], three[0], three[2])):
            if _alike(unit, added) and _multiply(unit, first, second):
                yield first.value * second.value + added.value, f"{first.written} × {second.written} + {added.written}"


def _of_two(large: Figure, small: Figure, unit: str | None) -> Iterator[tuple[float, str]]:
    share, amount = (large, small) if large.is_share else (small, large)
    if share.is_share and _alike(unit, amount):
        part = amount.value * share.value / 100
        yield part, f"{amount.written} × {share.written}"
        yield amount.value - part, f"{amount.written} - {share.written}"
        yield amount.value + part, f"{amount.written} + {share.written}"
    if _multiply(unit, large, small):
        yield large.value * small.value, f"{large.written} × {small.written}"
    if _alike(unit, large, small):
        yield large.value + small.value, f"{large.written} + {small.written}"
        yield large.value - small.value, f"{large.written} - {small.written}"
    if not share.is_share and (_alike(unit, large) or _alike(None, large, small)):
        yield large.value / small.value, f"{large.written} ÷ {small.written}"


def _alike(unit: str | None, *figures: Figure) -> bool:
    """Whether the figures can be added, to give a result in this unit. A figure without a unit may be in any."""
    units = {unit, *(figure.unit for figure in figures)} - {None}
    return len(units) <= 1 and not any(figure.is_share for figure in figures)


def _multiply(unit: str | None, first: Figure, second: Figure) -> bool:
    if first.is_share or second.is_share or first.unit == second.unit == _MONEY:
        return False
    return _alike(unit, first) or _alike(unit, second)


def _conversions(target: Figure, known: list[Figure]) -> Iterator[str]:
    for figure in known[: 4 * _MOST_OPERANDS]:
        if figure.unit and target.unit and figure.unit != target.unit and _MONEY not in (figure.unit, target.unit):
            with suppress(TypeError):  # Pint's error for units of different kinds is one.
                value = _registry().convert(figure.value, figure.unit, target.unit)
                if abs(value - target.value) <= _ROUNDING * abs(value):
                    yield f"{figure.written} = {target.written}"


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    return UnitRegistry()
