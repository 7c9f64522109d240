"""The admin key of commands run on this machine, by a user who can read the data folder."""

import asyncio
import contextlib
from pathlib import Path

from groundscore_application.database import Pool
from groundscore_application.keys import authenticate, create_key, operator_of
from groundscore_cli.embedded.state import LOCAL_KEY, write_private
from groundscore_schemas.errors import Unauthenticated
from groundscore_schemas.keys import LOCAL_KEY_NAME, KeyRequest, Role


async def valid_local_key(db: Pool, data: Path) -> str:
    """The key in the data folder, or a new one in its place if it is missing or has been revoked."""
    with contextlib.suppress(FileNotFoundError, Unauthenticated):
        await authenticate(db, key := await asyncio.to_thread((data / LOCAL_KEY).read_text))
        return key
    made = await create_key(db, await operator_of(db), KeyRequest(Role.ADMIN, LOCAL_KEY_NAME))
    write_private(data / LOCAL_KEY, made.key.encode())
    return made.key
