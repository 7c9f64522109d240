"""Searching answers by their text. It is read where it is stored: an index would be a copy for erasure to follow."""

from collections.abc import AsyncIterator, Sequence

import msgspec

from groundscore_application.database import Queryable
from groundscore_application.listing import ListQuery
from groundscore_application.pages import pages_of
from groundscore_application.runs.details import ItemPlace

# One lookup each, in the order asked. An erased answer gives null.
_EACH = """
    SELECT (SELECT {column} FROM item_texts WHERE run_id = wanted.run_id AND position = wanted.position)
    FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS wanted (run_id, position, number) ORDER BY number
"""


class _Searched(msgspec.Struct, gc=False):
    """The fields of an item that a search looks in. Decoding skips the sources."""

    id: str
    answer: str
    question: str | None = None


_decode = msgspec.json.Decoder(_Searched).decode


async def search_texts(db: Queryable, places: Sequence[ItemPlace], query: ListQuery) -> AsyncIterator[list[bool]]:
    """Whether each answer matches, in order and a few megabytes at a time. An erased one never does."""
    if not places:
        return
    sizes = await db.fetch(_EACH.format(column="octet_length(body)"), *zip(*places, strict=True))
    for page in pages_of(places, [size or 0 for (size,) in sizes]):
        bodies = await db.fetch(_EACH.format(column="body"), *zip(*page, strict=True))
        yield [body is not None and query.matches(*msgspec.structs.astuple(_decode(body))) for (body,) in bodies]
