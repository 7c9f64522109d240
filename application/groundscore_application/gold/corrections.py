"""Correcting a run's scorecard once its random sample is labelled."""

from collections import defaultdict
from itertools import takewhile

import asyncpg
import msgspec
from msgspec.structs import replace

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.population import load_population, outgrown, scored_between
from groundscore_application.gold.samples import SampleState, items_of, line_of, lock_line, sample_row, state_of
from groundscore_application.ids import next_id
from groundscore_application.runs.results import load_results
from groundscore_application.runs.scorecards import add_revision, lock_scorecard
from groundscore_application.threads import off_loop
from groundscore_core.gold.correction import correct
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Conflict
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.samples import Corrected, CorrectionInputs, LabelledAnswer, Task

# The share of a sample that may be erased unlabelled. Beyond it, what was labelled first is no random sample.
_MOST_LOST = 0.2


async def publish_correction(conn: Connection, caller: Caller, sample: asyncpg.Record) -> None:
    """Add a corrected revision, unless the labels are unfinished or unchanged, or the last had a better sample."""
    if inputs := await _inputs(conn, sample):
        await _publish(conn, caller, sample["run_id"], inputs)


async def carry_correction(conn: Connection, caller: Caller, run_id: str) -> None:
    """Correct the revision that a retry made with the labels that corrected the one before."""
    if last := await conn.fetchval("SELECT inputs FROM corrections WHERE run_id = $1 ORDER BY id DESC LIMIT 1", run_id):
        inputs = msgspec.json.decode(last, type=CorrectionInputs)
        await _publish(conn, caller, run_id, replace(inputs, id=await next_id(conn, "cor")))


async def _publish(conn: Connection, caller: Caller, run_id: str, inputs: CorrectionInputs) -> None:
    scorecard = await lock_scorecard(conn, run_id)
    late = await scored_between(conn, run_id, inputs.round, scorecard.round)
    if outgrown(late, scorecard.counts.scored):
        return
    inputs.excluded = sorted({*inputs.excluded, *late})
    corrected = await _corrected(conn, run_id, inputs)
    if shown := scorecard.corrected:
        worse = shown.sample_ids[0] != corrected.sample_ids[0] and _merit(corrected) < _merit(shown)
        if worse or replace(shown, id=corrected.id) == corrected:
            return
    await conn.execute(
        "INSERT INTO corrections (id, project_id, run_id, inputs, corrected) VALUES ($1, $2, $3, $4, $5)",
        inputs.id,
        caller.project_id,
        run_id,
        msgspec.json.encode(inputs),
        msgspec.json.encode(corrected),
    )
    rows = [await bind_rows(conn, "corrections", id=inputs.id)]
    await record_event(conn, caller, "correction.made", inputs.id, rows=rows, run=run_id, samples=inputs.sample_ids)
    await add_revision(conn, caller, replace(scorecard, corrected=corrected), "corrected", correction=inputs.id)


async def get_correction(db: Pool, caller: Caller, sample_id: str, width: float | None = None) -> Corrected:
    """The latest correction that rests on this sample, with the labels needed for another `width`."""
    sample = await sample_row(db, caller.project_id, sample_id)
    row = await _latest(db, sample) or await _correct_now(db, sample)
    if width is None:
        return msgspec.json.decode(row["corrected"], type=Corrected)
    inputs = msgspec.json.decode(row["inputs"], type=CorrectionInputs)
    return await _corrected(db, sample["run_id"], replace(inputs, width=width))


async def _latest(db: Queryable, sample: asyncpg.Record) -> asyncpg.Record | None:
    rows = await db.fetch("SELECT * FROM corrections WHERE run_id = $1 ORDER BY id DESC", sample["run_id"])
    for row in rows:
        if sample["id"] in msgspec.json.decode(row["corrected"], type=Corrected).sample_ids:
            return row
    return None


async def _correct_now(db: Pool, sample: asyncpg.Record) -> asyncpg.Record:
    """Publish the sample's correction if it has become possible, or else raise with what is lacking.

    An erasure can finish a sample, by taking away what it still waited for.
    """
    async with transaction(db) as conn:
        await lock_line(conn, sample)
        if not (reason := await _why_no_correction(conn, sample)):
            await publish_correction(conn, Caller.system(sample["project_id"]), sample)
            if row := await _latest(conn, sample):
                return row
            reason = coded(
                "sample_superseded",
                "The run has a better sample, or a retry has scored over 5% of the run since this one was drawn.",
            )
    raise Conflict(coded("no_correction", "This sample has corrected no scorecard. {cause}", cause=reason))


async def _why_no_correction(db: Queryable, sample: asyncpg.Record) -> Message | None:
    if all(item.probability is None for item in items_of(sample)):
        return coded("only_hard_cases", "It holds only hard cases, and an estimate needs answers drawn at random.")
    for row in await line_of(db, sample):
        if row["id"] <= sample["id"] and (reason := _why_unfit(await state_of(db, row))):
            if row["id"] == sample["id"]:
                return reason
            return coded(
                "waits_for_earlier_sample",
                "It waits for {sample}, which it extends. {cause}",
                sample=row["id"],
                cause=reason,
            )
    return None


def _why_unfit(state: SampleState) -> Message | None:
    """Why a sample cannot correct a score, if it cannot. It does not wait for hard cases that were only added."""
    if state.row["labelled_by"] != "people":
        return coded("labelled_by_model", "A model labelled it, and only people's labels correct a score.")
    drawn = {item.position for item in state.items if item.probability is not None}
    waiting = [task for task in state.tasks_left(state.consensus.labels) if state.task(task).position in drawn]
    if waiting:
        return coded(
            "tasks_unfinished",
            "{count} tasks of its random answers lack their final labels, or a ruling.",
            count=len(waiting),
        )
    if len(drawn & _unfinished(state)) > _MOST_LOST * len(drawn):
        return coded("too_many_erased", "Over a fifth of its answers were erased before they were labelled.")
    return None


def _unfinished(state: SampleState) -> set[int]:
    return {state.task(number).position for number in state.numbers if number not in state.consensus.labels}


def _merit(corrected: Corrected) -> tuple[bool, int]:
    """The sort key of corrections: one whose annotators agreed well enough is better, and then a larger one."""
    return not corrected.flagged, corrected.labelled_answers


async def _inputs(db: Queryable, sample: asyncpg.Record) -> CorrectionInputs | None:
    """The inputs of a correction, from the sample's line up to the first sample that is unfit.

    An extension is a fair sample only together with those that it extends.
    """
    line = [await state_of(db, row) for row in await line_of(db, sample)]
    ready = list(takewhile(lambda state: _why_unfit(state) is None, line))
    answers = [answer for state in ready for answer in _random_answers(state)]
    if not answers:
        return None
    return CorrectionInputs(
        id=await next_id(db, "cor"),
        sample_ids=[state.row["id"] for state in ready],
        round=sample["round"],
        strata=msgspec.json.decode(sample["strata"]),
        width=ready[-1].row["width"],
        flagged=any(state.agreement and state.agreement.flagged for state in ready),
        answers=answers,
        excluded=sorted({position for state in ready for position in (*state.row["excluded"], *state.erased)}),
    )


def _random_answers(state: SampleState) -> list[LabelledAnswer]:
    labels: dict[int, list[tuple[Task, Label]]] = defaultdict(list)
    for number, label in state.consensus.labels.items():
        task = state.task(number)
        labels[task.position].append((task, label))
    unfinished = _unfinished(state)
    return [
        LabelledAnswer(item.position, item.readable, labels[item.position])
        for item in state.items
        if item.probability is not None and item.position not in unfinished
    ]


async def _corrected(db: Queryable, run_id: str, inputs: CorrectionInputs) -> Corrected:
    population = await load_population(db, run_id, inputs.round)
    results = await load_results(db, run_id, [answer.position for answer in inputs.answers])
    run = ((answer.position, answer.tags, answer.counts) for answer in population)
    return await off_loop(len(population) * 100, correct, inputs, run, {result.position: result for result in results})
