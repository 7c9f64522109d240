"""Checking a statement's amounts in code, because the model reads "8 seconds" and "8 milliseconds" as nearly alike."""

import re
from collections.abc import Iterator
from functools import partial
from math import isclose

from groundscore_core.entailment.equations import miscalculated
from groundscore_core.entailment.figures import Figure, converted, figures_in
from groundscore_core.entailment.sums import alike_units
from groundscore_core.overlap.numbers import before_arabic_numerals, spell
from groundscore_core.overlap.quantities import admits, hedged_ranges

# A smaller number without a unit may be an hour, a date, a year or a count of the statement's own.
_LEAST_BARE_AMOUNT = 10_000
# A table often gives its unit once, as "$ million" or 亿元, over bare numbers.
_TABLE_SCALES = (1e3, 1e4, 1e6, 1e8, 1e9)
# Chinese writes ordinals, dates, decades and loose ranges with the words for units: 第二天, 12日, 七十年代, 三五天.
_NO_AMOUNT = re.compile(
    r"第.{1,4}?[天周週年月]|[\d十一二三四五六七八九]{1,3}(?:日|年代)|\d{4}年|[一两二三四五六七八九]{2}"
)


def wrong_amounts(statement: str, passage: str, given: str) -> list[tuple[int, int]]:
    """Where the statement has an amount that its own working, or the passage, gives otherwise.

    The passage includes the steps that were worked out for it. `given` is the question and the statement before.
    """
    statement = _NO_AMOUNT.sub(lambda match: "_" * len(match[0]), statement)
    wrong = {*_with_other_amounts(statement, passage, given), *miscalculated(statement, passage)}
    place = partial(before_arabic_numerals, statement)
    return sorted((place(each.start), place(each.end)) for each in wrong)


def _with_other_amounts(statement: str, passage: str, given: str) -> Iterator[Figure]:
    """The amounts of which the passage has only others of the same kind."""
    # "A day" and 一天 are seldom measures.
    amounts = [each for each in figures_in(statement) if each.value > 1 and (each.unit or _is_large(each))]
    if not amounts:
        return
    stated, asked, hedges = figures_in(passage), figures_in(given), hedged_ranges(statement)
    for amount in amounts:
        if any(_gives(each, amount) for each in (*stated, *asked)):
            continue
        rivals = [value for each in stated if (value := _in_terms_of(amount, each)) is not None]
        if rivals and not any(admits(spell(amount.value), hedges, value) for value in rivals):
            yield amount


def _gives(figure: Figure, amount: Figure) -> bool:
    scales = (1, *_TABLE_SCALES) if figure.unit is None and _is_large(amount) else (1,)
    return alike_units(figure, amount) and any(isclose(abs(figure.value) * scale, amount.value) for scale in scales)


def _is_large(figure: Figure) -> bool:
    return figure.value >= _LEAST_BARE_AMOUNT


def _in_terms_of(amount: Figure, other: Figure) -> float | None:
    """The other figure's value, if it is of the amount's kind."""
    both_large = _is_large(amount) and _is_large(other)
    if (amount.unit and other.unit == amount.unit) or (both_large and alike_units(amount, other)):
        return other.value
    return converted(other, amount.unit)
