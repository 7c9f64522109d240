"""A backup is one zip: PostgreSQL's own dump of the database, and the audit log's signing key."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

import asyncpg

from groundscore_application.audit.signing import CURRENT_KEY, key_path, keys_in
from groundscore_application.config.settings import Settings
from groundscore_cli.database_errors import explaining_failures
from groundscore_cli.embedded.programs import postgres_folder
from groundscore_cli.embedded.state import prepare, write_private
from groundscore_cli.exits import Failure

DUMP, KEY = "database.dump", "signing.key"


def write_backup(settings: Settings, target: Path) -> int:
    """Write a consistent snapshot, also while the service runs, and give the number of runs in it.

    The file is private, and appears only when it is whole.
    """
    if not _query_value(settings, "SELECT to_regclass('signing_keys') IS NOT NULL"):
        raise Failure("The database is empty. Check GROUNDSCORE_DATA_DIR and GROUNDSCORE_DATABASE_URL.")
    key, current = key_path(settings), _query_value(settings, CURRENT_KEY)
    if current and current not in keys_in(key):
        raise Failure(
            f"The database's signing key is not in {key}. Run this beside the API, or set GROUNDSCORE_SIGNING_KEY_FILE."
        )
    runs = int(_query_value(settings, "SELECT count(*) FROM runs"))
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}") as folder:
        draft = Path(folder, target.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            _write_zip(settings, key, file)
            file.flush()
            os.fsync(file.fileno())
        if _query_value(settings, CURRENT_KEY) != current:
            raise Failure("The signing key changed during the backup, so it would not match. Run this again.")
        draft.replace(target)
    return runs


@contextmanager
def open_backup(source: Path) -> Iterator[zipfile.ZipFile]:
    """Open a backup and verify its checksums, so that a damaged one is refused before anything is made for it."""
    with ExitStack() as stack:
        try:
            backup = stack.enter_context(zipfile.ZipFile(source))
            damaged = backup.testzip()
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
            raise Failure(f"{source} is not a groundscore backup, or is cut short or damaged.") from None
        if DUMP not in backup.namelist():
            raise Failure(f"{source} is not a groundscore backup: it has no {DUMP}.")
        if damaged:
            raise Failure(f"{source} is damaged: its {damaged} fails its checksum.")
        yield backup


def restore_backup(settings: Settings, backup: zipfile.ZipFile) -> None:
    """Restore all of a backup or none, and only into an empty database, so that no record is ever overwritten."""
    if _query_value(settings, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"):
        raise Failure("The database is not empty. Restore into a new data folder, or a new database.")
    key = key_path(settings)
    with ExitStack() as undo:
        if KEY in backup.namelist():
            if not key.exists():
                write_private(prepare(key.parent) / key.name, backup.read(KEY))
                undo.callback(key.unlink)
            elif key.read_bytes() != backup.read(KEY):
                raise Failure(f"Another signing key is at {key}. Move it away first.")
        restore = ("pg_restore", "--single-transaction", "--no-owner", "--no-privileges")
        with _postgres_tool(settings, *restore, stdin=subprocess.PIPE) as pipe, backup.open(DUMP) as file:
            shutil.copyfileobj(file, pipe)
        undo.pop_all()


def _write_zip(settings: Settings, key: Path, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as backup:
        dump = ("pg_dump", "--format=custom", "--compress=1")
        with (
            _postgres_tool(settings, *dump, stdout=subprocess.PIPE) as pipe,
            backup.open(DUMP, "w", force_zip64=True) as into,
        ):
            shutil.copyfileobj(pipe, into)
        if key.exists():
            backup.write(key, KEY)


@contextmanager
def _postgres_tool(settings: Settings, name: str, *flags: str, **pipe: Any) -> Iterator[IO[bytes]]:
    """Run pg_dump or pg_restore, of the server's own version, and give the pipe to or from it."""
    major = _query_value(settings, "SELECT current_setting('server_version_num')::int / 10000")
    program = postgres_folder(settings.cache_path, major) / name
    # Other users can read a command's arguments, so the password goes in the environment.
    address, password = _split_off_password(settings.database_url)
    env = os.environ | {"PGPASSWORD": password} if password else None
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


def _split_off_password(database_url: str) -> tuple[str, str]:
    """The URL without its password, and the password, which may stand before the host or in the query."""
    url = urlsplit(database_url)
    query = dict(parse_qsl(url.query))
    password = query.pop("password", None) or unquote(url.password or "")
    user_and_host = url.netloc.replace(f":{url.password}@", "@")
    return f"{url.scheme}://{user_and_host}{url.path}?{urlencode(query, quote_via=quote)}", password


def _query_value(settings: Settings, query: str) -> Any:
    async def fetch() -> Any:
        conn = await asyncpg.connect(settings.database_url)
        try:
            return await conn.fetchval(query)
        finally:
            await conn.close()

    with explaining_failures(settings.database_url):
        return asyncio.run(fetch())
