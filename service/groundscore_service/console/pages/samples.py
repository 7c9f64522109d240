"""Drawing a sample, following it, and freezing it as a gold set."""

from typing import Annotated, TypeAlias

from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.gold import drawing, managing, samples, sheets
from groundscore_application.gold.estimates import estimate_effort
from groundscore_application.gold.from_sample import freeze_sample
from groundscore_application.listing import ListQuery
from groundscore_application.names import names_of
from groundscore_application.runs.records import get_run
from groundscore_application.runs.scorecards import stored_scorecard
from groundscore_schemas.gold import FreezeRequest
from groundscore_schemas.samples import SAMPLE_ITEMS, SampleChange, SampleRequest, SheetReport, TransferRequest
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page, query_of, upload_of
from groundscore_service.context import AnyRequest, Db, Who

Size: TypeAlias = Annotated[int | None, QueryParameter(ge=1, le=SAMPLE_ITEMS)]

_SAMPLES_SHOWN = 10


@page("/console/samples", Permission.VIEW)
async def console_samples(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, samples.SAMPLES.orders, _SAMPLES_SHOWN)
    found = await samples.list_samples(db, caller, view.query)
    runs = {sample.run_id: await get_run(db, caller.project_id, sample.run_id) for sample in found.data}
    return render(request, "samples.html", view=view, samples=found, runs=runs)


@page("/console/runs/{run_id:str}/sample", Permission.SUBMIT)
async def console_draw_page(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str], size: Size = None) -> Html:
    run = await get_run(db, caller.project_id, run_id)
    card = await stored_scorecard(db, run.id)
    earlier = await samples.list_samples(db, caller, ListQuery(_SAMPLES_SHOWN), run_id=run.id)
    tags = dict.fromkeys(part.tag for part in card.slices)
    extended = {sample.extends for sample in earlier.data}
    return render(
        request,
        "draw.html",
        run=run,
        tags=tags,
        earlier=[
            sample
            for sample in earlier.data
            if sample.id not in extended and (sample.status == "labelled" or not sample.closed)
        ],
        extends=query_of(request).get("extends"),
        effort=await estimate_effort(db, run, size),
    )


@action("/console/runs/{run_id:str}/sample", Permission.SUBMIT)
async def console_draw(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    form = form_of(request)
    sample = await drawing.draw_sample(db, caller, form.to(SampleRequest, run_id=run_id, strata=form.all("strata")))
    return go_to(f"/console/samples/{sample.id}")


@page("/console/samples/{sample_id:str}", Permission.VIEW)
async def console_sample(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    return await _sample_page(request, db, caller, sample_id)


@action("/console/samples/{sample_id:str}/change", Permission.SUBMIT)
async def console_change_sample(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    await managing.change_sample(db, caller, sample_id, form_of(request).to(SampleChange))
    return go_to(f"/console/samples/{sample_id}")


@action("/console/samples/{sample_id:str}/transfer", Permission.ADMINISTER)
async def console_transfer_labels(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    form = form_of(request)
    await managing.transfer_labels(db, caller, sample_id, TransferRequest(form.get("from_key"), form.get("to_key")))
    return go_to(f"/console/samples/{sample_id}")


@action("/console/samples/{sample_id:str}/freeze", Permission.SUBMIT)
async def console_freeze(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    version = await freeze_sample(db, caller, sample_id, form_of(request).to(FreezeRequest))
    run = await get_run(db, caller.project_id, (await samples.get_sample(db, caller, sample_id)).run_id)
    return go_to(f"/console/gold/{version.id}", judge=run.judge_version_id)


@action("/console/samples/{sample_id:str}/sheet", Permission.LABEL)
async def console_return_sheet(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    form, sheet = form_of(request), upload_of(request).content
    report = await sheets.import_sheet(
        db, caller, sample_id, sheet, encoding=form.get("encoding"), overwrite=bool(form.get("overwrite"))
    )
    return await _sample_page(request, db, caller, sample_id, report)


async def _sample_page(
    request: AnyRequest, db: Db, caller: Who, sample_id: str, report: SheetReport | None = None
) -> Html:
    sample = await samples.get_sample(db, caller, sample_id)
    may_transfer = caller.may(Permission.ADMINISTER) and any(each.key_revoked for each in sample.annotators)
    return render(
        request,
        "sample.html",
        sample=sample,
        run=await get_run(db, caller.project_id, sample.run_id),
        names=await names_of(db, caller.project_id, {each.actor for each in sample.annotators}),
        advice=await managing.advise(db, caller, sample_id),
        keys=await managing.keys_that_can_label(db, caller.project_id) if may_transfer else {},
        report=report,
    )
