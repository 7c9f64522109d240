import asyncio
import io

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from groundscore_application.audit import sealer
from groundscore_application.audit.check import check_database
from groundscore_application.audit.log import DamagedLog, checkpoint_covering
from groundscore_application.audit.sealer import seal_pending
from groundscore_application.audit.signing import KeyUnavailable, key_path, public_keys, rotate_key, signing_key
from groundscore_application.database import transaction
from groundscore_application.events import record_event
from groundscore_application.keys import operator_of
from groundscore_application.scheduling.duties import stop_tasks
from groundscore_cli.main import main
from groundscore_core.audit.notes import PublicKey
from groundscore_core.audit.verify.bundle import verify_bundle
from groundscore_schemas.bundles import CheckRequest
from groundscore_service.duties import sealer as sealer_duty
from tests.audit.sealing import seal_under_fire
from tests.audit.trail import check, export, items, ok, pinned
from tests.support.service import Service, environment


async def add_event(db, caller):
    async with transaction(db) as conn:
        return await record_event(conn, caller, "test.written", caller.project_id)


async def test_killed_sealers_seal_every_event_once_and_sign_no_conflict(backend):
    counts = await seal_under_fire(backend.db, backend.settings, kills=10)
    assert counts["checkpoints"] >= 10


async def test_a_tree_left_unsigned_is_signed_by_the_next_sealer(backend, monkeypatch):
    db, settings, caller = backend.db, backend.settings, await operator_of(backend.db)
    events = [await add_event(db, caller) for _ in range(6)]
    monkeypatch.setattr(sealer, "BATCH", 3)
    with monkeypatch.context() as dying:
        dying.setattr(sealer, "_sign_tree", None)
        with pytest.raises(TypeError):
            await seal_pending(db, settings)
    assert await db.fetchval("SELECT count(*) FROM log_entries") == 3
    assert await checkpoint_covering(db, caller.project_id, events[0], wait=0) is None
    await seal_pending(db, settings)
    notes = [await checkpoint_covering(db, caller.project_id, event, wait=0) for event in events]
    assert [note.split("\n")[1] for note in notes] == ["6", "6", "6", "6", "6", "7"]

    await db.execute("SET LOCAL session_replication_role = replica; UPDATE log_nodes SET hash = sha256(hash)")
    await add_event(db, caller)
    with pytest.raises(DamagedLog):
        await seal_pending(db, settings)
    assert await db.fetchval("SELECT max(size) FROM checkpoints") == 7


async def test_a_refusal_is_logged_once_and_delays_no_other_round(backend, monkeypatch, caplog):
    rounds = asyncio.Queue()

    async def refuse(*_):
        rounds.put_nowait(None)
        raise DamagedLog("prj_other", "part of its tree is missing")

    monkeypatch.setattr(sealer_duty, "seal_pending", refuse)
    monkeypatch.setattr(sealer_duty, "INTERVAL", 0)
    duty = asyncio.create_task(sealer_duty.run(backend))
    for _ in range(3):
        await asyncio.wait_for(rounds.get(), 5)
    await stop_tasks([duty])
    assert caplog.text.count("prj_other is damaged") == 1


async def test_only_the_holder_of_the_key_seals_until_it_is_declared_lost(backend, tmp_path):
    db, caller = backend.db, await operator_of(backend.db)
    hosts = [replace(backend.settings, data_dir=str(tmp_path / name)) for name in "ab"]
    started = await asyncio.gather(*(signing_key(db, host) for host in hosts), return_exceptions=True)
    holder, other = hosts if isinstance(started[1], KeyUnavailable) else hosts[::-1]
    (old,) = await public_keys(db)
    assert key_path(holder).stat().st_mode & 0o777 == 0o600
    await seal_pending(db, holder)
    event = await add_event(db, caller)
    for attempt in (seal_pending, rotate_key):
        with pytest.raises(KeyUnavailable, match="GROUNDSCORE_SIGNING_KEY_FILE"):
            await attempt(db, other)
    assert not key_path(other).exists()
    assert await checkpoint_covering(db, caller.project_id, event, wait=0) is None

    new = await rotate_key(db, other, lost=True)
    await seal_pending(db, other)
    assert (await check_database(db, other, caller, CheckRequest([new.key]))).problems == []
    assert "not a key that you gave" in (await check_database(db, other, caller, CheckRequest([old.key]))).problems[0]
    assert "does not hold" in (await check_database(db, holder, caller, CheckRequest())).problems[0]


def test_after_a_rotation_old_and_new_bundles_verify(fresh_settings):
    with Service(fresh_settings) as service, service.new_project() as project:
        api = project.client()
        run_id = api.score(items(1))["run"]["id"]
        old_bundle, (old,), old_secret = export(api, run=run_id), pinned(api), key_path(fresh_settings).read_text()
        earlier = ok(api.get("/v1/audit/checkpoint"))["note"]
        rotated = CliRunner().invoke(main, ["audit", "rotate-key"], env=environment(fresh_settings))
        new, new_bundle = PublicKey.parse(rotated.stdout.strip()), export(api, run=run_id)
        assert pinned(api) == [old, new]
        assert old_secret not in key_path(fresh_settings).read_text()
        assert check(api, checkpoint=earlier)["ok"]
        assert check(api, keys=[str(old)], checkpoint=earlier)["ok"]
    assert verify_bundle(io.BytesIO(old_bundle), [old]).ok
    assert verify_bundle(io.BytesIO(old_bundle), [old, new]).ok
    assert verify_bundle(io.BytesIO(new_bundle), [new]).ok
    assert "the successor of a key" in verify_bundle(io.BytesIO(new_bundle), [old], earlier).checked[0]
    assert not verify_bundle(io.BytesIO(old_bundle), [new]).ok
