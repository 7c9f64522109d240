"""Saved judges, their versions, and the providers that they can use."""

from typing import Annotated

from litestar import get, post
from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.config.providers import configured_providers
from groundscore_application.database import transaction
from groundscore_application.judges import versions
from groundscore_schemas.common import Page
from groundscore_schemas.judges import JudgeVersion, NewJudge, ProviderSummary
from groundscore_service.auth import needs
from groundscore_service.context import Db, Payload, Who
from groundscore_service.listing import Listed, list_parameters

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

    The models that get the effort `low` by default are GPT-5 and later, the o series, Claude 5 and later, and Gemini
    2.5 and later. Any other is sent no effort. Guidance that takes the instructions past 1,024 tokens is marked for the
    provider's prompt cache. If sources had to be narrowed or an answer split over calls, the item's `notes` say so, and
    a larger `window` helps if the model has room.

    A `decisions` judge gives each verdict's probability, and says `SUPPORTED` when that is over 0.5. Its evidence is
    the sentences that share most terms with the statement, so a paraphrase may have none. It can have guidance, and be
    part of a panel or a cascade. It takes no effort, batch or flex, and cannot judge pairwise.

    A panel's verdict is the median of its members' labels, and a tie goes to the lower label. `finding=disputed` lists
    the answers on which members disagreed.

    With `unsure`, an answer's chance of going to a cascade's expert is the square root of the screen's mean doubt about
    its statements, and at least `share`. A statement's doubt is the probability that its least sure verdict is wrong,
    so a mean doubt of 9% gives a chance of 30%. With `flagged`, the chance is 1 if any verdict is disputed or short of
    `SUPPORTED`, and otherwise `share`. A screen that gives no probabilities, such as a panel or a chat model, works as
    `flagged`. If the screen fails on an answer, the expert judges it alone. A rerun escalates the same answers. The
    worst 5% are ranked by weighted counts, which favours answers where the expert found more than the screen.

    When a release changes a judge, its name, `NAME@VERSION` and id all lead to a successor with the same settings and
    no cached verdicts. The successor of a name's latest version is that name's next version. That of an earlier one,
    such as `clinical@1`, is listed under the name `clinical@1`. If a longer prompt leaves no room in a judge's
    `window`, its successor has the smallest window that does.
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
