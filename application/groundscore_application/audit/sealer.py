"""Draining pending events into each project's Merkle log, and signing what is committed.

The tree and its checkpoint take a transaction each: a root signed before its tree had committed could be rolled back,
and another signed in its place. An event stays pending until both are done, so a sealer may die at any point.
"""

from contextlib import suppress

from groundscore_application.audit.log import DamagedLog, branch_roots, node_hashes
from groundscore_application.audit.signing import KeyUnavailable, public_keys, signing_key
from groundscore_application.config.settings import Settings
from groundscore_application.database import Connection, Pool, insert_rows, lock, transaction
from groundscore_core.audit.checkpoints import Checkpoint, open_checkpoint, origin_of
from groundscore_core.audit.merkle import RootBuilder, leaf_hash, subtrees
from groundscore_core.audit.notes import BadNote, PublicKey, SigningKey
from groundscore_core.audit.proofs import BadProof, consistency_path, verify_consistency

BATCH = 2_000


async def seal_pending(db: Pool, settings: Settings) -> None:
    """Seal every project's pending events. A damaged log is reported only after the other projects are sealed."""
    projects = await db.fetch("SELECT DISTINCT project_id FROM pending_events")
    if not projects:
        return
    key, damage = await signing_key(db, settings), None
    for (project_id,) in projects:
        try:
            await seal(db, project_id, key)
        except DamagedLog as error:
            damage = error
    if damage:
        raise damage


async def seal_if_able(db: Pool, settings: Settings, project_id: str) -> None:
    """Seal the project's events, unless this process lacks the signing key."""
    with suppress(KeyUnavailable):
        await seal(db, project_id, await signing_key(db, settings))


async def seal(db: Pool, project_id: str, key: SigningKey) -> None:
    """Cover every event of the project that has committed by now with a checkpoint."""
    added = BATCH
    while added == BATCH:
        async with transaction(db) as conn:
            added = await _grow_tree(conn, project_id)
        async with transaction(db) as conn:
            await _sign_tree(conn, project_id, key)


async def _grow_tree(conn: Connection, project_id: str) -> int:
    tree = await _locked_tree(conn, project_id)
    events = await conn.fetch(
        """
        SELECT id, body FROM pending_events pending JOIN events ON id = event_id
        WHERE pending.project_id = $1 AND NOT EXISTS (SELECT FROM log_entries WHERE event_id = pending.event_id)
        ORDER BY event_id LIMIT $2
        """,
        project_id,
        BATCH,
    )
    if not events:
        return 0
    entries, nodes = [], []
    for index, (event_id, body) in enumerate(events, tree.size):
        entries.append((project_id, index, event_id))
        # The leaf, and each subtree that it completes. A subtree of level n covers 2**n leaves.
        for level, value in enumerate(tree.add(leaf_hash(body))):
            nodes.append((project_id, level, index // 2**level, value))
    await insert_rows(conn, "log_entries", ("project_id", "index", "event_id"), entries)
    await insert_rows(conn, "log_nodes", ("project_id", "level", "position", "hash"), nodes)
    return len(events)


async def _sign_tree(conn: Connection, project_id: str, key: SigningKey) -> None:
    tree = await _locked_tree(conn, project_id)
    head = Checkpoint(origin_of(project_id), tree.size, tree.root())
    if head.size > await _signed_size(conn, project_id, head):
        await conn.execute(
            "INSERT INTO checkpoints (project_id, size, note) VALUES ($1, $2, $3)",
            project_id,
            head.size,
            head.sign(key),
        )
    await conn.execute(
        """
        DELETE FROM pending_events pending
        WHERE project_id = $1 AND EXISTS (SELECT FROM log_entries WHERE event_id = pending.event_id)
        """,
        project_id,
    )


async def _signed_size(conn: Connection, project_id: str, head: Checkpoint) -> int:
    """The size of the latest checkpoint. The key never signs a tree that does not extend that one."""
    note = await conn.fetchval(
        "SELECT note FROM checkpoints WHERE project_id = $1 ORDER BY size DESC LIMIT 1", project_id
    )
    if note is None:
        return 0
    try:
        latest = open_checkpoint(note, [PublicKey.parse(known.key) for known in await public_keys(conn)])
        path = consistency_path(latest.size, head.size) if 0 < latest.size <= head.size else []
        (proof,) = await branch_roots(conn, project_id, [path])
        verify_consistency(latest.size, latest.root, head.size, head.root, [bytes.fromhex(step) for step in proof])
    except (BadNote, BadProof) as error:
        raise DamagedLog(project_id, f"it does not follow from its latest checkpoint ({error})") from None
    return latest.size


async def _locked_tree(conn: Connection, project_id: str) -> RootBuilder:
    await lock(conn, f"seal {project_id}")
    # Even where the server commits lazily, a tree must be on disk before it is signed.
    await conn.execute(
        "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'"
    )
    size = await conn.fetchval("SELECT coalesce(max(index) + 1, 0) FROM log_entries WHERE project_id = $1", project_id)
    edge = subtrees(0, size)
    hashes = await node_hashes(conn, project_id, edge)
    return RootBuilder(size, [hashes[node] for node in edge])
