"""Reading and checking a file of answers, before any of it is posted."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any, BinaryIO

import click
import msgspec
from msgspec import Raw

from groundscore.parts import parts_of
from groundscore_cli.options import response_format_option, table_options, together
from groundscore_cli.output import warn
from groundscore_core.files.batch import Row, read_batch
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import Intake
from groundscore_core.strict_json import convert, encode
from groundscore_schemas import limits
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.messages import coded
from groundscore_schemas.responses import ResponseFormat
from groundscore_schemas.runs import RunOptions

_SPOOL_MEMORY_BYTES = 32_000_000
_ROOM_FOR_OPTIONS = 10_000

answer_file_options = together(click.argument("file", type=click.File("rb")), table_options, response_format_option)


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
        """A request's body for each part of the file."""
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
    """Check the whole file, so that a bad last row stores nothing. The arguments are the command's options."""
    reading = {option: choices.pop(option) for option in ("markers", "index_base", "scope")}
    options = convert({**choices, "metrics": choices.get("metrics") or None, "reading": reading}, RunOptions)
    name = getattr(file, "name", "<stdin>")
    with tempfile.SpooledTemporaryFile(_SPOOL_MEMORY_BYTES) as spool:
        prepared, warnings = PreparedFile(options, format, spool), FileWarnings()
        rows = read_batch(file, name, columns, format=format, sheet=sheet, encoding=encoding)
        prepared.item_sizes = [spool.write(item) for item in _checked_items(warnings.watch(rows), format)]
        prepared.encoding = warnings.encoding
        for warning in warnings.all():
            warn(warning.text)
        yield prepared


def _checked_items(rows: Iterable[Row], response_format: ResponseFormat | None) -> Iterator[bytes]:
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
