"""Gold sets, and how judges measure up against them."""

import asyncio
import io

from litestar.params import FromPath

from groundscore_application.access import Permission
from groundscore_application.gold import evaluating, reports, sets
from groundscore_application.gold.freezing import freeze
from groundscore_application.judges.fit_reports import fits_on, get_fit
from groundscore_application.judges.fitting import start_fit
from groundscore_application.judges.versions import get_judge_version
from groundscore_application.trust import get_bars
from groundscore_core.files.encodings import encoding_warnings
from groundscore_core.gold.pair_files import read_pairs
from groundscore_core.gold.versions import DraftVersion
from groundscore_schemas.fits import FitRequest
from groundscore_schemas.gold import GoldImport, RetireRequest
from groundscore_schemas.meta import MetaRequest
from groundscore_service.console.judge_choice import chosen_judge, judge_choice
from groundscore_service.console.listing import list_view
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import PAGE_SIZE, action, form_of, page, query_of, upload_of
from groundscore_service.context import AnyRequest, App, Db, Who


@page("/console/judges", Permission.VIEW)
async def console_judges(request: AnyRequest, db: Db, caller: Who) -> Html:
    view = list_view(request, reports.EVALUATIONS.orders)
    gold_view = list_view(request, sets.GOLD_SETS.orders, name="gold")
    return render(
        request,
        "judges.html",
        view=view,
        evaluations=await reports.list_evaluations(db, caller, view.query),
        gold_view=gold_view,
        gold_sets=await sets.list_sets(db, caller, gold_view.query),
        bars=await get_bars(db, caller.project_id),
    )


@action("/console/gold", Permission.SUBMIT)
async def console_import_gold(request: AnyRequest, db: Db, caller: Who) -> Html:
    upload, wanted = upload_of(request), form_of(request).to(GoldImport, pairs=[])
    encoding = form_of(request).get("encoding")
    file = await asyncio.to_thread(read_pairs, io.BytesIO(upload.content), upload.name, encoding=encoding)
    version = await freeze(
        db, caller, DraftVersion(wanted.name, file.pairs, wanted.guideline, wanted.labelled_by, wanted.append)
    )
    query = f"?encoding={file.encoding}" if encoding_warnings(file.encoding) else ""
    return go_to(f"/console/gold/{version.id}{query}")


@page("/console/gold/{version_id:str}", Permission.VIEW)
async def console_gold(request: AnyRequest, db: Db, caller: Who, version_id: FromPath[str]) -> Html:
    version, judge = await sets.find_version(db, caller.project_id, version_id), query_of(request).get("judge")
    return render(
        request,
        "gold.html",
        version=version,
        retirement=(await sets.get_set(db, caller, version.gold_set)).retirement if version.retired else None,
        warnings=encoding_warnings(query_of(request).get("encoding") or None),
        ranking=(await reports.rank_judges(db, caller, version.id)).judges,
        fits=await fits_on(db, caller, version.id, PAGE_SIZE),
        judges=await judge_choice(db, caller) if caller.may(Permission.SUBMIT) else None,
        suggested=await get_judge_version(db, caller.project_id, judge) if judge else None,
    )


@action("/console/gold/{version_id:str}/measure", Permission.SUBMIT)
async def console_measure(request: AnyRequest, services: App, caller: Who, version_id: FromPath[str]) -> Html:
    form = form_of(request)
    wanted = form.to(MetaRequest, gold=version_id, judge=chosen_judge(form))
    return go_to(f"/console/evaluations/{await evaluating.start_evaluation(services, caller, wanted)}")


@action("/console/gold/{version_id:str}/retire", Permission.ADMINISTER)
async def console_retire_gold(request: AnyRequest, db: Db, caller: Who, version_id: FromPath[str]) -> Html:
    version = await sets.find_version(db, caller.project_id, version_id)
    await sets.retire_set(db, caller, version.gold_set, form_of(request).to(RetireRequest).reason)
    return go_to(f"/console/gold/{version.id}")


@action("/console/gold/{version_id:str}/fit", Permission.ADMINISTER)
async def console_start_fit(request: AnyRequest, services: App, caller: Who, version_id: FromPath[str]) -> Html:
    wanted = form_of(request).to(FitRequest, gold=version_id)
    return go_to(f"/console/fits/{await start_fit(services, caller, wanted)}")


@page("/console/fits/{fit_id:str}", Permission.VIEW)
async def console_fit(request: AnyRequest, db: Db, caller: Who, fit_id: FromPath[str]) -> Html:
    return render(request, "fit.html", fit=await get_fit(db, caller, fit_id))


@page("/console/evaluations/{evaluation_id:str}", Permission.VIEW)
async def console_evaluation(request: AnyRequest, db: Db, caller: Who, evaluation_id: FromPath[str]) -> Html:
    evaluation = await reports.get_evaluation(db, caller, evaluation_id)
    is_shown = evaluation.cost is not None and caller.may(Permission.INSPECT)
    report = await reports.get_report(db, caller, evaluation_id) if is_shown else None
    return render(request, "evaluation.html", evaluation=evaluation, report=report)
