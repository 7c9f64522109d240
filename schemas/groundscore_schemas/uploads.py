"""The options of an uploaded file of answers."""

from typing import Annotated

from msgspec import Meta

from groundscore_schemas.common import Name
from groundscore_schemas.runs import Format, RunOptions

Header = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class UploadOptions(RunOptions, kw_only=True):
    """How to read a file, and how to score it."""

    format: Format = None
    sheet: Annotated[Name | None, Meta(description="The sheet of a workbook to read.")] = None
    encoding: Annotated[
        Name | None, Meta(description="The encoding of a text file. By default it is detected.", examples=["utf-8"])
    ] = None
    columns: Annotated[
        dict[Name, Header],
        Meta(
            description="The file's header for each field. An empty one leaves that field unread.",
            examples=[{"answer": "Bot reply"}],
            max_length=1000,
        ),
    ] = {}  # noqa: RUF012


class UploadForm(UploadOptions, kw_only=True):
    """A file of answers, with the run's options. Write a list or an object as JSON."""

    file: Annotated[bytes, Meta(description="JSONL, JSON, CSV, TSV or XLSX.", extra_json_schema={"format": "binary"})]
