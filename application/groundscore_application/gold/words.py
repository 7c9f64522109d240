"""Guidelines, names and notes: short texts that are kept apart so that they can be erased."""

from collections.abc import Iterable

from groundscore_application.audit.texts import ErasableText, Origin, get_texts, put_texts
from groundscore_application.database import Connection, Queryable


async def put_words(
    conn: Connection, project_id: str, words: str | None, record_id: str, *quoted: Origin
) -> bytes | None:
    """Store a short text of a record, and return its digest. Erasing a `quoted` place erases it too."""
    if words is None:
        return None
    (digest,) = await put_texts(conn, project_id, [ErasableText(words.encode(), [(record_id, 0), *quoted])])
    return digest


async def get_words(db: Queryable, project_id: str, digests: Iterable[bytes | None]) -> dict[bytes | None, str]:
    wanted = {digest for digest in digests if digest}
    bodies = await get_texts(db, project_id, wanted) if wanted else {}
    return {digest: body.decode() for digest, body in bodies.items()}
