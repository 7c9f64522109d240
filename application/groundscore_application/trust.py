"""The trust that a judge version has earned in a project, and the bars that it is held to."""

from collections.abc import Mapping, Sequence

import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_core.gold.trust import NEVER_MEASURED, decide_trust
from groundscore_schemas.trust import Bars, Measurement, Trust

_MEASUREMENT = msgspec.json.Decoder(Measurement)


async def assess_trust(
    conn: Queryable,
    project_id: str,
    judge_version_id: str,
    languages: Mapping[str, int],
    strata: Mapping[str, Sequence[str]],
) -> Trust:
    """How far the judge version's meta-evaluations let a run trust it.

    `languages` counts a run's items by language, and `strata` lists its tags' values.
    """
    rows = await conn.fetch(
        """
        SELECT result.measurement
        FROM meta_evaluations evaluation
        JOIN meta_results result ON result.meta_evaluation_id = evaluation.id
        JOIN gold_versions version ON version.id = evaluation.gold_version_id
        WHERE evaluation.judge_version_id = $2 AND evaluation.project_id = $1
            AND NOT EXISTS (SELECT FROM gold_retirements WHERE gold_set_id = version.gold_set_id)
        ORDER BY evaluation.id
        """,
        project_id,
        judge_version_id,
    )
    if not rows:
        return NEVER_MEASURED
    history = [_MEASUREMENT.decode(row["measurement"]) for row in rows]
    return decide_trust(history, await get_bars(conn, project_id), languages, strata)


async def get_bars(db: Queryable, project_id: str) -> Bars:
    bars = await db.fetchval("SELECT bars FROM trust_bars WHERE project_id = $1 ORDER BY id DESC LIMIT 1", project_id)
    return msgspec.json.decode(bars, type=Bars) if bars else Bars()


async def set_bars(db: Pool, caller: Caller, bars: Bars) -> Bars:
    async with transaction(db) as conn:
        bars_id = await next_id(conn, "bars")
        await conn.execute(
            "INSERT INTO trust_bars (id, project_id, bars) VALUES ($1, $2, $3)",
            bars_id,
            caller.project_id,
            msgspec.json.encode(bars),
        )
        rows = [await bind_rows(conn, "trust_bars", id=bars_id)]
        await record_event(conn, caller, "trust.bars_set", bars_id, rows=rows, bars=bars)
    return bars
