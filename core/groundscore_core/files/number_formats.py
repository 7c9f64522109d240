"""A number as a spreadsheet shows it. Formats are those of ECMA-376, part 1, sections 18.8.30 and 18.8.31."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

_LONGEST_FORMAT = 255
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|[0#?][0#?,.]*|\.[0#?]+,*|.', re.IGNORECASE | re.DOTALL)
_DIGITS = re.compile(r"(?P<whole>(?:[0#?](?:,?[0#?])*)?)(?:\.(?P<decimals>[0#?]*))?(?P<thousands>,*)")
_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def plain_number(value: float) -> str:
    # A workbook stores every number as a float, the id 7 included.
    return str(int(value)) if value.is_integer() else f"{value:.15g}"


def formatted_number(value: float, code: str) -> str | None:
    """The number in this format.

    None for a format that is not followed here, such as a fraction, an exponent or one with conditions.
    """
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_FORMAT]):
        if token == ";":
            sections.append([])
        elif token.startswith("[") and not token.startswith("[$") and not _COLOUR.fullmatch(token):
            return None
        else:
            sections[-1].append(token)
    # The sections are for positive numbers, negative numbers and zero. A section of its own writes its own sign.
    at = 1 if value < 0 else 2 if value == 0 else 0
    has_own = at < len(sections) and "@" not in sections[at]
    shown = _by_section(abs(value), sections[at if has_own else 0])
    return f"-{shown}" if shown and value < 0 and not has_own else shown


def _by_section(value: float, tokens: list[str]) -> str | None:
    pieces, numbers = [], 0
    for token in tokens:
        if token.lower() in ("general", "@"):
            pieces.append(plain_number(value))
        elif token[0] in "0#?." and token != ".":
            numbers += 1
            if numbers > 1 or not (digits := _DIGITS.fullmatch(token)):
                return None
            pieces.append(_digits(Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%")), digits))
        elif token.isascii() and token.isalpha():
            return None
        else:
            pieces.append(_literal(token))
    # Some formats hide the number, and an empty cell would lose it.
    return "".join(pieces).strip() or None


def _digits(value: Decimal, pattern: re.Match[str]) -> str:
    whole, decimals = pattern["whole"], pattern["decimals"] or ""
    rounded = _ROUNDING.quantize(value.scaleb(-3 * len(pattern["thousands"])), Decimal(1).scaleb(-len(decimals)))
    before, _, after = f"{rounded:f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    if "," in whole:
        before = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", before)
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{before}.{after}" if after else before


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # A colour, or padding.
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")
