"""Gate a run against its baseline, under a versioned policy."""

from typing import Annotated, Literal

from litestar import Response, get, post
from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.decisions import gates, policies, worse
from groundscore_core.decisions import summaries
from groundscore_schemas.common import Page
from groundscore_schemas.gates import (
    GateDecision,
    GateEntry,
    GateRequest,
    NewPolicy,
    PolicyVersion,
    WaiverRequest,
    WorseAnswer,
)
from groundscore_service.auth import needs
from groundscore_service.context import After, App, Db, Limit, Payload, Who
from groundscore_service.listing import Listed, list_parameters

_WAIVERS = {"waivers": [{"condition": "unvalidated_judge", "reason": "Its gold set is still being labelled."}]}
_GATE = {"run": "run_6597a1c0de4219f3b7c20d1", **_WAIVERS}
_POLICY = {"name": "release", "rules": [{"metric": "faithfulness", "margin": 0.03, "floor": 0.8}]}


@post("/v1/gates", opt=needs(Permission.SUBMIT, example=_GATE))
async def decide_gate(services: App, caller: Who, payload: Payload[GateRequest]) -> GateDecision:
    """Gate a run.

    Pairs its answers with the baseline's by question, and answers pass, fail or inconclusive. The decision is kept on
    record, with any waivers and any policy file.

    Questions match whatever their spacing, letter case or character width. An answer whose question is missing or
    erased is matched by its id. Runs with nothing in common are compared as separate samples. Several answers to one
    question count as one cluster. Completeness is compared only where both runs have a `reference`, and a refusal is
    excused only if both mark its question `should_abstain`. A metric that neither run has is skipped, and one that only
    one run has makes the gate inconclusive.

    A margin passes if the worse one-sided bound of the paired difference is within it. The bounds' variance has half a
    count added each way (Agresti and Min), so that three like answers prove nothing. A margin also passes if no
    question got worse, and either there are `min_questions` or the runs hold the very same items. Under a cascade, only
    the answers that its expert saw count towards `min_questions`.

    A margin that has not passed fails if the run is clearly worse, by an exact test on the questions that changed. The
    test swaps each question's two answers in up to 4,096 ways. At the default confidence, the run is clearly worse if
    at most 4% of the swaps look as bad on their worst rule. Each question also counts once across the rules, as worse
    or better. If only that count is clear, the rules that fell fail as `worse_together`. Rules on the worst 5%, and
    unpaired runs, use a t-test with Holm's correction instead. `more_answers` comes from ((z_alpha + z_beta) sd /
    margin)^2, at 80% power.

    `different_judges` is found if the judge versions, reader versions, embedding models, link checks, `markers`,
    `index_base` or `scope` differ. `dropped_questions` is found if the run lacks a question of the baseline or the
    regression set, has fewer answers to one, or lacks a `reference` or `should_abstain` that a rule needs. To erase a
    waiver's reason, erase the record with the decision's id.

    With an admin's key or `files_may_loosen`, a policy file alone decides the rules. Otherwise the worse of its
    decision and the `default` policy's stands. In both cases a waiver must be allowed by both policies, and an obstacle
    that `default` does not let anyone waive stands. On the command line, a `--policy` with a `/` is a file, and any
    other is a saved policy if there is one of that name.
    """
    return await gates.decide_gate(services, caller, payload)


@get(
    "/v1/gates",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(gates.DECISIONS.orders, "the id, decision or policy, or the run's id or name"),
)
async def list_gate_decisions(
    db: Db,
    caller: Who,
    wanted: Listed,
    system: Annotated[str | None, QueryParameter(description="Only this system's decisions.")] = None,
    run: Annotated[str | None, QueryParameter(description="Only this run's decisions.")] = None,
) -> Page[GateEntry]:
    """List gate decisions, newest first."""
    return await gates.list_decisions(db, caller, wanted, system, run)


@get("/v1/gates/{gate_id:str}", opt=needs(Permission.VIEW))
async def get_gate_decision(db: Db, caller: Who, gate_id: FromPath[str]) -> GateDecision:
    """Get a gate decision.

    A reviewer gets it `blind`: without what would show the judge's verdict on an answer.
    """
    return await gates.get_decision(db, caller, gate_id)


@get("/v1/gates/{gate_id:str}/worse", opt=needs(Permission.INSPECT))
async def list_worse_answers(
    db: Db,
    caller: Who,
    gate_id: FromPath[str],
    limit: Limit = 25,
    after: Annotated[int, QueryParameter(ge=0, le=10**9, description="The last rank of the page before.")] = 0,
) -> Page[WorseAnswer]:
    """List the answers that got worse, each beside the baseline's. Those that lost most come first.

    Where a question has several answers, each run's first is shown. A decision made by an earlier release lists only
    the 100 that it recorded.
    """
    return await worse.list_worse(db, caller, await gates.get_decision(db, caller, gate_id), limit, after)


@post("/v1/gates/{gate_id:str}/waivers", opt=needs(Permission.SUBMIT, example=_WAIVERS))
async def waive_conditions(
    services: App, caller: Who, gate_id: FromPath[str], payload: Payload[WaiverRequest]
) -> GateDecision:
    """Waive conditions of a gate decision.

    Decides the same gate again with these waivers added, and gives the new decision. The earlier one stays on record.
    """
    return await gates.waive(services, caller, gate_id, payload.waivers)


@get(
    "/v1/gates/{gate_id:str}/summary",
    opt=needs(Permission.VIEW, responses={200: ["text/markdown", "application/xml"]}),
)
async def get_gate_summary(
    db: Db,
    caller: Who,
    gate_id: FromPath[str],
    format: Annotated[Literal["markdown", "junit"], QueryParameter(description="The form to give.")] = "markdown",
) -> Response[bytes]:
    """Get a gate decision as Markdown or JUnit XML.

    The JUnit file has a failure or an error exactly when the exit code is not 0.
    """
    decision = await gates.get_decision(db, caller, gate_id)
    if format == "junit":
        return Response(summaries.junit(decision), media_type="application/xml")
    return Response(summaries.markdown(decision).encode(), media_type="text/markdown")


@post("/v1/policies", opt=needs(Permission.ADMINISTER, example=_POLICY))
async def save_policy(db: Db, caller: Who, payload: Payload[NewPolicy]) -> PolicyVersion:
    """Save a gate policy.

    A change makes a new version. A policy named `default` takes the built-in one's place.
    """
    return await policies.save_policy(db, caller, payload)


@get("/v1/policies", opt=needs(Permission.VIEW))
async def list_policies(db: Db, caller: Who, limit: Limit = 100, after: After = None) -> Page[PolicyVersion]:
    """List every saved version of every policy, newest first."""
    return await policies.list_policies(db, caller, limit, after)


@get("/v1/policies/{name:str}", opt=needs(Permission.VIEW))
async def get_policy(db: Db, caller: Who, name: FromPath[str]) -> PolicyVersion:
    """Get a policy: its latest version by `NAME`, or another by `NAME@VERSION`."""
    return await policies.get_policy(db, caller, name)
