"""A backup is one zip: PostgreSQL's own dump of the database, and the audit log's signing key."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import asyncpg

from groundscore_cli.embedded.programs import postgres_folder
from groundscore_cli.embedded.state import write_private
from groundscore_cli.exits import Failure
from groundscore_store.audit.signing import key_path
from groundscore_store.settings import Settings

DUMP, KEY = "database.dump", "signing.key"


def write_backup(settings: Settings, target: Path) -> int:
    """A consistent snapshot, taken while the service runs. The file is private, and appears only when whole.

    Gives the number of runs.
    """
    key = key_path(settings)
    if _ask(settings, "SELECT count(*) FROM signing_keys") and not key.exists():
        raise Failure(
            f"There is no signing key at {key}. Run this beside the API, or set GROUNDSCORE_SIGNING_KEY_FILE."
        )
    with tempfile.NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}") as draft:
        with zipfile.ZipFile(draft, "w") as backup:
            dump = ("pg_dump", "--format=custom", "--compress=1")
            with (
                _program(settings, *dump, stdout=subprocess.PIPE) as pipe,
                backup.open(DUMP, "w", force_zip64=True) as file,
            ):
                shutil.copyfileobj(pipe, file)
            if key.exists():
                backup.write(key, KEY)
        draft.flush()
        os.fsync(draft.fileno())
        Path(draft.name).replace(target)
        Path(draft.name).touch()  # For the temporary file to remove.
    return _ask(settings, "SELECT count(*) FROM runs")


def restore_backup(settings: Settings, source: Path) -> None:
    """All or nothing, and only into an empty database, so that it can never overwrite records."""
    try:
        with zipfile.ZipFile(source) as backup:
            if DUMP not in backup.namelist() or backup.testzip():
                raise zipfile.BadZipFile
            _restore(settings, backup)
    except zipfile.BadZipFile:
        raise Failure(f"{source} is not a groundscore backup, or is damaged.") from None


def _restore(settings: Settings, backup: zipfile.ZipFile) -> None:
    if _ask(settings, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"):
        raise Failure("The database is not empty. Restore into a new data folder, or a new database.")
    if KEY in backup.namelist():
        key = key_path(settings)
        if key.exists() and key.read_bytes() != backup.read(KEY):
            raise Failure(f"Another signing key is at {key}. Move it away first.")
        key.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(key, backup.read(KEY))
    restore = ("pg_restore", "--single-transaction", "--no-owner", "--no-privileges")
    with _program(settings, *restore, stdin=subprocess.PIPE) as pipe, backup.open(DUMP) as file:
        shutil.copyfileobj(file, pipe)


@contextmanager
def _program(settings: Settings, name: str, *flags: str, **pipe: Any) -> Iterator[IO[bytes]]:
    major = _ask(settings, "SELECT current_setting('server_version_num')::int / 10000")
    program = postgres_folder(settings.cache_path, major) / name
    # Other users can read a command's arguments, so the password goes in the environment.
    url = urlsplit(settings.database_url)
    query = dict(parse_qsl(url.query))
    password = query.pop("password", None) or unquote(url.password or "")
    env = os.environ | {"PGPASSWORD": password} if password else None
    address = (
        f"{url.scheme}://{url.netloc.replace(f':{url.password}@', '@')}{url.path}?{urlencode(query, quote_via=quote)}"
    )
    command = [str(program), *flags, f"--dbname={address}"]
    with tempfile.TemporaryFile("w+") as errors:
        try:
            with subprocess.Popen(command, env=env, stderr=errors, **pipe) as process:
                stream = process.stdout or process.stdin
                assert stream is not None
                yield stream
        except BrokenPipeError:
            process.wait()
        if process.returncode:
            errors.seek(0)
            raise Failure(f"{name} failed: {errors.read(2000)}")


def _ask(settings: Settings, query: str) -> int:
    async def ask() -> int:
        conn = await asyncpg.connect(settings.database_url)
        try:
            return int(await conn.fetchval(query))
        finally:
            await conn.close()

    try:
        return asyncio.run(ask())
    except asyncpg.PostgresError as error:
        raise Failure(f"Could not use the database: {error}") from None
