"""Drawing a sample of a run for people to label."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import asyncpg
import msgspec

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.estimates import pilot
from groundscore_application.gold.managing import record_change
from groundscore_application.gold.population import (
    ScoredAnswer,
    erased_among,
    load_population,
    outgrown,
    scored_between,
)
from groundscore_application.gold.samples import get_sample, items_of, line_of, lock_line, sample_row
from groundscore_application.gold.words import put_words
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.pages import pages_of
from groundscore_application.runs.items import load_items
from groundscore_application.runs.records import get_run
from groundscore_application.runs.results import load_results
from groundscore_application.runs.sizes import detail_sizes
from groundscore_application.threads import off_loop
from groundscore_core.gold.effort import default_size
from groundscore_core.gold.guideline import GUIDELINE
from groundscore_core.gold.sampling import draw, stratum_of
from groundscore_core.gold.tasks import tasks_of
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.plan import has_text
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run
from groundscore_schemas.samples import (
    DEFAULT_ANNOTATORS,
    DEFAULT_WIDTH,
    SAMPLE_TASKS,
    HardReason,
    Sample,
    SampleChange,
    SampledItem,
    SampleRequest,
    Task,
)
from groundscore_schemas.trust import LabelledBy


class _SampleSettings(NamedTuple):
    """What an extension takes over from the sample that it extends."""

    round: int
    strata: list[str]
    labels_per_task: int
    labelled_by: LabelledBy
    width: float
    guideline_digest: bytes | None = None


async def draw_sample(
    db: Pool, caller: Caller, request: SampleRequest, idempotency: Idempotency | None = None
) -> Sample:
    project_id, sample_id = caller.project_id, await next_id(db, "smp")
    async with transaction(db) as conn:
        if earlier := await earlier_subject(conn, project_id, idempotency, sample_id):
            return await get_sample(conn, caller, earlier)
        run = await _finished_run(conn, project_id, request.run_id)
        line = await _line_to_extend(conn, project_id, request)
        settings = _inherited(request, line[-1]) if line else _settings(request, run)
        if outgrown(await scored_between(conn, run.id, settings.round, run.round), run.counts.scored):
            message = coded(
                "sample_outdated", "A retry has scored over 5% of the run since that sample was drawn. Draw a new one."
            )
            raise Conflict(message)
        seed = secrets.randbelow(2**32) if request.seed is None else request.seed

        answers = await load_population(conn, run.id, settings.round)
        excluded = await erased_among(conn, run.id, [answer.position for answer in answers])
        answers = [answer for answer in answers if answer.position not in excluded]
        _check_strata(answers, settings.strata)
        keys = {answer.position: stratum_of(answer.tags, settings.strata) for answer in answers}
        taken = {item.position for row in line for item in items_of(row) if item.probability}
        size = request.size
        if size is None:
            size = default_size(await pilot(conn, run), strata=len(set(keys.values())))
        drawn = await off_loop(len(keys) * 100, draw, keys, size, seed, taken)
        hard = await _disagreements(conn, project_id, request, answers) | _named(request.hard_items, answers)
        items = [
            SampledItem(at, item_id, list(keys[at]), drawn.get(at), hard.get(at), readable=[])
            for at, item_id, _, _ in answers
            if at in drawn or at in hard
        ]
        tasks = await _plan_tasks(conn, run.id, items)

        await conn.execute(
            """
            INSERT INTO samples (
                id, project_id, run_id, round, extends, line, excluded, seed, strata, labels_per_task, labelled_by,
                width, guideline_digest, items, tasks, created_by
            ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
            """,
            sample_id,
            project_id,
            run.id,
            settings.round,
            request.extends,
            line[0]["id"] if line else sample_id,
            sorted(excluded),
            seed,
            msgspec.json.encode(settings.strata),
            settings.labels_per_task,
            settings.labelled_by,
            settings.width,
            settings.guideline_digest or await put_words(conn, project_id, request.guideline or GUIDELINE, sample_id),
            msgspec.json.encode(items),
            msgspec.json.encode(tasks),
            caller.actor,
        )
        rows = [await bind_rows(conn, "samples", id=sample_id)]
        await record_event(conn, caller, "sample.drawn", sample_id, rows=rows, run=run.id, seed=seed, items=len(items))
        if request.name:
            await record_change(conn, caller, sample_id, SampleChange(request.name))
        return await get_sample(conn, caller, sample_id)


def _settings(request: SampleRequest, run: Run) -> _SampleSettings:
    return _SampleSettings(
        round=run.round,
        strata=list(dict.fromkeys(request.strata)),
        labels_per_task=request.annotators or DEFAULT_ANNOTATORS,
        labelled_by=request.labelled_by,
        width=request.width or DEFAULT_WIDTH,
    )


def _inherited(request: SampleRequest, parent: asyncpg.Record) -> _SampleSettings:
    strata = msgspec.json.decode(parent["strata"])
    if request.strata and set(request.strata) != set(strata):
        message = coded(
            "extension_with_strata", "An extension keeps the strata of the sample that it extends. Leave `strata` out."
        )
        raise Invalid(message)
    return _SampleSettings(
        round=parent["round"],
        strata=strata,
        labels_per_task=request.annotators or parent["labels_per_task"],
        labelled_by="model" if parent["labelled_by"] == "model" else request.labelled_by,
        width=request.width or parent["width"],
        guideline_digest=None if request.guideline else parent["guideline_digest"],
    )


async def _finished_run(conn: Connection, project_id: str, run_id: str) -> Run:
    run = await get_run(conn, project_id, run_id)
    if RUN_KINDS[run.purpose].items != "answers":
        raise Invalid(coded("run_cannot_be_sampled", "Only a run of scored answers can be sampled."))
    if run.finished_at is None:
        message = coded(
            "sample_too_early",
            "The run {run} is still {status}. Draw the sample once it has ended.",
            run=run.id,
            status=run.status,
        )
        raise Conflict(message)
    return run


async def _line_to_extend(conn: Connection, project_id: str, request: SampleRequest) -> list[asyncpg.Record]:
    if request.extends is None:
        return []
    parent = await sample_row(conn, project_id, request.extends)
    if parent["run_id"] != request.run_id:
        raise Invalid(coded("sample_of_another_run", "The sample {sample} is of another run.", sample=request.extends))
    await lock_line(conn, parent)
    line = await line_of(conn, parent)
    if line[-1]["id"] != parent["id"]:
        message = coded(
            "sample_already_extended",
            "That sample was already extended. Extend the latest, {latest}.",
            latest=line[-1]["id"],
        )
        raise Conflict(message)
    return line


def _check_strata(answers: Sequence[ScoredAnswer], strata: Sequence[str]) -> None:
    if not answers:
        message = coded("nothing_to_sample", "The run has no scored answer with a statement whose text is still kept.")
        raise Invalid(message)
    for tag in strata:
        if not any(tag in answer.tags for answer in answers):
            known = ", ".join(sorted({name for answer in answers for name in answer.tags})[:20]) or "none"
            message = coded(
                "no_tag", "No answer of the run has the tag {tag!r}. Its tags are: {known}.", tag=tag, known=known
            )
            raise Invalid(message)


def _named(ids: Sequence[str], answers: Sequence[ScoredAnswer]) -> dict[int, HardReason]:
    positions = {answer.id: answer.position for answer in answers} if ids else {}
    if unknown := [item_id for item_id in ids if item_id not in positions]:
        message = coded(
            "bad_hard_item",
            "hard_items: {id!r} is no scored answer of this run with a statement to label.",
            id=unknown[0],
        )
        raise Invalid(message)
    return {positions[item_id]: "by_hand" for item_id in ids}


async def _disagreements(
    conn: Connection, project_id: str, request: SampleRequest, answers: Sequence[ScoredAnswer]
) -> dict[int, HardReason]:
    """The answers on which the two runs' judges differ most, or else those on which a panel was split."""
    if not request.disagreements:
        if request.other_run_id:
            message = coded(
                "disagreements_required",
                "Another run serves only to find disagreements. Say how many to add, in `disagreements`.",
            )
            raise Invalid(message)
        return {}
    gaps = {answer.position: answer.counts.disputed for answer in answers}
    if request.other_run_id:
        other = await _finished_run(conn, project_id, request.other_run_id)
        theirs = {answer.id: answer.counts for answer in await load_population(conn, other.id, other.round)}
        fields = ("faithful", "recalled", "counting_citations")
        gaps = {
            answer.position: sum(
                abs(getattr(answer.counts, name) - getattr(theirs[answer.id], name)) for name in fields
            )
            for answer in answers
            if answer.id in theirs
        }
        if not gaps:
            raise Invalid(coded("no_shared_item_ids", "The two runs have no item id in common."))
    ranked = sorted((position for position, gap in gaps.items() if gap > 0), key=lambda position: -gaps[position])
    return dict.fromkeys(ranked[: request.disagreements], "disagreement")


async def _plan_tasks(conn: Connection, run_id: str, items: Sequence[SampledItem]) -> list[Task]:
    """The labelling tasks of the drawn items. It also fills in each item's `readable`.

    Tasks follow the run's order, so hard cases don't stand out.
    """
    tasks: list[Task] = []
    for page in pages_of(items, await detail_sizes(conn, run_id, [item.position for item in items])):
        positions = [item.position for item in page]
        texts = await load_items(conn, run_id, positions)
        if len(texts) < len(page):
            message = coded(
                "erased_during_sampling", "Some of the text was erased while the sample was being drawn. Try again."
            )
            raise Conflict(message)
        for item, result in zip(page, await load_results(conn, run_id, positions), strict=True):
            item.readable = [at for at, source in enumerate(texts[item.position].sources) if has_text(source.text)]
            tasks += tasks_of(result, item.readable)
        if len(tasks) > SAMPLE_TASKS:
            message = coded(
                "sample_too_large",
                "This sample would need more than {limit:,} labels. Draw fewer answers.",
                limit=SAMPLE_TASKS,
            )
            raise Invalid(message)
    if not tasks:
        message = coded(
            "nothing_to_label",
            "There is nothing to label: no answer is left to draw, or none drawn has a source with text.",
        )
        raise Invalid(message)
    return tasks
