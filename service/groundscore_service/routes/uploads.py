"""Scoring a file of answers."""

import asyncio

from litestar import Response, post

from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ScoredRun
from groundscore_schemas.uploads import UploadForm
from groundscore_service import submission
from groundscore_service.auth import needs
from groundscore_service.context import AnyRequest, App, IdempotencyKey, Prefer, Who
from groundscore_service.uploads import read_upload
from groundscore_store.access import Permission


@post(
    "/v1/runs/upload",
    opt=needs(Permission.SUBMIT, body={"multipart/form-data": UploadForm}, responses=submission.RESPONSES),
)
async def upload_run(
    request: AnyRequest, services: App, caller: Who, prefer: Prefer = None, idempotency_key: IdempotencyKey = None
) -> Response[Run | ScoredRun]:
    """Score a file of answers: JSONL, JSON, CSV, TSV or XLSX.

    Answers as `POST /v1/runs` does. The body may also be the file itself, with the options in the query. A file with a
    bad row is refused whole, naming the row, the column and the cause.
    """
    upload = await read_upload(request)
    batch = await asyncio.to_thread(upload.batch)
    idempotency = submission.idempotency_of(request, idempotency_key, await asyncio.to_thread(upload.fingerprint))
    return await submission.accept(services, caller, upload.options(), batch, idempotency, prefer)
