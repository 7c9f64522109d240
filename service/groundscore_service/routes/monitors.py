"""Stream live answers to a monitor, and read its state, scorecards and alerts. A path takes its name or its id."""

from datetime import datetime
from typing import Annotated

from litestar import delete, get, patch, post
from litestar.params import FromPath, QueryParameter
from msgspec import Raw

from groundscore_application.access import Permission
from groundscore_application.monitors import failures, intake, records, windows
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.threads import off_loop
from groundscore_core.intake import Batch, admit
from groundscore_core.strict_json import decode
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import PostedItem
from groundscore_schemas.messages import coded
from groundscore_schemas.monitors import (
    Alert,
    FailingAnswers,
    FailureFilter,
    LiveAnswers,
    Monitor,
    MonitorChange,
    MonitorState,
    NewMonitor,
    Period,
    Receipt,
    Window,
)
from groundscore_service import submission
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Db, IdempotencyKey, Limit, Payload, Who
from groundscore_service.listing import Listed, list_parameters
from groundscore_service.moments import Since, Until, in_utc

_MONITOR = {"name": "support-bot", "judge": "rule", "sample_rate": 0.1, "thresholds": {"faithfulness": 0.8}}
_ANSWER = {"answer": "The ferry leaves hourly [1].", "sources": ["The ferry leaves hourly."]}


@post("/v1/monitors", opt=needs(Permission.ADMINISTER, example=_MONITOR))
async def create_monitor(db: Db, caller: Who, payload: Payload[NewMonitor]) -> Monitor:
    """Create a monitor.

    A threshold is from 0.001 to 0.999. It is a ceiling where lower is better, as for hallucinated or unchecked
    citations and for refusals of any kind, and otherwise a floor. `dead_url` needs `check_urls`, and `answer_relevance`
    needs the `local` judge. A daily budget needs a model with a known price.
    """
    return await records.create_monitor(db, caller, payload)


@get(
    "/v1/monitors", opt=needs(Permission.VIEW), dependencies=list_parameters(records.MONITORS.orders, "the id or name")
)
async def list_monitors(db: Db, caller: Who, wanted: Listed) -> Page[Monitor]:
    """List the monitors that are not archived."""
    return await records.list_monitors(db, caller, wanted)


@get("/v1/monitors/{monitor:str}", opt=needs(Permission.VIEW))
async def get_monitor(db: Db, caller: Who, monitor: FromPath[str]) -> Monitor:
    """Get a monitor's settings."""
    return await records.get_monitor(db, caller, monitor)


@patch("/v1/monitors/{monitor:str}", opt=needs(Permission.ADMINISTER, example={"sample_rate": 0.25}))
async def change_monitor(db: Db, caller: Who, monitor: FromPath[str], payload: Payload[MonitorChange]) -> Monitor:
    """Change a monitor's sampling, budget, `stale_after_seconds` or destinations."""
    return await records.change_monitor(db, caller, monitor, payload)


@delete("/v1/monitors/{monitor:str}", status_code=200, opt=needs(Permission.ADMINISTER))
async def archive_monitor(db: Db, caller: Who, monitor: FromPath[str]) -> Monitor:
    """Archive a monitor.

    It takes no more answers and frees its name. Its scorecards and alerts stay, under its id.
    """
    return await records.archive_monitor(db, caller, monitor)


@post(
    "/v1/monitors/{monitor:str}/answers",
    status_code=202,
    opt=needs(Permission.SUBMIT, body=LiveAnswers[PostedItem], example={"items": [_ANSWER]}),
)
async def post_live_answers(
    request: AnyRequest, services: App, caller: Who, monitor: FromPath[str], idempotency_key: IdempotencyKey = None
) -> Receipt:
    """Send live answers to a monitor.

    Send them all: the monitor draws its own sample. A lone item may be the whole body, without `items`.
    A post with a bad item is refused whole.

    Each post with a sampled answer makes a run, so batches are much cheaper at volume. Those runs are left out of
    `GET /v1/runs`, but are read, audited and erased like any other. One that a budget or a bad provider key pauses is
    cancelled. Send an `Idempotency-Key` if you retry.

    Answers count in the order received. A scored post waits up to 3 seconds for earlier ones, and is then watched
    without them. When the slow post ends, the answers are counted again in order. If an alert, a recovery or 20,000
    more answers came in between, it adds only to the counts and the windows.
    """
    body = await read_body(request)
    batch = await off_loop(len(body), _read_answers, body)
    idempotency = submission.idempotency_of(request, idempotency_key, body)
    receipt = await intake.post_answers(services.db, caller, monitor, batch, idempotency)
    if receipt.run_id:
        await wake_workers(services.redis)
    return receipt


@get("/v1/monitors/{monitor:str}/state", opt=needs(Permission.VIEW))
async def get_monitor_state(db: Db, caller: Who, monitor: FromPath[str]) -> MonitorState:
    """Get a monitor's state.

    Cheap enough to poll. `healthy` is true only if every metric has fresh data and none is alerting.

    Silence does not end an alert. The judge counts as failing when a run is paused, or when about half of the latest
    answers are unjudged: seven in a row start that, and seven scored ones end it. A stream of nothing but refusals ends
    in `no_data`, and so does an archived monitor.

    After an upgrade that changes the judge or the reader, the monitor forgets the old scores, records
    `monitor.upgraded`, and cuts that window in two. Answers that were waiting count as unjudged. A metric that was `ok`
    is so again once 30 new answers hold its threshold. If they fall short from the start, the status is `no_data` until
    they recover, and `monitor.went_quiet` is sent. An alert stands until the new scores recover.
    """
    return await records.monitor_state(db, caller, monitor)


@get("/v1/monitors/{monitor:str}/windows", opt=needs(Permission.VIEW))
async def list_windows(
    db: Db,
    caller: Who,
    monitor: FromPath[str],
    period: Annotated[Period, QueryParameter(description="A window's length. Windows follow UTC.")] = "hour",
    limit: Limit = 24,
    after: Annotated[
        datetime | None, QueryParameter(description="The `start` of the page before's last window.")
    ] = None,
) -> Page[Window]:
    """List a monitor's scorecards by time window, newest first.

    A window's worst answers are named `RUN/ITEM`. Each window is computed when it is read, in time that grows with its
    answers, so poll the state instead.
    """
    return await windows.list_windows(db, caller, monitor, period, limit, after)


@get(
    "/v1/monitors/{monitor:str}/alerts",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(records.ALERTS.orders, "the id, metric or kind"),
)
async def list_alerts(db: Db, caller: Who, wanted: Listed, monitor: FromPath[str]) -> Page[Alert]:
    """List a monitor's alerts and recoveries, newest first."""
    return await records.list_alerts(db, caller, monitor, wanted)


@get(
    "/v1/monitors/{monitor:str}/failures",
    opt=needs(Permission.INSPECT),
    dependencies=list_parameters(failures.ORDERS, "the id, question or answer of one of the first 1,000", 25),
)
async def list_failing_answers(
    db: Db,
    caller: Who,
    wanted: Listed,
    monitor: FromPath[str],
    alert: Annotated[str | None, QueryParameter(description="An alert's id, for its metric and period.")] = None,
    metric: Annotated[str | None, QueryParameter(description="By default, any that the monitor watches.")] = None,
    since: Since = None,
    until: Until = None,
) -> FailingAnswers:
    """List the answers that count against a monitor's metrics, newest first.

    An alert's period runs from the 100 answers before the post that raised it until its recovery.

    An answer counts if it has one fault of the metric's kind, or if its relevance is under the threshold.
    """
    only = FailureFilter(alert, metric, in_utc(since), in_utc(until))
    return await failures.list_failures(db, caller, monitor, only, wanted)


def _read_answers(body: bytes) -> Batch:
    fields = submission.fields_within_limits(body)
    if fields and "items" not in fields:
        return admit([body], locate=lambda _, path: path)
    posted = decode(body, LiveAnswers[Raw])
    if not posted.items:
        raise Invalid(coded("no_items", "The batch has no items."))
    return admit(posted.items, response_format=posted.format)
