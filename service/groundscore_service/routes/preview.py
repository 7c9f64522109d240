"""Seeing how a batch is read, before anything is stored or spent."""

import asyncio
from dataclasses import replace

from litestar import post

from groundscore_application.access import Permission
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

_BODIES = {"application/json": RunRequest[PostedItem], "multipart/form-data": UploadForm}
_EXAMPLE = {"items": [{"answer": "The ferry leaves every hour [1].", "sources": ["It leaves every forty minutes."]}]}


@post("/v1/preview", status_code=200, opt=needs(Permission.SUBMIT, body=_BODIES, example=_EXAMPLE))
async def preview_batch(request: AnyRequest, limit: Limit = 100) -> Preview:
    """Preview the statements and citations that a batch is read into.

    Takes the body of `POST /v1/runs` or of `POST /v1/runs/upload`, and refuses what they would. No judge is called and
    nothing is stored.

    Beside the forms that `ReadingOptions` lists, markers include `[1，2]`, `[2, p. 14]`, `[^name]`, `^1^`, `##0$$`,
    `[Document 2]`, `[web:2]`, `<cite>2</cite>`, `{{source:2}}`, "According to Source 2,", `(Source: Fares, p. 3)`,
    `[[1]](url)`, FastGPT's `[id](CITE)` and "Lee (2020)". `【4:0†file.pdf】` is matched by the id `4:0`, then the file
    name, then the number after the colon. `turn0search3` is matched by that id, then its last number. GraphRAG's
    numbers are ids. An author and year cite the sources whose id or title holds both.

    A marker after a full stop cites the sentence before, unless it is the subject of the next, as in "[3] says that". A
    marker on a heading, lead-in, parent item or caption cites only the statements under it that have none of their own.
    Prose also uses `[S2]` and `(Lee, 2020)`, so they are read only in an answer with no other marker, and at least one
    author and year must be a source's. Even with `parenthesis`, "equation (2)" does not cite. Nor do `[sic]`, an
    interval such as `[0, 100]`, a task box, or a URL that the sentence is about. An empty span, or one over punctuation
    alone, cites the statement before it.

    A link is matched without its scheme, `www.`, closing slash, fragment and tracking parameters. A URL that is no
    source's is hallucinated, unless the link's number or words name a source that has no URL. A link whose words are
    part of the sentence cites only if its URL is a source's. If the sources have URLs, every URL in a reference list
    must be one of them. An unknown name is hallucinated if it follows "Source:", or is written like a file, the
    sources' ids or the answer's other citations. A name after "Source:" is also looked for in each source's first 1,000
    characters. A marker of no source that stands outside the statements counts once, and so does a range as wide as
    `[1-99999]`.

    Ranges, spans, lead-ins, shared names and paragraph scope multiply citations. An answer that comes to over 10,000 is
    refused here, and is `unjudged` in a run.

    A batch is read with `index_base: 0`, and a warning, if many of its first 50 answers cite `[0]` and next to none
    needs counting from 1. A run in parts is settled by its first part, and each post to a monitor by itself. There is
    also a warning if a run has no citations, if most point at no source, or if over a quarter of its first answers cite
    nothing but hold what might be markers.

    A bare "Yes." stays with the statement after it. A table's row is read with its header, as in "Ticket: Adult; Price:
    $30". A heading or lead-in that asserts a fact is a statement, and so is prose in a code fence. A classifier tells
    statements from courtesies and refusals, and favours statements. A blank answer, or one that only asks a question
    back, has no statements and is not a refusal.

    An item's `abstained` decides the abstention metrics. With `true`, uncited sentences are taken as part of the
    refusal, unless they are likelier to be statements in English or Chinese. With `false`, an answer that reads as a
    refusal is judged as statements.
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
