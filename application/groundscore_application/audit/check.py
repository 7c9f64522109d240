"""Checking the live database as a bundle is checked, and for what only the whole of it can show."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.evidence import item_lines, record_lines, scorecard_lines, sealed_hashes
from groundscore_application.audit.log_check import LogCheck
from groundscore_application.audit.rows import bound_row, sql_identifier
from groundscore_application.audit.sealer import seal
from groundscore_application.audit.signing import signing_key
from groundscore_application.audit.snapshot import Snapshot, open_snapshot, snapshot_limit
from groundscore_application.config.settings import Settings
from groundscore_application.database import Pool
from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.notes import PublicKey
from groundscore_core.audit.rows import describe_row
from groundscore_core.audit.verify.contents import check_contents
from groundscore_core.audit.verify.pins import parse_checkpoint, parse_keys
from groundscore_core.audit.verify.records import bindings_of
from groundscore_core.audit.verify.report import UNREADABLE, Report
from groundscore_migrations import scripts
from groundscore_schemas.audit import BoundRows
from groundscore_schemas.bundles import CheckRequest, Verification
from groundscore_schemas.errors import Conflict
from groundscore_schemas.runs import RunOptions

_TABLES = """
    SELECT name,
        EXISTS (SELECT FROM pg_trigger WHERE tgrelid = to_regclass(name) AND tgname = 'immutable' AND tgenabled <> 'D'),
        EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass(name) AND attname = 'project_id')
    FROM unnest($1::text[]) AS name
"""
# Every other table that refuses changes holds records, each of which an event binds.
_UNBOUND = ["events", "log_entries", "log_nodes", "checkpoints", "text_copies"]
_OPTIONS = """
    SELECT runs.id, options, created.body, (
        SELECT body FROM events WHERE project_id = $1 AND subject = runs.id AND type = 'run.resumed'
        ORDER BY id DESC LIMIT 1
    )
    FROM runs JOIN events AS created ON (created.project_id, subject, type) = ($1, runs.id, 'run.created')
    WHERE runs.project_id = $1
"""
_OUTLIVED = """
    SELECT origin, position FROM erased_items JOIN texts USING (origin, position)
    WHERE erased_items.project_id = $1 AND body IS NOT NULL LIMIT 100
"""
_ITEMLESS = """
    SELECT run_id, position FROM runs JOIN results ON run_id = id
    WHERE project_id = $1 AND position NOT BETWEEN 0 AND item_count - 1 LIMIT 100
"""
_MISCOUNTED = """
    SELECT id, item_count, items FROM runs, LATERAL (SELECT count(*) AS items FROM items WHERE run_id = id) AS counted
    WHERE project_id = $1 AND item_count <> items
"""


async def check_database(db: Pool, settings: Settings, caller: Caller, request: CheckRequest) -> Verification:
    report, pinned = Report(), parse_keys(request.keys)
    if request.checkpoint:
        parse_checkpoint(request.checkpoint)
    async with snapshot_limit():
        try:
            key = await signing_key(db, settings)
            pinned = pinned or [key.public]
            await seal(db, caller.project_id, key)
        except Conflict as error:
            report.fail(error.detail.removesuffix("."))
        async with open_snapshot(db, caller.project_id) as snapshot:
            await snapshot.work(partial(_check, snapshot, report, pinned, request))
    return report.result()


def _check(snapshot: Snapshot, report: Report, pinned: list[PublicKey], request: CheckRequest) -> None:
    log = LogCheck(snapshot, report, pinned, trust_listed=not request.keys)
    runs = [
        row["id"]
        for row in snapshot.fetch("SELECT id FROM runs WHERE project_id = $1 ORDER BY id", snapshot.project_id)
    ]
    check_contents(
        report,
        log.events(),
        record_lines(snapshot, log.binding_events(), text=True),
        scorecard_lines(snapshot, runs),
        item_lines(snapshot, runs, text=True, derived=True),
    )
    log.check_since(request.checkpoint)
    _check_options(snapshot, report)
    _check_for_strays(snapshot, report, log)


def _check_options(snapshot: Snapshot, report: Report) -> None:
    """Check each run's options against its events, which the log's own check vouches for.

    No event can bind that column, since resuming a run may change its budget.
    """
    for run_id, stored, created, resumed in snapshot.stream(_OPTIONS, snapshot.project_id):
        try:
            options = msgspec.json.decode(stored, type=RunOptions)
            on_record = msgspec.json.decode(created)["data"]["options"]
            if resumed:
                on_record["budget_usd"] = msgspec.json.decode(resumed)["data"]["budget_usd"]
            wanted = msgspec.convert(on_record, RunOptions)
        except (*UNREADABLE, LookupError, TypeError):
            report.fail(f"the options of run {run_id} cannot be read")
            continue
        if changed := [name for name in options.__struct_fields__ if getattr(options, name) != getattr(wanted, name)]:
            report.fail(f"the options of run {run_id} were changed: {', '.join(changed)}")


def _check_for_strays(snapshot: Snapshot, report: Report, log: LogCheck) -> None:
    """Report what no event points at: added rows, and text that outlived its erasure."""
    counts = Counter[str]()
    for bound in _bindings(log):
        counts[bound.table] += bound.count
    for table in _record_tables(snapshot, report):
        own = f"FROM {sql_identifier(table)} WHERE project_id = $1"
        if snapshot.fetch(f"SELECT count(*) {own}", snapshot.project_id)[0][0] > counts[table]:
            bindings = [bound for bound in _bindings(log) if bound.table == table]
            sealed = {leaf for bound in bindings for leaf in sealed_hashes(snapshot, bound)}
            for row in snapshot.stream(f"SELECT * {own}", snapshot.project_id):
                line = bound_row(row, bindings[-1].columns if bindings else list(row.keys()))
                if leaf_hash(line) not in sealed:
                    report.fail(f"{describe_row(table, line)} is in no event")
    for origin, position in snapshot.fetch(_OUTLIVED, snapshot.project_id):
        report.fail(f"text from position {position} of {origin} was erased, and is still stored")
    for run_id, position in snapshot.fetch(_ITEMLESS, snapshot.project_id):
        report.fail(f"run {run_id} has a result at position {position}, where it has no item")
    for run_id, counted, items in snapshot.fetch(_MISCOUNTED, snapshot.project_id):
        report.fail(f"run {run_id} shows {counted:,} items, and has {items:,}")


def _bindings(log: LogCheck) -> Iterator[BoundRows]:
    return (bound for event in log.binding_events() for bound in bindings_of(event) if bound.count)


def _record_tables(snapshot: Snapshot, report: Report) -> Iterator[str]:
    """The tables whose rows events bind. The list is from our migrations, since a superuser can edit the catalog."""
    names = re.findall(r"CALL make_immutable\('(\w+)'\)", "".join(scripts().values()))
    for table, guarded, by_project in snapshot.fetch(_TABLES, names):
        if not guarded:
            report.fail(f"the table {table} no longer refuses changes")
        if by_project and table not in _UNBOUND:
            yield table
