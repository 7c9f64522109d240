"""Post batches of answers, follow them, and read their scorecards."""

import contextlib
import time
from collections.abc import AsyncGenerator
from typing import Annotated

import msgspec
from litestar import Response, get, post
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.keys import refuse_if_revoked
from groundscore_application.runs import lifecycle, records, scorecards
from groundscore_application.runs.intake import submit_part
from groundscore_application.runs.shown import shown_to
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.threads import off_loop
from groundscore_schemas.common import Page
from groundscore_schemas.items import PostedItem
from groundscore_schemas.runs import PartRequest, ResumeRequest, Run, RunRequest, RunStatus
from groundscore_schemas.scorecards import Scorecard, ScoredRun
from groundscore_service import submission
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Db, IdempotencyKey, Payload, Prefer, Who
from groundscore_service.downloads import while_allowed
from groundscore_service.listing import Listed, list_parameters

PING_SECONDS = 15

_ITEM = {
    "id": "ferry-1",
    "question": "How often does the ferry run?",
    "answer": "The ferry leaves every forty minutes [1]. Dogs travel free [2].",
    "sources": [{"id": "1", "title": "Timetable", "text": "The ferry leaves every forty minutes."}],
    "tags": {"risk": "low"},
}


@post(
    "/v1/runs",
    opt=needs(
        Permission.SUBMIT,
        body=RunRequest[PostedItem],
        example={"judge": "rule", "system": "support-bot", "items": [_ITEM]},
        responses=submission.RESPONSES,
    ),
)
async def create_run(
    request: AnyRequest, services: App, caller: Who, prefer: Prefer = None, idempotency_key: IdempotencyKey = None
) -> Response[Run | ScoredRun]:
    """Score a batch of answers.

    Answers 202 once the batch is safely stored. With `Prefer: wait=N`, answers 200 with the scorecard and every item if
    the run ends in time. A batch with a bad item is refused whole, and nothing is stored. The body may be gzipped.

    An item may be anything that a record of a JSON file may be, but there is no column mapping. If every source of an
    item has `text`, then their `metadata` and other names for `url` and `title` are not read, except in LlamaIndex's
    nodes.

    A document's text is LangChain's `page_content`, LlamaIndex's `text` or `text_resource.text`, Haystack's
    `content` or OpenInference's `document.content`, in any of their serialised forms and with or without a score.
    In another object or its metadata, the text is `text`, `content`, `contents`, `passage`, `chunk`, `body`,
    `snippet`, 内容, 正文 or 文本, and a list of strings is joined. An object without such a field is a record, whose
    JSON is the text. A source has no text if `text` is null, or if it holds only an id, a URL, a title and a
    retriever's notes, such as `score` or `page`.

    `metadata` or `meta` supplies what a document lacks. The URL is the first web address among `source`, `url`,
    `source_url`, `link` and `uri`. The title is whichever of `source`, `title`, `file_name`, `file_path`, `file`,
    `path` and `name` the answer mentions, or else the first. An `id`, `source_id`, `doc_id`, `document_id`, `chunk_id`,
    `node_id` or `id_` there is used only if the answer cites by it.

    Chat messages may have the shapes of OpenAI, Anthropic, Gemini, LangChain, LlamaIndex, Haystack, OpenInference or
    OpenTelemetry. The last message must be the assistant's, and more than a tool call. Earlier turns are stored as part
    of the question. Thinking and images are not read. A message with a provider's own citations is refused, since they
    would be lost: post it as a `response`.

    With `format`, a response may be the wire's JSON or an SDK's dump, and may stand alone as an item. Its citations are
    the provider's annotations or spans, or the markers in the answer for Azure and Perplexity. An OpenAI link or file
    citation cites the text before it. Thinking and remarks before a search are left out. Where a span has both offsets
    and text, the text decides, and the item is refused if the answer lacks it. A response in another format is refused
    too. The text of a source that you supply replaces a quote or a snippet, but not a retrieved chunk or a fetched
    page. A supplied source that matches nothing is kept, uncited.
    """
    body = await read_body(request)
    posted, batch = await off_loop(len(body), submission.read_run_request, body)
    idempotency = submission.idempotency_of(request, idempotency_key, body)
    del body, posted.items[:]  # Up to 64 MB, which would otherwise be held while storing and waiting.
    return await submission.accept(services, caller, posted, batch, idempotency, prefer, more=posted.open)


@post(
    "/v1/runs/{run_id:str}/items",
    status_code=202,
    opt=needs(Permission.SUBMIT, body=PartRequest[PostedItem], example={"items": [_ITEM], "open": False}),
)
async def add_part(
    request: AnyRequest, services: App, caller: Who, run_id: FromPath[str], idempotency_key: IdempotencyKey = None
) -> Run:
    """Add a part to an open run.

    Judging starts with the first part. A part without `open: true` is the last.
    """
    body = await read_body(request)
    part = await off_loop(len(body), submission.read_part_request, body)
    run = await submit_part(
        services.db, caller, run_id, part, submission.idempotency_of(request, idempotency_key, body)
    )
    await wake_workers(services.redis)
    return run


@get(
    "/v1/runs",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(records.RUNS.orders, "the id, system, version or judge"),
)
async def list_runs(
    db: Db,
    caller: Who,
    wanted: Listed,
    system: Annotated[str | None, QueryParameter(description="Only this system's runs.")] = None,
    status: Annotated[RunStatus | None, QueryParameter(description="Only runs in this state.")] = None,
) -> Page[Run]:
    """List runs, newest first."""
    return await records.list_runs(db, caller.project_id, wanted, system, status)


@get("/v1/runs/{run_id:str}", opt=needs(Permission.VIEW))
async def get_run(services: App, caller: Who, run_id: FromPath[str], prefer: Prefer = None) -> Run:
    """Get a run.

    With `Prefer: wait=N`, answers as soon as the run has ended or paused, or after N seconds.
    """
    run = await records.get_run(services.db, caller.project_id, run_id)
    if seconds := submission.wait_seconds(prefer):
        run = await services.watcher.wait(caller.project_id, run, seconds)
        await refuse_if_revoked(services.db, caller)
    return await services.readiness.with_stall_reason(run)


@get("/v1/runs/{run_id:str}/progress", opt=needs(Permission.VIEW, responses={200: "text/event-stream"}))
async def follow_run(services: App, caller: Who, run_id: FromPath[str]) -> Stream:
    """Follow a run's progress.

    Server-sent events, each holding the run as JSON: `progress` when it changes, and `end` once it has ended or paused.
    """
    await records.get_run(services.db, caller.project_id, run_id)

    async def events() -> AsyncGenerator[bytes]:
        last, sent_at = None, time.monotonic()
        async with contextlib.aclosing(services.watcher.follow(caller.project_id, run_id)) as states:
            async for state in states:
                run = await services.readiness.with_stall_reason(state)
                if run != last:
                    yield b"event: %s\ndata: %s\n\n" % (
                        b"end" if run.at_rest else b"progress",
                        msgspec.json.encode(run),
                    )
                elif time.monotonic() - sent_at > PING_SECONDS:
                    yield b": ping\n\n"
                else:
                    continue
                last, sent_at = run, time.monotonic()

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return Stream(while_allowed(services.db, caller, events()), media_type="text/event-stream", headers=headers)


@get("/v1/runs/{run_id:str}/scorecard", opt=needs(Permission.VIEW))
async def get_scorecard(
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    revision: Annotated[int | None, QueryParameter(ge=1, le=2**31 - 1, description="An earlier revision.")] = None,
) -> Scorecard:
    """Get a run's scorecard.

    Until the run ends it is provisional, and covers the items judged so far. For a reviewer, `slices` and `worst` are
    empty.
    """
    run = await records.get_run(db, caller.project_id, run_id)
    if revision is None:
        return shown_to(caller, run, await scorecards.current_scorecard(db, caller.project_id, run))
    return shown_to(caller, run, await scorecards.stored_scorecard(db, run.id, revision))


@post("/v1/runs/{run_id:str}/cancel", status_code=200, opt=needs(Permission.SUBMIT))
async def cancel_run(db: Db, caller: Who, run_id: FromPath[str]) -> Run:
    """Cancel a run.

    What was already judged is kept, in a scorecard marked incomplete. The rest is unjudged, and can be retried.
    """
    return await lifecycle.cancel_run(db, caller, run_id)


@post("/v1/runs/{run_id:str}/resume", status_code=202, opt=needs(Permission.SUBMIT, example={"budget_usd": "10.00"}))
async def resume_run(services: App, caller: Who, run_id: FromPath[str], payload: Payload[ResumeRequest]) -> Run:
    """Resume a paused run, with a new budget if need be."""
    run = await lifecycle.resume_run(services.db, caller, run_id, payload.budget_usd)
    await wake_workers(services.redis)
    return run


@post("/v1/runs/{run_id:str}/retry", status_code=202, opt=needs(Permission.SUBMIT))
async def retry_run(services: App, caller: Who, run_id: FromPath[str]) -> Run:
    """Judge a run's unjudged items again.

    The run's `round` goes up by one. It ends with a new revision of its scorecard, and the earlier ones remain.
    """
    run = await lifecycle.retry_unjudged(services.db, caller, run_id)
    await wake_workers(services.redis)
    return run
