"""Reading meta-evaluations: their progress, their reports, and judges ranked on one gold version."""

from collections.abc import Sequence

import asyncpg
import msgspec
from msgspec import structs

from groundscore_application.access import Caller
from groundscore_application.database import Pool, Queryable
from groundscore_application.gold.evaluating import finish_evaluations
from groundscore_application.gold.sets import find_version, load_pairs, load_texts
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_application.messages import with_code
from groundscore_application.runs.items import positions_of
from groundscore_application.runs.results import load_results
from groundscore_application.trust import assess_trust, get_bars
from groundscore_core.gold.measure import differences
from groundscore_core.gold.trust import verdict_of
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, NotFound
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.messages import coded
from groundscore_schemas.meta import (
    Findings,
    JudgeScores,
    MetaCost,
    MetaEvaluation,
    MetaReport,
    Miss,
    PredictedPair,
    Predictions,
    RankedJudge,
    Ranking,
)
from groundscore_schemas.runs import RunCounts, RunStatus
from groundscore_schemas.trust import Bars, Measurement

_EVALUATIONS = """
    SELECT evaluation.*, gold_set.name AS gold_set, version.number AS gold_version, result.measurement, result.cost,
        run.judge, judge.version AS judge_version, run.status, probe.status AS probe_status,
        coalesce(run.status_reason, probe.status_reason) AS status_reason,
        CASE WHEN run.status_reason IS NULL THEN probe.coded_status_reason ELSE run.coded_status_reason END
            AS coded_status_reason,
        run.item_count + coalesce(probe.item_count, 0) AS items,
        run.scored + coalesce(probe.scored, 0) AS scored,
        run.unjudged + coalesce(probe.unjudged, 0) AS unjudged
    FROM meta_evaluations evaluation
    JOIN gold_versions version ON version.id = evaluation.gold_version_id
    JOIN gold_sets gold_set ON gold_set.id = version.gold_set_id
    JOIN judge_versions judge ON judge.id = evaluation.judge_version_id
    JOIN runs run ON run.id = evaluation.run_id
    LEFT JOIN runs probe ON probe.id = evaluation.probe_run_id
    LEFT JOIN meta_results result ON result.meta_evaluation_id = evaluation.id
    WHERE evaluation.project_id = $1
"""

EVALUATIONS = Listing(
    f"""{_EVALUATIONS}
    AND ($2::text IS NULL OR evaluation.judge_version_id = $2) AND ($3::text IS NULL OR gold_set.name = $3)
    """,
    searched=("judge", "gold_set"),
    sorts={"created": "id", "judge": "lower(judge)", "gold_set": "lower(gold_set)"},
)


async def get_evaluation(db: Pool, caller: Caller, evaluation_id: str) -> MetaEvaluation:
    query = f"{_EVALUATIONS} AND evaluation.id = $2"
    row = await db.fetchrow(query, caller.project_id, evaluation_id) if evaluation_id.isprintable() else None
    if row is None:
        message = coded("no_meta_evaluation", "There is no meta-evaluation {id!r} in this project.", id=evaluation_id)
        raise NotFound(message)
    if row["measurement"] is None:
        await finish_evaluations(db, evaluation_id)
        (row,) = await db.fetch(query, caller.project_id, evaluation_id)
    return _evaluation(row, await get_bars(db, caller.project_id))


async def list_evaluations(
    db: Queryable, caller: Caller, query: ListQuery, judge_version_id: str | None = None, gold_set: str | None = None
) -> Page[MetaEvaluation]:
    """A page of meta-evaluations, by default newest first."""
    page = await fetch_page(db, EVALUATIONS, query, caller.project_id, judge_version_id, gold_set)
    bars = await get_bars(db, caller.project_id)
    return converted(page, lambda row: _evaluation(row, bars))


async def get_report(db: Pool, caller: Caller, evaluation_id: str) -> MetaReport:
    evaluation = await get_evaluation(db, caller, evaluation_id)
    if evaluation.cost is None:
        message = coded(
            "meta_evaluation_not_ended",
            "The meta-evaluation is still {status}. Its report comes when it ends.",
            status=evaluation.status,
        )
        raise Conflict(message)
    findings, predictions = await load_result(db, evaluation_id)
    pairs, left_out = await load_pairs(db, evaluation.gold_version_id), set(predictions.left_out)
    return MetaReport(
        **structs.asdict(findings),
        id=evaluation.id,
        evaluation=evaluation,
        trust=await assess_trust(db, caller.project_id, evaluation.judge_version_id, {}, {}),
        cost=evaluation.cost,
        worst_misses=await _misses(db, caller, evaluation.run_id, pairs, predictions, findings.worst_positions),
        pairs=[
            PredictedPair(pair.id, pair.label, predictions.labels[at])
            for at, pair in enumerate(pairs)
            if at not in left_out
        ],
    )


async def rank_judges(db: Queryable, caller: Caller, reference: str) -> Ranking:
    version = await find_version(db, caller.project_id, reference)
    query = f"{_EVALUATIONS} AND version.id = $2 AND measurement IS NOT NULL AND run.scored > 0 ORDER BY evaluation.id"
    latest = {row["judge_version_id"]: row for row in await db.fetch(query, caller.project_id, version.id)}
    rows = sorted(latest.values(), key=lambda row: -_measurement(row).marks[version.id].kappa)
    pairs, bars = await load_pairs(db, version.id), await get_bars(db, caller.project_id)
    judges = []
    leader: Predictions | None = None
    for row in rows:
        findings, predictions = await load_result(db, row["id"])
        scores = JudgeScores(**{name: getattr(findings, name) for name in JudgeScores.__struct_fields__})
        behind = differences(pairs, predictions.labels, leader.labels) if leader else {}
        judges.append(RankedJudge(_evaluation(row, bars), scores, behind))
        leader = leader or predictions
    return Ranking(version.gold_set, version.number, version.id, judges)


async def load_result(db: Queryable, evaluation_id: str) -> tuple[Findings, Predictions]:
    (row,) = await db.fetch(
        "SELECT findings, predictions FROM meta_results WHERE meta_evaluation_id = $1", evaluation_id
    )
    return msgspec.json.decode(row[0], type=Findings), msgspec.json.decode(row[1], type=Predictions)


async def _misses(
    db: Queryable, caller: Caller, run_id: str, pairs: Sequence[GoldPair], predictions: Predictions, worst: list[int]
) -> list[Miss]:
    texts = await load_texts(db, caller.project_id, [pairs[at] for at in worst])
    results = await load_results(db, run_id, await positions_of(db, run_id, [str(at) for at in worst]))
    return [
        Miss(
            id=pairs[at].id,
            label=pairs[at].label,
            predicted=predictions.labels[at],
            probability=predictions.probabilities[at],
            text=text,
            reason=result.statements[0].reason,
        )
        for at, text, result in zip(worst, texts, results, strict=True)
    ]


def _measurement(row: asyncpg.Record) -> Measurement:
    return msgspec.json.decode(row["measurement"], type=Measurement)


def _evaluation(row: asyncpg.Record, bars: Bars) -> MetaEvaluation:
    status, ended = RunStatus(row["status"]), row["measurement"] is not None
    if not ended and status != RunStatus.QUEUED:
        status = RunStatus.PAUSED if RunStatus.PAUSED in (status, row["probe_status"]) else RunStatus.RUNNING
    derived = {
        "status": status,
        "coded_status_reason": with_code(row["status_reason"], row["coded_status_reason"]),
        "counts": RunCounts(row["items"], row["scored"], row["unjudged"]),
        "left_out": len(row["left_out"]),
        "verdict": verdict_of(_measurement(row), bars) if ended else None,
        "cost": msgspec.json.decode(row["cost"], type=MetaCost) if ended else None,
    }
    return msgspec.convert({**row, **derived}, MetaEvaluation)
