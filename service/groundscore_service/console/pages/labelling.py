"""Labelling blind, one pair at a time or in a spreadsheet, and settling disputes."""

from typing import Annotated, TypeAlias

from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_core.files.sheets import XLSX_MEDIA_TYPE
from groundscore_schemas.samples import GivenLabel, LabelsRequest, Ruling, SettleRequest
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import action, form_of, page, upload_of
from groundscore_service.context import AnyRequest, Db, Who
from groundscore_service.downloads import download, made_in_thread
from groundscore_store.access import Permission
from groundscore_store.gold import disputes, labelling, samples
from groundscore_store.names import names_of

TaskNumber: TypeAlias = Annotated[int, QueryParameter(ge=0)]


@page("/console/samples/{sample_id:str}/label", Permission.LABEL)
async def console_label_page(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    own = await labelling.next_task(db, caller, sample_id)
    if own.progress.final:
        return go_to(f"/console/samples/{sample_id}")
    return render(request, "label.html", sample=own, progress=own.progress, task=own.task)


@action("/console/samples/{sample_id:str}/label", Permission.LABEL)
async def console_label(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    form = form_of(request)
    given = form.to(GivenLabel, label=form.get("label") or None)
    await labelling.give_labels(db, caller, sample_id, LabelsRequest([given]))
    return go_to(f"/console/samples/{sample_id}/label")


@action("/console/samples/{sample_id:str}/hand-in", Permission.LABEL)
async def console_hand_in(db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    await labelling.give_labels(db, caller, sample_id, LabelsRequest(final=True))
    return go_to(f"/console/samples/{sample_id}")


@page("/console/samples/{sample_id:str}/sheet", Permission.LABEL)
async def console_sheet(db: Db, caller: Who, sample_id: FromPath[str]) -> Stream:
    sheet, quoted = await labelling.export_sheet(db, caller, sample_id)
    return download(db, caller, made_in_thread(sheet), f"{sample_id}.xlsx", XLSX_MEDIA_TYPE, quoted)


@action("/console/samples/{sample_id:str}/sheet", Permission.LABEL)
async def console_return_sheet(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    encoding = form_of(request).get("encoding")
    await labelling.import_sheet(db, caller, sample_id, upload_of(request).content, encoding=encoding)
    return go_to(f"/console/samples/{sample_id}")


@page("/console/samples/{sample_id:str}/disputes", Permission.VIEW)
async def console_disputes(
    request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str], task: TaskNumber = 0
) -> Html:
    """One dispute: the first from `task` on, or else the first that is open."""
    found = await disputes.list_disputes(db, caller, sample_id, 1, max(0, task - 1), unsettled=not task)
    sample = await samples.get_sample(db, caller, sample_id)
    actors = [each.actor for each in sample.annotators]
    actors += [dispute.settlement.actor for dispute in found.data if dispute.settlement]
    names = await names_of(db, caller.project_id, actors)
    return render(request, "disputes.html", sample=sample, disputes=found, names=names)


@action("/console/samples/{sample_id:str}/disputes", Permission.LABEL)
async def console_settle(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    await disputes.settle(db, caller, sample_id, SettleRequest([form_of(request).to(Ruling)]))
    return go_to(f"/console/samples/{sample_id}/disputes")
