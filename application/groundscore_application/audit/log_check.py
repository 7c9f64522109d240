"""Checking the live log: every event against its leaf, and every checkpoint against the tree."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from heapq import merge

import asyncpg
import msgspec

from groundscore_application.audit.log import DamagedLog, branch_roots
from groundscore_application.audit.signing import public_keys
from groundscore_application.audit.snapshot import Snapshot
from groundscore_core.audit.checkpoints import Checkpoint, open_checkpoint, origin_of, trusted_keys
from groundscore_core.audit.merkle import RootBuilder, leaf_hash
from groundscore_core.audit.notes import BadNote, PublicKey
from groundscore_core.audit.proofs import consistency_path
from groundscore_core.audit.verify.pins import check_extends
from groundscore_core.audit.verify.records import bindings_of
from groundscore_core.audit.verify.report import UNREADABLE, Report
from groundscore_schemas.audit import Event

# Each entry of the log, with the stored hashes of the subtrees that it completes, its own leaf first. It completes one
# more for each 1 that ends its index in binary, so their number is that of the bits in `index XOR (index + 1)`.
_ENTRIES = """
    SELECT index, event_id, events.*, ARRAY(
        SELECT (SELECT hash FROM log_nodes WHERE project_id = $1 AND level = height AND position = index >> height)
        FROM generate_series(0, bit_count((index # (index + 1))::bit(64))::integer - 1) AS height
    ) AS nodes
    FROM log_entries LEFT JOIN events ON id = event_id WHERE log_entries.project_id = $1 ORDER BY index
"""
_UNSEALED = """
    SELECT *, EXISTS (SELECT FROM pending_events WHERE project_id = $1 AND event_id = id) AS pending FROM events
    WHERE project_id = $1 AND NOT EXISTS (SELECT FROM log_entries WHERE event_id = id) ORDER BY id
"""
_LOST = (
    "SELECT event_id FROM pending_events WHERE project_id = $1 AND NOT EXISTS (SELECT FROM events WHERE id = event_id)"
)


class LogCheck:
    """Checks one project's log while it yields the events.

    The latest checkpoint vouches for the whole log, so only it needs a pinned key. Older keys are taken as the database
    lists them.
    """

    def __init__(self, snapshot: Snapshot, report: Report, pinned: list[PublicKey], trust_listed: bool) -> None:
        self._snapshot, self._report = snapshot, report
        listed = snapshot.wait(public_keys(snapshot.conn))
        self._trusted = trusted_keys(pinned, (key.handover for key in listed if key.handover))
        self._known = list(self._trusted)
        for key in listed:
            with suppress(BadNote):
                self._known.append(PublicKey.parse(key.key))
        self._earlier_keys = self._known if trust_listed else self._trusted
        self._tree = RootBuilder()
        self._head = Checkpoint(origin_of(snapshot.project_id), 0, b"")
        self._forked = False
        self._binding = deque[bytes]()

    def events(self) -> Iterator[Event]:
        """The events that are unchanged since they were sealed, and then those that wait to be sealed."""
        snapshot, report = self._snapshot, self._report
        checkpoints = snapshot.stream(
            "SELECT size, note FROM checkpoints WHERE project_id = $1 ORDER BY 1", snapshot.project_id
        )
        for row in merge(snapshot.stream(_ENTRIES, snapshot.project_id), checkpoints, key=_order_in_log):
            if row.get("note") is not None:
                self._check_checkpoint(row["size"], row["note"])
            elif self._check_entry(row):
                yield from self._read(row)
        self._check_head()
        for row in snapshot.stream(_UNSEALED, snapshot.project_id):
            if row["pending"]:
                report.counts["unsealed events"] += 1
                yield from self._read(row)
            else:
                report.fail(f"event {row['id']} ({row['type']} of {row['subject']}) is not in the log")
        for (event_id,) in snapshot.fetch(_LOST, snapshot.project_id):
            report.fail(f"event {event_id} was removed before it was signed")

    def binding_events(self) -> Iterator[Event]:
        """A second pass over those of `events` that bind rows. Erasures come first, as `RecordCheck` prefers."""
        for body in self._binding:
            yield msgspec.json.decode(body, type=Event)

    def check_since(self, earlier: str | None) -> None:
        check_extends(self._report, earlier, self._head, self._earlier_keys, self._proof_from)

    def _proof_from(self, size: int) -> list[str]:
        path = consistency_path(size, self._head.size) if size else []
        try:
            return self._snapshot.wait(branch_roots(self._snapshot.conn, self._snapshot.project_id, [path]))[0]
        except DamagedLog:
            return []

    def _check_entry(self, row: asyncpg.Record) -> bool:
        if row["index"] != self._tree.size and not self._forked:
            self._fork(f"the log's entry {self._tree.size} was removed")
        leaf = leaf_hash(row["body"] or b"")
        stored = row["nodes"] or [None]
        # Going on from the stored leaf keeps one changed event from failing every later checkpoint.
        if self._tree.add(stored[0] or leaf) != stored and not self._forked:
            self._fork(f"the log's tree was changed at entry {row['index']} (event {row['event_id']})")
        if row["body"] is None:
            self._report.fail(f"event {row['event_id']} (entry {row['index']} of the log) was removed")
        elif leaf != stored[0]:
            self._report.fail(f"event {row['id']} ({row['type']} of {row['subject']}) was changed")
        return bool(leaf == stored[0])

    def _check_checkpoint(self, size: int, note: str) -> None:
        self._report.checkpoint = note
        try:
            signed = open_checkpoint(note, self._known)
        except BadNote as error:
            self._report.fail(f"the checkpoint of size {size:,} is not genuine: {error}")
            return
        if signed != (self._head.origin, size, self._tree.root()) or size != self._tree.size:
            if not self._forked:
                self._fork(f"the log's entries {self._head.size} to {size - 1} are not those that were signed")
        else:
            self._report.counts["checkpoints"] += 1
        self._head = self._head._replace(size=signed.size, root=signed.root)

    def _check_head(self) -> None:
        report = self._report
        try:
            open_checkpoint(report.checkpoint or "", self._trusted)
        except BadNote as error:
            report.fail(
                f"the latest checkpoint cannot be trusted: {error}" if report.checkpoint else "nothing is signed"
            )
        report.checked.append(f"Signed checkpoints that all agree with one log: {report.counts['checkpoints']:,}.")
        report.checked.append(f"Events unchanged since they were signed, with none missing: {self._head.size:,}.")
        report.counts["unsealed events"] += self._tree.size - self._head.size

    def _read(self, row: asyncpg.Record) -> Iterator[Event]:
        try:
            event = msgspec.json.decode(row["body"], type=Event)
            bindings_of(event)
        except UNREADABLE:
            self._report.fail(f"event {row['id']} cannot be read")
            return
        columns = ("id", "project_id", "type", "actor", "subject", "at")
        if tuple(row[column] for column in columns) != msgspec.structs.astuple(event)[: len(columns)]:
            self._report.fail(f"event {event.id} is listed with another project, type, actor, subject or time")
        if event.type == "text.erased":
            self._binding.appendleft(row["body"])
        elif "rows" in event.data:
            self._binding.append(row["body"])
        yield event

    def _fork(self, problem: str) -> None:
        self._forked = True
        self._report.fail(problem)


def _order_in_log(row: asyncpg.Record) -> tuple[int, bool]:
    """The sort key that puts a checkpoint of size n just before entry n, the first that it does not cover."""
    is_entry = row.get("note") is None
    return row["index" if is_entry else "size"], is_entry
