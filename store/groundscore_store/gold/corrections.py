"""Correcting a run's scorecard once its random sample is labelled."""

from collections import defaultdict

import asyncpg
import msgspec
from msgspec.structs import replace

from groundscore_core.gold.correction import correct
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Conflict
from groundscore_schemas.samples import Corrected, CorrectionInputs, LabelledAnswer, Task
from groundscore_store.access import Caller
from groundscore_store.audit.rows import bind_rows
from groundscore_store.database import Connection, Queryable, new_id
from groundscore_store.events import record_event
from groundscore_store.gold.population import load_population, outgrown, scored_between
from groundscore_store.gold.samples import SampleState, sample_row, state_of
from groundscore_store.runs.results import load_results
from groundscore_store.runs.scorecards import add_revision, lock_scorecard
from groundscore_store.threads import off_loop

# The share of a sample that may be erased unlabelled. Beyond it, what was labelled first is no random sample.
_MOST_LOST = 0.2


async def publish_correction(conn: Connection, caller: Caller, sample: asyncpg.Record) -> None:
    """Add a corrected revision, unless the labels are unfinished or unchanged, or the last one had better."""
    if inputs := await _inputs(conn, sample):
        await _publish(conn, caller, sample["run_id"], inputs)


async def carry_correction(conn: Connection, caller: Caller, run_id: str) -> None:
    """Correct the revision that a retry made with the labels that corrected the one before."""
    if last := await conn.fetchval("SELECT inputs FROM corrections WHERE run_id = $1 ORDER BY id DESC LIMIT 1", run_id):
        inputs = msgspec.json.decode(last, type=CorrectionInputs)
        await _publish(conn, caller, run_id, replace(inputs, id=new_id("cor")))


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
        "INSERT INTO corrections VALUES ($1, $2, $3, $4, $5)",
        *(inputs.id, caller.project_id, run_id, msgspec.json.encode(inputs), msgspec.json.encode(corrected)),
    )
    rows = [await bind_rows(conn, "corrections", id=inputs.id)]
    await record_event(conn, caller, "correction.made", inputs.id, rows=rows, run=run_id, samples=inputs.sample_ids)
    await add_revision(conn, caller, replace(scorecard, corrected=corrected), "corrected", correction=inputs.id)


async def get_correction(db: Queryable, caller: Caller, sample_id: str, width: float | None = None) -> Corrected:
    """The latest correction that rests on this sample, with the labels needed for another `width`."""
    sample = await sample_row(db, caller.project_id, sample_id)
    query = "SELECT inputs, corrected FROM corrections WHERE run_id = $1 ORDER BY id DESC"
    for inputs, body in await db.fetch(query, sample["run_id"]):
        corrected = msgspec.json.decode(body, type=Corrected)
        if sample_id in corrected.sample_ids:
            if width is None:
                return corrected
            asked = replace(msgspec.json.decode(inputs, type=CorrectionInputs), width=width)
            return await _corrected(db, sample["run_id"], asked)
    raise Conflict(
        "This sample has corrected no scorecard. That needs people's final, settled labels on all its random answers, "
        "few of them erased, no larger sample of the run, and no retry that has since scored over 5% of the run."
    )


def _merit(corrected: Corrected) -> tuple[bool, int]:
    return not corrected.flagged, corrected.labelled_answers


async def _inputs(db: Queryable, sample: asyncpg.Record) -> CorrectionInputs | None:
    """From the samples of its line, as far as they are labelled: an extension is a fair sample only with its elders."""
    inputs = CorrectionInputs(
        new_id("cor"), [], sample["round"], msgspec.json.decode(sample["strata"]), 0, False, [], []
    )
    for row in await db.fetch("SELECT * FROM samples WHERE line = $1 ORDER BY id", sample["line"]):
        state = await state_of(db, row)
        if row["labelled_by"] != "people" or (answers := _random_answers(state)) is None:
            break
        inputs.sample_ids.append(row["id"])
        inputs.answers += answers
        inputs.excluded = sorted({*inputs.excluded, *row["excluded"], *state.erased})
        inputs.flagged |= bool(state.agreement and state.agreement.flagged)
        inputs.width = row["width"]
    return inputs if inputs.answers else None


def _random_answers(state: SampleState) -> list[LabelledAnswer] | None:
    """None while any is unfinished. Hard cases that were only added are no part of an estimate."""
    labels: dict[int, list[tuple[Task, Label]]] = defaultdict(list)
    unfinished = set()
    for number, task in enumerate(state.tasks, 1):
        if label := state.consensus.labels.get(number):
            labels[task.position].append((task, label))
        else:
            unfinished.add(task.position)
    drawn = [item for item in state.items if item.probability is not None]
    lacking = unfinished.intersection(item.position for item in drawn)
    if not lacking <= state.erased or len(lacking) > _MOST_LOST * len(drawn):
        return None
    return [
        LabelledAnswer(item.position, item.readable, labels[item.position])
        for item in drawn
        if item.position not in unfinished
    ]


async def _corrected(db: Queryable, run_id: str, inputs: CorrectionInputs) -> Corrected:
    population = await load_population(db, run_id, inputs.round)
    results = await load_results(db, run_id, [answer.position for answer in inputs.answers])
    run = ((answer.position, answer.tags, answer.counts) for answer in population)
    return await off_loop(len(population) * 100, correct, inputs, run, {result.position: result for result in results})
