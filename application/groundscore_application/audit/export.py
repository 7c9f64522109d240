"""Writing an evidence bundle."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import islice
from typing import IO

import msgspec
from msgspec import Raw

from groundscore_application.access import Caller
from groundscore_application.audit.evidence import item_lines, record_lines, scorecard_lines
from groundscore_application.audit.log import DamagedLog, branch_roots, get_checkpoint
from groundscore_application.audit.names import record_names
from groundscore_application.audit.quoted import Quoted, quoting
from groundscore_application.audit.scope import Scope, is_sealed, runs_in
from groundscore_application.audit.sealer import seal
from groundscore_application.audit.signing import public_keys, signing_key
from groundscore_application.audit.snapshot import Snapshot, open_snapshot, snapshot_limit
from groundscore_application.config.settings import Settings
from groundscore_application.database import Pool, transaction
from groundscore_application.events import record_event
from groundscore_application.runs.scorecards import scorecard_of
from groundscore_core.audit import archive
from groundscore_core.audit.archive import BundleWriter
from groundscore_core.audit.notes import SigningKey
from groundscore_core.audit.proofs import Branch, consistency_path, inclusion_path
from groundscore_core.audit.summary import Summary
from groundscore_schemas.bundles import (
    BundleRequest,
    ConsistencyLine,
    EventLine,
    ItemLine,
    Manifest,
    RecordLine,
    ScorecardLine,
    TextLine,
)
from groundscore_schemas.errors import Overloaded
from groundscore_schemas.messages import coded

RECENT_CHECKPOINTS = 5_000
_ATTEMPTS = 20
_PROOFS_AT_ONCE = 500
_REMOVED = """
    SELECT event_id FROM log_entries
    WHERE project_id = $1 AND NOT EXISTS (SELECT FROM events WHERE project_id = $1 AND id = event_id) LIMIT 1
"""


async def export_bundle(
    db: Pool, settings: Settings, caller: Caller, request: BundleRequest, file: IO[bytes]
) -> Quoted:
    """Seal what is pending, then write the bundle to `file` from one snapshot of the database."""
    runs, key = await runs_in(db, caller.project_id, request), await signing_key(db, settings)
    for run_id in runs:
        await scorecard_of(db, caller.project_id, run_id)  # Adds a revision if the trust in the judge has changed.
    async with transaction(db) as conn:
        await record_event(conn, caller, "bundle.exported", request.run or caller.project_id, scope=request)
    async with snapshot_limit():
        for _ in range(_ATTEMPTS):
            await seal(db, caller.project_id, key)
            async with open_snapshot(db, caller.project_id) as snapshot:
                runs = await runs_in(snapshot.conn, caller.project_id, request)
                if await is_sealed(snapshot.conn, caller.project_id, runs):
                    return await snapshot.work(partial(_write, snapshot, caller, request, runs, key, file))
    message = coded("export_busy", "The runs keep changing, or text is being erased. Try again shortly.")
    raise Overloaded(message, retry_after=5)


def _write(
    snapshot: Snapshot, caller: Caller, request: BundleRequest, runs: list[str], key: SigningKey, file: IO[bytes]
) -> Quoted:
    checkpoint, now = snapshot.wait(get_checkpoint(snapshot.conn, caller)), datetime.now(UTC)
    if removed := snapshot.fetch(_REMOVED, snapshot.project_id):
        # It might have belonged in the bundle, which would then verify without it.
        raise DamagedLog(snapshot.project_id, f"event {removed[0]['event_id']} was removed")
    handovers = [known.handover for known in snapshot.wait(public_keys(snapshot.conn)) if known.handover]
    scope, summary = Scope(snapshot, checkpoint.size, runs, other_systems=request.other_systems), Summary(runs)
    origins = set(runs if request.text else ())
    with closing(BundleWriter(file)) as bundle:
        bundle.write_lines(archive.RECORDS, summary.watch_records(_records(snapshot, scope, request.text, origins)))
        bundle.write_lines(archive.EVENTS, _events(snapshot, scope, checkpoint.size))
        bundle.write_lines(archive.SCORECARDS, summary.watch_scorecards(_scorecards(snapshot, scope)))
        bundle.write_lines(archive.ITEMS, _items(snapshot, runs, request.text))
        bundle.write_lines(archive.CONSISTENCY, _consistency(snapshot, scope, checkpoint.size, request.old_size))
        bundle.write(archive.CHECKPOINT, [checkpoint.note.encode()])
        bundle.write(archive.HANDOVERS, [msgspec.json.encode(handovers)])
        events = [sealed.event for sealed in scope.in_order()]
        software = f"groundscore {version('groundscore')}"
        manifest = Manifest(
            archive.FORMAT, software, snapshot.project_id, now, request, runs, [e.id for e in events], bundle.files
        )
        actors = {event.actor for event in events if request.text}
        names = snapshot.wait(record_names(snapshot.conn, snapshot.project_id, actors))
        bundle.write(archive.SUMMARY, [summary.render(manifest, events, checkpoint.note, names).encode()])
        bundle.sign(manifest, key)
    return snapshot.wait(quoting(snapshot.conn, snapshot.project_id, origins))


def _items(snapshot: Snapshot, runs: list[str], text: bool) -> Iterator[ItemLine]:
    """The lines of the runs' items. It raises if any is missing, since such a bundle could never verify."""
    found = Counter[str]()
    for line in item_lines(snapshot, runs, text=text):
        found[line.run] += 1
        yield line
    for run_id, posted in snapshot.fetch("SELECT id, item_count FROM runs WHERE id = ANY($1)", runs):
        if found[run_id] < posted:
            raise DamagedLog(snapshot.project_id, f"run {run_id} has only {found[run_id]:,} of its {posted:,} items")


def _records(snapshot: Snapshot, scope: Scope, text: bool, origins: set[str]) -> Iterator[RecordLine]:
    """The lines of the bundle's records. It adds to `origins` where their texts came from.

    An erased text needs its erasure in the bundle, even where that was of an item of another run.
    """
    gaps: set[str] = set()
    withheld = scope.withheld_runs()
    erasures_first = sorted((sealed.event for sealed in scope.in_order()), key=lambda e: e.type != "text.erased")
    for line in record_lines(snapshot, erasures_first, text=text):
        for column, kept in line.texts.items():
            taken_from = {origin for origin, _ in kept.origins}
            if line.table == "gold_pairs" and taken_from <= withheld:
                line.texts[column] = TextLine(kept.origins, withheld=True)
            else:
                origins |= taken_from
                gaps |= taken_from if kept.salt is None else set()
        yield line
    yield from record_lines(snapshot, scope.add_erasures(gaps), text=False)


def _events(snapshot: Snapshot, scope: Scope, size: int) -> Iterator[EventLine]:
    events = scope.in_order()
    proofs = _proofs(snapshot, (inclusion_path(sealed.position, size) for sealed in events))
    return (EventLine(sealed.position, Raw(sealed.body), proof) for sealed, proof in zip(events, proofs, strict=True))


def _scorecards(snapshot: Snapshot, scope: Scope) -> Iterator[ScorecardLine]:
    events = (sealed.event for sealed in scope.events.values())
    sealed = {(event.subject, event.data["revision"]) for event in events if event.type == "scorecard.revised"}
    lines = scorecard_lines(snapshot, sorted({run_id for run_id, _ in sealed}))
    return (line for line in lines if (line.run, line.revision) in sealed)


def _consistency(snapshot: Snapshot, scope: Scope, size: int, asked: int | None) -> Iterator[ConsistencyLine]:
    """Consistency proofs from earlier checkpoints to this one.

    They start from the latest checkpoints, from those handed out with the bundle's own events, and from the one asked
    for.
    """
    rows = snapshot.fetch(
        """
        (SELECT size FROM checkpoints WHERE project_id = $1 ORDER BY size DESC LIMIT $2)
        UNION SELECT (SELECT min(size) FROM checkpoints WHERE project_id = $1 AND size > index)
        FROM unnest($3::bigint[]) AS index
        """,
        snapshot.project_id,
        RECENT_CHECKPOINTS,
        [sealed.position for sealed in scope.events.values() if sealed.event.type != "calls.recorded"],
    )
    wanted = {row["size"] for row in rows} | {asked or size}
    sizes = sorted(old for old in wanted if 0 < old <= size)
    return map(ConsistencyLine, sizes, _proofs(snapshot, (consistency_path(old, size) for old in sizes)))


def _proofs(snapshot: Snapshot, paths: Iterable[list[Branch]]) -> Iterator[list[str]]:
    paths = iter(paths)
    while batch := list(islice(paths, _PROOFS_AT_ONCE)):
        yield from snapshot.wait(branch_roots(snapshot.conn, snapshot.project_id, batch))
