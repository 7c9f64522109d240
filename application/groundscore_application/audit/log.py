"""Reading a project's Merkle log: its checkpoints and proofs."""

import asyncio
import time
from collections.abc import Iterable, Sequence

import asyncpg

from groundscore_application.access import Caller
from groundscore_application.database import Queryable, page_of
from groundscore_core.audit.checkpoints import read_checkpoint
from groundscore_core.audit.merkle import Node
from groundscore_core.audit.proofs import Branch, consistency_path, inclusion_path
from groundscore_schemas.audit import ConsistencyProof, InclusionProof, SignedCheckpoint
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.messages import coded


class DamagedLog(Conflict):
    def __init__(self, project_id: str, cause: str) -> None:
        super().__init__(
            coded(
                "damaged_audit_log",
                "The audit log of {project} is damaged: {cause}. Run `groundscore audit check`.",
                project=project_id,
                cause=cause,
            )
        )


async def checkpoint_covering(db: Queryable, project_id: str, event_id: str, wait: float = 5.0) -> str | None:
    """The note of the first checkpoint that covers a committed event, or None if none does after `wait` seconds."""
    deadline = time.monotonic() + wait
    while True:
        note: str | None = await db.fetchval(
            """
            SELECT note FROM checkpoints
            WHERE project_id = $1 AND size > (SELECT index FROM log_entries WHERE project_id = $1 AND event_id = $2)
            ORDER BY size LIMIT 1
            """,
            project_id,
            event_id,
        )
        if note or time.monotonic() >= deadline:
            return note
        await asyncio.sleep(0.025)


async def find_checkpoint(db: Queryable, project_id: str, size: int | None = None) -> SignedCheckpoint | None:
    """The checkpoint of that size, or else the latest."""
    row = await db.fetchrow(
        "SELECT * FROM checkpoints WHERE project_id = $1 AND ($2::bigint IS NULL OR size = $2) "
        "ORDER BY size DESC LIMIT 1",
        project_id,
        size,
    )
    return _checkpoint(row) if row else None


async def get_checkpoint(db: Queryable, caller: Caller, size: int | None = None) -> SignedCheckpoint:
    checkpoint = await find_checkpoint(db, caller.project_id, size)
    if checkpoint is None:
        if size is None:
            raise NotFound(coded("no_checkpoint_yet", "The log has no checkpoint yet."))
        raise NotFound(coded("no_checkpoint", "The log has no checkpoint of size {size}.", size=size))
    return checkpoint


async def list_checkpoints(db: Queryable, caller: Caller, limit: int, after: int = 0) -> Page[SignedCheckpoint]:
    rows = await db.fetch(
        "SELECT * FROM checkpoints WHERE project_id = $1 AND size > $2 ORDER BY size LIMIT $3",
        caller.project_id,
        after,
        limit + 1,
    )
    return page_of(rows, limit, _checkpoint)


async def prove_inclusion(db: Queryable, caller: Caller, event_id: str, size: int | None = None) -> InclusionProof:
    event = await db.fetchrow(
        "SELECT body, index FROM events e LEFT JOIN log_entries ON event_id = id WHERE e.project_id = $1 AND id = $2",
        caller.project_id,
        event_id,
    )
    if event is None:
        raise NotFound(coded("no_event", "There is no event {id!r} in this project.", id=event_id))
    checkpoint = await get_checkpoint(db, caller, size)
    if event["index"] is None or event["index"] >= checkpoint.size:
        message = coded(
            "event_after_checkpoint",
            "The checkpoint of size {size} does not cover that event. Ask for a later one.",
            size=checkpoint.size,
        )
        raise Conflict(message)
    (proof,) = await branch_roots(db, caller.project_id, [inclusion_path(event["index"], checkpoint.size)])
    return InclusionProof(event["index"], event["body"].decode(), proof, checkpoint)


async def prove_consistency(db: Queryable, caller: Caller, old_size: int, size: int | None = None) -> ConsistencyProof:
    checkpoint = await get_checkpoint(db, caller, size)
    if not 0 < old_size <= checkpoint.size:
        message = coded(
            "old_size_out_of_range",
            "`old_size` must be from 1 to {size}, the size of the checkpoint.",
            size=checkpoint.size,
        )
        raise Invalid(message)
    paths = [[Branch(0, old_size)], consistency_path(old_size, checkpoint.size)]
    (old_root,), proof = await branch_roots(db, caller.project_id, paths)
    return ConsistencyProof(old_size, old_root, proof, checkpoint)


async def branch_roots(db: Queryable, project_id: str, paths: Sequence[Sequence[Branch]]) -> list[list[str]]:
    """For each path through the tree, the roots of its branches in hex."""
    branches = {branch for path in paths for branch in path}
    hashes = await node_hashes(db, project_id, {node for branch in branches for node in branch.nodes()})
    roots = {branch: branch.root(hashes).hex() for branch in branches}
    return [[roots[branch] for branch in path] for path in paths]


async def node_hashes(db: Queryable, project_id: str, nodes: Iterable[Node]) -> dict[Node, bytes]:
    wanted = list(nodes)
    rows = await db.fetch(
        """
        SELECT level, position, hash FROM unnest($2::integer[], $3::bigint[]) wanted (level, position)
        JOIN log_nodes USING (level, position) WHERE project_id = $1
        """,
        project_id,
        [node.level for node in wanted],
        [node.position for node in wanted],
    )
    if len(rows) < len(wanted):
        raise DamagedLog(project_id, "part of its tree is missing")
    return {Node(row["level"], row["position"]): row["hash"] for row in rows}


def _checkpoint(row: asyncpg.Record) -> SignedCheckpoint:
    return SignedCheckpoint(row["size"], read_checkpoint(row["note"]).root.hex(), row["note"], row["signed_at"])
