"""Scoring a file of answers."""

import asyncio

from litestar import Response, post

from groundscore_application.access import Permission
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ScoredRun
from groundscore_schemas.uploads import UploadForm
from groundscore_service import submission
from groundscore_service.auth import needs
from groundscore_service.context import AnyRequest, App, IdempotencyKey, Prefer, Who
from groundscore_service.uploads import read_upload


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

    JSON is a list of items, a list under a key such as `items`, `data` or `testCases`, or any `orient` of pandas that
    names the columns. A Markdown table is read as CSV. In a workbook, the visible sheet that has the columns is read,
    and a cell that is merged down several rows holds for each. Where files were joined, the rows of each follow its own
    header. Rows are numbered as a spreadsheet shows them. Up to 64 MB of a text file are examined for its encoding.

    A line break in a cell is read as LF. An answer with `citations` keeps its CR LF, unless its spans fit only with
    each pair counted as one character. A cell that holds a JSON string, as Langfuse exports it, is decoded if it has an
    escape or another text of its row is one too. A number formatted as a fraction, with an exponent or a condition, or
    by a pattern such as `000-0000` is refused. Text of exactly 32,767 characters was cut by Excel, so a workbook is
    refused and a CSV file gets a warning. A workbook's cells are counted from A1 to its farthest value.

    Headers match in Traditional or Simplified characters, and with a closing remark such as `(required)`. Other
    columns are ignored, and named in a warning. If two columns could each be the answer, the file is refused until
    `columns` chooses one. In ALCE's files, `output` is the answer, `answer` is the reference, and `[1]` is the first
    of `docs`. A yes or no may also be written as true or false, 1 or 0, or 是 or 否. `citations` and `tags` may be
    JSON. A comma in a tag's value belongs to that value.

    `columns` can map a tag, as `tags.NAME`, and can give a path into JSON, where positions count from 0 and `-1` is the
    last. A header that is spelled like the path comes first. A row without the path is refused if the field is
    required, and so is a file in which no row has it.

    A cell of sources may hold a list as JSON, Python, NumPy or LangChain writes it. It may hold passages that each
    start a line or a sentence with `[1]` or `Source 1:`, or a line with a file name or a URL. A plain list numbered
    `1.`, `(1)`, `1、` or `①` is several sources only if the answer cites a number after its first, and is otherwise
    one, with a warning. Bars separate passages only in DeepEval's `retrieval_context`. In a column such as `source_2`
    or `context 2`, the number is the source's id, so a blank cell renumbers nothing.

    A file of traces is read whatever its services are called, and a warning counts the unusable ones. OTLP may be JSON,
    as one request or one on each line, or protobuf. Langfuse's observations need their input and output, and may be
    pages of its `GET /api/public/v2/observations`, a list, one on each line, or a trace with its `observations`.
    """
    upload = await read_upload(request)
    batch = await asyncio.to_thread(upload.batch)
    idempotency = submission.idempotency_of(request, idempotency_key, await asyncio.to_thread(upload.fingerprint))
    return await submission.accept(services, caller, upload.options(), batch, idempotency, prefer)
