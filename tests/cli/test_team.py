"""Separate processes on a team's own servers, and backups between those and the embedded ones."""

import asyncio
import json

import asyncpg
import pytest

from groundscore_application.config.settings import load_settings
from groundscore_cli.embedded.attach import attach
from tests.support.service import eventually
from tests.support.team import Team, is_ready

pytestmark = pytest.mark.slow
ITEMS = [{"answer": f"Mill {n} is old [1].", "sources": [f"Mill {n} is old."]} for n in range(300)]
EMBEDDED = {"GROUNDSCORE_DATABASE_URL": "", "GROUNDSCORE_REDIS_URL": ""}


async def records(url):
    conn = await asyncpg.connect(url)
    query = "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'worker_heartbeat'"
    tables = await conn.fetch(query)
    found = {(table, row[0]) for (table,) in tables for row in await conn.fetch(f"SELECT t::text FROM {table} AS t")}
    await conn.close()
    return found


def test_a_deployment_outlives_its_servers_restarts_and_moves_through_backups(tmp_path, monkeypatch):
    with Team() as team:
        first, second, _ = team.start_api(), team.start_api(), team.start_worker()
        api = team.client(first)
        before = api.score(ITEMS)
        for server in (team.postgres, team.redis):
            server.stop()
            assert not is_ready(first.url)
            server.revive()
            eventually(lambda: is_ready(first.url) and is_ready(second.url))
        api.base_url = second.url
        assert api.score(ITEMS)["items"] == before["items"]
        assert api.post("/v1/audit/check", json={}).json()["ok"]

        original = asyncio.run(records(team.env["GROUNDSCORE_DATABASE_URL"]))
        one, two = tmp_path / "one.zip", tmp_path / "two.zip"
        assert team.groundscore("backup", one).returncode == 0
        assert one.stat().st_mode & 0o777 == 0o600
        assert "not empty" in team.groundscore("restore", one).stderr

        embedded = EMBEDDED | {"GROUNDSCORE_DATA_DIR": str(tmp_path / "embedded")}
        assert team.groundscore("restore", one, **embedded).returncode == 0
        monkeypatch.setenv("GROUNDSCORE_DATA_DIR", embedded["GROUNDSCORE_DATA_DIR"])
        with attach(load_settings()):
            assert json.loads(team.groundscore("audit", "check", "--json", **embedded).stdout)["ok"]
            assert team.groundscore("backup", two, **embedded).returncode == 0

        moved = {
            "GROUNDSCORE_DATABASE_URL": team.new_database("moved"),
            "GROUNDSCORE_DATA_DIR": str(tmp_path / "moved"),
        }
        assert team.groundscore("restore", two, **moved).returncode == 0
        assert len(original) > 2400 and original <= asyncio.run(records(moved["GROUNDSCORE_DATABASE_URL"]))
        assert (tmp_path / "moved" / "signing.key").read_bytes() == (team.folder / "data" / "signing.key").read_bytes()
