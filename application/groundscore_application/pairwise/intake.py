"""Starting a pairwise run, from posted pairs or from two runs' answers to the same questions."""

import asyncio
from typing import NamedTuple

from msgspec import Raw

from groundscore_application.access import Caller
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.texts import Copy, note_copies
from groundscore_application.database import Connection, Pool, transaction
from groundscore_application.decisions.sides import load_sides, whole_run
from groundscore_application.events import record_event
from groundscore_application.idempotency import Idempotency, earlier_subject
from groundscore_application.ids import next_id
from groundscore_application.judges.versions import resolve_judge
from groundscore_application.pages import pages_of
from groundscore_application.pairwise.reports import get_pairwise
from groundscore_application.runs.intake import add_items, open_run
from groundscore_application.runs.items import load_items
from groundscore_application.runs.sizes import item_sizes
from groundscore_application.threads import off_loop
from groundscore_core.decisions.pairing import Matching, RowPair
from groundscore_core.intake import Batch
from groundscore_core.pairwise.packing import pack_answers
from groundscore_core.pairwise.posted import AdmittedPairs, admit_pairs
from groundscore_core.pairwise.prompt import INSTRUCTIONS
from groundscore_schemas.comparisons import PairBy
from groundscore_schemas.errors import Conflict, Invalid
from groundscore_schemas.judges import DecisionsSpec, LlmSpec
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.pairwise_runs import NewPairwise, Pairwise
from groundscore_schemas.runs import Run, RunOptions


class _Shared(NamedTuple):
    run_a: str
    run_b: str
    pairs: list[RowPair]
    warnings: list[Message]


async def start_pairwise(
    db: Pool, caller: Caller, request: NewPairwise[Raw], idempotency: Idempotency | None = None
) -> Pairwise:
    pairs = await _pairs_of(db, caller, request)
    run_id = await next_id(db, "run")
    async with transaction(db) as conn:
        if earlier := await earlier_subject(conn, caller.project_id, idempotency, run_id):
            return await get_pairwise(conn, caller, earlier)
        judge = await resolve_judge(conn, caller, request.judge)
        if not isinstance(judge.spec, LlmSpec) or isinstance(judge.spec, DecisionsSpec):
            message = coded(
                "pairwise_needs_llm",
                "Only an LLM judge can compare two answers, and {judge!r} is a {kind} judge.",
                judge=judge.name,
                kind=judge.spec.kind,
            )
            raise Invalid(message)
        options = RunOptions(judge=judge.id, cache=request.cache, budget_usd=request.budget_usd, metrics=[])
        run = await open_run(conn, caller, options, "pairwise", run_id)
        if isinstance(pairs, _Shared):
            groups = await _copy_pairs(conn, caller, run, pairs)
        else:
            groups = pairs.groups
            await add_items(conn, caller, run, pairs.batch)
        await conn.execute(
            """
            INSERT INTO pairwise_runs (run_id, project_id, run_a, run_b, prompt, groups)
            VALUES ($1, $2, $3, $4, $5, $6)
            """,
            run_id,
            caller.project_id,
            request.run_a,
            request.run_b,
            INSTRUCTIONS,
            groups,
        )
        rows = [await bind_rows(conn, "pairwise_runs", run_id=run_id)]
        await record_event(
            conn, caller, "pairwise.started", run_id, run_a=request.run_a, run_b=request.run_b, rows=rows
        )
        return await get_pairwise(conn, caller, run_id)


async def _pairs_of(db: Pool, caller: Caller, request: NewPairwise[Raw]) -> AdmittedPairs | _Shared:
    if request.run_a and request.run_b:
        return await _shared_questions(db, caller, request.run_a, request.run_b, request.pair_by)
    if not request.pairs:
        raise Invalid(coded("no_pairs", "`pairs` is empty."))
    return await off_loop(sum(map(len, request.pairs)), admit_pairs, request.pairs)


async def _shared_questions(db: Pool, caller: Caller, run_a: str, run_b: str, pair_by: PairBy) -> _Shared:
    runs = [await whole_run(db, caller.project_id, run_id) for run_id in (run_a, run_b)]
    sides = await load_sides(db, caller.project_id, runs)
    pairs = await asyncio.to_thread(lambda: Matching(sides, pair_by).pairs())
    if not pairs:
        message = coded(
            "no_shared_questions", "The two runs share no question or item id, so there is nothing to compare."
        )
        raise Invalid(message)
    warnings = [
        coded(
            "unpaired_answers_left_out",
            "Answers of {run} left out, as the other run has none to their question: {count:,}.",
            run=run.id,
            count=run.counts.items - len(pairs),
        )
        for run in runs
        if run.counts.items > len(pairs)
    ]
    return _Shared(run_a, run_b, pairs, warnings)


async def _copy_pairs(conn: Connection, caller: Caller, run: Run, shared: _Shared) -> list[int]:
    """Copy the paired answers into the run, and return each pair's group. Erasing either answer erases the pair."""
    groups: list[int] = []
    sizes_a = await item_sizes(conn, shared.run_a, [pair.a for pair in shared.pairs])
    sizes_b = await item_sizes(conn, shared.run_b, [pair.b for pair in shared.pairs])
    for part in pages_of(shared.pairs, [a + b for a, b in zip(sizes_a, sizes_b, strict=True)]):
        items_a = await load_items(conn, shared.run_a, [pair.a for pair in part])
        items_b = await load_items(conn, shared.run_b, [pair.b for pair in part])
        part = [pair for pair in part if pair.a in items_a and pair.b in items_b]
        copies = [
            Copy(source, (run.id, position))
            for position, pair in enumerate(part, len(groups))
            for source in ((shared.run_a, pair.a), (shared.run_b, pair.b))
        ]
        await note_copies(conn, caller.project_id, copies)
        batch = Batch([pack_answers(items_a[pair.a], items_b[pair.b]) for pair in part])
        run = await add_items(conn, caller, run, batch, more=True)
        groups += [pair.question for pair in part]
    if not groups:
        raise Conflict(coded("shared_text_erased", "The text of every shared answer has been erased."))
    warnings = list(shared.warnings)
    if erased := len(shared.pairs) - len(groups):
        message = coded(
            "erased_pairs_left_out", "Pairs left out, as an answer's text has been erased: {count:,}.", count=erased
        )
        warnings.append(message)
    await add_items(conn, caller, run, Batch([], warnings))
    return groups
