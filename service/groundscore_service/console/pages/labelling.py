"""Labelling blind, one pair at a time or in a spreadsheet, and settling disputes."""

from typing import Annotated, TypeAlias

from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.gold import disputes, labelling, samples, sheets
from groundscore_application.names import names_of
from groundscore_core.files.sheets import XLSX_MEDIA_TYPE
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Conflict
from groundscore_schemas.samples import Dispute, GivenLabel, LabelsRequest, Ruling, SettleRequest
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.routing import PAGE_SIZE, action, form_of, page
from groundscore_service.context import AnyRequest, Db, Who
from groundscore_service.downloads import download, made_in_thread

TaskNumber: TypeAlias = Annotated[int, QueryParameter(ge=0)]
Switch: TypeAlias = Annotated[bool, QueryParameter()]


@page("/console/samples/{sample_id:str}/label", Permission.LABEL)
async def console_label_page(
    request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str], task: TaskNumber = 0, after: TaskNumber = 0
) -> Html:
    own = await labelling.next_task(db, caller, sample_id, after, chosen=task)
    if own.progress.final and not task:
        return go_to(f"/console/samples/{sample_id}")
    return render(request, "label.html", sample=own, progress=own.progress, task=own.task, is_chosen=bool(task))


@action("/console/samples/{sample_id:str}/label", Permission.LABEL)
async def console_label(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    form = form_of(request)
    given = form.to(GivenLabel, label=form.get("label") or None)
    await labelling.give_labels(db, caller, sample_id, LabelsRequest([given]))
    # A pair whose label is taken back comes up again.
    return go_to(f"/console/samples/{sample_id}/label", after=given.task if given.label else given.task - 1)


@page("/console/samples/{sample_id:str}/labels", Permission.LABEL)
async def console_own_labels(
    request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str], after: TaskNumber = 0, left: Switch = False
) -> Html:
    return render(
        request,
        "labels.html",
        sample=await labelling.next_task(db, caller, sample_id),
        tasks=await labelling.list_tasks(db, caller, sample_id, PAGE_SIZE, after, unlabelled=left),
        left=left,
        before=None if not after else 0 if left else max(0, after - PAGE_SIZE),
    )


@action("/console/samples/{sample_id:str}/hand-in", Permission.LABEL)
async def console_hand_in(db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    await labelling.give_labels(db, caller, sample_id, LabelsRequest(final=True))
    return go_to(f"/console/samples/{sample_id}")


@page("/console/samples/{sample_id:str}/sheet", Permission.LABEL)
async def console_sheet(db: Db, caller: Who, sample_id: FromPath[str]) -> Stream:
    sheet, quoted = await sheets.export_sheet(db, caller, sample_id, personal=True)
    return download(db, caller, made_in_thread(sheet), f"{sample_id}.xlsx", XLSX_MEDIA_TYPE, quoted)


@page("/console/samples/{sample_id:str}/disputes", Permission.VIEW)
async def console_disputes(
    request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str], task: TaskNumber = 0, after: TaskNumber = 0
) -> Html:
    """One dispute: the first from `task` on, settled or not, or else an open one after `after`."""
    if task:
        found = await disputes.list_disputes(db, caller, sample_id, 1, task - 1)
    elif caller.may(Permission.LABEL):
        found = await disputes.next_dispute(db, caller, sample_id, after)
    else:
        found = await disputes.list_disputes(db, caller, sample_id, 1, after, unsettled=True)
    return await _dispute_page(request, db, caller, sample_id, found, is_review=bool(task))


@action("/console/samples/{sample_id:str}/disputes", Permission.LABEL)
async def console_settle(request: AnyRequest, db: Db, caller: Who, sample_id: FromPath[str]) -> Html:
    ruling = form_of(request).to(Ruling)
    try:
        await disputes.settle(db, caller, sample_id, SettleRequest([ruling]))
    except Conflict as error:
        if error.message.code != "dispute_already_settled":
            raise
        found = await disputes.list_disputes(db, caller, sample_id, 1, ruling.task - 1)
        return await _dispute_page(request, db, caller, sample_id, found, refused=ruling)
    return go_to(f"/console/samples/{sample_id}/disputes", after=ruling.task)


async def _dispute_page(
    request: AnyRequest,
    db: Db,
    caller: Who,
    sample_id: str,
    found: Page[Dispute],
    *,
    is_review: bool = False,
    refused: Ruling | None = None,
) -> Html:
    sample = await samples.get_sample(db, caller, sample_id)
    actors = [each.actor for each in sample.annotators]
    actors += [dispute.settlement.actor for dispute in found.data if dispute.settlement]
    names = await names_of(db, caller.project_id, actors)
    return render(
        request, "disputes.html", sample=sample, disputes=found, names=names, is_review=is_review, refused=refused
    )
