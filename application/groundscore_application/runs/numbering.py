"""Settling how a batch numbers its sources, without holding up the event loop."""

from collections.abc import Sequence

from groundscore_application.threads import off_loop
from groundscore_core.reading.numbering import SAMPLE_ITEMS, settle_numbering
from groundscore_schemas.items import Item
from groundscore_schemas.messages import Message
from groundscore_schemas.reading import ReadingOptions

# About how many bytes of work a character is: each answer may be read twice.
_CHARACTER_SIZE = 100


async def reading_for(items: Sequence[Item], given: ReadingOptions) -> tuple[ReadingOptions, list[Message]]:
    """The options to read the batch with, and a warning if they are not those that were given."""
    size = _CHARACTER_SIZE * sum(len(item.answer) for item in items[:SAMPLE_ITEMS])
    return await off_loop(size, settle_numbering, items, given)
