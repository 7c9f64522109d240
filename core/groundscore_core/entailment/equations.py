"""Checking the working that a statement shows, such as "3 × $75 = $225"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from groundscore_core.entailment.figures import Figure, figures_in
from groundscore_core.entailment.sums import rounds_to
from groundscore_core.overlap.numbers import with_arabic_numerals

_SIGN = re.compile(r"[+×*÷/−–-]|\bx\b")
_CLAUSE_END = re.compile(r"[=;；，：]|[,:] ")


def miscalculated(statement: str, passage: str) -> Iterator[Figure]:
    """The results that don't follow from the figures before their `=`.

    Only plain working is read, with no brackets, percentages or change of unit. What the passage says is not checked.
    """
    if "=" not in statement:
        return
    text, figures = with_arabic_numerals(statement), figures_in(statement)
    for equals in re.finditer(r"(?<![<>=!])= ?", text):
        start = max((end.end() for end in _CLAUSE_END.finditer(text, 0, equals.start())), default=0)
        operands = [each for each in figures if start < each.end <= equals.start()]
        result = next((each for each in figures if each.start == equals.end()), None)
        if result is None or len(operands) < 2 or text[operands[0].start : result.end] in passage:
            continue
        working, rest = text[start : equals.start()], _CLAUSE_END.split(text[result.end :])[0]
        signs = [_SIGN.findall(text[first.end : second.start]) for first, second in pairwise(operands)]
        is_plain = len(_SIGN.findall(working)) == len(signs) and all(signs) and not re.search("[)）^²³]", working)
        units = {each.unit for each in (*operands, result)} - {None}
        if not is_plain or _SIGN.search(rest) or len(units) > 1 or any(each.is_share for each in (*operands, result)):
            continue
        if not _gives(operands, [sign for (sign,) in signs], result):
            yield result


def _gives(operands: list[Figure], signs: list[str], result: Figure) -> bool:
    """Whether the working gives the result, or cannot be checked."""
    terms = [operands[0].value]
    for sign, operand in zip(signs, operands[1:], strict=True):
        if sign in "×*x":
            terms[-1] *= operand.value
        elif sign == "÷" and operand.value:
            terms[-1] /= operand.value
        elif sign in "+−":
            terms.append(operand.value if sign == "+" else -operand.value)
        else:
            return True  # A hyphen or a slash may as well mark a range or a choice.
    # A quotient is often rounded up or down to whole things.
    return rounds_to(sum(terms), result) or ("÷" in signs and abs(sum(terms) - result.value) < 1)
