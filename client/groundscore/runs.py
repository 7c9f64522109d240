"""Scoring a batch of items as a run."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeAlias, TypedDict, Unpack

from groundscore import calls
from groundscore.base import BaseClient
from groundscore.decoding import decode
from groundscore.errors import GroundscoreError, Invalid, Timeout
from groundscore.parts import parts_of
from groundscore.steps import Steps
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import MetricChoice, Run
from groundscore_schemas.scorecards import Scorecard, ScoredRun

Progress: TypeAlias = Callable[[Run], object]
AnyRun: TypeAlias = str | Run | ScoredRun

_POLL_SECONDS = 1
_CANCEL_SECONDS = 10


class RunSettings(TypedDict, total=False):
    """The fields of `POST /v1/runs`."""

    judge: str | None
    system: str | None
    version: str | None
    check_urls: bool
    cache: bool
    budget_usd: Decimal | str | float | None
    batch: bool
    flex: bool
    metrics: Sequence[MetricChoice] | None
    embedding_model: str | None
    reading: ReadingOptions | Mapping[str, Any]
    format: ResponseFormat | None
    file_encoding: str | None


def id_of(run: AnyRun) -> str:
    if isinstance(run, ScoredRun):
        return run.run.id
    return run if isinstance(run, str) else run.id


def path_of(run: AnyRun) -> str:
    return f"/v1/runs/{calls.segment(id_of(run))}"


def score(
    client: BaseClient[Any],
    items: Iterable[object],
    *,
    progress: Progress | None = None,
    timeout: float | None = None,
    **settings: Unpack[RunSettings],
) -> Steps[ScoredRun]:
    """Score any number of items, and give the run, its scorecard and every item's verdicts.

    A run that paused or left items unjudged is returned too, and its scorecard is not `complete`.
    `progress` and `timeout` are as in `wait`.
    """
    run = yield from start_run(client, items, progress=progress, **settings)
    try:
        run = yield from wait(client, run, progress=progress, timeout=timeout)
    except BaseException as error:
        # After Ctrl-C or a cancelled task the run would go on spending. After an error it can still be waited for.
        if isinstance(error, GroundscoreError):
            error.values["run_id"] = run.id
        elif not isinstance(error, Exception | GeneratorExit):
            yield from cancel_quietly(client, run)
        raise
    card = yield from scorecard(client, run)
    for warning in run.warnings:
        client.warn(warning)
    if not card.complete:
        counts = f"{run.counts.scored:,} of {run.counts.items:,}"
        client.warn(f"{run.id} is {run.status}, with {counts} items scored. {run.status_reason or ''}".strip())
    results = yield from calls.Pages(client, f"{path_of(run)}/items", ItemResult, {}).rest()
    return ScoredRun(run, card, results)


def start_run(
    client: BaseClient[Any],
    items: Iterable[object],
    *,
    progress: Progress | None = None,
    **settings: Unpack[RunSettings],
) -> Steps[Run]:
    """Post any number of items, in parts, and give the run without waiting for it."""
    calls.refuse_unknown(settings, RunSettings)
    run: Run | None = None
    try:
        for part in parts_of(items):
            path = f"{path_of(run)}/items" if run else "/v1/runs"
            fields = {"format": settings.get("format")} if run else settings
            with part.renumbering_faults():
                run = yield from calls.submit(client, path, {**fields, "open": part.more, "items": part.items}, Run)
            if progress:
                progress(run)
    except BaseException as error:
        # Otherwise the run would wait for ever for its other parts.
        if run and not isinstance(error, GeneratorExit):
            yield from cancel_quietly(client, run)
        raise
    if run is None:
        raise Invalid("The batch has no items.", code="no_items")
    return run


def wait(
    client: BaseClient[Any], run: AnyRun, *, progress: Progress | None = None, timeout: float | None = None
) -> Steps[Run]:
    """Wait until a run has ended or paused. `progress` is given the run about once a second.

    After `timeout` seconds this raises `Timeout`, and the run goes on.
    """
    started, known_reason = time.monotonic(), None
    headers, reply_seconds = {"Prefer": f"wait={_POLL_SECONDS}"}, client.timeout + _POLL_SECONDS
    while True:
        reply = yield from calls.request(client, "GET", path_of(run), headers=headers, timeout=reply_seconds)
        run = decode(reply, Run)
        if progress:
            progress(run)
        if run.at_rest:
            return run
        if run.status_reason not in (None, known_reason):
            if run.coded_status_reason and run.coded_status_reason.code == "waiting_for_batch":
                client.inform(str(run.status_reason))
            else:
                client.warn(f"The run is stalled. {run.status_reason}")
        known_reason = run.status_reason
        if timeout is not None and time.monotonic() - started >= timeout:
            detail = f"{run.id} did not end in {timeout:g} s. It goes on."
            raise Timeout(detail, code="timeout", values={"run_id": run.id})


def scorecard(client: BaseClient[Any], run: AnyRun) -> Steps[Scorecard]:
    """A run's scorecard. It is provisional until the run has ended."""
    return (yield from calls.get(client, f"{path_of(run)}/scorecard", Scorecard))


def cancel(client: BaseClient[Any], run: AnyRun) -> Steps[Run]:
    """Cancel a run. What was already judged is kept."""
    return (yield from calls.post(client, f"{path_of(run)}/cancel", None, Run))


def cancel_quietly(client: BaseClient[Any], run: AnyRun) -> Steps[None]:
    """Cancel a run for a caller that is giving up. That it has ended, or the service is lost, is no further error."""
    with suppress(GroundscoreError):
        yield from calls.request(client, "POST", f"{path_of(run)}/cancel", timeout=_CANCEL_SECONDS)
        client.inform(f"Cancelled {id_of(run)}.")
