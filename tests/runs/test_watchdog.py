import asyncio
import os
import signal

import httpx
import pytest

from groundscore_application import watchdog
from groundscore_application.database import OUTAGES, transaction
from tests.support.service import Service, eventually

OUR_BACKENDS = (
    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'groundscore'"
)


async def test_a_silent_connection_is_dropped_and_a_busy_one_is_not(backend, monkeypatch):
    monkeypatch.setattr(watchdog, "SILENT_SECONDS", 0.5)

    async def think():
        async with transaction(backend.db) as conn:
            await asyncio.sleep(2.5)
            return await conn.execute("SELECT")

    async with backend.db.acquire() as silent:
        os.kill(pid := silent.get_server_pid(), signal.SIGSTOP)
        try:
            busy = asyncio.gather(backend.db.execute("SELECT pg_sleep(2.5)"), think())
            with pytest.raises(OUTAGES):
                await silent.execute("SELECT")
        finally:
            os.kill(pid, signal.SIGCONT)
    assert await busy == ["SELECT 1"] * 2


async def fill(pool):
    """Or a background task could hold the only connection, and the probe would get a new one that works."""
    await asyncio.gather(*(pool.execute("SELECT pg_sleep(0.3)") for _ in range(pool.get_max_size())))


def test_an_api_whose_connections_go_silent_says_so_and_recovers(fresh_settings):
    with Service(fresh_settings, workers=0) as service:
        service.run(fill(service.backend.db))
        stopped = [row["pid"] for row in service.sql(OUR_BACKENDS)]
        try:
            for pid in stopped:
                os.kill(pid, signal.SIGSTOP)
            statuses = []
            eventually(lambda: statuses.append(httpx.get(f"{service.url}/readyz").status_code) or statuses[-1] == 200)
        finally:
            for pid in stopped:
                os.kill(pid, signal.SIGCONT)
    assert statuses[0] == 503
