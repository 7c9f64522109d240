"""The figures in a text, each with its unit: "$75", "two and a half hours", "零下20℃"."""

import re
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from groundscore_core.overlap.numbers import DIGITS, NUMBER_WORDS, SCALES, with_arabic_numerals

if TYPE_CHECKING:
    from pint import UnitRegistry

MONEY = "money"
ARTICLES = ("a", "an", "per", "每")

_HALVES = dict.fromkeys(("half", "half a", "half an", "半"), 0.5)
_WORDS = {word: float(value) for word, value in NUMBER_WORDS.items()} | {"one": 1.0, "一": 1.0} | _HALVES
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_ALL_SCALES = SCALES | _SHORT_SCALES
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
    "kibibyte": "kb", "mebibyte": "mb", "gibibyte": "gb", "tebibyte": "tb", "jin": "斤",
    "kilowatt": "kw 千瓦", "watt": "watts? w 瓦",
}
# fmt: on
_UNIT = "|".join(f"(?P<{name}>{'|'.join(spellings.split())})" for name, spellings in _UNITS.items())
_ENGLISH_WORDS = "|".join(sorted(filter(str.isascii, {*_WORDS, *ARTICLES}), reverse=True))
_FIGURE = re.compile(
    r"(?P<minus>(?:(?<![0-9a-z°℃])[-−]|minus |零下)(?=[\d.]{1,6} ?[°℃]))?"
    rf"(?:(?P<currency>[$€£¥])?(?<![\d.:])(?P<digits>{DIGITS})(?!:\d|\d)"
    rf"|(?P<word>\b(?:{_ENGLISH_WORDS})\b|[半每]|一(?=[个個]半)))(?P<and_a_half> and a half|[个個]半)?"
    rf"(?: (?P<scale>{'|'.join(SCALES)})\b|(?(currency)(?P<short_scale>{'|'.join(_SHORT_SCALES)})\b))?"
    r"(?:(?P<percent> ?%| per ?cent|折)|(?P<money>[元块]| (?:dollar|euro)s?)"
    # 720p is the size of a video.
    r"|(?(currency)(?!)|(?P<cents>(?:(?<!\d{3})(?<!\d{3}\.\d)p|¢| pence| cents?)(?!\.?\w)))"
    rf"|[ -]?(?:{_UNIT})(?![a-z])(?P<half_more> and a half|(?<=[年天月])半)?)?",
    re.IGNORECASE,
)


class Figure(NamedTuple):
    """A number in a text, with its unit. `is_share` marks a percentage.

    `written`, `start` and `end` are of the text once its Chinese numerals are in digits.
    """

    value: float
    written: str
    end: int
    unit: str | None = None
    is_share: bool = False

    @property
    def start(self) -> int:
        return self.end - len(self.written)


def figures_in(text: str) -> list[Figure]:
    text = text if text.isascii() else with_arabic_numerals(text)
    figures: list[Figure] = []
    previous_end = 0
    for match in _FIGURE.finditer(text):
        if (figure := _figure(match)) is None:
            continue
        gap, previous_end = text[previous_end : match.start()], match.end()
        # "1 hour 30 minutes" is one figure, and so is "5 dollars and 50 cents".
        larger = None
        if figures and gap in ("", " ", " and "):
            is_change = match["cents"] and figures[-1].unit == MONEY and figures[-1].value >= 1
            larger = figures[-1].value if is_change else converted(figures[-1], figure.unit)
        if larger and larger > figure.value > 0 and figure.written[0].isdigit():
            figure = figure._replace(value=larger + figure.value, written=figures.pop().written + gap + figure.written)
        figures.append(figure)
    return figures


def converted(figure: Figure, unit: str | None) -> float | None:
    """The figure's value in another unit of the same kind."""
    if figure.unit and unit and figure.unit != unit and MONEY not in (figure.unit, unit):
        with suppress(TypeError):  # Pint raises a TypeError for units of different kinds.
            return float(_registry().convert(figure.value, figure.unit, unit))
    return None


def _figure(match: re.Match[str]) -> Figure | None:
    unit = next((name for name in _UNITS if match[name]), None)
    word = (match["word"] or "").casefold()
    if word and word not in _WORDS and not unit:
        return None
    value = _WORDS.get(word, 1.0) if word else float(match["digits"].replace(",", "")[:20])
    value += 0.5 if match["and_a_half"] or match["half_more"] else 0
    scale = (match["scale"] or match["short_scale"] or "").casefold()
    value *= _ALL_SCALES.get(scale, 1) * (-1 if match["minus"] else 1)
    if match["percent"] == "折" and value < 10:
        value *= 10
    value /= 100 if match["cents"] else 1
    unit = MONEY if match["currency"] or match["money"] or match["cents"] else unit
    return Figure(value, match[0], match.end(), unit, bool(match["percent"]))


@cache
def _registry() -> "UnitRegistry[Any]":
    from pint import UnitRegistry

    registry: UnitRegistry[Any] = UnitRegistry()
    registry.define("jin = 500 * gram")
    return registry
