"""Spelling a passage's dates, times and numbers as its statements do, since the model is poor at matching them."""

import re
from contextlib import suppress
from datetime import date
from functools import partial

from groundscore_core.overlap.numbers import DIGITS, with_arabic_numerals

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH_NAME = re.compile(rf"\b(?:{'|'.join(f'{month}|{month[:3]}' for month in _MONTHS)}|Sept)\b")
_ISO_DATE = re.compile(r"(?<![\w/-])(?P<date>\d{4}-\d\d-\d\d)(?:(?P<before_time>T)(?=\d\d:)|(?![\w-]))")
_TWELVE_HOUR_TIME = re.compile(r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b", re.IGNORECASE)
# The hours that only a 24-hour clock has. Listings often write a full hour as "17:0".
_CLOCK_TIME = re.compile(r"(?<![\d:+.])(?P<hour>00?|1[3-9]|2[0-3]):(?P<minute>[0-5]\d|0)(?::\d\d)?(?![\d:])Z?")
_NUMERALS = "〇零一二两三四五六七八九十百千万亿"
# A number in digits or in Chinese numerals, with the Chinese character after it, which is mostly its unit.
_CHINESE_AMOUNT = re.compile(
    rf"(?<![0-9A-Za-z:./{_NUMERALS}-])(?<![0-9],)(?>(?:{DIGITS})[百千万亿]{{0,2}}|[{_NUMERALS}]{{1,20}})"
    rf" ?(?![{_NUMERALS}])[\u4e00-\u9fff]"
)
# 三四天 is three or four days, though it is read as 34, and a long fraction is rounded when it is scaled.
_NOT_EXACT = re.compile(r"[一二两三四五六七八九]{2}|\.[0-9]{3}")


def in_notation_of(statements: str, passage: str) -> str:
    """The passage, with the dates, times and numbers that the statements name spelled as they spell them.

    The others stay as they are. With every time spelled again, the model passes more wrong ones.
    """
    if months := {name[:3] for name in _MONTH_NAME.findall(statements)}:
        passage = _ISO_DATE.sub(partial(_with_spelled_date, months), passage)
    if named := _TWELVE_HOUR_TIME.findall(statements):
        times = {f"{int(hour)}:{minute or '00'} {half.lower()}m" for hour, minute, half in named}
        passage = _CLOCK_TIME.sub(partial(_with_twelve_hour_time, times), passage)
    if written := _CHINESE_AMOUNT.findall(statements):
        passage = _CHINESE_AMOUNT.sub(partial(_as_written, {_in_digits(each): each for each in written}), passage)
    return passage


def _with_spelled_date(months: set[str], match: re.Match[str]) -> str:
    with suppress(ValueError):
        day = date.fromisoformat(match["date"])
        if (month := _MONTHS[day.month - 1])[:3] in months:
            return f"{day} ({day.day} {month} {day.year}){' ' if match['before_time'] else ''}"
    return match[0]


def _with_twelve_hour_time(times: set[str], match: re.Match[str]) -> str:
    hour = int(match["hour"])
    spelled = f"{hour % 12 or 12}:{match['minute']:0>2} {'pm' if hour else 'am'}"
    return f"{match[0]} ({spelled})" if spelled in times else match[0]


def _as_written(spellings: dict[str, str], match: re.Match[str]) -> str:
    spelled = spellings.get(_in_digits(match[0]), match[0])
    return match[0] if _NOT_EXACT.search(f"{match[0]} {spelled}") else spelled


def _in_digits(amount: str) -> str:
    return with_arabic_numerals(amount).replace(",", "").replace(" ", "")
