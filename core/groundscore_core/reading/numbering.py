"""Noticing that a batch numbers its sources from 0, which no single answer can show."""

import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from groundscore_core.reading.answer import read_answer
from groundscore_core.reading.sources import SourceIndex
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.reading import ReadingOptions

_COUNTED_FROM_ZERO = coded(
    "counted_from_zero",
    "The answers number their sources from 0, so [0] was read as the first source. Set index_base to 1 to undo that.",
)
SAMPLE_ITEMS = 50

_SAMPLE_CHARACTERS = 100_000
_ZERO = re.compile(r"0(?<![\d.]0)(?: ?[\]】］)）,，<]|\^)")
_FEWEST_ANSWERS = 2
_LEAST_SHARE = 0.2
# Any system cites a missing source now and then.
_ZEROS_FOR_EACH_OVERRUN = 10


def settle_numbering(items: Sequence[Item], options: ReadingOptions) -> tuple[ReadingOptions, list[Message]]:
    """The options to read a batch with, and a warning if they are not those that were given."""
    if _counts_from_zero(items, options):
        return replace(options, index_base=0), [_COUNTED_FROM_ZERO]
    return options, []


def _counts_from_zero(items: Sequence[Item], options: ReadingOptions) -> bool:
    """Whether many of the first answers cite a source 0, and next to none cites what only counting from 1 reaches."""
    sample = _sample(items)
    if options.index_base is not None or sum(bool(_ZERO.search(item.answer)) for item in sample) < _FEWEST_ANSWERS:
        return False
    if any(SourceIndex(item.sources, None).has_numbers for item in sample):
        return False  # The numbers may be these ids.
    citing = zeros = overruns = 0
    for item in sample:
        with suppress(TooLarge):
            usual = read_answer(item, options).citations()
            shifted = read_answer(item, replace(options, index_base=0)).citations()
            missing = {citation.source_id for citation in usual if not citation.sources}
            missing_once_shifted = {citation.source_id for citation in shifted if not citation.sources}
            citing += bool(usual)
            zeros += "0" in missing - missing_once_shifted
            overruns += bool(missing_once_shifted - missing)
    return zeros >= max(_FEWEST_ANSWERS, _LEAST_SHARE * citing, _ZEROS_FOR_EACH_OVERRUN * overruns)


def _sample(items: Sequence[Item]) -> list[Item]:
    sample, characters = list[Item](), 0
    for item in items[:SAMPLE_ITEMS]:
        characters += len(item.answer)
        if characters > _SAMPLE_CHARACTERS and sample:
            break
        sample.append(item)
    return sample
