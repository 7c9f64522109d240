"""Controls: gold pairs changed in ways that must not change their label."""

from itertools import cycle

from msgspec.structs import replace

from groundscore_schemas import limits
from groundscore_schemas.gold import PairText, Passage
from groundscore_schemas.items import Language
from groundscore_schemas.meta import Control

PROBED_PAIRS = 200

_LEAST_PADDING, _MOST_PADDING = 2_000, 8_000
_DISTRACTORS = 3
# Printer's matter, with no name, number or negation, so that it supports and contradicts nothing.
_ENGLISH = (
    "This page is laid out for reading on a screen as well as on paper.",
    "Headings are set in a slightly heavier type than the paragraphs beneath them.",
    "The margins leave some room for a reader's own pencil marks.",
    "Line spacing stays the same from the top of a page to its foot.",
    "Longer paragraphs may run over onto the following page.",
    "A thin rule sometimes separates a section from the next.",
    "Printed copies can look a little different from the screen version.",
    "The typeface was chosen to stay legible at small sizes.",
    "Page breaks fall wherever the layout happens to put them.",
    "Readers are welcome to skim the parts that are familiar to them.",
    "Indented lines mark the start of a fresh paragraph.",
    "Blank space at the end of a section is left on purpose.",
)
_CHINESE = (
    "本页的版式兼顾屏幕阅读与纸面阅读。",
    "标题所用的字体比正文略粗。",
    "页边留有空白，方便读者随手批注。",
    "行距从页首到页尾保持相同。",
    "较长的段落可能延续到下页。",
    "各节之间有时以细线隔开。",
    "打印出来的效果与屏幕显示可能略有差别。",
    "所选字体在字号较小时依然清晰。",
    "分页的位置由排版自然决定。",
    "读者可以略过自己已经熟悉的部分。",
    "缩进表示新段落的开始。",
    "每节末尾的空白是有意保留的。",
)


def has_room(text: PairText) -> bool:
    """Whether the pair's controls stay within the limits of an item."""
    longest = max(len(source.text) for source in text.sources)
    fits = longest + 2 * _MOST_PADDING <= limits.SOURCE_CHARACTERS
    return fits and len(text.sources) + _DISTRACTORS <= limits.ITEM_SOURCES


def controls_of(text: PairText, language: Language) -> dict[Control, PairText]:
    """A pair's controls.

    The two `evidence` ones have the same length, and so do the two `sources` ones: only the place differs.
    """
    sentences = _CHINESE if language == "zh" else _ENGLISH
    length = sum(len(source.text) for source in text.sources)
    padding = _padding(sentences, min(_MOST_PADDING, max(_LEAST_PADDING, length)))
    first, last = text.sources[0], text.sources[-1]
    distractors = tuple(Passage(" ".join(sentences[at::_DISTRACTORS])) for at in range(_DISTRACTORS))
    sources: dict[Control, tuple[Passage, ...]] = {
        "repeat": text.sources,
        "evidence_first": (*text.sources[:-1], replace(last, text=f"{last.text}\n\n{padding}")),
        "evidence_last": (replace(first, text=f"{padding}\n\n{first.text}"), *text.sources[1:]),
        "sources_first": (*text.sources, *distractors),
        "sources_last": (*text.sources, *distractors)[::-1],
    }
    return {control: replace(text, sources=passages) for control, passages in sources.items()}


def _padding(sentences: tuple[str, ...], length: int) -> str:
    padding, supply = "", cycle(sentences)
    while len(padding) < length:
        padding += f"{next(supply)} "
    return padding.rstrip()
