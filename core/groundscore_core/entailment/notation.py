"""Rewriting a passage's dates and times as its statements write theirs, which the model is poor at doing by itself."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_MONTH_NAME = re.compile(rf"\b(?:{'|'.join(f'{month}|{month[:3]}' for month in _MONTHS)}|Sept)\b")
_ISO_DATE = re.compile(r"(?<![\w/-])(?P<date>\d{4}-\d\d-\d\d)(?:(?P<before_time>T)(?=\d\d:)|(?![\w-]))")
_HALF_OF_DAY = r" ?[ap]\.?m\b"
_TWELVE_HOUR_TIME = re.compile(rf"\d{_HALF_OF_DAY}", re.IGNORECASE)
# Listings often write a full hour as "17:0".
_CLOCK_TIME = re.compile(
    rf"(?<![\d:+.])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d|0)(?::00)?(?![\d:]|{_HALF_OF_DAY})(?P<utc>Z\b)?",
    re.IGNORECASE,
)


def in_notation_of(statements: str, passage: str) -> str:
    if _MONTH_NAME.search(statements):
        passage = _ISO_DATE.sub(_spelled_date, passage)
    # "9:30" alone may be in the morning or in the evening.
    if _TWELVE_HOUR_TIME.search(statements) and any(map(_is_of_24_hour_clock, _CLOCK_TIME.finditer(passage))):
        passage = _CLOCK_TIME.sub(_twelve_hour_time, passage)
    return passage


def _spelled_date(match: re.Match[str]) -> str:
    with suppress(ValueError):
        day = date.fromisoformat(match["date"])
        return f"{day.day} {_MONTHS[day.month - 1]} {day.year}{' ' if match['before_time'] else ''}"
    return match[0]


def _is_of_24_hour_clock(time: re.Match[str]) -> bool:
    return int(time["hour"]) > 12 or time["hour"].startswith("0")


def _twelve_hour_time(time: re.Match[str]) -> str:
    hour = int(time["hour"])
    return f"{hour % 12 or 12}:{time['minute']:0>2} {'am' if hour < 12 else 'pm'}{' UTC' if time['utc'] else ''}"
