"""A posted file of answers, for the upload and preview endpoints and the console."""

import hashlib
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec
from multipart import MultipartError, MultipartParser, parse_options_header  # type: ignore[import-untyped]

from groundscore_application.threads import off_loop
from groundscore_core.files.batch import Row, read_batch
from groundscore_core.files.preview import preview_rows
from groundscore_core.files.warnings import FileWarnings
from groundscore_core.intake import Batch, admit, unknown_field_warnings
from groundscore_core.strict_json import decode, invalid_from
from groundscore_schemas import limits
from groundscore_schemas.errors import Fault, Invalid, Malformed, TooLarge, bad_field
from groundscore_schemas.messages import Message, add_warnings, coded
from groundscore_schemas.preview import Preview
from groundscore_schemas.uploads import UploadOptions
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest

_JSON_FIELDS = {"reading": '{"scope": "paragraph"}', "metrics": '["completeness"]', "columns": '{"answer": "Reply"}'}
_FIELD_BYTES = 100_000


@dataclass(frozen=True)
class Upload:
    """A file with its options, as the `fields` of a form. The methods take CPU time: run them in a thread."""

    name: str
    content: bytes
    fields: Mapping[str, str]

    def options(self) -> UploadOptions:
        given: dict[str, Any] = {name: value for name, value in self.fields.items() if value}
        for name in given.keys() & _JSON_FIELDS.keys():
            try:
                given[name] = decode(given[name].encode(), object)
            except Malformed:
                fault = Fault.of(
                    name, coded("expected_json", "Expected JSON, such as {example}", example=_JSON_FIELDS[name])
                )
                raise Invalid(bad_field(fault), [fault]) from None
        try:
            return msgspec.convert(given, UploadOptions, strict=False)
        except msgspec.ValidationError as error:
            raise invalid_from(error) from None

    def batch(self) -> Batch:
        options, warnings = self.options(), FileWarnings()
        rows = list(warnings.watch(self._rows(options)))
        batch = admit((row.fields for row in rows), 0, options.format, lambda at, path: rows[at].where(path))
        batch.warnings += warnings.all() + self._warnings()
        return batch

    def preview(self, limit: int) -> Preview:
        options = self.options()
        rows = list(self._rows(options))  # So that a file past the limits is refused before its answers are read.
        preview = preview_rows(rows, options.format, options.reading, limit)
        add_warnings(preview, self._warnings())
        return preview

    def fingerprint(self) -> bytes:
        """A digest that is the same for a repeated request, although its form has a new boundary each time."""
        return hashlib.sha256(self.content).digest() + msgspec.json.encode(self.fields, order="sorted")

    def _warnings(self) -> list[Message]:
        return unknown_field_warnings(self.fields.keys() - set(UploadOptions.__struct_fields__))

    def _rows(self, options: UploadOptions) -> Iterator[Row]:
        stream, size = io.BytesIO(self.content), 0
        rows = read_batch(
            stream, self.name, options.columns, format=options.format, sheet=options.sheet, encoding=options.encoding
        )
        for count, row in enumerate(rows, 1):
            # A workbook is compressed, so its own size says little.
            size += len(msgspec.json.encode(row.fields)) if self.content.startswith(b"PK") else 0
            if count > limits.REQUEST_ITEMS or size > limits.REQUEST_BYTES:
                message = coded(
                    "upload_too_large",
                    "An upload may hold {items:,} items and {megabytes} MB of text. Split the file, or score it "
                    "from the command line, which takes any size.",
                    items=limits.REQUEST_ITEMS,
                    megabytes=limits.REQUEST_BYTES >> 20,
                )
                raise TooLarge(message)
            yield row


async def read_upload(request: AnyRequest) -> Upload:
    """Read a form with a `file`, or a body that is the file itself. Options may also be in the query."""
    body, query = await read_body(request), dict(request.query_params.items())
    kind, parameters = parse_options_header(request.headers.get("content-type", ""))
    if kind != "multipart/form-data":
        return Upload("upload", body, query)
    return await off_loop(len(body), _read_form, body, parameters.get("boundary", ""), query)


def _read_form(body: bytes, boundary: str, query: dict[str, str]) -> Upload:
    files, fields = [], dict(query)
    try:
        # The body is in memory already, so no part of it need go to disk.
        for part in MultipartParser(io.BytesIO(body), boundary, spool_limit=len(body), memory_limit=len(body)):
            if part.name == "file" or part.filename:
                files.append(((part.filename or "upload")[:200], part.raw))
            elif part.size > _FIELD_BYTES:
                message = coded(
                    "form_field_too_long",
                    "The form's field {field!r} is too long. Send the answers as `file`.",
                    field=part.name[:80],
                )
                raise TooLarge(message)
            else:
                fields[part.name] = part.raw.decode()
    except (MultipartError, UnicodeError) as error:
        raise Malformed(coded("bad_form", "The body is not a valid form: {cause}.", cause=str(error))) from None
    if len(files) != 1:
        message = coded("wrong_file_count", "Send one file in the field `file`, not {count}.", count=len(files))
        raise Invalid(message, [Fault.of("file", coded("expected_one_file", "Expected one file"))])
    return Upload(*files[0], fields)
