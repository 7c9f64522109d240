"""Draw a sample of a run, label it blind, settle disputes, and correct the run's scores."""

from typing import Annotated, TypeAlias

import msgspec
from litestar import get, patch, post
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.gold import (
    corrections,
    disputes,
    drawing,
    estimates,
    from_sample,
    labelling,
    managing,
    samples,
    sheets,
)
from groundscore_application.runs.records import get_run
from groundscore_core.files.sheets import CSV_MEDIA_TYPE, XLSX_MEDIA_TYPE
from groundscore_core.gold.task_sheets import SheetFormat
from groundscore_schemas.common import Page
from groundscore_schemas.gold import FreezeRequest, GoldVersion
from groundscore_schemas.samples import (
    SAMPLE_ITEMS,
    Advice,
    Corrected,
    Dispute,
    Effort,
    LabelsRequest,
    Progress,
    Sample,
    SampleChange,
    SampledItem,
    SampleRequest,
    SettleRequest,
    SheetReport,
    ShownTask,
    TransferRequest,
)
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, Db, IdempotencyKey, Limit, Payload, Who
from groundscore_service.downloads import download, made_in_thread
from groundscore_service.listing import Listed, list_parameters
from groundscore_service.submission import idempotency_of

AfterTask: TypeAlias = Annotated[int, QueryParameter(ge=0, description="The last task of the page before.")]
ForAnnotator: TypeAlias = Annotated[
    str | None,
    QueryParameter(min_length=1, max_length=200, description="For an admin who enters someone's work: their name."),
]

_SHEETS = [XLSX_MEDIA_TYPE, "text/csv"]


@post("/v1/samples", opt=needs(Permission.SUBMIT, example={"run_id": "run_1", "size": 50, "strata": ["risk"]}))
async def draw_sample(
    request: AnyRequest, db: Db, caller: Who, payload: Payload[SampleRequest], idempotency_key: IdempotencyKey = None
) -> Sample:
    """Draw a sample of a finished run for people to label.

    Whole answers are drawn in proportion to the strata, and at least two from each. Within a stratum they are taken in
    the order of the SHA-256 of `SEED:POSITION`, so anyone can repeat the draw. Unjudged, erased and refused answers are
    not drawn. The default size falls from 50 towards 30 where 50 would ask over 300 labels of each annotator, but
    leaves four answers a stratum. A hard case enters a corrected score only if the draw also picked it.

    A statement has a task for each citation, for its citations together, and for all the sources together. A task that
    would repeat another is asked once. If a task's final label is `SUPPORTED`, every task that holds its sources and
    more is implied to be too, whatever anyone said of it. If that label is overruled, the implied one stands as its
    annotator's vote. Implied labels are left out of the agreement.

    With `extends`, the strata carry over, and the correction uses both samples. Freezing includes the finished samples
    that a sample extends, unless one was labelled by people and the other by a model.
    """
    idempotency = idempotency_of(request, idempotency_key, msgspec.json.encode(payload))
    return await drawing.draw_sample(db, caller, payload, idempotency)


@get("/v1/runs/{run_id:str}/labelling-effort", opt=needs(Permission.SUBMIT))
async def estimate_labelling_effort(
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    size: Annotated[
        int | None, QueryParameter(ge=0, le=SAMPLE_ITEMS, description="Answers to draw. By default, as for a draw.")
    ] = None,
) -> Effort:
    """Estimate the pairs, words and minutes that a sample would ask of each annotator.

    It reads up to 100 of the run's answers, and assumes 300 words a minute and 10 seconds a pair. It expects people to
    find supported what the judge did, so a judge that is too strict makes the estimate too high.
    """
    return await estimates.estimate_effort(db, await get_run(db, caller.project_id, run_id), size)


@get(
    "/v1/samples",
    opt=needs(Permission.VIEW),
    dependencies=list_parameters(samples.SAMPLES.orders, "the id or name of the sample or its run", 20),
)
async def list_samples(
    db: Db,
    caller: Who,
    wanted: Listed,
    run_id: Annotated[str | None, QueryParameter(description="Only this run's samples.")] = None,
) -> Page[Sample]:
    """List samples, newest first."""
    return await samples.list_samples(db, caller, wanted, run_id)


@get("/v1/samples/{sample_id:str}", opt=needs(Permission.VIEW))
async def get_sample(db: Db, caller: Who, sample_id: FromPath[str]) -> Sample:
    """Get a sample, with its guideline, its annotators' progress and their agreement."""
    return await samples.get_sample(db, caller, sample_id)


@patch("/v1/samples/{sample_id:str}", opt=needs(Permission.SUBMIT, example={"name": "FAQ, March", "closed": False}))
async def change_sample(db: Db, caller: Who, sample_id: FromPath[str], payload: Payload[SampleChange]) -> Sample:
    """Name, close or reopen a sample."""
    return await managing.change_sample(db, caller, sample_id, payload)


@get("/v1/samples/{sample_id:str}/advice", opt=needs(Permission.VIEW))
async def get_sample_advice(db: Db, caller: Who, sample_id: FromPath[str]) -> Advice:
    """Get a sample's next step, and which of its run's scores to quote."""
    return await managing.advise(db, caller, sample_id)


@post(
    "/v1/samples/{sample_id:str}/transfers",
    status_code=200,
    opt=needs(Permission.ADMINISTER, example={"from_key": "key_1", "to_key": "key_2"}),
)
async def transfer_labels(db: Db, caller: Who, sample_id: FromPath[str], payload: Payload[TransferRequest]) -> Sample:
    """Give a revoked key's labels to the key that replaces it."""
    return await managing.transfer_labels(db, caller, sample_id, payload)


@get("/v1/samples/{sample_id:str}/items", opt=needs(Permission.INSPECT))
async def list_sampled_items(db: Db, caller: Who, sample_id: FromPath[str]) -> Page[SampledItem]:
    """List all of a sample's items, with their strata and inclusion probabilities."""
    return Page(await samples.sampled_items(db, caller, sample_id), has_more=False)


@get("/v1/samples/{sample_id:str}/tasks", opt=needs(Permission.LABEL))
async def list_tasks(
    db: Db,
    caller: Who,
    sample_id: FromPath[str],
    limit: Limit = 100,
    after: AfterTask = 0,
    unlabelled: Annotated[bool, QueryParameter(description="Only those that the caller has yet to label.")] = False,
    annotator: ForAnnotator = None,
) -> Page[ShownTask]:
    """List a sample's tasks, with the caller's own labels and nobody else's."""
    return await labelling.list_tasks(db, caller, sample_id, limit, after, unlabelled=unlabelled, annotator=annotator)


@post(
    "/v1/samples/{sample_id:str}/labels",
    status_code=200,
    opt=needs(Permission.LABEL, example={"labels": [{"task": 1, "label": "SUPPORTED"}], "final": False}),
)
async def give_labels(db: Db, caller: Who, sample_id: FromPath[str], payload: Payload[LabelsRequest]) -> Progress:
    """Give, change or take back labels, and hand them in when done.

    Annotators may split the tasks, and each hand in a part. Labels that are handed in after every task has enough are
    kept and marked `late`, but are not counted. For three opinions, draw the sample with three annotators. A reviewer
    never sees the judge's labels or which answers are hard cases, although the totals of a very small run say much
    about each answer.
    """
    return await labelling.give_labels(db, caller, sample_id, payload)


@get("/v1/samples/{sample_id:str}/sheet", opt=needs(Permission.LABEL, responses={200: _SHEETS}))
async def export_sheet(
    db: Db,
    caller: Who,
    sample_id: FromPath[str],
    form: Annotated[SheetFormat, QueryParameter(name="format", description="The file's format.")] = "xlsx",
    annotator: ForAnnotator = None,
) -> Stream:
    """Get the tasks as a spreadsheet to fill in."""
    sheet, quoted = await sheets.export_sheet(db, caller, sample_id, form, annotator)
    media_type = XLSX_MEDIA_TYPE if form == "xlsx" else CSV_MEDIA_TYPE
    return download(db, caller, made_in_thread(sheet), f"{sample_id}.{form}", media_type, quoted)


@post("/v1/samples/{sample_id:str}/sheet", status_code=200, opt=needs(Permission.LABEL, body=_SHEETS))
async def import_sheet(
    request: AnyRequest,
    db: Db,
    caller: Who,
    sample_id: FromPath[str],
    annotator: ForAnnotator = None,
    final: Annotated[
        bool | None, QueryParameter(description="Hand the labels in. By default, if no task is left unlabelled.")
    ] = None,
    encoding: Annotated[
        str | None, QueryParameter(description="The encoding of a CSV file. By default it is detected.")
    ] = None,
    overwrite: Annotated[bool, QueryParameter(description="Replace labels given since the download too.")] = False,
) -> SheetReport:
    """Send a filled-in spreadsheet back.

    Rows may be sorted, deleted or left blank. A bad row refuses the whole sheet.

    Only the columns `task`, `label` and `sheet` are read. In XLSX a long source runs on in further rows, and the label
    may go in any of them. `skip if` says when a task is implied.

    `sheet` says whose sheet it is and when it was downloaded. Someone else's is refused, although an admin may enter it
    under its owner's name if the owner has given no labels. Anyone may send a sheet without that column, or one that an
    admin downloaded blank outside the console. A sheet that is sent again replaces its own earlier labels. It does not
    replace a label given since its download, or, without the `sheet` column, one given in any other way. By default,
    the labels are handed in if no task is `missing` and no label was `kept`.
    """
    sheet = await read_body(request)
    return await sheets.import_sheet(db, caller, sample_id, sheet, annotator, final, encoding, overwrite=overwrite)


@get("/v1/samples/{sample_id:str}/disputes", opt=needs(Permission.VIEW))
async def list_disputes(
    db: Db,
    caller: Who,
    sample_id: FromPath[str],
    limit: Limit = 100,
    after: AfterTask = 0,
    unsettled: Annotated[bool, QueryParameter(description="Only those that wait for a ruling.")] = False,
) -> Page[Dispute]:
    """List the tasks on which annotators disagree, and who settled each.

    An annotator sees them after handing in its own labels, or once every task has its labels.
    """
    return await disputes.list_disputes(db, caller, sample_id, limit, after, unsettled=unsettled)


@post("/v1/samples/{sample_id:str}/disputes/next", status_code=200, opt=needs(Permission.LABEL))
async def take_next_dispute(db: Db, caller: Who, sample_id: FromPath[str], after: AfterTask = 0) -> Page[Dispute]:
    """Take one open dispute. For ten minutes, others are given other disputes while there are any."""
    return await disputes.next_dispute(db, caller, sample_id, after)


@post(
    "/v1/samples/{sample_id:str}/settlements",
    status_code=200,
    opt=needs(Permission.LABEL, example={"settlements": [{"task": 7, "label": "PARTIAL", "note": "No date given."}]}),
)
async def settle_disputes(db: Db, caller: Who, sample_id: FromPath[str], payload: Payload[SettleRequest]) -> Sample:
    """Settle disputes.

    Any disagreement is a dispute. To overrule someone else's ruling, name its label in `replaces`. Otherwise the ruling
    is refused with `dispute_already_settled`.
    """
    return await disputes.settle(db, caller, sample_id, payload)


@get("/v1/samples/{sample_id:str}/correction", opt=needs(Permission.VIEW))
async def get_correction(
    db: Db,
    caller: Who,
    sample_id: FromPath[str],
    width: Annotated[float | None, QueryParameter(ge=0.001, le=1, description="A wanted interval width.")] = None,
) -> Corrected:
    """Get the scores that a labelled sample corrects, and the further labels that a wanted width needs.

    The estimate is of the answers that could have been drawn, which `answers` counts. Its interval is for the system's
    rate, so labelling a whole run does not shrink it to nothing. If the judge made no error in a sample of n, the
    interval still allows for 3 in n. Where a run has several independent samples, the largest that is not flagged
    counts, or else the largest. If an erasure took away the last thing that a sample waited for, this request makes the
    scorecard's revision.
    """
    return await corrections.get_correction(db, caller, sample_id, width)


@post("/v1/samples/{sample_id:str}/freeze", opt=needs(Permission.SUBMIT, example={"name": "support"}))
async def freeze_sample(db: Db, caller: Who, sample_id: FromPath[str], payload: Payload[FreezeRequest]) -> GoldVersion:
    """Freeze a labelled and settled sample, with those that it extends, as a gold set's next version."""
    return await from_sample.freeze_sample(db, caller, sample_id, payload)
