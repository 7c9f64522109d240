"""Managing a sample: naming and closing it, moving labels to a new key, and advising on the next step."""

from groundscore_application.access import Caller, Permission
from groundscore_application.audit.rows import bind_rows
from groundscore_application.database import Connection, Pool, Queryable, transaction
from groundscore_application.events import record_event
from groundscore_application.gold.samples import SampleState, get_sample, line_of, load_state, locked_state
from groundscore_application.gold.sets import last_frozen
from groundscore_application.gold.words import put_words
from groundscore_application.ids import next_id
from groundscore_application.runs.scorecards import scorecard_of
from groundscore_core.gold.advice import score_to_quote, step_after_measuring
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.samples import Advice, NextStep, Sample, SampleChange, TransferRequest
from groundscore_schemas.scorecards import Scorecard


async def change_sample(db: Pool, caller: Caller, sample_id: str, change: SampleChange) -> Sample:
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        if change.name not in (None, state.name) or change.closed not in (None, state.closed):
            await record_change(conn, caller, sample_id, change)
        return await get_sample(conn, caller, sample_id)


async def record_change(conn: Connection, caller: Caller, sample_id: str, change: SampleChange) -> None:
    change_id = await next_id(conn, "chg")
    name = await put_words(conn, caller.project_id, change.name, change_id)
    insert = "INSERT INTO sample_changes (id, project_id, sample_id, name_digest, closed) VALUES ($1, $2, $3, $4, $5)"
    await conn.execute(insert, change_id, caller.project_id, sample_id, name, change.closed)
    rows = [await bind_rows(conn, "sample_changes", id=change_id)]
    await record_event(conn, caller, "sample.changed", sample_id, rows=rows, closed=change.closed)


async def keys_that_can_label(db: Queryable, project_id: str) -> dict[str, str | None]:
    """The names of the keys in use that may label, by id."""
    query = "SELECT id, name FROM api_keys WHERE project_id = $1 AND role = ANY($2) AND revoked_at IS NULL ORDER BY id"
    return {row["id"]: row["name"] for row in await db.fetch(query, project_id, Permission.LABEL.roles)}


async def transfer_labels(db: Pool, caller: Caller, sample_id: str, request: TransferRequest) -> Sample:
    """Move a revoked key's labels to another key.

    Drafts that the new key has already made are joined to the old key's, and the later label of a task counts.
    """
    async with transaction(db) as conn:
        state = await locked_state(conn, caller, sample_id)
        by_key = {each.actor: each for each in state.annotators if not each.named}
        old, new = by_key.get(request.from_key), by_key.get(request.to_key)
        if old is None or not old.key_revoked:
            message = coded(
                "no_stranded_labels", "{key!r} is not a revoked key with labels in this sample.", key=request.from_key
            )
            raise Invalid(message)
        if request.to_key not in await keys_that_can_label(conn, caller.project_id):
            message = coded(
                "key_cannot_label", "{key!r} is not a reviewer's or an admin's key in use.", key=request.to_key
            )
            raise Invalid(message)
        if new and (new.final or old.final):
            message = coded(
                "labels_cannot_be_joined",
                "Both keys have labelled this sample and one has handed in, so their labels cannot be joined.",
            )
            raise Conflict(message)
        transfer_id = await next_id(conn, "xfer")
        insert = "INSERT INTO label_transfers (id, project_id, sample_id, from_key, to_key) VALUES ($1, $2, $3, $4, $5)"
        await conn.execute(insert, transfer_id, caller.project_id, sample_id, request.from_key, request.to_key)
        rows = [await bind_rows(conn, "label_transfers", id=transfer_id)]
        await record_event(conn, caller, "sample.transferred", sample_id, rows=rows)
        return await get_sample(conn, caller, sample_id)


async def advise(db: Pool, caller: Caller, sample_id: str) -> Advice:
    """The next step for a sample, and which of its run's scores to quote."""
    state = await load_state(db, caller.project_id, sample_id)
    _, card = await scorecard_of(db, caller.project_id, state.row["run_id"])
    line = [row["id"] for row in await line_of(db, state.row)]
    frozen = await last_frozen(db, caller.project_id, [each for each in line if each <= sample_id])
    version_id = frozen.version_id if frozen and frozen.sample_id == sample_id else None
    measured = await _is_measured(db, version_id, card.judge_version_id) if version_id else None
    step = _unfinished_step(state) or (
        "follow_extension" if line[-1] != sample_id else _step_once_labelled(state, card, measured)
    )
    quote = score_to_quote(card)
    scores = {"corrected": card.corrected, "judge": card, "neither": None}[quote]
    return Advice(
        next_step=step,
        quote=quote,
        faithfulness=scores.faithfulness if scores else None,
        latest_sample_id=line[-1],
        gold_version_id=version_id,
        gold_set=frozen.gold_set if frozen else None,
    )


async def _is_measured(db: Queryable, gold_version_id: str, judge_version_id: str) -> bool:
    query = """
        SELECT true FROM meta_evaluations JOIN meta_results ON meta_evaluation_id = id
        WHERE gold_version_id = $1 AND judge_version_id = $2 LIMIT 1
    """
    return bool(await db.fetchval(query, gold_version_id, judge_version_id))


def _unfinished_step(state: SampleState) -> NextStep | None:
    if state.status == "labelled":
        return None
    if state.closed:
        return "reopen"
    if state.status == "disputed":
        return "settle"
    is_stranded = any(each.key_revoked and each.labels and not each.final for each in state.annotators)
    return "transfer" if is_stranded else "label"


def _step_once_labelled(state: SampleState, card: Scorecard, measured: bool | None) -> NextStep:
    """The next step for a sample whose labels are complete. `measured` is None until the sample is frozen."""
    if state.agreement and state.agreement.flagged:
        return "improve_guideline"
    if measured is None:
        return "freeze"
    return step_after_measuring(card.trust) if measured else "measure"
