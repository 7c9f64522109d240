"""Accepting runs. A batch's items, its chunks of work and its audit event are one transaction."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import asyncpg
import msgspec
from msgspec import Raw
from opentelemetry import propagate

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_returned
from groundscore_application.config.providers import find_provider
from groundscore_application.config.settings import load_settings
from groundscore_application.database import Connection, Pool, insert_rows, lock, transaction
from groundscore_application.events import record_event
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.judges.versions import get_judge_version, refit_warnings, resolve_judge, successor_warnings
from groundscore_application.messages import stored
from groundscore_application.runs.chunks import add_chunks
from groundscore_application.runs.filters import index_tags
from groundscore_application.runs.numbering import reading_for
from groundscore_application.runs.records import adding_warnings, get_run, run_from
from groundscore_application.runs.tiers import check_tiers, offers
from groundscore_application.texts import seal_text
from groundscore_application.threads import off_loop
from groundscore_core.audit.merkle import root_of
from groundscore_core.intake import Batch, admit, question_key, refusal
from groundscore_core.leaves import item_leaf
from groundscore_core.reader_version import READER_VERSION
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.plan import default_metrics
from groundscore_schemas.errors import Conflict, Fault, Invalid, Overloaded
from groundscore_schemas.items import Item
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.messages import coded, texts_of
from groundscore_schemas.runs import PartRequest, Purpose, Run, RunOptions, RunStatus

_KEPT_WARNINGS = 50
_USUAL_ITEM_BYTES = 4_000
_CHANGING_COLUMNS = (
    *("options", "status", "status_reason", "coded_status_reason", "open", "round"),
    *("item_count", "scored", "unjudged", "warnings", "coded_warnings", "trace_parent", "finished_at"),
)
_encode = msgspec.json.Encoder().encode


class _Rows(NamedTuple):
    items: list[tuple[Any, ...]]
    texts: list[tuple[Any, ...]]
    root: bytes


async def submit_run(
    db: Pool,
    caller: Caller,
    options: RunOptions,
    batch: Batch,
    idempotency: Idempotency | None = None,
    *,
    more: bool = False,
) -> Run:
    run_id = await next_id(db, "run")
    reading, warnings = await reading_for(batch.items, options.reading)
    options, batch = msgspec.structs.replace(options, reading=reading), Batch(batch.items, warnings + batch.warnings)
    async with transaction(db) as conn:
        if earlier := await earlier_subject(conn, caller.project_id, idempotency, run_id):
            return await get_run(conn, caller.project_id, earlier)
        run = await open_run(conn, caller, options, run_id=run_id)
        if options.batch or options.flex:
            check_tiers(options, await get_judge_version(conn, caller.project_id, run.judge_version_id))
        return await add_items(conn, caller, run, batch, more=more)


async def submit_part(
    db: Pool, caller: Caller, run_id: str, part: PartRequest[Raw], idempotency: Idempotency | None = None
) -> Run:
    async with transaction(db) as conn:
        await get_run(conn, caller.project_id, run_id)
        repeated = await earlier_subject(conn, caller.project_id, idempotency, run_id)
        # Parts take turns, since each is numbered on from the last. A lock on the run's row would stall its workers.
        await lock(conn, f"parts of {run_id}")
        run = await get_run(conn, caller.project_id, run_id)
        if repeated:
            return run
        batch = await off_loop(sum(map(len, part.items)), admit, part.items, run.counts.items, part.format)
        return await add_items(conn, caller, run, batch, more=part.open)


async def create_run(
    conn: Connection, caller: Caller, options: RunOptions, items: list[Item], purpose: Purpose = "scoring"
) -> Run:
    """Store and queue a whole run, in the caller's transaction."""
    return await add_items(conn, caller, await open_run(conn, caller, options, purpose), Batch(items))


async def open_run(
    conn: Connection, caller: Caller, options: RunOptions, purpose: Purpose = "scoring", run_id: str | None = None
) -> Run:
    """Store a run that has no items yet, in the caller's transaction."""
    judge = await resolve_judge(conn, caller, options.judge)
    if options.embedding_model:
        _check_embedding_model(options.embedding_model)
    warnings = successor_warnings(options.judge, judge) + refit_warnings(judge)
    options = _settled(options, judge, purpose)
    trace: dict[str, str] = {}
    propagate.inject(trace)
    (row,) = await conn.fetch(
        """
        INSERT INTO runs (
            id, project_id, purpose, system, version, judge, judge_version_id, options, trace_parent, created_by,
            reader_version, warnings, coded_warnings
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING *
        """,
        run_id or await next_id(conn, "run"),
        caller.project_id,
        purpose,
        options.system,
        options.version,
        judge.name,
        judge.id,
        _encode(options),
        trace.get("traceparent"),
        caller.actor,
        READER_VERSION,
        texts_of(warnings),
        list(map(stored, warnings)),
    )
    await record_event(
        conn,
        caller,
        "run.created",
        row["id"],
        purpose=purpose,
        system=options.system,
        judge_version=judge.id,
        reader_version=READER_VERSION,
        options=options,
        rows=[bind_returned("runs", row, skip=_CHANGING_COLUMNS)],
    )
    return run_from(row)


async def add_items(conn: Connection, caller: Caller, run: Run, batch: Batch, *, more: bool = False) -> Run:
    """Add to an open run, and close it unless there is `more`."""
    if not run.open:
        raise _closed(run)
    first, count = run.counts.items, len(batch.items)
    if count:
        await _check_backlog(conn, caller.project_id, count)
    if first:
        await _refuse_known_ids(conn, run.id, [item.id.encode() for item in batch.items])
    rows = await off_loop(count * _USUAL_ITEM_BYTES, _rows, run.id, first, batch.items)
    await insert_rows(conn, "items", ("run_id", "position", "item_id", "tags", "digest"), rows.items)
    await insert_rows(conn, "item_texts", ("run_id", "position", "question_key", "salt", "body"), rows.texts)
    await index_tags(conn, run.id, first, batch.items)
    await add_chunks(conn, run, [(position, len(body)) for _, position, *_, body in rows.texts])
    await record_event(
        conn, caller, "run.items_added", run.id, first=first, count=count, root=rows.root.hex(), last=not more
    )
    row = await conn.fetchrow(
        f"""
        UPDATE runs SET {adding_warnings(_KEPT_WARNINGS)}, item_count = $3, open = $4
        WHERE id = $1 AND open RETURNING *
        """,
        run.id,
        list(map(stored, dict.fromkeys(batch.warnings))),
        first + count,
        more,
    )
    if row is None:
        raise _closed(await get_run(conn, caller.project_id, run.id))
    return run_from(row)


def _check_embedding_model(name: str) -> None:
    provider, _, model = name.partition(":")
    if not model.strip() or find_provider(provider).api != "openai":
        message = coded(
            "bad_embedding_model", "`embedding_model` must be PROVIDER:MODEL, of a provider that speaks OpenAI's API."
        )
        raise Invalid(message)


def _settled(options: RunOptions, judge: JudgeVersion, purpose: Purpose) -> RunOptions:
    """The options alone, with their defaults spelled out, so that the record doesn't depend on later defaults."""
    chosen: dict[str, Any] = {name: getattr(options, name) for name in RunOptions.__struct_fields__}
    chosen["judge"] = judge.name
    # A run that is judged again passes on its options, to a judge that may have no use for these.
    chosen["batch"], chosen["flex"] = options.batch and offers("batch", judge), options.flex and offers("flex", judge)
    if options.metrics is None:
        can_embed = judge.spec.kind == "local" or options.embedding_model
        relevance = can_embed and RUN_KINDS[purpose].items == "answers"
        chosen["metrics"] = default_metrics(with_relevance=bool(relevance))
    return RunOptions(**chosen)


def _rows(run_id: str, first: int, items: Sequence[Item]) -> _Rows:
    records, texts = [], []
    for position, item in enumerate(items, first):
        text = seal_text(_encode(item))
        records.append((run_id, position, item.id.encode(), _encode(item.tags), text.digest))
        texts.append((run_id, position, question_key(item.question), text.salt, text.body))
    return _Rows(records, texts, root_of(item_leaf(*record[1:]) for record in records))


async def _refuse_known_ids(conn: Connection, run_id: str, ids: list[bytes]) -> None:
    known: list[asyncpg.Record] = await conn.fetch(
        """
        SELECT posted.item_id, posted.number FROM unnest($2::bytea[]) WITH ORDINALITY AS posted (item_id, number),
            LATERAL (SELECT FROM items WHERE item_id = posted.item_id AND run_id = $1 LIMIT 1) AS earlier
        """,
        run_id,
        ids,
    )
    if known:
        message = coded("id_in_earlier_part", "Duplicate id: an earlier part has it too")
        raise refusal([Fault.of(f"items[{number - 1}].id", message, item_id.decode()) for item_id, number in known])


async def _check_backlog(conn: Connection, project_id: str, adding: int) -> None:
    """Refuse items that would overfill the project's queue.

    All that one transaction queues counts as one batch: no worker can take any of it yet, so it must not wait for
    itself.
    """
    ((waiting, own),) = await conn.fetch(
        """
        -- now() is the start of the transaction, so it is the `created_at` of the runs that this one made.
        SELECT coalesce(sum(due) FILTER (WHERE created_at <> now()), 0),
            coalesce(sum(due) FILTER (WHERE created_at = now()), 0)
        FROM runs, LATERAL (SELECT item_count - scored - unjudged AS due) AS counted
        WHERE project_id = $1 AND finished_at IS NULL AND status IN ('queued', 'running')
        """,
        project_id,
    )
    cap = load_settings().max_queued_items
    if waiting and waiting + own + adding > cap:
        message = coded(
            "queue_full",
            "This project has {waiting:,} items waiting, and may queue {limit:,}.",
            waiting=waiting,
            limit=cap,
        )
        raise Overloaded(message, retry_after=5)


def _closed(run: Run) -> Conflict:
    if run.status == RunStatus.CANCELLED:
        return Conflict(coded("run_cancelled", "The run takes no more items: it was cancelled."))
    message = coded("run_closed", "The run takes no more items: it is closed (only a run posted with `open` is not).")
    return Conflict(message)
