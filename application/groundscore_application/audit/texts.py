"""Erasable text other than items and results: judges' replies, gold copies, names and notes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from groundscore_application.database import Connection, Queryable
from groundscore_application.texts import seal_text
from groundscore_core.audit.rows import origins_mark
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import coded

# A run's id and an item's position, or the id of the record that brought the text and its row.
Origin = tuple[str, int]


class ErasableText(NamedTuple):
    """A text to store, and where it came from. Erasing any of its origins erases the text."""

    body: bytes
    origins: Sequence[Origin]


class Copy(NamedTuple):
    """Text that was copied from one place into another run's item."""

    source: Origin
    target: Origin


async def put_texts(conn: Connection, project_id: str, texts: Sequence[ErasableText]) -> list[bytes]:
    """Store texts, and return a digest for each, to keep in a column whose name ends in `digest`."""
    if not all(text.origins for text in texts):
        raise ValueError("a text without an origin could never be erased")
    sealed = [seal_text(text.body) for text in texts]
    digests = [seal.digest + origins_mark(text.origins) for text, seal in zip(texts, sealed, strict=True)]
    rows = [
        (digest, *origin, seal.salt, seal.body)
        for text, seal, digest in zip(texts, sealed, digests, strict=True)
        for origin in set(text.origins)
    ]
    if rows:
        await conn.execute(
            """
            INSERT INTO texts (project_id, digest, origin, position, salt, body)
            SELECT $1, * FROM unnest($2::bytea[], $3::text[], $4::integer[], $5::bytea[], $6::bytea[])
            """,
            project_id,
            *zip(*rows, strict=True),
        )
    return digests


async def get_texts(db: Queryable, project_id: str, digests: Iterable[bytes | None]) -> dict[bytes, bytes]:
    """The texts with these digests, by digest. An erased one is absent."""
    rows = await db.fetch(
        "SELECT digest, body FROM texts WHERE digest = ANY($2) AND project_id = $1 AND body IS NOT NULL",
        project_id,
        [digest for digest in digests if digest],
    )
    return {row["digest"]: row["body"] for row in rows}


async def text_sizes(db: Queryable, project_id: str, digests: Sequence[bytes | None]) -> list[int]:
    """The texts' sizes in bytes, in the order asked, without reading them. An erased one has size 0."""
    query = "SELECT digest, octet_length(body) FROM texts WHERE digest = ANY($2) AND project_id = $1"
    sizes = {row[0]: row[1] for row in await db.fetch(query, project_id, digests)}
    return [sizes.get(digest) or 0 for digest in digests]


async def note_copies(conn: Connection, project_id: str, copies: Sequence[Copy]) -> None:
    """Record that text was copied into another run's items, in the transaction that copies it."""
    if not copies:
        return
    columns = list(zip(*((*source, *target) for source, target in copies), strict=True))
    await conn.execute("SELECT hold_off_erasure(origin) FROM unnest($1::text[]) origin", sorted(set(columns[0])))
    if await conn.fetchval(
        "SELECT true FROM erased_items JOIN unnest($1::text[], $2::integer[]) copied (origin, position) "
        "USING (origin, position) LIMIT 1",
        *columns[:2],
    ):
        raise Conflict(coded("erased_during_copy", "Some of the text was erased while it was being copied. Try again."))
    await conn.execute(
        """
        INSERT INTO text_copies (project_id, source, source_position, target, target_position)
        SELECT $1, * FROM unnest($2::text[], $3::integer[], $4::text[], $5::integer[]) ON CONFLICT DO NOTHING
        """,
        project_id,
        *columns,
    )
