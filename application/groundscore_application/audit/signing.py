"""The signing key. Its secret is in a file, and the database says which public key is the current one."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from groundscore_application.access import Caller
from groundscore_application.config.settings import Settings
from groundscore_application.database import Connection, Pool, Queryable, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.webhooks.encryption import change_key
from groundscore_core.audit.checkpoints import hand_over
from groundscore_core.audit.notes import BadNote, SigningKey
from groundscore_schemas.audit import PublicSigningKey
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import coded

CURRENT_KEY = "SELECT public_key FROM signing_keys ORDER BY number DESC LIMIT 1"


class KeyUnavailable(Conflict):
    def __init__(self, current: str) -> None:
        super().__init__(
            coded(
                "signing_key_unavailable",
                "This process does not hold the audit log's signing key ({name}), so it cannot seal events, export "
                "bundles or use webhooks. Point GROUNDSCORE_SIGNING_KEY_FILE at the key's file or, if the key is "
                "lost, run `groundscore audit rotate-key --lost`.",
                name="+".join(current.split("+")[:2]),
            )
        )


def key_path(settings: Settings) -> Path:
    return Path(settings.signing_key_file or settings.data_path / "signing.key").expanduser()


async def signing_key(db: Pool, settings: Settings) -> SigningKey:
    """The current key. Only for a database that never had one does this make one, or take the one in the file."""
    path = key_path(settings)
    current = await _current(db) or await _first_key(db, path)
    if key := keys_in(path).get(current):
        return key
    raise KeyUnavailable(current)


@asynccontextmanager
async def transaction_with_key(db: Pool, settings: Settings) -> AsyncIterator[tuple[Connection, SigningKey]]:
    """A transaction and the signing key, which cannot be rotated until the transaction ends."""
    await signing_key(db, settings)
    async with transaction(db) as conn:
        await lock(conn, "signing key")
        current = await _current(conn) or ""
        if not (key := keys_in(key_path(settings)).get(current)):
            raise KeyUnavailable(current)
        yield conn, key


async def keys_to_pin(db: Pool, settings: Settings) -> list[PublicSigningKey]:
    """The public keys. On a new database it makes the first, since the sealer may not have run yet."""
    if await _current(db) is None:
        await signing_key(db, settings)
    return await public_keys(db)


async def public_keys(db: Queryable) -> list[PublicSigningKey]:
    """Every public signing key, oldest first."""
    rows = await db.fetch("SELECT * FROM signing_keys ORDER BY number")
    return [PublicSigningKey(row["public_key"], row["handover"], row["created_at"], row is rows[-1]) for row in rows]


async def rotate_key(db: Pool, settings: Settings, lost: bool = False) -> PublicSigningKey:
    """Replace the signing key.

    Unless the old key is `lost`, it signs a hand-over, so that whoever pinned it can trust the new one.
    """
    path, new = key_path(settings), SigningKey(os.urandom(32))
    if not lost:
        await signing_key(db, settings)
    async with transaction(db) as conn:
        await lock(conn, "signing key")
        held, current = keys_in(path), await _current(conn) or ""
        if not lost and current not in held:
            raise KeyUnavailable(current)
        # The file holds both keys until the database has committed, so a crash in between loses neither.
        _write(path, [*held.values(), new])
        await _register(conn, new, None if lost else hand_over(held[current], new.public))
        await change_key(conn, held.get(current), new)
        for project in await conn.fetch("SELECT id FROM projects"):
            operator = Caller.operator(project["id"])
            await record_event(conn, operator, "signing_key.rotated", project["id"], key=str(new.public), lost=lost)
    async with transaction(db) as conn:
        await lock(conn, "signing key")
        _write(path, [key for public, key in keys_in(path).items() if public != current])
        return (await public_keys(conn))[-1]


async def _first_key(db: Pool, path: Path) -> str:
    async with transaction(db) as conn:
        await lock(conn, "signing key")
        if current := await _current(conn):
            return current
        if await conn.fetchval("SELECT true FROM checkpoints LIMIT 1"):
            message = coded(
                "no_signing_key", "The database has checkpoints but no signing key. Run `groundscore audit check`."
            )
            raise Conflict(message)
        if not keys_in(path):
            _write(path, [SigningKey(os.urandom(32))])
        *_, key = keys_in(path).values()
        await _register(conn, key, None)
        return str(key.public)


async def _current(db: Queryable) -> str | None:
    current: str | None = await db.fetchval(CURRENT_KEY)
    return current


async def _register(conn: Connection, key: SigningKey, handover: str | None) -> None:
    await conn.execute(
        "INSERT INTO signing_keys (number, public_key, handover) SELECT count(*) + 1, $1, $2 FROM signing_keys",
        str(key.public),
        handover,
    )


def keys_in(path: Path) -> dict[str, SigningKey]:
    """The signing keys in a file, by their public keys."""
    try:
        keys = [SigningKey.parse(line) for line in path.read_text().split()]
    except FileNotFoundError:
        return {}
    except (BadNote, OSError, UnicodeDecodeError) as error:
        message = coded("signing_key_unreadable", "The signing key's file cannot be read: {cause}", cause=str(error))
        raise Conflict(message) from None
    return {str(key.public): key for key in keys}


def _write(path: Path, keys: list[SigningKey]) -> None:
    """Write the key file: atomically, for its owner alone, and to disk before the database relies on it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=path.name, delete=False) as file:
            file.writelines(key.secret() + "\n" for key in keys)
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    except OSError as error:
        message = coded("signing_key_unwritable", "The signing key's file cannot be written: {cause}", cause=str(error))
        raise Conflict(message) from None
