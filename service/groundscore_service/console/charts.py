"""Scales for the charts, which the templates draw as SVG."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from groundscore_schemas.common import Metric


class Point(NamedTuple):
    """A point of a line chart.

    `mark` names an icon to draw under it. A point that is not `joined` begins a new line.

    `link` leads to the answers behind it.
    """

    label: str
    metric: Metric | None
    mark: str | None = None
    joined: bool = True
    link: str | None = None


class Scale(NamedTuple):
    low: float
    high: float
    ticks: list[float]

    def at(self, value: float) -> str:
        return percent((value - self.low) / (self.high - self.low))

    def down(self, value: float) -> str:
        return percent((self.high - value) / (self.high - self.low))


def percent(share: float) -> str:
    return f"{min(1, max(0, share)):.2%}"


def scale(values: Iterable[float | None], least_span: float = 0.04) -> Scale:
    """Round ticks that cover the values. A span of at least `least_span` keeps noise from looking like a trend."""
    known = [float(value) for value in values if value is not None] or [0.0]
    rough = max(max(known) - min(known), least_span) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    first, last = math.floor(round(min(known) / step, 6)), math.ceil(round(max(known) / step, 6))
    while last - first < 2:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    ticks = [round(tick * step, 10) for tick in range(first, last + 1)]
    return Scale(ticks[0], ticks[-1], ticks)


def scale_of(metrics: Iterable[Metric | None], *others: float | None) -> Scale:
    return scale([*others, *(bound for each in metrics if each for bound in (each.low, each.value, each.high))])


def crowding(places: list[tuple[float, float]], across: Scale, up: Scale) -> int:
    """How many earlier points stand so near the last that its label must move down to clear theirs."""
    *earlier, (x, y) = places
    width, height = across.high - across.low, up.high - up.low
    return sum(abs(x - other[0]) < 0.25 * width and abs(y - other[1]) < 0.07 * height for other in earlier)
