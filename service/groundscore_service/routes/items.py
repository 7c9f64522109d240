"""The verdict and the evidence for each statement and citation of a run."""

from collections.abc import AsyncGenerator, Iterator
from itertools import islice
from typing import Annotated, Literal, TypeAlias

import msgspec
from litestar import get
from litestar.params import FromPath, QueryParameter
from litestar.response import Stream

from groundscore_application.access import Permission
from groundscore_application.audit.quoted import quoting
from groundscore_application.database import transaction
from groundscore_application.events import record_event
from groundscore_application.runs.browsing import ORDERS, browse_results
from groundscore_application.runs.filters import ItemFilter
from groundscore_application.runs.items import load_items, position_of
from groundscore_application.runs.records import get_run
from groundscore_application.runs.results import all_results, load_results
from groundscore_core.files.result_table import COLUMNS, table_rows
from groundscore_core.files.sheets import CSV_MEDIA_TYPE, csv_header, write_csv
from groundscore_schemas.common import Page
from groundscore_schemas.errors import Invalid
from groundscore_schemas.messages import coded
from groundscore_schemas.results import Finding, ItemResult
from groundscore_schemas.scorecards import ItemDetail
from groundscore_service.auth import needs
from groundscore_service.context import Db, Who
from groundscore_service.downloads import download, made_in_thread
from groundscore_service.listing import Listed, list_parameters

JSONL_MEDIA_TYPE = "application/x-ndjson"

WithFinding: TypeAlias = Annotated[Finding | None, QueryParameter(description="Only items with this finding.")]
WithTags: TypeAlias = Annotated[list[str] | None, QueryParameter(description="Only items tagged so: `NAME=VALUE`.")]


@get(
    "/v1/runs/{run_id:str}/items",
    opt=needs(Permission.INSPECT),
    dependencies=list_parameters(ORDERS, "the id, question or answer"),
)
async def list_items(
    db: Db,
    caller: Who,
    wanted: Listed,
    run_id: FromPath[str],
    finding: WithFinding = None,
    tag: WithTags = None,
) -> Page[ItemResult]:
    """List a run's items with their verdicts, in the order posted.

    `sort=-faults` gives the worst first. That, and a search with `count`, reads the whole run. Erased text matches no
    search.
    """
    return await browse_results(db, await get_run(db, caller.project_id, run_id), _filter(finding, tag), wanted)


@get("/v1/runs/{run_id:str}/item", opt=needs(Permission.INSPECT))
async def get_item(
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    item_id: Annotated[str, QueryParameter(name="id", description="Its id.")],
) -> ItemDetail:
    """Get one item as it was posted, with its verdicts.

    The id is a query parameter because it may hold any character.
    """
    run = await get_run(db, caller.project_id, run_id)
    position = await position_of(db, run.id, item_id)
    (result,) = await load_results(db, run.id, [position])
    return ItemDetail((await load_items(db, run.id, [position])).get(position), result)


@get("/v1/runs/{run_id:str}/export", opt=needs(Permission.INSPECT, responses={200: [JSONL_MEDIA_TYPE, "text/csv"]}))
async def export_items(
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    kind: Annotated[Literal["jsonl", "csv"], QueryParameter(name="format", description="The file's format.")] = "jsonl",
    finding: WithFinding = None,
    tag: WithTags = None,
) -> Stream:
    """Export a run's results.

    JSONL has a line for each item. CSV has a row for each citation, and is safe to open in a spreadsheet.

    The CSV is UTF-8 with a byte order mark, and also has a row for a statement or an item without citations. Most
    columns are the result's fields of the same name. `evidence` holds ranges of code points in the source at
    `source_position`, which counts from 0. `context` is what stands above the statement. On an item's first row,
    `set_aside` gives each part's reason, range and first 500 characters.
    """
    run, only = await get_run(db, caller.project_id, run_id), _filter(finding, tag)
    async with transaction(db) as conn:
        await record_event(conn, caller, "run.exported", run.id, format=kind)

    async def pages() -> AsyncGenerator[bytes]:
        if kind == "csv":
            yield csv_header(COLUMNS)
        async for page in all_results(db, run, only):
            async for piece in made_in_thread(_csv_rows(page) if kind == "csv" else _json_lines(page)):
                yield piece

    media_type = CSV_MEDIA_TYPE if kind == "csv" else JSONL_MEDIA_TYPE
    return download(db, caller, pages(), f"{run.id}.{kind}", media_type, await quoting(db, caller.project_id, [run.id]))


def _csv_rows(page: list[ItemResult]) -> Iterator[bytes]:
    """A page's rows, without the header. A statement is repeated for each citation, so they can be far larger."""
    return islice(write_csv(COLUMNS, table_rows(page)), 1, None)


def _json_lines(page: list[ItemResult]) -> Iterator[bytes]:
    return (msgspec.json.encode(result) + b"\n" for result in page)


def _filter(finding: Finding | None, tags: list[str] | None) -> ItemFilter:
    if not all("=" in tag for tag in tags or ()):
        raise Invalid(coded("bad_tag_filter", "tag: Expected NAME=VALUE."))
    wanted = dict(tag.split("=", 1) for tag in tags or ())
    if len(wanted) < len(set(tags or ())):
        message = coded(
            "repeated_tag_filter", "tag: An item must have every tag given, so a name can be given only once."
        )
        raise Invalid(message)
    return ItemFilter(finding, wanted)
