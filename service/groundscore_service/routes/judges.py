"""Saved judges, their versions, and the providers that they can use."""

from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, QueryParameter

from groundscore_schemas.common import Page
from groundscore_schemas.judges import JudgeVersion, NewJudge, ProviderSummary
from groundscore_service.auth import needs
from groundscore_service.context import Db, Payload, Who
from groundscore_service.listing import Listed, list_parameters
from groundscore_store.access import Permission
from groundscore_store.database import transaction
from groundscore_store.judges import versions
from groundscore_store.providers import configured_providers

_EXAMPLE = {
    "kind": "llm",
    "name": "clinical",
    "provider": "openai",
    "model": "gpt-6-luna",
    "effort": "low",
    "guidance": "A dose is supported only if its amount, unit and frequency all match.",
}


@post("/v1/judges", opt=needs(Permission.ADMINISTER, body=NewJudge, example=_EXAMPLE))
async def save_judge(db: Db, caller: Who, payload: Payload[NewJudge]) -> JudgeVersion:
    """Save a judge: an LLM, a panel or a cascade.

    Saving under a name that exists adds its next version, unless nothing has changed. Runs that name the judge then
    use that version; NAME@2 pins one.
    """
    async with transaction(db) as conn:
        return await versions.save_judge(conn, caller, payload)


@get("/v1/judges", opt=needs(Permission.VIEW), dependencies=list_parameters(versions.JUDGES.orders, "the id or name"))
async def list_judges(
    db: Db,
    caller: Who,
    wanted: Listed,
    name: Annotated[str | None, QueryParameter(description="Only this judge's versions.")] = None,
) -> Page[JudgeVersion]:
    """List judge versions, oldest first: the saved ones, and those that runs have used."""
    return await versions.list_judges(db, caller.project_id, wanted, name)


@get("/v1/judges/{judge:str}", opt=needs(Permission.VIEW))
async def get_judge(db: Db, caller: Who, judge: FromPath[str]) -> JudgeVersion:
    """Get a judge version, with its whole prompt: by its id, by NAME@VERSION, or by name for the latest."""
    return await versions.find_judge(db, caller.project_id, judge)


@get("/v1/providers", opt=needs(Permission.VIEW))
async def list_providers() -> Page[ProviderSummary]:
    """List the LLM providers that the operator has configured."""
    summaries = [
        ProviderSummary(each.name, each.profile, each.concurrency, each.requests_per_minute, each.tokens_per_minute)
        for each in configured_providers()
    ]
    return Page(summaries, has_more=False)
