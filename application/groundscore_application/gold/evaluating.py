"""Putting a gold version through the ordinary queue, and recording how the judge did."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import Copy, note_copies
from groundscore_application.backend import Backend
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.finishing import finish_each
from groundscore_application.gold.left_out import left_out_for
from groundscore_application.gold.sets import find_version, load_pairs, load_texts, pair_rows
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.judges.versions import get_judge_version, resolve_judge
from groundscore_application.runs.intake import create_run
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.spend.calls import run_cost
from groundscore_application.threads import off_loop
from groundscore_core.gold.controls import PROBED_PAIRS, controls_of, has_room
from groundscore_core.gold.records import evaluate, pair_of
from groundscore_core.gold.sampling import shuffled
from groundscore_core.gold.self_preference import family_of
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Conflict
from groundscore_schemas.gold import GoldPair, PairText
from groundscore_schemas.items import Item, Source
from groundscore_schemas.judges import JudgeVersion, LlmSpec
from groundscore_schemas.messages import coded
from groundscore_schemas.meta import CONTROLS, Control, MetaCost, MetaRequest, Predictions
from groundscore_schemas.runs import RunOptions

_READY = """
    SELECT * FROM meta_evaluations evaluation
    WHERE NOT EXISTS (SELECT FROM meta_results WHERE meta_evaluation_id = evaluation.id)
        AND NOT EXISTS (SELECT FROM runs WHERE id IN (run_id, probe_run_id) AND finished_at IS NULL)
"""


class _PairToJudge(NamedTuple):
    """The text to judge for the gold pair at `position`: its own, or that of a control made of it."""

    position: int
    text: PairText
    control: Control | None = None


class _Prediction(msgspec.Struct):
    faithfulness: Label | None
    probability: float | None = None


class _StoredResult(msgspec.Struct):
    id: str
    statements: list[_Prediction]
    cached: bool = False


_STORED_RESULT = msgspec.json.Decoder(_StoredResult)
_UNJUDGED = _Prediction(None)


async def start_evaluation(
    backend: Backend, caller: Caller, request: MetaRequest, idempotency: Idempotency | None = None
) -> str:
    evaluation_id = await next_id(backend.db, "meta")
    async with transaction(backend.db) as conn:
        if earlier := await earlier_subject(conn, caller.project_id, idempotency, evaluation_id):
            return earlier
        await queue_evaluation(conn, caller, request, evaluation_id)
    await wake_workers(backend.redis)
    return evaluation_id


async def queue_evaluation(conn: Connection, caller: Caller, request: MetaRequest, evaluation_id: str) -> None:
    """Store a meta-evaluation and queue its runs, in the caller's transaction."""
    project_id = caller.project_id
    version = await find_version(conn, project_id, request.gold)
    if version.retired:
        raise Conflict(coded("gold_set_retired", "The gold set {name!r} is retired.", name=version.gold_set))
    judge = await resolve_judge(conn, caller, request.judge)
    rows = await pair_rows(conn, version.id)
    pairs = [pair_of(row) for row in rows]
    texts = {at: text for at, text in enumerate(await load_texts(conn, project_id, pairs)) if text}
    if not texts:
        raise Conflict(coded("gold_text_erased", "The text of every pair of this version has been erased."))
    left_out = await left_out_for(conn, project_id, judge, version.id)
    for at in left_out:
        texts.pop(at, None)
    if not texts:
        message = coded(
            "fitted_on_these_pairs",
            "The judge was fitted on these pairs, or on others of their groups. Measure it on new ones.",
        )
        raise Conflict(message)

    options = RunOptions(judge=judge.id, cache=request.cache, budget_usd=request.budget_usd)
    run_id = await _queue(conn, caller, options, rows, [_PairToJudge(at, text) for at, text in texts.items()])
    controls = _controls(pairs, texts) if request.probes else []
    uncached = msgspec.structs.replace(options, cache=False)
    probe_run_id = await _queue(conn, caller, uncached, rows, controls) if controls else None

    await conn.execute(
        """
        INSERT INTO meta_evaluations (
            id, project_id, judge_version_id, gold_version_id, run_id, probe_run_id, created_by, left_out
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        """,
        evaluation_id,
        project_id,
        judge.id,
        version.id,
        run_id,
        probe_run_id,
        caller.actor,
        left_out,
    )
    about = {"gold_version": version.id, "judge_version": judge.id, "run": run_id, "probe_run": probe_run_id}
    bound = [await bind_rows(conn, "meta_evaluations", id=evaluation_id)]
    await record_event(conn, caller, "meta_evaluation.started", evaluation_id, rows=bound, **about)


async def finish_evaluations(db: Pool, only: str | None = None) -> None:
    """Record the result of each meta-evaluation whose runs have ended. A cancelled one is recorded as far as it got."""
    await finish_each(db, _READY, _finish, only)


def _controls(pairs: Sequence[GoldPair], texts: Mapping[int, PairText]) -> list[_PairToJudge]:
    """The control pairs that probe for bias. The seed is fixed, so that every judge is probed on the same ones."""
    probed = shuffled((at for at, text in texts.items() if has_room(text)), seed=0, size=PROBED_PAIRS)
    return [
        _PairToJudge(at, text, control)
        for at in sorted(probed)
        for control, text in controls_of(texts[at], pairs[at].language).items()
    ]


async def _queue(
    conn: Connection, caller: Caller, options: RunOptions, rows: Sequence[asyncpg.Record], questions: list[_PairToJudge]
) -> str:
    run = await create_run(conn, caller, options, [_item(question) for question in questions], "meta_eval")
    origins = ((rows[at]["origin_id"], rows[at]["origin_position"]) for at, _, _ in questions)
    await note_copies(conn, caller.project_id, [Copy(origin, (run.id, at)) for at, origin in enumerate(origins)])
    return run.id


def _item(question: _PairToJudge) -> Item:
    text = question.text
    sources = [Source(str(n), each.text, title=each.title, numbered=True) for n, each in enumerate(text.sources, 1)]
    return Item(_item_id(question.position, question.control), text.claim, sources, text.question, context=text.context)


def _item_id(position: int, control: Control | None = None) -> str:
    return f"{position}:{control}" if control else str(position)


async def _finish(conn: Connection, row: asyncpg.Record) -> None:
    project_id = row["project_id"]
    (version,) = await conn.fetch(
        "SELECT version.*, name FROM gold_versions version JOIN gold_sets ON gold_sets.id = gold_set_id "
        "WHERE version.id = $1",
        row["gold_version_id"],
    )
    pairs = await load_pairs(conn, version["id"])
    judged, controls = await _results(conn, row["run_id"]), await _results(conn, row["probe_run_id"])
    probed = sorted({int(item_id.partition(":")[0]) for item_id in controls})
    verdicts = [_verdict(judged, _item_id(at)) for at in range(len(pairs))]
    judge = await get_judge_version(conn, project_id, row["judge_version_id"])
    predictions = Predictions(
        labels=[verdict.faithfulness for verdict in verdicts],
        probabilities=[verdict.probability for verdict in verdicts],
        probed=probed,
        controls={
            name: [_verdict(controls, _item_id(at, name)).faithfulness for at in probed]
            for name in (CONTROLS if row["probe_run_id"] else ())
        },
        judge_family=family_of(judge.spec.model) if isinstance(judge.spec, LlmSpec) else None,
        earlier=await _earlier_versions(conn, judge, version, _counted(pairs, row["left_out"])),
        left_out=row["left_out"],
    )
    arguments = (row["id"], version["name"], version, pairs, predictions)
    findings, measurement = await off_loop(len(pairs) * 100, evaluate, *arguments)
    cost = await _cost(conn, row, list(judged.values()))
    await conn.execute(
        """
        INSERT INTO meta_results (meta_evaluation_id, project_id, predictions, findings, measurement, cost)
        VALUES ($1, $2, $3, $4, $5, $6)
        """,
        row["id"],
        project_id,
        *map(msgspec.json.encode, (predictions, findings, measurement, cost)),
    )
    await record_event(
        conn,
        Caller.system(project_id),
        "meta_evaluation.finished",
        row["id"],
        rows=[await bind_rows(conn, "meta_results", meta_evaluation_id=row["id"])],
        gold_version=version["id"],
        judge_version=row["judge_version_id"],
        f1=findings.f1.value,
        kappa=findings.kappa.value,
    )


async def _results(db: Queryable, run_id: str | None) -> dict[str, _StoredResult]:
    rows = await db.fetch("SELECT labels FROM results WHERE run_id = $1 AND scored", run_id)
    return {result.id: result for result in (_STORED_RESULT.decode(row["labels"]) for row in rows)}


def _verdict(results: dict[str, _StoredResult], item_id: str) -> _Prediction:
    return results[item_id].statements[0] if item_id in results else _UNJUDGED


def _counted(pairs: Sequence[GoldPair], left_out: Sequence[int]) -> dict[int, bytes]:
    """The digests of the pairs that count, by position."""
    return {at: pairs[at].digest for at in sorted(set(range(len(pairs))).difference(left_out))}


async def _earlier_versions(
    db: Queryable, judge: JudgeVersion, version: asyncpg.Record, counted: Mapping[int, bytes]
) -> dict[str, list[int]]:
    """The set's earlier versions that have been used, and whose pairs that count for this judge all count here too."""
    used = await db.fetch(
        """
        SELECT id FROM gold_versions version WHERE gold_set_id = $1 AND number < $2
            AND EXISTS (SELECT FROM meta_evaluations WHERE gold_version_id = version.id) ORDER BY number
        """,
        version["gold_set_id"],
        version["number"],
    )
    held, places = set(counted.values()), {}
    for (version_id,) in used:
        left_out = await left_out_for(db, version["project_id"], judge, version_id)
        digests = set(_counted(await load_pairs(db, version_id), left_out).values())
        if digests and digests <= held:
            places[version_id] = [at for at, digest in counted.items() if digest in digests]
    return places


async def _cost(db: Queryable, row: asyncpg.Record, judged: Sequence[_StoredResult]) -> MetaCost:
    usd, cached = (await run_cost(db, row["run_id"])).usd, sum(result.cached for result in judged)
    if len(judged) > cached:
        rate = None if usd is None else (usd * 1000 / (len(judged) - cached)).quantize(Decimal("0.0001"))
        return MetaCost(usd, rate, cached)
    # The cache answered everything, which says nothing of the judge's price. The last measurement of it does.
    last = await db.fetchval(
        """
        SELECT cost FROM meta_results JOIN meta_evaluations ON id = meta_evaluation_id
        WHERE judge_version_id = $1 AND gold_version_id = $2 ORDER BY id DESC LIMIT 1
        """,
        row["judge_version_id"],
        row["gold_version_id"],
    )
    return MetaCost(usd, last and msgspec.json.decode(last, type=MetaCost).usd_per_1000_pairs, cached)
