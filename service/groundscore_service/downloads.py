"""Responses that take a while to send. Each breaks off once its key is revoked or its text is erased."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from litestar.response import Stream

from groundscore_application.access import Caller
from groundscore_application.audit.quoted import Quoted, erased_since
from groundscore_application.database import Pool
from groundscore_application.keys import refuse_if_revoked
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import coded

PIECE_BYTES = 1 << 19


def download(
    db: Pool, caller: Caller, chunks: AsyncGenerator[bytes], name: str, media_type: str, quoted: Quoted | None = None
) -> Stream:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Stream(while_allowed(db, caller, chunks, quoted), media_type=media_type, headers=headers)


async def while_allowed(
    db: Pool, caller: Caller, chunks: AsyncGenerator[bytes], quoted: Quoted | None = None
) -> AsyncGenerator[bytes]:
    """The chunks, for as long as the caller may have them.

    Raising drops the connection, so no client can take the part that it got for the whole.
    """
    async with aclosing(chunks):
        async for chunk in chunks:
            for start in range(0, len(chunk), PIECE_BYTES):
                await refuse_if_revoked(db, caller)
                if quoted and await erased_since(db, caller.project_id, quoted):
                    raise Conflict(coded("erased_during_download", "Text was erased while it was being downloaded."))
                yield chunk[start : start + PIECE_BYTES]


async def made_in_thread(chunks: Iterator[bytes]) -> AsyncGenerator[bytes]:
    """The chunks, made off the event loop. Small ones are joined, since each costs a thread's turn and a check."""

    def next_piece() -> bytes:
        piece = bytearray()
        while len(piece) < PIECE_BYTES // 2 and (chunk := next(chunks, None)) is not None:
            piece += chunk
        return bytes(piece)

    while piece := await asyncio.to_thread(next_piece):
        yield piece
