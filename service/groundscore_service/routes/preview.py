"""Seeing how a batch is read, before anything is stored or spent."""

import asyncio
from dataclasses import replace

from litestar import post

from groundscore_core.files.preview import preview_items
from groundscore_schemas.items import PostedItem
from groundscore_schemas.messages import add_warnings
from groundscore_schemas.preview import Preview
from groundscore_schemas.runs import RunRequest
from groundscore_schemas.uploads import UploadForm
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, Limit
from groundscore_service.submission import read_run_request
from groundscore_service.uploads import read_upload
from groundscore_store.access import Permission

_BODIES = {"application/json": RunRequest[PostedItem], "multipart/form-data": UploadForm}
_EXAMPLE = {"items": [{"answer": "The ferry leaves every hour [1].", "sources": ["It leaves every forty minutes."]}]}


@post("/v1/preview", status_code=200, opt=needs(Permission.SUBMIT, body=_BODIES, example=_EXAMPLE))
async def preview_batch(request: AnyRequest, limit: Limit = 100) -> Preview:
    """Preview the statements and citations that a batch is read into.

    Takes the body of `POST /v1/runs` or of `POST /v1/runs/upload`, and refuses what they would. No judge is called and
    nothing is stored.
    """
    if request.content_type[0] == "application/json":
        return await asyncio.to_thread(_preview_json, await read_body(request), limit)
    upload = await read_upload(request)
    fields = {name: value for name, value in upload.fields.items() if name != "limit"}
    return await asyncio.to_thread(replace(upload, fields=fields).preview, limit)


def _preview_json(body: bytes, limit: int) -> Preview:
    posted, batch = read_run_request(body)
    preview = preview_items(batch.items, posted.reading, limit)
    add_warnings(preview, batch.warnings)
    return preview
