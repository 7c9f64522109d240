"""Have an LLM judge choose between two answers to each question, blind and in both orders."""

from litestar import get, post
from litestar.params import FromPath
from msgspec import Raw

from groundscore_application.access import Permission
from groundscore_application.keys import refuse_if_revoked
from groundscore_application.pairwise import intake, reports
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.threads import off_loop
from groundscore_core.strict_json import decode
from groundscore_schemas.common import Page
from groundscore_schemas.pairwise_runs import JudgedPair, NewPairwise, Pairwise, PairwiseResult, PostedPair
from groundscore_service import submission
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import After, AnyRequest, App, Db, IdempotencyKey, Limit, Prefer, Who

_PAIR = {"question": "How often does the ferry run?", "answer_a": "Hourly.", "answer_b": "Often.", "winner": "A"}


@post(
    "/v1/pairwise",
    status_code=202,
    opt=needs(
        Permission.SUBMIT, body=NewPairwise[PostedPair], example={"judge": "openai:gpt-6-luna", "pairs": [_PAIR]}
    ),
)
async def start_pairwise(
    request: AnyRequest, services: App, caller: Who, idempotency_key: IdempotencyKey = None
) -> Pairwise:
    """Judge two runs' answers, or posted pairs, against each other.

    Each pair takes two calls. Pairs that carry `winner` measure the judge against people's preferences.

    The judge must be a single LLM, and its saved `guidance` is not used. It sees the question, any reference, both
    sides' sources pooled, and the answers as "first" and "second". An answer that names its own vendor is shown as
    written. Sources are narrowed to fit the judge's window, but answers are never cut, so a pair that does not fit is
    unjudged.

    Several answers to one question are matched by id where the runs' ids agree, and otherwise in the order posted.
    Erasing either answer erases the pair's text and reasons, and leaves the report as it was.
    """
    body = await read_body(request)
    await off_loop(len(body), submission.fields_within_limits, body, "pairs")
    posted = await off_loop(len(body), decode, body, NewPairwise[Raw])
    idempotency = submission.idempotency_of(request, idempotency_key, body)
    started = await intake.start_pairwise(services.db, caller, posted, idempotency)
    await wake_workers(services.redis)
    return started


@get("/v1/pairwise", opt=needs(Permission.VIEW))
async def list_pairwise(db: Db, caller: Who, limit: Limit = 100, after: After = None) -> Page[Pairwise]:
    """List pairwise runs, newest first."""
    return await reports.list_pairwise(db, caller, limit, after)


@get("/v1/pairwise/{run_id:str}", opt=needs(Permission.VIEW))
async def get_pairwise(services: App, caller: Who, run_id: FromPath[str], prefer: Prefer = None) -> PairwiseResult:
    """Get a pairwise run's report.

    With `Prefer: wait=N`, answers as soon as the run has ended or paused, or after N seconds.

    `better` names a side if the win rate's 95% interval excludes 0.5. Intervals count pairs that share a question as
    one cluster, and the win rate's adds one win to each side. A pair on which either call failed is in no figure.
    `safety_pass_a` and `safety_pass_b` are the shares of answers that both orders call safe.

    In `people`, `accuracy` includes ties. `accuracy_where_people_chose` leaves out people's ties, and counts the
    judge's as misses. A judge whose `longer_wins` is well above `people_prefer_longer` favours length.
    """
    if seconds := submission.wait_seconds(prefer):
        found = await reports.get_pairwise(services.db, caller, run_id)
        await services.watcher.wait(caller.project_id, found.run, seconds)
        await refuse_if_revoked(services.db, caller)
    return await reports.pairwise_result(services.db, caller, run_id)


@get("/v1/pairwise/{run_id:str}/pairs", opt=needs(Permission.INSPECT))
async def list_judged_pairs(
    db: Db, caller: Who, run_id: FromPath[str], limit: Limit = 100, after: After = None
) -> Page[JudgedPair]:
    """List each pair's outcome, with the judge's reasons in both orders."""
    return await reports.list_pairs(db, caller, run_id, limit, after)
