"""Deciding gates, and keeping each decision on record."""

import asyncio
import contextlib
from datetime import UTC, datetime
from functools import partial

import msgspec

from groundscore_application.access import Caller, Permission
from groundscore_application.audit.log import checkpoint_covering
from groundscore_application.audit.rows import bind_rows
from groundscore_application.audit.sealer import seal_if_able
from groundscore_application.audit.texts import ErasableText, Origin, get_texts, put_texts
from groundscore_application.backend import Backend
from groundscore_application.database import Connection, Pool, Queryable, insert_rows, transaction
from groundscore_application.decisions.baselines import find_baseline
from groundscore_application.decisions.policies import get_policy
from groundscore_application.decisions.regression_sets import get_regression_set
from groundscore_application.decisions.sides import have_same_items, load_sides, scoring_run
from groundscore_application.events import record_event
from groundscore_application.ids import next_id
from groundscore_application.listing import Listing, ListQuery, converted, fetch_page
from groundscore_core.decisions.blind import blinded
from groundscore_core.decisions.gate import decide
from groundscore_core.decisions.policy_files import admit_file, settle
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict, Invalid, NotFound
from groundscore_schemas.gates import GateDecision, GateEntry, GateRequest, GateRuling, Policy, PolicyFile, Waiver
from groundscore_schemas.messages import coded

_WORSE_IN_DECISION = 100

DECISIONS = Listing(
    """
    SELECT id, decision, run_id, baseline_id, system, policy, waived, created_by, created_at FROM gate_decisions
    WHERE project_id = $1 AND ($2::text IS NULL OR system = $2) AND ($3::text IS NULL OR run_id = $3)
    """,
    searched=("decision", "run_id", "system", "policy", "(SELECT version FROM runs WHERE id = entry.run_id)"),
    sorts={"created": "id", "decision": "decision", "policy": "lower(policy)"},
)


async def decide_gate(
    backend: Backend, caller: Caller, request: GateRequest, follows: GateDecision | None = None
) -> GateDecision:
    db = backend.db
    policy = await get_policy(db, caller, request.policy)
    frozen = await get_regression_set(db, caller, request.regression_set) if request.regression_set else None
    file = None
    if request.policy_file:
        # An admin could save the file as the project's policy, so an admin's own file may be the looser.
        by_admin = caller.may(Permission.ADMINISTER)
        file = admit_file(request.policy_file, policy, request.waived, by_admin=by_admin)
        if follows and follows.policy_file:
            # The file is still that of whoever sent it first.
            file = msgspec.structs.replace(file, may_loosen=file.may_loosen and follows.policy_file.may_loosen)
    policies = [policy.policy, file.policy] if file else [policy.policy]
    ruling, *under_file = await _rulings(db, caller, request, policies, frozen.run_id if frozen else None)
    if file:
        ruling, policy, file = settle(file, under_file[0], policy, ruling)
    decision = GateDecision(
        **msgspec.structs.asdict(ruling),
        id=await next_id(db, "gate"),
        policy=policy,
        regression_set_id=frozen.id if frozen else None,
        created_by=caller.actor,
        created_at=datetime.now(UTC),
        policy_file=file,
        follows=follows.id if follows else None,
    )
    async with transaction(db) as conn:
        await _record(conn, caller, decision, {waiver.condition: waiver.reason for waiver in request.waivers})
    # The decision stands without a checkpoint, and the sealer reports what is wrong with the log.
    with contextlib.suppress(Conflict):
        await seal_if_able(db, backend.settings, caller.project_id)
    return await get_decision(db, caller, decision.id)


async def waive(backend: Backend, caller: Caller, decision_id: str, waivers: list[Waiver]) -> GateDecision:
    """Decide the same gate again, with these waivers added to its own. The earlier decision never changes."""
    earlier = await get_decision(backend.db, caller, decision_id)
    unwaived = [obstacle.condition for obstacle in earlier.obstacles if not obstacle.waived]
    if needless := [waiver.condition for waiver in waivers if waiver.condition not in unwaived]:
        message = coded(
            "condition_not_standing",
            "There is no need to waive {conditions}: the decision did not find that, or waives it already.",
            conditions=list(needless),
        )
        raise Invalid(message)
    # A waiver whose reason was erased is not carried over, since the new record could not say why it was given.
    kept = [Waiver(obstacle.condition, obstacle.waiver) for obstacle in earlier.obstacles if obstacle.waiver]
    file, policy = earlier.policy_file, earlier.policy
    request = GateRequest(
        run=earlier.run.id,
        baseline=earlier.baseline.id,
        # The built-in policy has no version to ask for: once an admin has replaced it, theirs applies.
        policy=policy.reference if policy.version and not file else "default",
        regression_set=earlier.regression_set_id,
        waivers=[*kept, *waivers],
        policy_file=PolicyFile(file.name, file.policy) if file else None,
    )
    return await decide_gate(backend, caller, request, follows=earlier)


async def latest_decision(db: Queryable, caller: Caller, run_id: str) -> GateDecision | None:
    """The latest gate decision on this run."""
    latest = (await list_decisions(db, caller, ListQuery(1), run_id=run_id)).data
    return await get_decision(db, caller, latest[0].id) if latest else None


async def get_decision(db: Queryable, caller: Caller, decision_id: str) -> GateDecision:
    row = await db.fetchrow(
        """
        SELECT gate.body, gate.waivers_digest, events.id AS event_id FROM gate_decisions AS gate
        JOIN events ON events.project_id = $1 AND subject = gate.id AND type = 'gate.decided'
        WHERE gate.project_id = $1 AND gate.id = $2
        """,
        caller.project_id,
        decision_id,
    )
    if row is None:
        raise NotFound(coded("no_gate_decision", "There is no gate decision {id!r} in this project.", id=decision_id))
    decision = msgspec.json.decode(row["body"], type=GateDecision)
    texts = await get_texts(db, caller.project_id, [row["waivers_digest"]])
    reasons = msgspec.json.decode(texts.get(row["waivers_digest"], b"{}"), type=dict[str, str])
    for obstacle in decision.obstacles:
        obstacle.waiver = reasons.get(obstacle.condition)
    decision.checkpoint = await checkpoint_covering(db, caller.project_id, row["event_id"], wait=0)
    return decision if caller.may(Permission.INSPECT) else blinded(decision)


async def list_decisions(
    db: Queryable, caller: Caller, query: ListQuery, system: str | None = None, run_id: str | None = None
) -> Page[GateEntry]:
    """A page of gate decisions, by default newest first."""
    page = await fetch_page(db, DECISIONS, query, caller.project_id, system, run_id)
    return converted(page, lambda row: msgspec.convert(dict(row), GateEntry))


async def _rulings(
    db: Pool, caller: Caller, request: GateRequest, policies: list[Policy], set_run_id: str | None
) -> list[GateRuling]:
    """A ruling under each policy, on one reading of the runs."""
    project_id = caller.project_id
    run = await scoring_run(db, project_id, request.run)
    baseline = await find_baseline(db, caller, run.system, request.baseline)
    runs = {run.id: run, baseline.id: baseline}
    if set_run_id:
        runs[set_run_id] = await scoring_run(db, project_id, set_run_id)
    sides = dict(zip(runs, await load_sides(db, project_id, list(runs.values())), strict=True))
    within = sides[set_run_id] if set_run_id else None
    rulings = []
    for policy in policies:
        rule_on = partial(decide, sides[baseline.id], sides[run.id], policy, request.waived, within=within)
        ruling = await asyncio.to_thread(rule_on)
        # Comparing the texts is slow, so it is done only where it could settle something.
        unsettled = any(rule.more_answers for rule in ruling.rules)
        if unsettled and not ruling.worse_count and await have_same_items(db, run, baseline):
            ruling = await asyncio.to_thread(rule_on, same_answers=True)
        rulings.append(ruling)
    return rulings


async def _record(conn: Connection, caller: Caller, decision: GateDecision, reasons: dict[str, str]) -> None:
    waived = {
        str(obstacle.condition): reasons[obstacle.condition] for obstacle in decision.obstacles if obstacle.waived
    }
    # Reasons are carried over from the decisions that this one follows, and are erased with theirs.
    origins = [(decision.id, 0), *await _earlier_waivers(conn, caller.project_id, decision.follows)]
    texts = [ErasableText(msgspec.json.encode(waived), origins)] if waived else []
    digests = await put_texts(conn, caller.project_id, texts)
    first, further = decision.worse_items[:_WORSE_IN_DECISION], decision.worse_items[_WORSE_IN_DECISION:]
    ranked = [(decision.id, rank, msgspec.json.encode(item)) for rank, item in enumerate(further, len(first) + 1)]
    await insert_rows(conn, "further_worse_items", ("gate_id", "rank", "body"), ranked)
    await conn.execute(
        """
        INSERT INTO gate_decisions (
            id, project_id, decision, run_id, baseline_id, system, policy, waived, waivers_digest, body, created_by,
            created_at
        ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
        """,
        decision.id,
        caller.project_id,
        decision.decision,
        decision.run.id,
        decision.baseline.id,
        decision.run.system,
        decision.policy.reference,
        list(waived),
        digests[0] if digests else None,
        msgspec.json.encode(msgspec.structs.replace(decision, worse_items=first)),
        decision.created_by,
        decision.created_at,
    )
    await record_event(
        conn,
        caller,
        "gate.decided",
        decision.id,
        rows=[await bind_rows(conn, "gate_decisions", id=decision.id)],
        decision=decision.decision,
        exit_code=decision.exit_code,
        run=decision.run.id,
        baseline=decision.baseline.id,
        system=decision.run.system,
        policy=decision.policy.id,
        regression_set=decision.regression_set_id,
        waived=list(waived),
        **({"follows": decision.follows} if decision.follows else {}),
        # A saved policy has an event of its own, but a file's rules would be nowhere else on the trail.
        **({"policy_file": decision.policy_file} if decision.policy_file else {}),
    )


async def _earlier_waivers(db: Queryable, project_id: str, decision_id: str | None) -> list[Origin]:
    """The origins of the waivers' reasons that are still stored, in this decision and those that it follows."""
    query = """
        SELECT events.body, EXISTS (SELECT FROM texts WHERE digest = waivers_digest AND texts.body IS NOT NULL)
        FROM gate_decisions AS gate
        JOIN events ON events.project_id = $1 AND subject = gate.id AND type = 'gate.decided' WHERE gate.id = $2
    """
    origins = []
    while decision_id:
        ((event, has_reasons),) = await db.fetch(query, project_id, decision_id)
        if has_reasons:
            origins.append((decision_id, 0))
        decision_id = msgspec.json.decode(event)["data"].get("follows")
    return origins
