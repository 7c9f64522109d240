"""Drawing a sample, following it, and freezing it as a gold set."""

from litestar.params import FromPath

from groundscore_schemas.gold import FreezeRequest
from groundscore_schemas.samples import SampleRequest
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page
from groundscore_service.context import After, AnyRequest, Db, Who
from groundscore_store.access import Permission
from groundscore_store.gold import drawing, samples
from groundscore_store.gold.from_sample import freeze_sample
from groundscore_store.names import names_of
from groundscore_store.runs.records import get_run
from groundscore_store.runs.scorecards import stored_scorecard

_SAMPLES_SHOWN = 10


@page("/console/samples", Permission.VIEW)
async def console_samples(request: AnyRequest, db: Db, caller: Who, after: After = None) -> Html:
    found = await samples.list_samples(db, caller, _SAMPLES_SHOWN, after)
    runs = {sample.run_id: await get_run(db, caller.project_id, sample.run_id) for sample in found.data}
    return render(request, "samples.html", samples=found, runs=runs)


@page("/console/runs/{run_id:str}/sample", Permission.SUBMIT)
async def console_draw_page(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    run = await get_run(db, caller.project_id, run_id)
    card = await stored_scorecard(db, run.id)
    earlier = await samples.list_samples(db, caller, _SAMPLES_SHOWN, run_id=run.id)
    tags = dict.fromkeys(part.tag for part in card.slices)
    return render(request, "draw.html", run=run, card=card, tags=tags, earlier=earlier.data)


@action("/console/runs/{run_id:str}/sample", Permission.SUBMIT)
async def console_draw(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    form = form_of(request)
    sample = await drawing.draw_sample(db, caller, form.to(SampleRequest, run_id=run_id, strata=form.all("strata")))
    return go_to(f"/console/samples/{sample.id}")


@page("/console/samples/{sample_id:str}", Permission.VIEW)
async def console_sample(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    sample = await samples.get_sample(db, caller, sample_id)
    run = await get_run(db, caller.project_id, sample.run_id)
    names = await names_of(db, caller.project_id, {each.actor for each in sample.annotators})
    return render(request, "sample.html", sample=sample, run=run, names=names)


@action("/console/samples/{sample_id:str}/freeze", Permission.SUBMIT)
async def console_freeze(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    version = await freeze_sample(db, caller, sample_id, form_of(request).to(FreezeRequest))
    run = await get_run(db, caller.project_id, (await samples.get_sample(db, caller, sample_id)).run_id)
    return go_to(f"/console/gold/{version.id}", judge=run.judge_version_id)
