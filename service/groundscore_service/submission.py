"""What every way of posting a run shares: reading the batch, idempotency, and waiting for the scorecard."""

import functools
import re
from typing import Any

from litestar import Response
from msgspec import Raw, defstruct

from groundscore_application.access import Caller
from groundscore_application.idempotency import Idempotency
from groundscore_application.keys import refuse_if_revoked
from groundscore_application.runs.intake import submit_run
from groundscore_application.runs.results import all_results
from groundscore_application.runs.scorecards import current_scorecard
from groundscore_application.runs.shown import shown_to
from groundscore_application.scheduling.queue import wake_workers
from groundscore_core.files.encodings import encoding_warnings
from groundscore_core.intake import Batch, admit, unknown_field_warnings
from groundscore_core.strict_json import decode, first_elements
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, TooLarge
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import PartRequest, Run, RunOptions, RunRequest
from groundscore_schemas.scorecards import ScoredRun
from groundscore_service.context import AnyRequest, Services

RESPONSES = {200: ScoredRun, 202: Run}

_BARE_LIST = re.compile(rb"\s*\[")
_WAIT = re.compile(r'(?:^|[,;\s])wait\s*=\s*"?([0-9]{1,9})', re.IGNORECASE)


def read_run_request(body: bytes) -> tuple[RunRequest[Raw], Batch]:
    fields = fields_within_limits(body)
    request = decode(body, RunRequest[Raw])
    if not request.items and not request.open:
        message = coded("no_items", "The batch has no items.")
        raise Invalid(message, [Fault.of("items", coded("expected_items", "Expected at least one item"))])
    batch = admit(request.items, response_format=request.format)
    batch.warnings += encoding_warnings(request.file_encoding)
    batch.warnings += unknown_field_warnings(fields - set(RunRequest.__struct_fields__))
    return request, batch


def read_part_request(body: bytes) -> PartRequest[Raw]:
    fields_within_limits(body)
    return decode(body, PartRequest[Raw])


def fields_within_limits(body: bytes, list_name: str = "items") -> set[str]:
    """The names of the body's fields. What would take much memory to decode is refused first."""
    if _BARE_LIST.match(body):
        raise Invalid(
            coded("bare_list", "The body is a list. Send an object that has it as `{field}`.", field=list_name)
        )
    items = decode(body, _holder(list_name)).items
    if len(body) - len(items) > limits.SMALL_REQUEST_BYTES:
        message = coded(
            "options_too_large",
            "Apart from `{field}`, a request may hold {megabytes} MB.",
            field=list_name,
            megabytes=limits.SMALL_REQUEST_BYTES >> 20,
        )
        raise TooLarge(message)
    might_be_over = len(items) > 2 * limits.REQUEST_ITEMS and memoryview(items)[0] == ord("[")
    if might_be_over and len(first_elements(items, limits.REQUEST_ITEMS + 1)) > limits.REQUEST_ITEMS:
        message = coded(
            "too_many_items",
            "A request may hold {limit:,} {field}. Post a larger run in parts.",
            limit=limits.REQUEST_ITEMS,
            field=list_name,
        )
        raise TooLarge(message)
    return set(decode(body, dict[str, Raw]))


@functools.cache
def _holder(list_name: str) -> Any:
    return defstruct("Holder", [("items", Raw, Raw())], rename={"items": list_name})


def idempotency_of(request: AnyRequest, key: str | None, body: bytes) -> Idempotency | None:
    return Idempotency.of(key, f"{request.url.path}?{request.url.query}", body) if key else None


def wait_seconds(prefer: str | None) -> int:
    found = _WAIT.search(prefer or "")
    return min(int(found[1]), limits.WAIT_SECONDS) if found else 0


async def accept(
    services: Services,
    caller: Caller,
    options: RunOptions,
    batch: Batch,
    idempotency: Idempotency | None,
    prefer: str | None,
    *,
    more: bool = False,
) -> Response[Run | ScoredRun]:
    """Store a batch as a run, and answer with it, or with its results if the caller waits and it ends in time."""
    run = await submit_run(services.db, caller, options, batch, idempotency, more=more)
    await wake_workers(services.redis)
    headers = {"Location": f"/v1/runs/{run.id}"}
    if (seconds := wait_seconds(prefer)) and not more:
        run = await services.watcher.wait(caller.project_id, run, seconds)
        await refuse_if_revoked(services.db, caller)
        if run.finished_at:
            scorecard = shown_to(caller, run, await current_scorecard(services.db, caller.project_id, run))
            items = [result async for page in all_results(services.db, run) for result in page]
            return Response(ScoredRun(run, scorecard, items), status_code=200, headers=headers)
    return Response(run, status_code=202, headers=headers)
