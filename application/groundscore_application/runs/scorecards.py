"""Scorecards and their revisions, which are never changed or removed."""

import asyncio
import contextlib
import hashlib
from datetime import UTC, datetime

import msgspec

from groundscore_application.access import Caller
from groundscore_application.database import Connection, Pool, Queryable, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.runs.items import decode_tags
from groundscore_application.runs.records import get_run
from groundscore_application.spend.calls import run_cost
from groundscore_application.threads import off_loop
from groundscore_application.trust import assess_trust
from groundscore_core.audit.merkle import RootBuilder
from groundscore_core.intake import UNKNOWN_FIELD
from groundscore_core.scoring.metrics import Tallies
from groundscore_core.scoring.scorecard import score
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run, RunStatus
from groundscore_schemas.scorecards import Scorecard, Scores
from groundscore_schemas.trust import Trust

_PAGE = 2_000
_LARGE = 50_000
# Several at once would take too much memory.
_one_large_build = asyncio.Lock()
_decode = msgspec.json.Decoder(Scorecard).decode


async def load_tallies(db: Queryable, run: Run, leaves: RootBuilder | None = None) -> Tallies:
    """Each item's latest tally as of the run's round. The leaves of those results are added to `leaves`."""
    tallies = Tallies(run.counts.items)
    for start in range(0, run.counts.items, _PAGE):
        page = (run.id, start, min(start + _PAGE, run.counts.items))
        where = "WHERE run_id = $1 AND position >= $2 AND position < $3"
        items = await db.fetch(f"SELECT position, item_id, tags FROM items {where} ORDER BY position", *page)
        results = await db.fetch(
            f"SELECT position, tally, leaf FROM results {where} AND round <= $4 ORDER BY position, round",
            *page,
            run.round,
        )
        latest = {row[0]: row for row in results}
        for position, item_id, tags in items:
            result = latest.get(position)
            tallies.add(item_id.decode(), decode_tags(tags), result[1] if result else ())
            if result and leaves is not None:
                leaves.add(result[2])
    return tallies


async def build_scorecard(db: Queryable, project_id: str, run: Run, leaves: RootBuilder | None = None) -> Scorecard:
    """The scorecard of the results saved so far, as a provisional revision 0."""
    tallies = await load_tallies(db, run, leaves)
    cut_short = run.open or run.status == RunStatus.CANCELLED
    scores = await off_loop(len(tallies) * 200 + tallies.slice_count * 5_000, score, tallies, all_posted=not cut_short)
    return Scorecard(
        **msgspec.structs.asdict(scores),
        run_id=run.id,
        revision=0,
        round=run.round,
        cut_short=cut_short,
        created_at=datetime.now(UTC),
        judge=run.judge,
        judge_version_id=run.judge_version_id,
        trust=await trust_for(db, project_id, run.judge_version_id, scores),
        cost=await run_cost(db, run.id),
        reading=run.options.reading,
        links_checked=run.options.check_urls,
        warnings=[warning.text for warning in run.coded_warnings if warning.code != UNKNOWN_FIELD],
    )


async def current_scorecard(db: Pool, project_id: str, run: Run) -> Scorecard:
    """The latest revision, after adding one if the trust in the judge has changed since."""
    if run.finished_at is None:
        async with _one_large_build if run.counts.items > _LARGE else contextlib.nullcontext():
            return await build_scorecard(db, project_id, run)
    scorecard = await stored_scorecard(db, run.id)
    if await trust_for(db, project_id, run.judge_version_id, scorecard) == scorecard.trust:
        return scorecard
    async with transaction(db) as conn:
        scorecard = await lock_scorecard(conn, run.id)
        trust = await trust_for(conn, project_id, run.judge_version_id, scorecard)
        if trust == scorecard.trust:
            return scorecard
        revised = msgspec.structs.replace(scorecard, trust=trust)
        return await add_revision(conn, Caller.system(project_id), revised, "trust_changed")


async def scorecard_of(db: Pool, project_id: str, run_id: str) -> tuple[Run, Scorecard]:
    run = await get_run(db, project_id, run_id)
    return run, await current_scorecard(db, project_id, run)


async def stored_scorecard(db: Queryable, run_id: str, revision: int | None = None) -> Scorecard:
    """One revision, by default the latest."""
    body = await db.fetchval(
        """
        SELECT body FROM scorecards WHERE run_id = $1 AND ($2::int IS NULL OR revision = $2)
        ORDER BY revision DESC LIMIT 1
        """,
        run_id,
        revision,
    )
    if body is None:
        if revision:
            raise NotFound(coded("no_revision", "The run has no scorecard revision {revision}.", revision=revision))
        raise NotFound(coded("run_not_ended", "The run has not ended."))
    return _decode(body)


async def lock_scorecard(conn: Connection, run_id: str) -> Scorecard:
    """The latest revision, which nobody else can revise until the transaction ends."""
    await lock(conn, f"scorecard of {run_id}")
    return await stored_scorecard(conn, run_id)


async def add_revision(
    conn: Connection,
    caller: Caller,
    scorecard: Scorecard,
    cause: str,
    results_root: bytes | None = None,
    **data: object,
) -> Scorecard:
    """Store the next revision. Without `results_root` it rests on the same results as the last one."""
    await lock(conn, f"scorecard of {scorecard.run_id}")
    last = await conn.fetchrow(
        "SELECT revision, results_root FROM scorecards WHERE run_id = $1 ORDER BY revision DESC LIMIT 1",
        scorecard.run_id,
    )
    last_revision, last_root = last or (0, b"")
    revision, root = last_revision + 1, results_root or last_root
    scorecard = msgspec.structs.replace(scorecard, revision=revision, created_at=datetime.now(UTC))
    body = msgspec.json.encode(scorecard)
    await conn.execute(
        "INSERT INTO scorecards (run_id, revision, round, results_root, body) VALUES ($1, $2, $3, $4, $5)",
        scorecard.run_id,
        revision,
        scorecard.round,
        root,
        body,
    )
    await record_event(
        conn,
        caller,
        "scorecard.revised",
        scorecard.run_id,
        revision=revision,
        round=scorecard.round,
        cause=cause,
        results=scorecard.counts.scored + scorecard.counts.unjudged,
        results_root=root.hex(),
        sha256=hashlib.sha256(body).hexdigest(),
        meta_evaluation=scorecard.trust.meta_evaluation_id,
        **data,
    )
    return scorecard


async def trust_for(db: Queryable, project_id: str, judge_version_id: str, scores: Scores) -> Trust:
    strata: dict[str, list[str]] = {}
    for part in scores.slices:
        strata.setdefault(part.tag, []).append(part.value)
    return await assess_trust(db, project_id, judge_version_id, scores.languages, strata)
