"""Checking a statement's amounts in code, because the model reads "8 seconds" and "8 milliseconds" as nearly alike."""

from groundscore_core.entailment.figures import Figure, converted, figures_in
from groundscore_core.entailment.sums import alike_units
from groundscore_core.overlap.numbers import before_arabic_numerals, spell
from groundscore_core.overlap.quantities import admits, hedged_ranges

# A smaller number without a unit may be an hour, a date, a year or a count of the statement's own.
_LEAST_BARE_AMOUNT = 10_000


def wrong_amounts(statement: str, passage: str, given: str) -> list[tuple[int, int]]:
    """Where the statement has an amount, and the passage has only other amounts of that kind.

    The passage includes the steps that were worked out for it. `given` is the question and the statement before.
    """
    # "A day" and 一天 are seldom measures.
    amounts = [each for each in figures_in(statement) if each.value > 1 and (each.unit or _is_large(each))]
    if not amounts:
        return []
    stated, asked, hedges = figures_in(passage), figures_in(given), hedged_ranges(statement)
    spans = []
    for amount in amounts:
        if any(abs(each.value) == amount.value and alike_units(each, amount) for each in (*stated, *asked)):
            continue
        rivals = [value for each in stated if (value := _in_terms_of(amount, each)) is not None]
        if rivals and not any(admits(spell(amount.value), hedges, value) for value in rivals):
            start, end = amount.end - len(amount.written), amount.end
            spans.append((before_arabic_numerals(statement, start), before_arabic_numerals(statement, end)))
    return spans


def _is_large(figure: Figure) -> bool:
    return figure.value >= _LEAST_BARE_AMOUNT


def _in_terms_of(amount: Figure, other: Figure) -> float | None:
    """The other figure's value, if it is of the amount's kind."""
    both_large = _is_large(amount) and _is_large(other)
    if (amount.unit and other.unit == amount.unit) or (both_large and alike_units(amount, other)):
        return other.value
    return converted(other, amount.unit)
