"""Reading pairwise runs. A report is a pure function of the stored labels, so it outlives erasure."""

import asyncio

import asyncpg
import msgspec

from groundscore_application.access import Caller, Permission
from groundscore_application.database import Queryable, page_of
from groundscore_application.runs.records import run_from
from groundscore_application.runs.results import list_results
from groundscore_application.spend.calls import run_cost
from groundscore_core.pairwise.packing import shown_tags
from groundscore_core.pairwise.prompt import CRITERIA
from groundscore_core.pairwise.report import PairResult, pairwise_report, winner
from groundscore_schemas.common import Page
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.pairwise_runs import JudgedPair, Pairwise, PairwiseResult
from groundscore_schemas.results import ItemResult

_RUNS = "SELECT runs.*, run_a, run_b FROM pairwise_runs p JOIN runs ON id = run_id WHERE p.project_id = $1"
_decode = msgspec.json.Decoder(ItemResult).decode


async def get_pairwise(db: Queryable, caller: Caller, run_id: str) -> Pairwise:
    row = await db.fetchrow(f"{_RUNS} AND run_id = $2", caller.project_id, run_id)
    if row is None:
        raise NotFound(coded("no_pairwise_run", "There is no pairwise run {id!r} in this project.", id=run_id))
    return _pairwise(row)


async def list_pairwise(db: Queryable, caller: Caller, limit: int, after: str | None) -> Page[Pairwise]:
    """A page of pairwise runs, newest first."""
    query = f"{_RUNS} AND ($2::text IS NULL OR run_id < $2) ORDER BY run_id DESC LIMIT $3"
    return page_of(await db.fetch(query, caller.project_id, after, limit + 1), limit, _pairwise)


async def pairwise_result(db: Queryable, caller: Caller, run_id: str) -> PairwiseResult:
    found = await get_pairwise(db, caller, run_id)
    groups = await db.fetchval("SELECT groups FROM pairwise_runs WHERE run_id = $1", run_id)
    rows = await db.fetch("SELECT labels FROM results WHERE run_id = $1 AND scored ORDER BY position", run_id)
    results = (_decode(labels) for (labels,) in rows)
    judged = [
        PairResult(each.preference, shown_tags(each.tags), groups[each.position]) for each in results if each.preference
    ]
    counts = found.run.counts
    report = await asyncio.to_thread(pairwise_report, judged, counts.items, counts.unjudged)
    if not caller.may(Permission.INSPECT):
        report = msgspec.structs.replace(report, slices={})  # A slice can be a single pair.
    return PairwiseResult(found.id, found.run, found.run_a, found.run_b, report, await run_cost(db, run_id))


async def list_pairs(db: Queryable, caller: Caller, run_id: str, limit: int, after: str | None) -> Page[JudgedPair]:
    page = await list_results(db, (await get_pairwise(db, caller, run_id)).run, limit, after)
    return Page([_judged_pair(result) for result in page.data], page.has_more)


def _judged_pair(result: ItemResult) -> JudgedPair:
    preference = result.preference
    winners = {criterion: winner(preference, criterion) for criterion in CRITERIA} if preference else None
    return JudgedPair(result.id, result.status, winners, preference, result.reason, result.notes, result.erased)


def _pairwise(row: asyncpg.Record) -> Pairwise:
    return Pairwise(row["id"], run_from(row), row["run_a"], row["run_b"])
