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

from groundscore import GroundscoreError
from groundscore.parts import parts_of
from groundscore_cli.client import Api
from groundscore_cli.options import reading_options, table_options, together
from groundscore_cli.output import err, warn
from groundscore_core.files.batch import Row, read_batch
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import Intake
from groundscore_core.strict_json import convert, encode
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.messages import coded
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.runs import MetricChoice, Run, RunOptions

_SPOOL_MEMORY_BYTES = 32_000_000
_ROOM_FOR_OPTIONS = 10_000

batch_options = together(
    click.argument("file", type=click.File("rb")),
    table_options,
    click.option("--format", type=click.Choice(get_args(ResponseFormat)), help="Items hold this vendor's responses."),
    reading_options,
)

scoring_options = together(
    batch_options,
    click.option("--judge", help="local (the default), rule, PROVIDER:MODEL, decisions:MODEL or a saved judge."),
    click.option("--system", help="What wrote the answers. A system's runs form its history."),
    click.option("--version", help="That system's version label."),
    click.option("--metric", "metrics", multiple=True, type=click.Choice(get_args(MetricChoice)), help="Repeatable."),
    click.option("--embedding-model", metavar="PROVIDER:MODEL", help="For answer relevance."),
    click.option("--check-urls", is_flag=True, help="Request each cited URL, to find dead links."),
    click.option("--cache/--no-cache", default=True, help="Reuse verdicts that this judge version gave before."),
    click.option("--batch", is_flag=True, help="Use the provider's batch API: half price, but it can take a day."),
    click.option("--flex", is_flag=True, help="Use OpenAI's flex tier: half price, but calls can take minutes."),
    click.option("--budget", "budget_usd", metavar="USD", help="Pause the run at this spend."),
)


@dataclass
class PreparedFile:
    """A file whose every item is valid. `spool` holds the items as JSON, one after another."""

    options: RunOptions
    format: ResponseFormat | None
    spool: IO[bytes]
    item_sizes: list[int] = field(default_factory=list)
    encoding: str | None = None

    def items(self) -> Iterator[Raw]:
        self.spool.seek(0)
        return (Raw(self.spool.read(size)) for size in self.item_sizes)

    def settings(self) -> dict[str, Any]:
        return msgspec.structs.asdict(self.options) | {"file_encoding": self.encoding, "format": self.format}

    def bodies(self) -> Iterator[dict[str, Any]]:
        """Each part as a request of its own."""
        return ({**self.settings(), "items": part.items} for part in parts_of(self.items()))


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
    with tempfile.SpooledTemporaryFile(_SPOOL_MEMORY_BYTES) as spool:
        prepared, warnings = PreparedFile(options, format, spool), FileWarnings()
        rows = read_batch(file, name, columns, format=format, sheet=sheet, encoding=encoding)
        prepared.item_sizes = [spool.write(item) for item in _checked(warnings.watch(rows), format)]
        prepared.encoding = warnings.encoding
        for warning in warnings.all():
            warn(warning.text)
        yield prepared


def _checked(rows: Iterable[Row], response_format: ResponseFormat | None) -> Iterator[bytes]:
    intake = Intake(response_format=response_format)
    for row in rows:
        if intake.admit(row.fields, row.where):
            raw = encode(row.fields)
            if len(raw) > limits.REQUEST_BYTES - _ROOM_FOR_OPTIONS:
                message = coded(
                    "item_too_large",
                    "{location}: The item is over {megabytes} MB.",
                    location=row.location,
                    megabytes=limits.REQUEST_BYTES >> 20,
                )
                raise TooLarge(message)
            yield raw
    intake.refuse_if_faulty()


def score_file(api: Api, prepared: PreparedFile) -> Run:
    """Post the file and wait until its run has ended or paused."""
    fetch_models(api, prepared.options.judge)
    run = api.start_run(prepared.items(), **prepared.settings())
    try:
        with api.cancelling_on_interrupt(run.id):
            return wait_for(api, run)
    except GroundscoreError:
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

        def show(now: Run) -> None:
            progress.update(task, completed=now.counts.scored + now.counts.unjudged)

        return api.wait(run, progress=show)
