"""Numbers that are written like markers but are intervals, indexes or exponents."""

import re

from groundscore_core.reading.sources import SourceIndex, Target

_CONTEXT = 40
_SURELY_VALUES = re.compile(
    r"(?:\b(?:(?:the|an|closed|open) interval|(?:range|scale|interval) of|(?:returns?|prints?|gives?) (?:the|a) list)"
    r"|[=∈]|[区區][间間][为為是]|[范範][围圍][为為是])[:：]? ?$",
    re.IGNORECASE,
)
# These words also end ordinary sentences, as in "they keep their shape [1, 2]."
_NAMES_VALUES = re.compile(
    r"(?:\b(?:(?:in|within|to|over) the range|the (?:array|vector|tuple)|(?:of|has|with) shape)"
    r"|[区區][间間]|[数數][组組]|向量)[:：]? ?$",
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
_NAME_AND_SUBSCRIPTS = re.compile(r"(?<!\w)\w+(?P<subscripts>(?:\[\w+\])*)$", re.ASCII)
_SUBSCRIPTS = re.compile(r"(?:\[\w+\]){0,4}")
_LOOP_VARIABLE = re.compile(r"\[[ijkmnxy]\]")
_VARIABLE = re.compile(
    r"(?:(?<![0-9A-Za-z])(?:arr|argv|args|nums|lst|vec|buf|obj|xs|my[A-Z][a-z]+"
    r"|[a-z]{3,}(?:List|Array)|[a-z]+_[a-z_]+)|(?<![\w'’./-])(?<!\d )[abvxy])$"
)
# As words these take an article or an adjective, as in "the extracellular matrix[1][2]".
_CONTAINERS = ("matrix", "mat", "array", "grid", "tensor")
_BARE_CONTAINER = re.compile(
    r"(?:^|[^\w\s'’-] ?|[\n\u3400-\u9fff] ?|\b(?:of|in|at|from|into|then|so|if|that|element|value|entry|cell"
    rf"|(?:read|access|use|set|get|print|return)(?:s|es|ing)?) )(?:{'|'.join(_CONTAINERS)})$",
    re.IGNORECASE,
)
_CLAUSE_ENDS = re.compile(r"$|[.,;:!?。，；：！？\n]")
_ASSIGNED = re.compile(r" ?[-+*]?=")
_GOES_ON = re.compile(r"(?:\[\d+\]){0,3}(?: [a-z]|\.[a-z])")
_BASE = re.compile(
    r"(?:(?<![A-Za-z'’])(?:[kcdmnµμ]?m|ft|yd|mi|sec|mc|sin|cos|tan|[a-z]x|[A-Za-zα-ω])|[\d/] ?in|米"
    r"|(?<!\d)(?!(?:1[5-9]|20)\d\d$)\d+|\([^()]*[-+−/][^() ]*(?: \w{1,2})?\))$"
)


def is_values(text: str, start: int, end: int, numbers: list[int], all_known: bool, index: SourceIndex) -> bool:
    """Whether the bracketed numbers at `text[start:end]` are an interval or an array."""
    before = text[max(0, start - _CONTEXT) : start]
    if _SURELY_VALUES.search(before) or _VALUES_AFTER.match(text, end):
        return True
    if _NAMES_VALUES.search(before) and not (all_known and _CLAUSE_ENDS.match(text, end)):
        return True
    # A source's own references, copied into the answer, close a sentence. Its intervals mostly don't.
    if len(numbers) == 2 and not text.startswith((".", "。"), end) and index.holds_interval(*numbers):
        return True
    nested = (before.endswith("[") and text.startswith(",", end)) or _IN_MATRIX.search(before)
    if nested or (_IS.search(before) and _GOES_ON.match(text, end)):
        return True
    from_zero = len(numbers) == 2 and numbers[0] == 0 and numbers[1] % 10 in (0, 1, 5)
    return not all_known and (from_zero or bool(_PERHAPS_VALUES.search(before)))


def is_index(text: str, start: int, end: int, index: SourceIndex) -> bool:
    """Whether the bracketed number at `text[start:end]` indexes a variable in code that has no backticks."""
    before = text[max(0, start - _CONTEXT) : start]
    last = before.rstrip("[]0123456789")[-1:]
    if not (last.isascii() and last.isalpha()) or before[-1].isdigit():
        return False
    name = _NAME_AND_SUBSCRIPTS.search(before, before.rfind(" ") + 1)
    later = _SUBSCRIPTS.match(text, end)
    if name is None or later is None:
        return False
    # A run of subscripts is judged as one, so that `m[0][1]` does not leave a marker behind.
    lead, subscripts = before[: name.start("subscripts")], name["subscripts"] + text[start : later.end()]
    if _VARIABLE.search(lead, name.start()) or _ASSIGNED.match(text, later.end()) or _LOOP_VARIABLE.search(subscripts):
        return True
    if "[0]" in subscripts and _GOES_ON.match(text, later.end()) and not index.find(Target("0", 0)):
        return True
    is_cell = subscripts.count("[") > 1 and not _CLAUSE_ENDS.match(text, later.end())
    return is_cell and lead.endswith(_CONTAINERS) and bool(_BARE_CONTAINER.search(lead))


def is_exponent(text: str, start: int, end: int, digits: str) -> bool:
    """Whether the raised digits at `text[start:end]` are a power or an isotope's mass."""
    before = text[max(0, start - _CONTEXT) : start]
    after = text[end : end + 1]
    if before.endswith(("⁻", "⁺")) or after in ("⁺", "⁻", "⁄"):
        return True
    if after.isascii() and after.isupper() and not (before[-1:].isascii() and before[-1:].strip("( \n")):
        return not before.endswith(("。", "！", "？"))
    return digits.isdecimal() and digits != "1" and bool(_BASE.search(before))
