"""Cutting a view into paragraphs, list items, headings and table rows.

This follows what models write rather than CommonMark, which would lose assertions: it takes indented prose for
code and a paragraph above `---` for a heading, and joins bullets such as `•` and `1、` into one paragraph.
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from groundscore_core.reading.view import HAN, HIDDEN, LITERAL, MARKER, WORD, Span

_PREFIX = re.compile(
    r"[\s\x03>]*+(?P<prefix>(?:(?:#{1,6}\s|[-*+–]\s|[•●▪◦‣·]|\d{1,3}[.)](?:\s|(?=[\x03\u3400-\u9fff]))|\d{1,3}[、．）](?!\d)"
    r"|[(（](?:\d{1,2}|[a-z一二三四五六七八九十])[)）]|[a-z][.)]\s(?![a-z])|[一二三四五六七八九十]{1,3}、|[①-⑳])[\s\x03]*+){0,4})"
)
_LINE = re.compile(r".+")
_LINE_OR_BULLET = re.compile(r".[^\n•]*")
# Text copied from a page or a cell can lose the line break after a list, or before the references.
_LOST_BREAKS = (
    ("•", re.compile(r"\x02(?=(?:It|The|This|These|There|In|If|However|You)\b)")),
    ("References:", re.compile(r"[.\x02] (?=References:)")),
    ("考", re.compile(r"[。\x02](?=[参參]考(?:[资資]料|文[献獻])[:：])")),
)
_RULE = re.compile(r"[-=|: \x03]+")
_CELL = re.compile(r"(?:\\\||[^|])+|(?<=\|)(?=\|)")
_CONTENT = re.compile(r"[^\W_]|[\x01\x02]")
_NUMBER_WITH_MARKER = re.compile(r"\x02+\x03(?= )")
STOPS = tuple(".!?。！？")
_CLOSED = (*STOPS, ":", "：")
_UNFINISHED = re.compile(r"(?:[,，、]|\b(?:the|an?|of|to|in|on|at|by|for|from|with|and|or|is|are|was|were))$")
_CLAUSE_SIGN = re.compile(r"[\d,，:：;；]|\b(?:is|are|was|were|has|have|can|will)\b")
_UNIT = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
_TRAILING = MARKER + HIDDEN + " \t\"”’')）"
OUTLINE = 1
_WRAP_WIDTH = 60
_TITLE_WORDS = 4
_BOLD_TITLE_WORDS = 12


class Line(Struct):
    """A line that holds something. `text` is `view[start:end]`, after the indent and the `prefix` (bullet or #)."""

    start: int
    text: str
    prefix: str
    indent: int
    after_gap: bool
    underlined: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_heading(self) -> bool:
        return self.prefix.startswith("#")


class Block(Struct):
    """A paragraph's line, a list item, a table's header or one of its rows. `line` is the first line that it has.

    A title is a heading, or prose or an item that works as one. A row has `cells`, and its table's `headers`. The
    blocks of one paragraph, list or table share `paragraph`.
    """

    kind: Literal["prose", "item", "header", "row"]
    start: int
    end: int
    paragraph: int
    line: Line
    is_title: bool = False
    cells: list[Span] = []
    headers: list[Span] = []

    @property
    def is_fragment(self) -> bool:
        return self.end == self.line.end and last_sign(self.line.text) not in _CLOSED


def split_lines(view: str) -> list[Line]:
    lines: list[Line] = []
    previous_end = 0
    for match in _stretches(view):
        start, end = match.span()
        if not _CONTENT.search(view, start, end):
            if lines and start - previous_end == 1 and is_rule(match[0]):
                lines[-1].underlined, previous_end = True, end
            continue
        prefix = _PREFIX.match(view, start, end)
        assert prefix is not None
        opening = prefix.end() if _CONTENT.search(view, prefix.end(), end) else prefix.start("prefix")
        bullet = view[prefix.start("prefix") : opening]
        indent = len(match[0]) - len(match[0].lstrip())
        lines.append(Line(opening, view[opening:end].rstrip(), bullet, indent, start - previous_end > 1))
        previous_end = end
    return lines


def is_bare(view: str) -> bool:
    """Whether some lines of a view hold nothing but their bullets and markup."""
    return not any(_CONTENT.search(_PREFIX.sub("", line, 1)) for line in view.split("\n"))


def is_rule(line: str) -> bool:
    """Whether a line of a view underlines a heading or a table's header."""
    return bool(_RULE.fullmatch(line) and line.strip(" \x03"))


def _stretches(view: str) -> Iterator[re.Match[str]]:
    start, line = 0, _LINE_OR_BULLET if "•" in view else _LINE
    lost_breaks = [match.end() for sign, pattern in _LOST_BREAKS if sign in view for match in pattern.finditer(view)]
    for end in [*sorted(lost_breaks), len(view)]:
        yield from line.finditer(view, start, end)
        start = end


def group_blocks(view: str, lines: list[Line]) -> list[Block]:
    blocks: list[Block] = []
    for at, line in enumerate(lines):
        following = lines[at + 1] if at + 1 < len(lines) else None
        last = blocks[-1] if blocks else None
        table = last if last and last.kind in ("header", "row") else None
        if "|" in line.text and (table or line.underlined or line.text.startswith("|")):
            blocks.append(_table_block(line, following, table, at))
        elif last and _hand_back_markers(line, lines[at - 1], last):
            continue
        elif last and not table and _runs_on(last, line) and _is_wrapped(lines[at - 1], line):
            last.end = line.end
        else:
            kind: Literal["item", "prose"] = "item" if line.prefix and not line.is_heading else "prose"
            is_title = line.is_heading or _is_title(view, line, following)
            joins = last and not (table or is_title) and (last.kind == kind == "item" or _runs_on(last, line))
            blocks.append(Block(kind, line.start, line.end, last.paragraph if last and joins else at, line, is_title))
    return blocks


def _runs_on(block: Block, line: Line) -> bool:
    return not (block.is_title or line.after_gap or line.prefix)


def _table_block(line: Line, following: Line | None, above: Block | None, at: int) -> Block:
    cells = _cells(line)
    has_rows = following is not None and "|" in following.text
    if has_rows and (line.underlined or (above is None and _could_head_table(line))):
        return Block("header", line.start, line.end, at, line, headers=cells)
    paragraph, headers = (above.paragraph, above.headers) if above else (at, [])
    return Block("row", line.start, line.end, paragraph, line, cells=cells, headers=headers)


def _cells(line: Line) -> list[Span]:
    return [(line.start + cell.start(), line.start + cell.end()) for cell in _CELL.finditer(line.text)]


def _could_head_table(line: Line) -> bool:
    return MARKER not in line.text and not any(map(str.isdigit, line.text))


def _hand_back_markers(line: Line, previous: Line, block: Block) -> bool:
    """Give the block above the markers that open this line and belong to it. True if that leaves nothing."""
    if not WORD.search(line.text) and LITERAL not in line.text:
        block.end = line.end
        return True
    # A citation tool that splits at full stops writes "The steps are:\n1[2]. Open it", and means the lead-in.
    if (number := _NUMBER_WITH_MARKER.match(line.text)) and previous.text.endswith(":"):
        block.end = line.start + number.end()
        line.start, line.text, line.prefix = block.end, line.text[number.end() :], "1."
    return False


def _is_wrapped(previous: Line, line: Line) -> bool:
    ending = previous.text.rstrip(_TRAILING)
    if _UNFINISHED.search(ending[-6:]):
        return True
    if ending.endswith(_CLOSED):
        return False
    if line.text[0].islower():
        return not previous.text.endswith(MARKER) or line.text.startswith(("and ", "or ", "but ", "which "))
    width = len(previous.text) * (1 if previous.text.isascii() else 2)
    return width >= _WRAP_WIDTH and not previous.text.endswith((MARKER, HIDDEN))


def _is_title(view: str, line: Line, following: Line | None) -> bool:
    """Whether a line with no # works as a heading: a few words with no stop, above the text that they name."""
    if following is None or len(line.text) > 120 or line.text.rstrip(_TRAILING).endswith(_CLOSED):
        return False
    if not line.text.strip(LITERAL):
        return False  # It is display maths, or a URL.
    if following.underlined and "|" in following.text and not line.prefix:
        return True  # It is a table's caption.
    # A numbered line may head bullets at its own indent, and 一、 may head any other list.
    in_one_list = line.prefix and following.prefix and following.indent <= line.indent
    if in_one_list and rank(following.prefix) <= rank(line.prefix):
        return False
    words = len(_UNIT.findall(line.text))
    emphasised = line.text.endswith(HIDDEN) and HIDDEN in view[max(0, line.start - 8) : line.start]
    if line.prefix and rank(line.prefix) == OUTLINE:
        return words <= _BOLD_TITLE_WORDS
    ends_list = line.prefix and not following.prefix and following.indent <= line.indent
    if ends_list and (following.after_gap or not emphasised):
        return False
    if emphasised and HIDDEN not in line.text.rstrip(HIDDEN):
        return words <= _BOLD_TITLE_WORDS and (words <= 2 or not _CLAUSE_SIGN.search(line.text))
    above_prose = following.text.rstrip(_TRAILING).endswith(_CLOSED)
    heads_text = line.underlined or bool(following.prefix) or (above_prose and MARKER not in line.text)
    return heads_text and words <= _TITLE_WORDS and not _CLAUSE_SIGN.search(line.text)


def rank(prefix: str) -> int:
    """How high a kind of bullet stands: #, then 一、, then numbers and letters, then dots and dashes."""
    if prefix.startswith("#"):
        return 0
    if prefix[0] in "一二三四五六七八九十":
        return OUTLINE
    return 2 if WORD.search(prefix) else 3


def last_sign(text: str) -> str:
    """The last character of some view, before any markers, markup and closing quotes."""
    return text.rstrip(_TRAILING + "\n")[-1:]
