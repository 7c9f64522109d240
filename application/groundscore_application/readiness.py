"""Whether work can be stored and done, and if not, why."""

import asyncio
import contextlib
import shutil
import time
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypeVar

import asyncpg
from msgspec.structs import replace

from groundscore_application.backend import Backend
from groundscore_application.database import DISK_FULL, Queryable, why_unavailable
from groundscore_schemas.health import Readiness
from groundscore_schemas.messages import Message, coded, text_of, texts_of
from groundscore_schemas.runs import Run

T = TypeVar("T")

WORKER_SILENCE_SECONDS = 30
_TIMEOUT_SECONDS = 4
_REUSE_SECONDS = 2
# A younger run is not yet stalled, and whoever waits for it must not wait for a probe too.
_YOUNG = timedelta(seconds=5)

# What the next segment of the write-ahead log needs.
_ROOM_BYTES = 16 * 2**20
# A small write fits in space that the files already have, even on a full disk. So this spills into a temporary file,
# which leaves nothing behind.
_TRY_THE_DISK = f"""
    SET work_mem = '64kB';
    SELECT count(*) FROM unnest(array_fill(repeat('x', {_ROOM_BYTES // 256}), ARRAY[256]))
"""
# It changes no row, but a database that is read-only refuses it.
_TRY_A_WRITE = "DELETE FROM worker_heartbeat WHERE false"

_NO_DATABASE = coded("no_database", "The database does not answer.")
_NO_QUEUE = coded("no_queue", "Redis does not answer.")


class _Problems(NamedTuple):
    storage_problem: Message | None
    worker_problem: Message | None = None


async def note_heartbeat(db: Queryable) -> None:
    await db.execute("UPDATE worker_heartbeat SET at = now()")


class ReadinessProbe:
    """Checks the database, Redis and the workers. Callers share a recent result, since anyone may ask at any rate."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._started = self._looked = time.monotonic()
        self._looking: asyncio.Task[_Problems | None] | None = None

    async def check(self) -> Readiness:
        found, answered, pong = await asyncio.gather(
            self._problems(), _in_time(self._backend.db.execute("SELECT")), _in_time(self._backend.redis.ping())
        )
        storage = found.storage_problem or (None if answered else _NO_DATABASE)
        queue = None if pong else _NO_QUEUE
        problems = texts_of(filter(None, (storage, queue, found.worker_problem)))
        return Readiness(
            "unavailable" if problems else "ok", not storage, not queue, not found.worker_problem, problems
        )

    async def with_stall_reason(self, run: Run) -> Run:
        """The run, with the reason if no run can progress now.

        Such a reason cannot be stored, so it is added on reading.
        """
        if run.at_rest or datetime.now(UTC) - run.created_at < _YOUNG:
            return run
        found = await self._problems()
        reason = found.storage_problem or found.worker_problem or run.coded_status_reason
        return replace(run, status_reason=text_of(reason), coded_status_reason=reason)

    async def _problems(self) -> _Problems:
        if self._looking is None or (self._looking.done() and time.monotonic() - self._looked > _REUSE_SECONDS):
            self._looking, self._looked = asyncio.create_task(_in_time(self._look())), time.monotonic()
        return await asyncio.shield(self._looking) or _Problems(self._why_no_answer())

    def _why_no_answer(self) -> Message:
        """Why the database is silent.

        PostgreSQL stops if its log has no room, and cannot say so then. The embedded server's disk can be asked.
        """
        with contextlib.suppress(OSError):
            if shutil.disk_usage(self._backend.settings.data_path / "postgres").free < _ROOM_BYTES:
                return DISK_FULL
        return _NO_DATABASE

    async def _look(self) -> _Problems:
        """Probe the database on a new connection, since those in the pool go on working when no more can be opened."""
        conn = await asyncpg.connect(self._backend.settings.database_url)
        try:
            silence = await conn.fetchval("SELECT extract(epoch FROM now() - at)::float FROM worker_heartbeat")
            # Workers that start after this process get as long to appear as any other has to come back.
            is_gone = min(silence, time.monotonic() - self._started) > WORKER_SILENCE_SECONDS
            no_worker = coded(
                "workers_gone",
                "No worker has been running for {seconds} seconds or more.",
                seconds=WORKER_SILENCE_SECONDS,
            )
            return _Problems(await _storage_problem(conn), no_worker if is_gone else None)
        finally:
            conn.terminate()


async def _storage_problem(conn: Queryable) -> Message | None:
    try:
        await conn.execute(f"{_TRY_A_WRITE}; {_TRY_THE_DISK}")
    except asyncpg.ConfigurationLimitExceededError:
        pass  # The operator's `temp_file_limit` came before the end of the disk.
    except asyncpg.PostgresError as error:
        return why_unavailable(error) or _NO_DATABASE
    return None


async def _in_time(probe: Awaitable[T]) -> T | None:
    """The probe's result, or None if it fails or is late."""
    # Not `wait_for`, which would go on to wait for a silent server to confirm the cancellation.
    task = asyncio.ensure_future(probe)
    await asyncio.wait([task], timeout=_TIMEOUT_SECONDS)
    return None if task.cancel() or task.exception() else task.result()
