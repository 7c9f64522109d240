"""Estimates, budgets and the cost report."""

from datetime import date
from typing import Annotated, TypeAlias

from litestar import get, post, put
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.database import transaction
from groundscore_application.judges.versions import preview_judge
from groundscore_application.runs.records import get_run
from groundscore_application.spend import budgets, calls
from groundscore_application.spend.estimate import estimate_run
from groundscore_application.threads import off_loop
from groundscore_core.files.cost_table import cost_csv
from groundscore_core.files.sheets import CSV_MEDIA_TYPE
from groundscore_schemas.common import Page
from groundscore_schemas.items import PostedItem
from groundscore_schemas.runs import RunRequest
from groundscore_schemas.spend import Budget, CallRecord, CostReport, Estimate, Grouping, NewBudget
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import After, AnyRequest, Db, Limit, Payload, Who
from groundscore_service.downloads import download, made_in_thread
from groundscore_service.submission import read_run_request

_EXAMPLE = {"judge": "rule", "items": [{"answer": "Dogs travel free [1].", "sources": ["Dogs travel free."]}]}

By: TypeAlias = Annotated[Grouping, QueryParameter(description="What each line sums.")]
FirstDay: TypeAlias = Annotated[
    date | None, QueryParameter(description="The first day. By default, the month's first.")
]
LastDay: TypeAlias = Annotated[date | None, QueryParameter(description="The last day. By default today, in UTC.")]


@post("/v1/estimates", status_code=200, opt=needs(Permission.SUBMIT, body=RunRequest[PostedItem], example=_EXAMPLE))
async def estimate_cost(request: AnyRequest, db: Db, caller: Who) -> Estimate:
    """Estimate what a run would cost.

    Takes the body of `POST /v1/runs`. It calls no provider and stores nothing.

    It counts a token for four ASCII characters or one Chinese character, and 30% more for Claude's newer tokenizer. It
    assumes 300 reasoning tokens a call at `low` effort, 1,000 at `medium` and 3,000 at `high`. Without an effort it
    takes the model's own, or `medium` for an unknown model. It leaves out embeddings. For a cascade, `usd` is the cost
    if every answer is escalated.

    Of over 1,000 items, one in ten of each size is laid out and the figures are scaled up, which a note says. Every
    item is laid out if the cache answers any of that sample, or if an answer is repeated.
    """
    body = await read_body(request)
    posted, batch = await off_loop(len(body), read_run_request, body)
    judge = await preview_judge(db, caller, posted.judge)
    return await estimate_run(db, caller.project_id, judge, batch.items, posted)


@get("/v1/spend", opt=needs(Permission.VIEW))
async def report_spend(
    db: Db, caller: Who, by: By = "day", since: FirstDay = None, until: LastDay = None
) -> CostReport:
    """Report the project's calls, tokens and cost."""
    return await calls.cost_report(db, caller.project_id, by, since, until)


@get("/v1/spend/export", opt=needs(Permission.VIEW, responses={200: "text/csv"}))
async def export_spend(db: Db, caller: Who, by: By = "day", since: FirstDay = None, until: LastDay = None) -> Stream:
    """Export the cost report's lines as CSV, which is safe to open in a spreadsheet."""
    report = await calls.cost_report(db, caller.project_id, by, since, until)
    name = f"spend-by-{by}-{report.since}-to-{report.until}.csv"
    return download(db, caller, made_in_thread(cost_csv(report)), name, CSV_MEDIA_TYPE)


@get("/v1/runs/{run_id:str}/calls", opt=needs(Permission.INSPECT))
async def list_calls(
    db: Db, caller: Who, run_id: FromPath[str], limit: Limit = 100, after: After = None
) -> Page[CallRecord]:
    """List every attempt that a run made at a provider, with its raw reply, in the order saved.

    After a 429 or 529, all workers pause for `Retry-After`, or else half a second, and send fewer calls at once. That
    uses up no attempt while other calls get through. A 408, a 409, another 5xx, a timeout or a dropped connection is
    retried after waits that double from half a second. A refused, wrong or truncated reply is retried at once, and a
    truncated one gets twice the room. Any other 4xx leaves the item unjudged.

    After 8 failures in a row, calls wait for the provider without using up attempts, and after 5 minutes the run
    pauses. In a run that has had no answer at all, this starts only after 1,000 calls, whose items are unjudged. A run
    also pauses for a bad key, no quota, an unknown model or setting, an untrusted certificate, or a `Retry-After` of
    over 10 minutes. It pauses too if its first calls are all rejected alike or cannot connect. If it is then resumed
    and rejected in the same words, those items are unjudged. With `cache: false`, a killed worker's unfinished items
    are paid for again in full.

    A flex call goes at the standard price after three 429s. A batch's request that expires, or meets a 429 or 5xx, goes
    in up to three batches, and is then sent at the standard price. One that is rejected or answered wrongly is sent
    that way at once.

    A run pauses if the provider refuses a batch, or rejects all of a first batch alike. If that happens again after it
    is resumed, the requests are sent directly. It also pauses if a batch can't be sent ten times in a row or looked up
    for an hour, or is cancelled at the provider. If OpenAI's queue is full and none of our batches is running, the run
    pauses: lower `batch_size`. A batch that is out of reach for 30 days is recorded with an unknown cost, and its
    requests are sent again. Erasing an item cancels and deletes its batch, and the other requests go in a new one.
    Cancelling can take the provider ten minutes, and a retry uses what a cancelled batch had done.
    """
    run = await get_run(db, caller.project_id, run_id)
    return await calls.list_calls(db, caller.project_id, run.id, limit, after)


@get("/v1/budget", opt=needs(Permission.VIEW))
async def get_budget(db: Db, caller: Who) -> Budget:
    """Get the project's monthly budget, and how much of it is used."""
    return await budgets.get_budget(db, caller.project_id)


@put("/v1/budget", opt=needs(Permission.ADMINISTER, example={"monthly_usd": "200.00"}))
async def set_budget(db: Db, caller: Who, payload: Payload[NewBudget]) -> Budget:
    """Set or lift the project's monthly budget.

    A run that reaches it pauses, and can be resumed once there is room.

    A change applies from each worker's next chunk of answers. A budget counts `known_usd`, `reserved_usd` and what a
    killed worker had in flight. A provider's batch cannot be stopped at a budget, so it takes only as many requests as
    fit at the most that they could cost, which is about ten times their estimate. If the estimate for the next 1,000
    items does not fit, the run pauses first. Batches hold at most half of what is left of a monthly budget.
    """
    async with transaction(db) as conn:
        return await budgets.set_budget(conn, caller, payload.monthly_usd)
