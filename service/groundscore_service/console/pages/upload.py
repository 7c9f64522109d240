"""Uploading a file of answers. Nothing is stored until it is scored, so the browser sends it again for that."""

import asyncio
from dataclasses import replace
from typing import get_args

from groundscore_schemas.preview import Preview
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.spend import Estimate
from groundscore_service.console.formats import compact
from groundscore_service.console.judge_choice import chosen_judge, judge_choice
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page, upload_of
from groundscore_service.context import AnyRequest, App, Db, Who
from groundscore_service.uploads import Upload
from groundscore_store.access import Caller, Permission
from groundscore_store.database import Pool
from groundscore_store.judges.versions import preview_judge
from groundscore_store.queue import wake_workers
from groundscore_store.runs.intake import submit_run
from groundscore_store.spend.estimate import estimate_run

_ANSWERS_SHOWN = 3
_MAPPED = ("question", "answer", "sources")
_OPTIONS = ("system", "version", "budget_usd", "check_urls", "sheet", "encoding", "format")


@page("/console/upload", Permission.SUBMIT)
async def console_upload_page(request: AnyRequest, db: Db, caller: Who) -> Html:
    return await _page(request, db, caller, None, None)


@action("/console/upload/preview", Permission.SUBMIT)
async def console_preview(request: AnyRequest, db: Db, caller: Who) -> Html:
    upload = _upload(request)
    options, preview = upload.options(), await asyncio.to_thread(upload.preview, _ANSWERS_SHOWN)
    judge, batch = await preview_judge(db, caller, options.judge), await asyncio.to_thread(upload.batch)
    estimate = await estimate_run(db, caller.project_id, judge, batch.items, options)
    return await _page(request, db, caller, preview, estimate)


@action("/console/upload", Permission.SUBMIT)
async def console_upload(request: AnyRequest, services: App, caller: Who) -> Html:
    upload = _upload(request)
    run = await submit_run(services.db, caller, upload.options(), await asyncio.to_thread(upload.batch))
    await wake_workers(services.redis)
    return go_to(f"/console/runs/{run.id}")


async def _page(
    request: AnyRequest, db: Pool, caller: Caller, preview: Preview | None, estimate: Estimate | None
) -> Html:
    judges, formats = await judge_choice(db, caller), get_args(ResponseFormat)
    return render(
        request, "upload.html", judges=judges, formats=formats, mapped=_MAPPED, preview=preview, estimate=estimate
    )


def _upload(request: AnyRequest) -> Upload:
    form = form_of(request)
    settled = {
        "judge": chosen_judge(form) or "",
        "columns": compact({name: header for name in _MAPPED if (header := form.get(f"{name}_column"))}),
        "reading": compact({name: value for name in ("markers", "scope") if (value := form.get(name))}),
    }
    return replace(upload_of(request), fields={name: form.get(name) for name in _OPTIONS} | settled)
