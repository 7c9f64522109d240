"""Concurrent writers, and sealers in processes of their own that are killed at random moments."""

import asyncio
import multiprocessing
import random
import time
from pathlib import Path

from groundscore_application.audit.sealer import seal_pending
from groundscore_application.audit.signing import signing_key
from groundscore_application.database import open_pool, transaction
from groundscore_application.events import record_event
from groundscore_application.keys import operator_of
from groundscore_core.audit.checkpoints import open_checkpoint
from groundscore_core.audit.merkle import RootBuilder, leaf_hash
from groundscore_core.audit.notes import SigningKey

WRITERS = 8
SEALERS = 2


def seal_for_ever(settings, first_round):
    """Every note is written down as it is signed, so that those whose transaction never commits are seen too."""
    sign, signed = SigningKey.sign, []

    def sign_and_tell(key, text):
        note = sign(key, text)
        with Path(settings.data_dir, "signed").open("a") as file:
            file.write(note + "\0")
        signed.append(note)
        return note

    async def run():
        db = await open_pool(settings.database_url, 2)
        started = time.monotonic()
        while not signed:
            await seal_pending(db, settings)
        first_round.send(time.monotonic() - started)
        while True:
            await seal_pending(db, settings)

    SigningKey.sign = sign_and_tell
    asyncio.run(run())


async def seal_under_fire(db, settings, kills, seed=0):
    """Asserts that each committed event is sealed once and that all checkpoints agree. Gives the counts."""
    caller, key = await operator_of(db), await signing_key(db, settings)
    rng, committed, writing = random.Random(seed), [], True
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])

    async def write():
        while writing:
            async with transaction(db) as conn:
                event_id = await record_event(conn, caller, "test.written", caller.project_id)
                await asyncio.sleep(rng.uniform(0, 0.03))  # So that ids commit out of order.
            committed.append(event_id)

    async def start_and_kill():
        for _ in range(kills // SEALERS):
            ours, theirs = context.Pipe()
            sealer = context.Process(target=seal_for_ever, args=(settings, theirs))
            sealer.start()
            try:
                assert await asyncio.to_thread(ours.poll, 60)
                await asyncio.sleep(rng.uniform(0, min(ours.recv(), 0.3)))
                assert sealer.is_alive()
            finally:
                sealer.kill()
                await asyncio.to_thread(sealer.join)

    writers = [asyncio.create_task(write()) for _ in range(WRITERS)]
    try:
        await asyncio.gather(*(start_and_kill() for _ in range(SEALERS)))
    finally:
        writing = False
        await asyncio.gather(*writers)
    await seal_pending(db, settings)

    log = await db.fetch("SELECT index, id, body FROM log_entries JOIN events ON id = event_id ORDER BY index")
    assert [row["index"] for row in log] == list(range(len(committed) + 1))
    assert sorted(row["id"] for row in log)[1:] == sorted(committed)
    assert await db.fetchval("SELECT count(*) FROM pending_events") == 0
    tree, roots = RootBuilder(), {}
    for row in log:
        tree.add(leaf_hash(row["body"]))
        roots[tree.size] = tree.root()
    signed = set((await asyncio.to_thread(Path(settings.data_dir, "signed").read_text)).split("\0")[:-1])
    stored = {row["note"] for row in await db.fetch("SELECT note FROM checkpoints")}
    checkpoints = [open_checkpoint(note, [key.public]) for note in signed | stored]
    assert all(checkpoint.root == roots[checkpoint.size] for checkpoint in checkpoints)
    assert max(checkpoint.size for checkpoint in checkpoints) == len(log)
    return {"events": len(log), "checkpoints": len(checkpoints), "signed but never stored": len(signed - stored)}
