"""Working out, in code, the figures that a statement derives from those of its evidence and the question.

The model cannot do arithmetic. So where a statement has a figure that the evidence lacks, and arithmetic or a
conversion gives it, the model is shown the steps. Whether they were the right steps to take is left to the model.
"""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, combinations

from groundscore_core.entailment.figures import ARTICLES, MONEY, Figure, converted, figures_in

_COUNT = "count"
_TIMES_A_YEAR = {12: "months", 52: "weeks"}
_MOST_OPERANDS = 24
_MOST_OPERANDS_OF_THREE = 7
# Among more figures than this, some share would round to any percentage by chance.
_MOST_OPERANDS_OF_A_ROUNDED_SHARE = 4
_MOST_FIGURES = 6
_MOST_ROUNDS = 3
_MOST_ROUNDING = 0.025


def worked_steps(statement: str, evidence: str, given: str, nearby: str = "") -> list[str]:
    """The steps that lead to each figure of the statement that needs any.

    `given` is the question and the statement before. An answer often gives its result first and its working after, so
    the figures of the `nearby` statements may be steps on the way, once they have been worked out themselves.
    """
    if not (own := _targets(statement)):
        return []
    from_evidence, from_given, around = figures_in(evidence), figures_in(given), _targets(nearby)
    stated = {(figure.value, figure.unit) for figure in from_evidence}
    # Figures that the answer or the question repeats are the likeliest operands, so they are tried first.
    repeated, near = ({figure.value for figure in figures} for figures in ([*own, *from_given], around))
    by_use = sorted(from_evidence, key=lambda figure: (figure.value not in repeated, figure.value not in near))
    working = _Working([*from_given, *by_use], _not_money(from_evidence))
    own, around = ([each for each in figures if (each.value, each.unit) not in stated] for figures in (own, around))
    own, around = own[:_MOST_FIGURES], around[:_MOST_FIGURES]
    working.extend(own)
    for _ in range(_MOST_ROUNDS):
        if all(map(working.has, own)) or not working.extend([*around, *own]):
            break
    return working.steps_to(own)


def _targets(text: str) -> list[Figure]:
    return [each for each in figures_in(text) if each.value != 1 or not each.written.lower().startswith(ARTICLES)]


def _not_money(figures: list[Figure]) -> set[Figure]:
    """Where a text gives its money a currency, its bare numbers are something else, such as the 2 of "2 pm"."""
    has_currency = any(figure.unit == MONEY for figure in figures)
    return {figure for figure in figures if has_currency and not (figure.unit or figure.is_share)}


class _Working:
    """The figures that are known, and the step that gave each of those that had to be worked out."""

    def __init__(self, known: list[Figure], not_money: set[Figure]) -> None:
        self._known, self._not_money = known, not_money
        self._steps: dict[Figure, str] = {}

    def has(self, target: Figure) -> bool:
        return any(_is_same(figure, target) for figure in self._known)

    def extend(self, targets: list[Figure]) -> bool:
        """Work out what can be of the targets, and say whether that was anything."""
        before = len(self._steps)
        for target in targets:
            if any(_is_same(figure, target) for figure in self._steps):
                continue
            step = next(_conversions(target, self._known), None)
            if step := step or (None if self.has(target) else _arithmetic_for(target, self._operands_for(target))):
                self._steps[target] = step
                self._known.insert(0, target)
        return len(self._steps) > before

    def _operands_for(self, target: Figure) -> list[Figure]:
        if target.unit != MONEY:
            return self._known
        return [each._replace(unit=_COUNT) if each in self._not_money else each for each in self._known]

    def steps_to(self, targets: list[Figure]) -> list[str]:
        needed: list[str] = []
        for figure, step in reversed(self._steps.items()):
            is_operand = any(f" {figure.written} " in f" {later} " for later in needed)
            if is_operand or any(_is_same(figure, target) for target in targets):
                needed.insert(0, step)
        return needed


def _is_same(first: Figure, second: Figure) -> bool:
    return first.value == second.value and alike_units(first, second)


def _arithmetic_for(target: Figure, known: list[Figure]) -> str | None:
    """The arithmetic that gives the target from the known figures, written out, if there is any."""
    if target.value in (0, 1):
        return None
    distinct = {figure.value: figure for figure in reversed(known) if figure.value not in (0, 1)}
    operands = [figure for figure in known if distinct.get(figure.value) is figure][:_MOST_OPERANDS]
    results = _shares(operands) if target.is_share else _amounts(operands, target.unit)
    tolerance = min(0.005, 1e-3 * target.value)
    exact = (text for value, text in results if abs(value - target.value) <= tolerance)
    shares = _shares(operands[:_MOST_OPERANDS_OF_A_ROUNDED_SHARE] if target.is_share else [])
    rounded = (text for value, text in shares if rounds_to(value, target))
    return next((f"{text} = {target.written}" for text in chain(exact, rounded)), None)


def alike_units(first: Figure, second: Figure) -> bool:
    return first.unit == second.unit or None in (first.unit, second.unit)


def _pairs(operands: list[Figure]) -> Iterator[tuple[Figure, Figure]]:
    """Each pair of operands, the larger first. Pairs of early operands come before the others."""
    for later, first in enumerate(operands):
        for second in operands[:later]:
            yield (first, second) if first.value > second.value else (second, first)


def _shares(operands: list[Figure]) -> Iterator[tuple[float, str]]:
    """Each percentage that two of the operands give, with its working."""
    for large, small in _pairs(operands):
        if large.is_share and small.is_share:
            yield large.value + small.value, f"{large.written} + {small.written}"
            yield large.value - small.value, f"{large.written} - {small.written}"
        elif _can_add(None, large, small):
            change, gap = 100 * (large.value - small.value), f"({large.written} - {small.written})"
            yield 100 * small.value / large.value, f"{small.written} ÷ {large.written}"
            yield change / small.value, f"{gap} ÷ {small.written}"
            yield change / large.value, f"{gap} ÷ {large.written}"


def _amounts(operands: list[Figure], unit: str | None) -> Iterator[tuple[float, str]]:
    """Each amount in this unit that up to three of the operands give, with its working."""
    for large, small in _pairs(operands):
        yield from _of_two(large, small, unit)
    for figure in operands:
        if _can_add(unit, figure):
            yield from ((figure.value * n, f"{figure.written} × {n} {period}") for n, period in _TIMES_A_YEAR.items())
    for three in combinations(operands[:_MOST_OPERANDS_OF_THREE], 3):
        if _can_add(unit, *three):
            yield sum(figure.value for figure in three), " + ".join(figure.written for figure in three)
        for other, first, second in (three, three[::-1], (three[1], three[0], three[2])):
            if _can_multiply(unit, first, second):
                yield from _of_product(first.value * second.value, f"{first.written} × {second.written}", other, unit)


def _of_product(product: float, written: str, other: Figure, unit: str | None) -> Iterator[tuple[float, str]]:
    if other.is_share:
        yield product * other.value / 100, f"{written} × {other.written}"
    elif _can_add(unit, other):
        yield product + other.value, f"{written} + {other.written}"
        yield product - other.value, f"{written} - {other.written}"


def _of_two(large: Figure, small: Figure, unit: str | None) -> Iterator[tuple[float, str]]:
    share, amount = (large, small) if large.is_share else (small, large)
    if share.is_share and _can_add(unit, amount):
        part = amount.value * share.value / 100
        yield part, f"{amount.written} × {share.written}"
        yield amount.value - part, f"{amount.written} - {share.written}"
        yield amount.value + part, f"{amount.written} + {share.written}"
    if _can_multiply(unit, large, small):
        yield large.value * small.value, f"{large.written} × {small.written}"
    if _can_add(unit, large, small):
        yield large.value + small.value, f"{large.written} + {small.written}"
        yield large.value - small.value, f"{large.written} - {small.written}"
    if not share.is_share and (_can_add(unit, large) or _can_add(None, large, small)):
        yield large.value / small.value, f"{large.written} ÷ {small.written}"


def _can_add(unit: str | None, *figures: Figure) -> bool:
    """Whether the figures can be added, to give a result in this unit. A figure without a unit may be in any."""
    units = {unit, *(figure.unit for figure in figures)} - {None}
    return len(units) <= 1 and not any(figure.is_share for figure in figures)


def _can_multiply(unit: str | None, first: Figure, second: Figure) -> bool:
    if first.is_share or second.is_share or first.unit == second.unit == MONEY:
        return False
    return _can_add(unit, first) or _can_add(unit, second)


def _conversions(target: Figure, known: list[Figure]) -> Iterator[str]:
    for figure in known[: 4 * _MOST_OPERANDS]:
        if (value := converted(figure, target.unit)) is not None and rounds_to(value, target):
            yield f"{figure.written} = {target.written}"


def rounds_to(value: float, target: Figure) -> bool:
    """Whether the target is the value rounded to the target's last digit, and is near it."""
    last_place = 10.0 ** int(Decimal(f"{target.value:.12g}").normalize().as_tuple().exponent)
    return abs(value - target.value) <= min(last_place / 2, _MOST_ROUNDING * abs(value)) + 1e-9
