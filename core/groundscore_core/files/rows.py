"""A record of a file, and the errors that name its place."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec import Struct

from groundscore_core.strict_json import TOO_DEEP
from groundscore_schemas.errors import Fault, Invalid
from groundscore_schemas.messages import Message, coded, message_of

T = TypeVar("T")
U = TypeVar("U")

FAULTS_SHOWN = 50


class Row(Struct):
    """One record of a file, or a posted item, which has no `location`. `columns` gives its own name for each field.

    In a table every value is a string, and a blank cell is "". In JSON the values are as written.
    Line breaks in cells are read as LF, and `as_written` keeps the cells that this changed.
    `encoding` is the file's, and `warnings` say where the reading is in doubt. They quote nothing from the file.
    `advice` follows the cause in an error about the row.
    """

    location: str
    fields: dict[str, Any]
    columns: Mapping[str, str] = {}
    tabular: bool = False
    as_written: Mapping[str, str] = {}
    encoding: str | None = None
    warnings: tuple[Message, ...] = ()
    advice: tuple[Message, ...] = ()

    def where(self, field: str) -> str:
        """Names a field, or a path such as `sources[2].text`, as the file's author knows it."""
        name = field if field in self.columns else field.replace("[", ".").partition(".")[0]
        if not name:
            return self.location
        if not self.location:
            return self.columns.get(name, name) + field.removeprefix(name)
        place = f"{self.location}, {'column' if self.tabular else 'field'} {self.columns.get(name, name)!r}"
        return place if name == field else f"{place} ({field})"

    def invalid(self, field: str, message: Message) -> Invalid:
        return invalid(self.where(field), message.followed_by(*self.advice))

    def convert(self, field: str, read: Callable[[Any], Any], kinds: tuple[type, ...] = (str,)) -> None:
        """Replaces a value of one of these kinds with what `read` makes of it. `read` may raise ValueError."""
        if isinstance(self.fields.get(field), kinds):
            try:
                self.fields[field] = read(self.fields[field])
            except ValueError as error:
                raise self.invalid(field, message_of(error)) from error
            except RecursionError:
                raise self.invalid(field, TOO_DEEP) from None

    def text(self, field: str) -> str | None:
        """The field as text, or None where it is absent or blank."""
        value = self.fields.get(field)
        if isinstance(value, list):
            raise self.invalid(field, coded("list_for_text", "Expected text, got a list."))
        if isinstance(value, dict):
            raise self.invalid(field, coded("object_for_text", "Expected text, got an object."))
        if isinstance(value, bool):
            return str(value).lower()
        return None if value is None or not str(value).strip() else str(value)


def invalid(location: str, message: Message) -> Invalid:
    fault = Fault.of(location, message)
    return Invalid(_bad_file(fault), [fault])


def _bad_file(fault: Fault) -> Message:
    return coded("bad_file", "{location}: {cause}", location=fault.location, cause=fault.cause)


def convert_each(records: Iterable[T], convert: Callable[[T], U]) -> Iterator[U]:
    """Converts records until one is bad, then reads on so that a single error can name the other bad ones too."""
    faults: list[Fault] = []
    try:
        for record in records:
            try:
                converted = convert(record)
            except Invalid as error:
                faults += error.faults or [Fault.of("file", error.message)]
            else:
                if not faults:
                    yield converted
            if len(faults) >= FAULTS_SHOWN:
                break
    except Invalid as error:
        if not faults:
            raise
        faults += error.faults
    if faults:
        others = (
            [coded("more_faults_listed", "({count} more listed)", count=len(faults) - 1)] if len(faults) > 1 else []
        )
        raise Invalid(_bad_file(faults[0]).followed_by(*others), faults)
