"""Markdown as the HTML of its blocks, and the stretches of text between them.

The parser only says where things are. It reads a masked copy, and none of what it returns is ever written to a page:
tags come from the tables below, and text is given as offsets into the original.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark
from markupsafe import Markup

from groundscore_service.console.formats import is_web_address

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_LONGEST_LINK = 2_300

# Each mask keeps the length. The last leaves only ASCII, so that the parser's byte offsets are code points. It also
# lets bold end on Chinese punctuation, as in **票价：**九元, which CommonMark does not.
_MASKS = [
    # HTML, entities, images and definitions such as "[1]: https://…" stay text.
    (re.compile(r"[<&]|!\[|(?<=\]):"), "%"),
    # So do the signs in 2*3*4, in 长*宽*高, in 138****5678 and in 3~5天.
    (re.compile(r"(?<=[\w%)）])\*(?=[\w(（])|(?<=\d)\*+(?=\d)|(?<!~)~(?!~)"), "%"),
    (re.compile(r"(?:[:%.]|(?<=\d)\])(?=\*\*[^\x00-\x7f])"), "x"),
    # Models mean a rule by this, and not that the paragraph above is a heading.
    (re.compile(r"^-{3,}(?=\r?$)", re.MULTILINE), "*"),
    (re.compile(r"•(?= )"), "-"),
    (re.compile(r"[^\t\n\r -~]"), "x"),
]
_NOT_SYNTAX = re.compile(r"[^\s*_~`#>|+=:\\•-]")
_ITEM_NUMBER = re.compile(r"[\s>]*(\d{1,9})[.)]")
_FENCE = re.compile(r"\s*[`~]+ *([^\r\n]*)")


class Element(NamedTuple):
    opening: str
    closing: str


class TextPiece(NamedTuple):
    """The text from `start` to `end`, and the inline elements that it stands in, outermost first."""

    start: int
    end: int
    within: tuple[Element, ...] = ()


def element(tag: str, attributes: str = "") -> Element:
    return Element(f"<{tag} {attributes}>" if attributes else f"<{tag}>", f"</{tag}>")


_CODE, _LANGUAGE = element("code"), element("small")
_INLINE = {"Strong": element("strong"), "Emphasis": element("em"), "Strikethrough": element("del")}
_BLOCKS = {
    "Paragraph": element("p"),
    "BlockQuote": element("blockquote"),
    "CodeBlock": element("pre"),
    "Item": element("li"),
    "Table": Element('<div class="rows" tabindex="0"><table>', "</table></div>"),
    "TableHead": element("tr"),
    "TableRow": element("tr"),
}


def parse(text: str, masked: str | None = None) -> Iterator[Markup | TextPiece]:
    """Parse Markdown into balanced tags and, in order, all its text apart from Markdown's own signs.

    `masked` is the text with letters in place of anything that must not be read as Markdown, such as maths.
    """
    masked = masked or text
    for pattern, filler in _MASKS:
        masked = _overwrite(masked, pattern, filler)
    walk = _Walk(text, masked)
    for event, place in pyromark.events_with_range(masked, options=_OPTIONS):
        yield from walk.take(event, place["start"], place["end"])
    yield from walk.passed_over(len(text))


def _overwrite(text: str, pattern: re.Pattern[str], filler: str) -> str:
    return pattern.sub(lambda found: filler * len(found[0]), text)


def _named(event: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a dictionary from a name to its details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Walk:
    """Follows the parser's events. `_done` is how much of the text has been given out or known as syntax."""

    def __init__(self, text: str, masked: str) -> None:
        self._text, self._masked, self._done = text, masked, 0
        self._blocks: list[Element] = []
        # For each inline element that is open, all that its text stands in.
        self._inline: list[tuple[Element, ...]] = [()]
        self._link: Element | None = None
        self._alignments: tuple[str, ...] = ()
        self._column, self._cell = 0, "td"

    def take(self, event: Any, start: int, end: int) -> Iterator[Markup | TextPiece]:
        kind, details = _named(event)
        if kind == "End":
            yield from self._close(_named(details)[0], end)
            return
        yield from self.passed_over(start)
        if kind == "Start":
            yield from self._open(*_named(details), start, end)
        elif kind == "Rule":
            yield Markup("<hr>")
        elif kind == "Code":
            ticks = end - start - len(self._masked[start:end].lstrip("`"))
            yield from self._give(start + ticks, end - ticks, _CODE)
        else:
            yield from self._give(start if kind == "Text" else end - 1, end)

    def passed_over(self, until: int) -> Iterator[TextPiece]:
        """Whatever the parser dropped, unless it is only syntax."""
        if _NOT_SYNTAX.search(self._text, self._done, until):
            yield from self._give(self._done, until)
        self._done = max(self._done, until)

    def _give(self, start: int, end: int, *inner: Element) -> Iterator[TextPiece]:
        start, self._done = max(start, self._done), max(end, self._done)
        if start < end:
            yield TextPiece(start, end, (*self._inline[-1], *inner))

    def _open(self, name: str, details: Any, start: int, end: int) -> Iterator[Markup | TextPiece]:
        if name == "Link":
            self._link = self._safe_link(details["dest_url"], start, end)
            self._enter(self._link)
            if self._link:
                self._done = start + 1
        elif name in _INLINE:
            self._enter(_INLINE[name])
        else:
            self._blocks.append(self._block(name, details, start))
            yield Markup(self._blocks[-1].opening)
            if name == "CodeBlock" and details != "Indented" and (fence := _FENCE.match(self._masked, start)):
                yield from self._give(*fence.span(1), _LANGUAGE)

    def _close(self, name: str, end: int) -> Iterator[Markup | TextPiece]:
        if name == "Link" and self._link:
            self._done = end
        elif name == "TableRow" and (surplus := list(self.passed_over(end))):
            yield Markup("<td>")
            yield from surplus
            yield Markup("</td>")
        yield from self.passed_over(end)
        if name == "Link" or name in _INLINE:
            self._inline.pop()
        else:
            yield Markup(self._blocks.pop().closing)

    def _enter(self, inner: Element | None) -> None:
        outer = self._inline[-1]
        self._inline.append((*outer, inner) if inner and inner not in outer else outer)

    def _safe_link(self, masked_url: str, start: int, end: int) -> Element | None:
        """The element for a link.

        It is None for a link that is to be shown as it was written: one to no web page, or with no words, or a title.
        """
        url_start = end - 1 - len(masked_url)
        has_words = end - start <= _LONGEST_LINK and self._text[start + 1 : url_start - 2].strip()
        if not (has_words and self._masked.startswith(f"]({masked_url})", url_start - 2)):
            return None
        url = self._text[url_start : end - 1]
        attributes = Markup('href="{0}" title="{0}" rel="noreferrer noopener" target="_blank"').format(url)
        return element("a", attributes) if is_web_address(url) else None

    def _block(self, name: str, details: Any, start: int) -> Element:
        if name == "Heading":
            # The page has the first two levels.
            return element("h3" if details["level"] in ("H1", "H2") else "h4")
        if name == "List":
            return element("ul" if details is None else "ol")
        if name == "Item" and (number := _ITEM_NUMBER.match(self._masked, start)):
            self._done = number.end()
            return element("li", f'value="{number[1]}"')
        if name == "TableCell":
            self._column += 1
            return element(self._cell, 'class="num"' if self._alignments[self._column - 1] == "Right" else "")
        if name == "Table":
            self._alignments = details
        elif name in ("TableHead", "TableRow"):
            self._column, self._cell = 0, "th" if name == "TableHead" else "td"
        return _BLOCKS[name]
