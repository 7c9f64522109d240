"""Posting a file as a run, and waiting for it."""

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any, BinaryIO, get_args

import click
import msgspec
from msgspec import Raw
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from groundscore_cli.client import Api
from groundscore_cli.exits import Failure
from groundscore_cli.options import reading_options, table_options, together
from groundscore_cli.output import err, warn
from groundscore_core.files.batch import Row, read_batch
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import Intake
from groundscore_core.strict_json import convert, encode
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.runs import MetricChoice, Run, RunOptions

PART_BYTES = 8_000_000
_ROOM_FOR_OPTIONS = 10_000

batch_options = together(
    click.argument("file", type=click.File("rb")),
    table_options,
    click.option("--format", type=click.Choice(get_args(ResponseFormat)), help="Items hold this vendor's responses."),
    reading_options,
)

scoring_options = together(
    batch_options,
    click.option("--judge", help="local (the default), rule, openai:MODEL, anthropic:MODEL or a saved judge."),
    click.option("--system", help="What wrote the answers. A system's runs form its history."),
    click.option("--version", help="That system's version label."),
    click.option("--metric", "metrics", multiple=True, type=click.Choice(get_args(MetricChoice)), help="Repeatable."),
    click.option("--embedding-model", metavar="PROVIDER:MODEL", help="For answer relevance."),
    click.option("--check-urls", is_flag=True, help="Request each cited URL, to find dead links."),
    click.option("--cache/--no-cache", default=True, help="Reuse verdicts that this judge version gave before."),
    click.option("--budget", "budget_usd", metavar="USD", help="Pause the run at this spend."),
)


@dataclass
class PreparedFile:
    """A file whose every item is valid, cut into parts that each fit a request."""

    options: RunOptions
    format: ResponseFormat | None
    spool: IO[bytes]
    part_sizes: list[int] = field(default_factory=list)
    items: int = 0
    encoding: str | None = None

    def bodies(self, each_with_options: bool = False) -> Iterator[dict[str, Any]]:
        self.spool.seek(0)
        first = msgspec.structs.asdict(self.options) | {"file_encoding": self.encoding}
        for number, size in enumerate(self.part_sizes, 1):
            options = first if number == 1 or each_with_options else {}
            more = number < len(self.part_sizes)
            yield {**options, "format": self.format, "open": more, "items": Raw(self.spool.read(size))}


@contextlib.contextmanager
def prepare_file(
    file: BinaryIO,
    columns: dict[str, str],
    sheet: str | None,
    encoding: str | None,
    format: ResponseFormat | None,
    **choices: Any,
) -> Iterator[PreparedFile]:
    """Takes the values of `scoring_options`. The whole file is checked first, so that a bad last row stores nothing."""
    reading = {option: choices.pop(option) for option in ("markers", "index_base", "scope")}
    options = convert({**choices, "metrics": choices.get("metrics") or None, "reading": reading}, RunOptions)
    name = getattr(file, "name", "<stdin>")
    with tempfile.SpooledTemporaryFile(4 * PART_BYTES) as spool:
        prepared, warnings = PreparedFile(options, format, spool), FileWarnings()
        rows = read_batch(file, name, columns, format=format, sheet=sheet, encoding=encoding)
        for part in _parts(_checked(warnings.watch(rows), format)):
            prepared.part_sizes.append(spool.write(b"[" + b",".join(part) + b"]"))
            prepared.items += len(part)
        prepared.encoding = warnings.encoding
        for warning in warnings.all():
            warn(warning)
        yield prepared


def _checked(rows: Iterable[Row], response_format: ResponseFormat | None) -> Iterator[bytes]:
    intake = Intake(response_format=response_format)
    for row in rows:
        if intake.admit(row.fields, row.where):
            raw = encode(row.fields)
            if len(raw) > limits.REQUEST_BYTES - _ROOM_FOR_OPTIONS:
                raise TooLarge(f"{row.location}: The item is over {limits.REQUEST_BYTES >> 20} MB.")
            yield raw
    intake.refuse_if_faulty()


def _parts(items: Iterable[bytes]) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    size = 0
    for item in items:
        if part and (len(part) == limits.REQUEST_ITEMS or size + len(item) > PART_BYTES):
            yield part
            part, size = [], 0
        part.append(item)
        size += len(item)
    if part:
        yield part


def score_file(api: Api, prepared: PreparedFile) -> Run:
    """Post the file and wait until its run has ended or paused."""
    fetch_models(api, prepared.options.judge)
    run = None
    try:
        for body in prepared.bodies():
            run = api.submit(f"/v1/runs/{run.id}/items" if run else "/v1/runs", body, Run)
        assert run is not None
        return wait_for(api, run)
    except (KeyboardInterrupt, Failure) as error:
        # Otherwise the run would go on spending, or wait for ever for its other parts.
        if run and (run.open or isinstance(error, KeyboardInterrupt)):
            api.cancel(run.id)
        elif run:
            err.print(f"The run is stored, and goes on with the service: `groundscore runs show {run.id} --wait`.")
        raise


def fetch_models(api: Api, judge: str | None) -> None:
    """The embedded service would download the local judge's models unseen. Here the user sees a progress bar."""
    name = judge or os.environ.get("GROUNDSCORE_DEFAULT_JUDGE") or "local"
    if api.embedded and name.partition(":")[0] == "local":
        from groundscore_cli.commands.models import ensure_models

        ensure_models(name)


def wait_for(api: Api, run: Run) -> Run:
    columns = ("Judging", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=err, transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("", total=run.counts.items)
        while not run.at_rest:
            response = api.request("GET", f"/v1/runs/{run.id}", headers={"Prefer": "wait=1"})
            known_reason, run = run.status_reason, msgspec.json.decode(response.content, type=Run)
            if not run.at_rest and run.status_reason not in (None, known_reason):
                warn(f"The run is stalled. {run.status_reason}")
            progress.update(task, completed=run.counts.scored + run.counts.unjudged)
    return run
