"""Numbers that are written like markers but are intervals, indexes or exponents."""

import re

_CONTEXT = 40
_SURELY_VALUES = re.compile(
    r"(?:\b(?:(?:the|an|closed|open) interval|(?:in|within|to|over) the range(?: of)?|(?:range|scale|interval) of"
    r"|the (?:array|vector|tuple)|shape"
    r"|(?:returns?|prints?|gives?) (?:the|a) list)|[=∈]"
    r"|[区區][间間][为為是]?|[范範][围圍][为為是]|[数數][组組]|向量)[:：]? ?$",
    re.IGNORECASE,
)
_PERHAPS_VALUES = re.compile(
    r"(?:\b(?:interval|range|between|within|over|in|on|to|of|is|are|be|as|like|array|list|vector|returns?|gives?"
    r"|prints?)"
    r"|[在为為是于於到]|[范範][围圍]|列表|返回|取值)[:：]? ?$",
    re.IGNORECASE,
)
_IS = re.compile(r"\b(?:is|equals|returns|becomes) $")
_IN_MATRIX = re.compile(r"\[\[[\d, ]+\](?:, ?\[[\d, ]+\])*, ?$")
_VALUES_AFTER = re.compile(r" ?(?:之[间間]|[区區][间間]|的?[范範][围圍][内內]|(?:range|interval|scale)\b)")
_VARIABLE = re.compile(
    r"(?:(?<![0-9A-Za-z])(?:arr|argv|args|nums|lst|vec|buf|obj|xs|my[A-Z][a-z]+|[a-z]+_[a-z_]+)"
    r"|(?<![\w'’./-])(?<!\d )[abvxy])(?:\[\w+\])*$"
)
_USED_AS_VALUE = re.compile(r"(?:\[\d+\]){0,3} ?[-+*]?=")
_GOES_ON = re.compile(r"(?:\[\d+\]){0,3}(?: [a-z]|\.[a-z])")
_BASE = re.compile(
    r"(?:(?<![A-Za-z'’])(?:[kcdmnµμ]?m|ft|yd|mi|sec|mc|sin|cos|tan|[a-z]x|[A-Za-zα-ω])|[\d/] ?in|米"
    r"|(?<!\d)(?!(?:1[5-9]|20)\d\d$)\d+|\([^()]*[-+−/][^() ]*(?: \w{1,2})?\))$"
)


def is_values(text: str, start: int, end: int, numbers: list[int], all_known: bool) -> bool:
    """Whether the bracketed numbers at `text[start:end]` are an interval or an array."""
    before = text[max(0, start - _CONTEXT) : start]
    if _SURELY_VALUES.search(before) or _VALUES_AFTER.match(text, end):
        return True
    nested = (before.endswith("[") and text.startswith(",", end)) or _IN_MATRIX.search(before)
    if nested or (_IS.search(before) and _GOES_ON.match(text, end)):
        return True
    from_zero = len(numbers) == 2 and numbers[0] == 0 and numbers[1] % 10 in (0, 1, 5)
    return not all_known and (from_zero or bool(_PERHAPS_VALUES.search(before)))


def is_index(text: str, start: int, end: int, number: int) -> bool:
    """Whether the bracketed number at `text[start:end]` indexes a variable in code that has no backticks."""
    last = text[start - 1 : start]
    if not (last.isascii() and (last.isalpha() or last == "]")):
        return False
    before = text[max(0, start - _CONTEXT) : start]
    if _USED_AS_VALUE.match(text, end) or _VARIABLE.search(before, max(0, before.rfind(" "))):
        return True
    return number == 0 and last != "]" and bool(_GOES_ON.match(text, end))


def is_exponent(text: str, start: int, end: int, digits: str) -> bool:
    """Whether the raised digits at `text[start:end]` are a power or an isotope's mass."""
    before = text[max(0, start - _CONTEXT) : start]
    after = text[end : end + 1]
    if before.endswith(("⁻", "⁺")) or after in ("⁺", "⁻", "⁄"):
        return True
    if after.isascii() and after.isupper() and not (before[-1:].isascii() and before[-1:].strip("( \n")):
        return not before.endswith(("。", "！", "？"))
    return digits.isdecimal() and digits != "1" and bool(_BASE.search(before))
