"""Which headings, lead-ins and parent items each block stands under."""

import re

from msgspec import Struct

from groundscore_core.reading.blocks import OUTLINE, Block, last_sign, rank
from groundscore_core.reading.view import HIDDEN

COLONS = (":", "：")
# A lead-in may also end with a full stop: "These items cannot be returned."
POINTS_AHEAD = re.compile(
    r"\b(?:follow(?:s|ing)|these|below|here(?:'s| are| is))\b|[以如]下|下[列面表]|[这這][些几幾]", re.IGNORECASE
)

_OUTLINE_LEVEL = 7
_PLAIN_TITLE_LEVEL = 8
_DEEPEST = 6


class _Parent(Struct):
    at: int
    block: Block
    first_child: Block


def find_parents(view: str, blocks: list[Block], before_code: set[int]) -> list[tuple[int, ...]]:
    """For each block, the positions of the blocks that it stands under, outermost first.

    `before_code` are the positions of those that a code block follows. A lead-in among them introduces that code.
    """
    parents: list[tuple[int, ...]] = []
    open_parents: list[_Parent] = []
    leading_in = [last_sign(view[block.start : block.end]) in COLONS for block in blocks]
    section_ends = _section_ends(blocks, leading_in)
    for at, (block, leads_in) in enumerate(zip(blocks, leading_in, strict=True)):
        while open_parents and not _holds(open_parents[-1], block, at in section_ends, leads_in):
            open_parents.pop()
        parents.append(tuple(parent.at for parent in open_parents[-_DEEPEST:]))
        if at + 1 < len(blocks) and _opens(block, blocks[at + 1], leads_in and at not in before_code):
            open_parents.append(_Parent(at, block, blocks[at + 1]))
    return parents


def _section_ends(blocks: list[Block], leading_in: list[bool]) -> set[int]:
    """The paragraphs after a list or table that no longer stand under a title without #.

    Those are lead-ins, and what follows the last section's list, unless earlier sections go on in prose too.
    """
    titles = [at for at, block in enumerate(blocks) if _level(block)]
    paragraphs = [
        at
        for at, block in enumerate(blocks)
        if block.kind == "prose" and block.line.after_gap and not block.is_title and blocks[at - 1].kind != "prose"
    ]
    go_on = titles and any(titles[0] < at < titles[-1] and not leading_in[at] for at in paragraphs)
    return {at for at in paragraphs if leading_in[at] or not go_on}


def _opens(block: Block, following: Block, leads_in: bool) -> bool:
    """Whether the next block stands under this one."""
    if block.kind in ("header", "row"):
        return False
    if level := _level(block):
        next_level = _level(following)
        return next_level == 0 or next_level > level
    if block.kind == "item":
        is_sibling = following.kind == "item" and _depth(following) == _depth(block)
        is_prose = following.kind != "item" and not _level(following)
        return _is_inside(following, block) or (leads_in and is_sibling) or (is_prose and (leads_in or block.is_title))
    continues_list = following.kind == "item" and block.line.indent > following.line.indent
    return leads_in or (following.kind != "prose" and not _level(following) and not continues_list)


def _holds(parent: _Parent, block: Block, ends_section: bool, leads_in: bool) -> bool:
    """Whether a block that comes after the parent's first child still stands under the parent."""
    own, first = parent.block, parent.first_child
    if block is first:
        return True
    level = _level(own)
    if block_level := _level(block):
        if level:
            return block_level > level
        return own.kind == "prose" and 0 < _level(first) <= block_level
    if level:
        return level < _PLAIN_TITLE_LEVEL or not ends_section or block.line.indent > own.line.indent
    if own.kind == "item":
        return _item_holds(own, first, block, leads_in)
    if first.kind == "prose" and not _level(first):
        is_bold_label = HIDDEN in own.line.text[-2:] and own.line.start > 0 and not own.line.text[:-3].count(HIDDEN)
        goes_on = block.paragraph == first.paragraph or is_bold_label or (first.is_fragment and block.is_fragment)
        return goes_on and not leads_in
    return block.kind != "prose" or block.line.indent > own.line.indent


def _item_holds(item: Block, first: Block, block: Block, leads_in: bool) -> bool:
    if _is_inside(block, item):
        return True
    if first.kind == "item":
        # A list may be written flat, with "- Not covered:" as one of its items.
        return block.kind == "item" and _depth(first) == _depth(block) == _depth(item) and not leads_in
    return block.kind != "item" and block.paragraph == first.paragraph


def _is_inside(block: Block, item: Block) -> bool:
    if block.kind == "item":
        return _depth(block) > _depth(item)
    return block.line.indent > item.line.indent and not block.line.is_heading


def _depth(item: Block) -> tuple[int, int]:
    # The indent is halved, since some models add one space to align "9." with "10.".
    return item.line.indent // 2, rank(item.line.prefix)


def _level(block: Block) -> int:
    """A heading's level from 1 down, and 0 for any other block. A title within a list is nested as an item is."""
    if not block.is_title:
        return 0
    if block.line.is_heading:
        return block.line.prefix.count("#")
    if block.kind == "item":
        return _OUTLINE_LEVEL if rank(block.line.prefix) == OUTLINE else 0
    return 0 if block.line.indent > 1 else _PLAIN_TITLE_LEVEL
