"""Comparisons and vendor reports, kept as they were made."""

import asyncio
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.decisions.sides import load_sides, scoring_run
from groundscore_application.events import record_event
from groundscore_application.gold.sets import find_version
from groundscore_application.ids import next_id
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.conclusion import conclude
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.vendors import makeup, vendors
from groundscore_schemas.common import Page
from groundscore_schemas.comparisons import (
    ComparedRun,
    Comparison,
    ComparisonEntry,
    ComparisonRequest,
    JudgeEvidence,
    Makeup,
    SideBySide,
    VendorReport,
    VendorReportRequest,
)
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded

Kept = TypeVar("Kept", bound=Comparison)
_KINDS = {Comparison: "comparison", VendorReport: "vendor_report"}

KEPT = Listing(
    "SELECT id, run_ids, created_by, created_at FROM comparisons WHERE project_id = $1 AND kind = $2",
    searched=("(SELECT string_agg(concat_ws(' ', id, system, version), ' ') FROM runs WHERE id = ANY(run_ids))",),
)


async def make_comparison(db: Pool, caller: Caller, request: ComparisonRequest) -> Comparison:
    _, compared = await _compare(db, caller, request)
    return await _keep(db, caller, Comparison, compared)


async def make_vendor_report(db: Pool, caller: Caller, request: VendorReportRequest) -> VendorReport:
    matching, compared = await _compare(db, caller, request)
    # Trust depends on a run's languages too, so one judge version may stand differently with two vendors.
    by_judge_and_trust = {(run.judge_version_id, run.trust.code): run for run in compared.runs}
    judges = [await _evidence(db, caller, run) for run in by_judge_and_trust.values()]
    test_set = await asyncio.to_thread(makeup, matching, request.hard_tags)
    return await _keep(
        db,
        caller,
        VendorReport,
        compared,
        vendors=await asyncio.to_thread(vendors, matching),
        test_set=test_set,
        judges=judges,
        conclusion=conclude(compared, test_set),
        hard_tags=request.hard_tags,
    )


async def get_kept(db: Queryable, caller: Caller, kind: type[Kept], kept_id: str) -> Kept:
    """A stored comparison or vendor report, as `kind` says."""
    query = "SELECT body FROM comparisons WHERE project_id = $1 AND kind = $2 AND id = $3"
    if body := await db.fetchval(query, caller.project_id, _KINDS[kind], kept_id):
        return msgspec.json.decode(body, type=kind)
    if kind is VendorReport:
        raise NotFound(coded("no_vendor_report", "There is no vendor report {id!r} in this project.", id=kept_id))
    raise NotFound(coded("no_comparison", "There is no comparison {id!r} in this project.", id=kept_id))


async def list_kept(db: Queryable, caller: Caller, kind: type[Comparison], query: ListQuery) -> Page[ComparisonEntry]:
    """A page of the stored comparisons or vendor reports, by default newest first."""
    page = await fetch_page(db, KEPT, query, caller.project_id, _KINDS[kind])
    return converted(page, lambda row: ComparisonEntry(*row))


async def _compare(db: Pool, caller: Caller, request: ComparisonRequest) -> tuple[Matching, SideBySide]:
    runs = [await scoring_run(db, caller.project_id, run_id) for run_id in request.runs]
    sides = await load_sides(db, caller.project_id, runs)
    matching = await asyncio.to_thread(Matching, sides, request.pair_by)
    return matching, await asyncio.to_thread(compare, matching, request.by)


async def _evidence(db: Queryable, caller: Caller, run: ComparedRun) -> JudgeEvidence:
    gold_set = None
    if run.trust.gold_version_id:
        contents = (await find_version(db, caller.project_id, run.trust.gold_version_id)).contents
        gold_set = Makeup(contents.pairs, contents.strata, contents.hard_share)
    return JudgeEvidence(run.judge, run.judge_version_id, run.trust, gold_set)


async def _keep(db: Pool, caller: Caller, kind: type[Kept], compared: SideBySide, **additions: Any) -> Kept:
    kept_id = await next_id(db, _KINDS[kind])
    stamp: dict[str, Any] = {"id": kept_id, "created_by": caller.actor, "created_at": datetime.now(UTC)}
    kept = kind(**msgspec.structs.asdict(compared) | stamp | additions)
    run_ids = [run.id for run in compared.runs]
    async with transaction(db) as conn:
        await conn.execute(
            """
            INSERT INTO comparisons (id, project_id, kind, run_ids, body, created_by, created_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7)
            """,
            kept.id,
            caller.project_id,
            _KINDS[kind],
            run_ids,
            msgspec.json.encode(kept),
            kept.created_by,
            kept.created_at,
        )
        rows = [await bind_rows(conn, "comparisons", id=kept.id)]
        await record_event(conn, caller, f"{_KINDS[kind]}.made", kept.id, rows=rows, runs=run_ids)
    return kept
