"""What the embedded service keeps in its data folder, and who can get at it."""

import asyncio
import json
import os
import pwd
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import asyncpg
import psutil
import pytest

from groundscore_cli.embedded import scrubbing, servers
from tests.support.live import live_service
from tests.support.service import GROUNDSCORE, Service, eventually, running_servers_in

pytestmark = pytest.mark.slow
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="Only root gives the servers another user.")


@pytest.fixture(scope="module")
def live():
    with live_service() as running:
        yield running


def command_on(data, *arguments):
    env = os.environ | {"GROUNDSCORE_DATA_DIR": str(data)}
    done = subprocess.run([*GROUNDSCORE, *map(str, arguments)], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def sql(live, *statements):
    async def run():
        conn = await asyncpg.connect(live.state.database_url)
        for statement in statements:
            await conn.execute(statement)
        await conn.close()

    asyncio.run(run())


def item(word, repeats=1):
    return {
        "id": word[:3],
        "answer": f"The {word} ferry floats [1].",
        "sources": [f"The {word} ferry floats. " * repeats],
    }


def files_holding(folder, word):
    found = subprocess.run(["grep", "-rlF", word, folder], capture_output=True, text=True, env={"LC_ALL": "C"})
    return found.stdout.splitlines()


def test_a_command_on_a_copy_leaves_the_live_service_alone(live, tmp_path):
    run = live.api.score([item("copied")])["run"]["id"]
    subprocess.run(["cp", "-a", live.data, copy := tmp_path / "copy"], check=True)
    erased = json.loads(command_on(copy, "erase", "--record", run, "--json"))

    sql(live, "SELECT")
    assert live.api.get("/readyz").status_code == 200
    assert erased["matched"] == 1 and "copied" in live.api.get(f"/v1/runs/{run}/items").text
    assert files_holding(copy, "copied ferry") == []


@as_root
def test_the_servers_have_a_user_id_that_no_account_has(live):
    children = psutil.Process(live.process.pid).children()
    (user,) = {child.uids().real for child in children if child not in live.workers()}
    assert user not in {account.pw_uid for account in pwd.getpwall()}
    sockets = Path(parse_qs(urlsplit(live.state.database_url).query)["host"][0])
    for path in (sockets, live.data / "postgres", *(live.data / "postgres" / "global").iterdir()):
        assert (path.stat().st_uid, path.stat().st_gid, path.stat().st_mode & 0o077) == (user, user, 0)


@as_root
def test_a_database_that_belonged_to_nobody_is_taken_over(tmp_path):
    with running_servers_in(tmp_path):
        user = (tmp_path / "postgres").stat().st_uid
    subprocess.run(["chown", "-R", "nobody:", tmp_path / "postgres"], check=True)
    (tmp_path / "postgres" / "link").symlink_to(outside := tmp_path / "postgres.password")
    with running_servers_in(tmp_path):
        assert {path.lstat().st_uid for path in (tmp_path / "postgres").rglob("*")} == {user}
    assert user != pwd.getpwnam("nobody").pw_uid and outside.stat().st_uid == 0


def test_erased_text_leaves_the_log_the_tables_and_the_statistics(live):
    words = {"quokka": 1, "wombat": 2_000, "numbat": 1}
    run = live.api.score([item(word, repeats) for word, repeats in words.items()])["run"]["id"]
    sql(live, "ANALYZE", "SELECT pg_switch_wal()", "SELECT pg_current_xact_id()", "CHECKPOINT")
    assert all(files_holding(live.data, word) for word in words)

    live.api.post("/v1/erasures", json={"run": run, "item_ids": ["quo", "wom"]}).raise_for_status()
    eventually(lambda: not files_holding(live.data, "quokka") and not files_holding(live.data, "wombat"), 60)
    assert files_holding(live.data, "numbat")
    assert live.api.post("/v1/audit/check", json={}).json()["ok"]


def test_a_log_that_an_earlier_release_recycled_is_scrubbed_too(tmp_path, monkeypatch):
    monkeypatch.setitem(servers._POSTGRES_SETTINGS, "wal_recycle", "on")
    with running_servers_in(tmp_path) as settings, Service(settings) as service, service.new_project() as project:
        for _ in range(3):
            run = project.client().score([item("bilby")])["run"]["id"]
            project.client().post("/v1/erasures", json={"record": run}).raise_for_status()
            service.sql("SELECT pg_switch_wal()")
        service.sql("CHECKPOINT")
    assert len(files_holding(tmp_path / "postgres" / "pg_wal", "bilby ferry")) > 1
    command_on(tmp_path, "runs", "list")
    assert files_holding(tmp_path, "bilby ferry") == []


def test_the_log_of_a_large_table_is_scrubbed_once_no_reader_can_see_the_text(tmp_path, monkeypatch):
    monkeypatch.setattr(scrubbing, "_MOST_BYTES_TO_REWRITE", 0)

    async def erase_under_a_reader(db, erase):
        async with (
            scrubbing.scrubbing(db, settings.database_url),
            db.acquire() as reader,
            reader.transaction(isolation="repeatable_read"),
        ):
            await reader.execute("SELECT")
            await asyncio.to_thread(erase)
            await asyncio.sleep(2)

    with running_servers_in(tmp_path) as settings, Service(settings) as service, service.new_project() as project:
        api = project.client()
        run = api.score([item("dingo"), item("galah")])["run"]["id"]
        request = {"run": run, "item_ids": ["din"]}
        service.run(erase_under_a_reader(service.backend.db, lambda: api.post("/v1/erasures", json=request)))
        # The first change to a page after a checkpoint copies that page to the log.
        api.score([item("emu")])
        log = tmp_path / "postgres" / "pg_wal"
        assert files_holding(log, "galah ferry") and not files_holding(log, "dingo ferry")
