"""Uploading a file of answers. Nothing is stored until it is scored, so the browser sends it again for that."""

import asyncio
import hashlib
import secrets
from dataclasses import replace
from typing import Any, Literal, get_args

from litestar import Response

from groundscore_application.access import Caller, Permission
from groundscore_application.database import Pool
from groundscore_application.idempotency import Idempotency
from groundscore_application.judges.versions import preview_judge
from groundscore_application.runs.intake import submit_run
from groundscore_application.runs.tiers import offers
from groundscore_application.scheduling.queue import wake_workers
from groundscore_application.spend.estimate import estimate_run
from groundscore_core.files.headers import FileOutline, found_columns, outline
from groundscore_core.files.sheets import XLSX_MEDIA_TYPE, write_xlsx
from groundscore_schemas.errors import Invalid, TooLarge
from groundscore_schemas.responses import ResponseFormat
from groundscore_service.console.column_choice import HEADER_MARK, NO_COLUMN, ColumnChoice
from groundscore_service.console.formats import compact
from groundscore_service.console.judge_choice import chosen_judge, judge_choice
from groundscore_service.console.messages import Language, translate
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import Form, action, form_of, page, upload_of
from groundscore_service.console.visitors import language_of
from groundscore_service.context import AnyRequest, App, Db, Who
from groundscore_service.uploads import Upload

_ANSWERS_SHOWN = 3
_OPTIONS = ("system", "version", "budget_usd", "check_urls", "encoding", "format")
_TIERS: tuple[Literal["batch", "flex"], ...] = ("flex", "batch")
_TEMPLATE_WIDTHS = {"question": 32, "answer": 48, "source_1": 40, "source_2": 40, "tag": 16}
_INDEX_BASES = {"0": 0, "1": 1}


@page("/console/upload", Permission.SUBMIT)
async def console_upload_page(request: AnyRequest, db: Db, caller: Who) -> Html:
    return await _page(request, db, caller)


@page("/console/upload/template", Permission.SUBMIT)
async def console_upload_template(request: AnyRequest) -> Response[bytes]:
    names, *rows = _template(language_of(request))
    widths = dict(zip(names, _TEMPLATE_WIDTHS.values(), strict=True))
    book = await asyncio.to_thread(write_xlsx, names, rows, widths=widths)
    headers = {"Content-Disposition": 'attachment; filename="answers.xlsx"', "Cache-Control": "no-store"}
    return Response(book, media_type=XLSX_MEDIA_TYPE, headers=headers)


@action("/console/upload/preview", Permission.SUBMIT)
async def console_preview(request: AnyRequest, db: Db, caller: Who) -> Html:
    """Show how an uploaded file is read.

    A file that is refused still shows its headers, since choosing among them is the usual cure.
    """
    form = form_of(request)
    judge = await preview_judge(db, caller, chosen_judge(form))
    tiers = [tier for tier in _TIERS if offers(tier, judge)]
    # The form may still hold the tier of the judge that was chosen before.
    tier = form.get("tier") if form.get("tier") in tiers else ""
    upload, shape, choice = await asyncio.to_thread(_as_chosen, upload_of(request), form, tier)
    options = upload.options()
    found = await asyncio.to_thread(found_columns, upload.content, upload.name, options, shape.headers)
    shown = {"outline": shape, "lists": choice.lists(found), "sheet": options.sheet, "tiers": tiers, "tier": tier}
    try:
        preview, batch = await asyncio.to_thread(upload.preview, _ANSWERS_SHOWN), await asyncio.to_thread(upload.batch)
    except (Invalid, TooLarge) as refusal:
        return await _page(request, db, caller, status=refusal.status, refusal=refusal, **shown)
    estimate = await estimate_run(db, caller.project_id, judge, batch.items, options)
    return await _page(request, db, caller, preview=preview, estimate=estimate, **shown)


@action("/console/upload", Permission.SUBMIT)
async def console_upload(request: AnyRequest, services: App, caller: Who) -> Html:
    form = form_of(request)
    upload, *_ = await asyncio.to_thread(_as_chosen, upload_of(request), form, form.get("tier"))
    batch = await asyncio.to_thread(upload.batch)
    idempotency = await asyncio.to_thread(_idempotency, form.get("visit"), upload)
    run = await submit_run(services.db, caller, upload.options(), batch, idempotency)
    await wake_workers(services.redis)
    return go_to(f"/console/runs/{run.id}")


async def _page(request: AnyRequest, db: Pool, caller: Caller, **shown: Any) -> Html:
    values: dict[str, Any] = {
        "judges": await judge_choice(db, caller),
        "formats": get_args(ResponseFormat),
        "template": _template(language_of(request)),
        "visit": secrets.token_urlsafe(),
        "header_mark": HEADER_MARK,
        "no_column": NO_COLUMN,
        **dict.fromkeys(("outline", "refusal", "preview", "tiers")),
    }
    return render(request, "upload.html", **values | shown)


def _template(language: Language) -> list[list[str]]:
    """A header, and two rows that show what to write."""
    rows = ("head", "example", "second")
    return [[translate(language, f"template.{row}_{column}") for column in _TEMPLATE_WIDTHS] for row in rows]


def _as_chosen(posted: Upload, form: Form, tier: str) -> tuple[Upload, FileOutline, ColumnChoice]:
    """The upload that the API would have been sent."""
    reading: dict[str, object] = {name: value for name in ("markers", "scope") if (value := form.get(name))}
    fields = {name: form.get(name) for name in _OPTIONS} | {
        "judge": chosen_judge(form) or "",
        "reading": compact(reading | {"index_base": _INDEX_BASES.get(form.get("index_base"))}),
    }
    if tier in _TIERS:
        fields[tier] = "true"
    upload = replace(posted, fields=fields | {"sheet": "".join(form.all("sheet"))})
    shape = outline(upload.content, upload.name, upload.options())
    if upload.fields["sheet"] not in ("", *shape.sheets):
        # It was chosen for an earlier file.
        upload = replace(posted, fields=fields | {"sheet": ""})
        shape = outline(upload.content, upload.name, upload.options())
    choice = ColumnChoice(form, shape.headers)
    return replace(upload, fields={**upload.fields, "columns": compact(choice.mapping())}), shape, choice


def _idempotency(visit: str, upload: Upload) -> Idempotency | None:
    """The same file and options, sent again from the same visit to the page, are a retry after a lost reply."""
    if not visit:
        return None
    digest = hashlib.sha256(visit.encode() + upload.fingerprint()).digest()
    return Idempotency(f"console-{digest.hex()}", digest)
