"""The marker styles. To add one, add an entry to STYLES, and its name to `MarkerStyle` if that is new."""

import re
from collections.abc import Callable

from msgspec import Struct

from groundscore_core.reading import links, names, parentheses
from groundscore_core.reading.lookalikes import is_exponent, is_index, is_values
from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.view import URL
from groundscore_schemas.reading import MarkerStyle

Reader = Callable[[re.Match[str], SourceIndex], list[Target]]


class Style(Struct, frozen=True):
    """One way of writing markers, and how to read it.

    `pattern` runs only on answers that hold one of `signs`. `read` gives no targets where a match is no marker.

    A style that prose also uses has `only_if`. Unless it is asked for by name, it is tried only where that holds and
    no earlier style found a marker.
    """

    name: MarkerStyle
    signs: tuple[str, ...]
    pattern: re.Pattern[str]
    read: Reader
    only_if: Callable[[str, SourceIndex], bool] | None = None


_NUMBER_OR_RANGE = re.compile(r"(\d+)(?: ?[-–—~～] ?[^\d\s,，、;；]{0,10} ?(\d+))?")
_LOCATOR = r"(?:[,，:] ?(?:(?:pp?\.|pages?|para\.?|section|§) ?[\d.–-]+|第 ?\d+ ?[页頁])|#page=\d+)"
_LOCATORS = re.compile(_LOCATOR, re.IGNORECASE)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_TURN = re.compile(r"turn\d{1,4}[a-z]{1,12}(\d{1,4})")
_RANGE_PAST_SOURCES = 20
_FIRST_YEAR = 1000


def _numbers(label: str = "") -> str:
    """The pattern of a list such as `1, 3-5`, in which each number may repeat the label."""
    one = rf"\d{{1,9}}{_LOCATOR}?"
    return rf"{label}(?P<ids>{one}(?: ?(?:[,，、;；&和及–—~～-]|,? ?and) ?(?:{label})?{one}){{0,199}})"


def _bracketed(inside: str, opening: str = r"\[【［〔", closing: str = r"\]】］〕") -> re.Pattern[str]:
    return re.compile(rf"[{opening}](?:(?<=\[)(\[))? ?{inside} ?\\?[{closing}](?(1)\])", re.IGNORECASE)


def _targets(ids: str, index: SourceIndex, first: int = 1) -> list[Target]:
    if ids.isdecimal():
        return [Target(str(int(ids)), int(ids), first)]
    targets = []
    for match in _NUMBER_OR_RANGE.finditer(_LOCATORS.sub("", ids)):
        low, high = int(match[1]), int(match[2] or match[1])
        if not 0 <= high - low < len(index.sources) + _RANGE_PAST_SOURCES:
            targets.append(Target(match[0]))
            continue
        index.citation_limit.spend(high - low - 1)
        targets += [Target(str(number), number, first) for number in range(low, high + 1)]
    return targets


def _counted_from(first: int) -> Reader:
    return lambda match, index: _targets(match["ids"], index, first)


def _known_numbers(match: re.Match[str], index: SourceIndex) -> list[Target]:
    # With no brackets, "according to Document 9" may be the name of a document that is no source.
    return [target for target in _targets(match["ids"], index) if index.find(target)]


def _bare_numbers(match: re.Match[str], index: SourceIndex) -> list[Target]:
    ids = match["ids"]
    if ids.isdecimal():
        target = Target(str(number := int(ids)), number)
        is_year = number >= _FIRST_YEAR and not index.find(target)
        return [] if is_year or is_index(match.string, *match.span(), index) else [target]
    if index.named(ids):
        return [Target(ids)]
    targets = _targets(ids, index)
    written = [int(number) for number in re.findall(r"\d+", ids)]
    all_known = all(index.find(target) for target in targets)
    are_years = written[0] >= _FIRST_YEAR and not all_known
    return [] if are_years or is_values(match.string, *match.span(), written, all_known, index) else targets


def _numbers_in_parentheses(match: re.Match[str], index: SourceIndex) -> list[Target]:
    return _targets(match["ids"], index) if parentheses.stands_as_marker(match) else []


def _superscript(match: re.Match[str], index: SourceIndex) -> list[Target]:
    digits = match["ids"].translate(_RAISED)
    bracketed = match[0][0] in "⁽["
    return [] if not bracketed and is_exponent(match.string, *match.span(), digits) else _targets(digits, index)


def _assistants(match: re.Match[str], index: SourceIndex) -> list[Target]:
    if match["result"]:
        return [Target(match["id"], int(match["result"]), first=0, title=match["file"])]
    return _targets(match["id"], index) if match["id"].isdecimal() else [Target(match["id"])]


def _chatgpt(match: re.Match[str], index: SourceIndex) -> list[Target]:
    named = [Target(turn[0], int(turn[1]), first=0) for turn in _TURN.finditer(match[0])]
    return named or [Target(name) for name in match[0][:-1].split("\ue202")[1:] if name]


def _footnote_name(match: re.Match[str], index: SourceIndex) -> list[Target]:
    return [Target(match["id"])]


def _graphrag(match: re.Match[str], index: SourceIndex) -> list[Target]:
    return [Target(number, int(number)) for number in re.findall(r"\d{1,9}", match["tables"])]


def _always(view: str, index: SourceIndex) -> bool:
    return True


def _never(view: str, index: SourceIndex) -> bool:
    return False


_OPEN = ("[", "【", "［", "〔")
_PARENTHESIS = ("(", "（")
_DIGITS = "[⁰¹²³⁴⁵⁶⁷⁸⁹]"
_SOURCE_LABEL = rf"(?:see |[参參]?[见見])?{names.SOURCE_WORD}[.:：]? ?[#_-]?"
_SOURCE_TITLE = r"(?:[:：] ?[^\d\s()（）\[\]【】][^()（）\[\]【】:：\n\x02]{0,80})?"
_ATTRIBUTED = re.compile(
    rf"(?:(?<=ccording to )|(?<=根[据據])){_numbers(_SOURCE_LABEL)}(?=[,，]|[.。](?!\d))", re.IGNORECASE
)

# Each style hides what it reads from the later ones, so the particular come before the general.
STYLES = (
    Style("link", ("](",), links.MARKDOWN_LINK, links.read_link),
    Style("link", ("<a ",), links.HTML_LINK, links.read_link),
    Style("link", ("://",), re.compile(URL), links.read_url),
    Style("chatgpt", ("\ue200",), re.compile("\ue200(?:file)?cite\ue202[^\ue200\ue201]{1,2000}\ue201"), _chatgpt),
    Style("chatgpt", ("citeturn",), re.compile(rf"(?:file)?cite(?:{_TURN.pattern})+"), _chatgpt),
    Style(
        "assistants",
        ("†",),
        _bracketed(r"(?P<id>\d{1,9}:(?P<result>\d{1,9})|[^†【\[\n]{1,100})†(?P<file>[^】\]†\n]{0,300})"),
        _assistants,
    ),
    Style("superscript", ("<sup>",), re.compile(rf"<sup> ?{_numbers()} ?</sup>"), _superscript),
    Style("superscript", ("^",), re.compile(rf"(?<!\[)\^{_numbers()}\^(?![\w\]])"), _superscript),
    Style("source", ("<cite>", "<ref>"), re.compile(rf"<(cite|ref)>\[?{_numbers()}\]?</\1>"), _counted_from(1)),
    Style("bracket", _OPEN, _bracketed(_numbers()), _bare_numbers),
    Style("footnote", ("[^",), _bracketed(_numbers(r"\^") + r"\^?"), _counted_from(1)),
    Style("footnote", ("[^",), re.compile(r"\[\^(?!\w-\w)(?P<id>[\w.-]{1,100})\]"), _footnote_name),
    Style("azure", _OPEN, _bracketed(_numbers("doc[ _]?")), _counted_from(1)),
    Style("ragflow", _OPEN, _bracketed(_numbers("ID[:：]? ?")), _counted_from(0)),
    Style("ragflow", ("$$",), re.compile(r"##(?P<ids>\d{1,9})\$\$"), _counted_from(0)),
    Style("deepseek", _OPEN, _bracketed(_numbers("citation[:：] ?")), _counted_from(1)),
    Style("qwen", _OPEN, _bracketed(_numbers("ref_")), _counted_from(1)),
    Style("graphrag", ("[Data:",), re.compile(r"\[Data: ?(?P<tables>[A-Z][a-z]+ ?\([^\[\]\n]{1,600})\]"), _graphrag),
    Style(
        "source", ("{{",), re.compile(rf"\{{\{{ ?{_numbers(_SOURCE_LABEL)} ?\}}\}}", re.IGNORECASE), _counted_from(1)
    ),
    Style("source", ("citation_id=",), re.compile(r'\{\w{1,40} citation_id="(?P<ids>\d{1,9})"\}'), _counted_from(1)),
    Style("id", _OPEN, names.IN_BRACKETS, names.read_known_names),
    Style("id", _PARENTHESIS, names.IN_PARENTHESES, names.read_known_names),
    Style(
        "source",
        _OPEN + _PARENTHESIS,
        _bracketed(_numbers(_SOURCE_LABEL) + _SOURCE_TITLE, r"\[【［(（", r"\]】］)）"),
        _counted_from(1),
    ),
    Style("source", ("ccording to ", "根据", "根據"), _ATTRIBUTED, _known_numbers),
    Style("id", _OPEN, names.IN_BRACKETS, names.read_unknown_names),
    Style("id", _PARENTHESIS, names.IN_PARENTHESES, names.read_unknown_names),
    Style(
        "superscript",
        tuple("⁰¹²³⁴⁵⁶⁷⁸⁹"),
        re.compile(rf"([⁽\[])?(?P<ids>{_DIGITS}{{1,9}}(?:[,˒⁻–-]{_DIGITS}{{1,9}}){{0,199}})(?(1)[⁾\]])"),
        _superscript,
    ),
    Style("source", ("[S", "[D", "【S", "【D"), _bracketed(_numbers("(?-i:[SD])")), _counted_from(1), _always),
    Style(
        "author_year",
        ("(", "（", "["),
        parentheses.AUTHOR_YEARS,
        parentheses.read_author_years,
        parentheses.authors_cite,
    ),
    # Nothing in an answer tells these from quantities, as in "screws (8) and hinges (2)."
    Style("parenthesis", _PARENTHESIS, parentheses.NUMBERS, _numbers_in_parentheses, _never),
)
