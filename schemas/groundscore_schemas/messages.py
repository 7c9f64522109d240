"""What the service says in errors, warnings and reasons: a code and values for programs, and English for people."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Protocol, TypeAlias, Union

from msgspec import Meta, Struct

Value: TypeAlias = Union[str, int, float, "Message", Sequence[Union[str, "Message"]]]

# The code of a text that has none: what an earlier release stored, or a library's own words.
UNCODED = "uncoded"


class Message(Struct, frozen=True):
    """An error, a warning or a reason, as a code with values for programs and as English for people.

    `code` names the cause and does not change between releases, although `text` may.

    A value can be a message itself, as `cause` often is. What was stored before messages had codes has the code
    `uncoded`.
    """

    code: str
    text: str
    values: Annotated[dict[str, Value], Meta(description="The names, figures and other messages in `text`.")] = {}

    def __str__(self) -> str:
        return self.text

    def __hash__(self) -> int:
        return hash((self.code, self.text))

    @property
    def notes(self) -> list["Message"]:
        notes = self.values.get("notes")
        return [note for note in notes if isinstance(note, Message)] if isinstance(notes, list) else []

    def with_full_stop(self) -> "Message":
        return Message(self.code, f"{self.text}.", self.values)

    def followed_by(self, *notes: "Message") -> "Message":
        """This message with notes after it. The code stays, and the notes go into the value `notes`.

        A note that begins with a comma goes on with the sentence.
        """
        if not notes:
            return self
        text = self.text + "".join(note.text if note.text.startswith(",") else f" {note.text}" for note in notes)
        return Message(self.code, text, {**self.values, "notes": [*self.notes, *notes]})


CodedWarnings = Annotated[list[Message], Meta(description="The same warnings, each with its code and values.")]
CodedReason = Annotated[Message | None, Meta(description="The same reason, with its code and values.")]


def coded(code: str, template: str, /, **values: Value) -> Message:
    """A message with a code. Write the code and the template as literals: the list of codes is read from the source."""
    text = template.format_map({name: _written(value) for name, value in values.items()})
    return Message(code, text, {name: _storable(value) for name, value in values.items()})


def uncoded(text: str) -> Message:
    return Message(UNCODED, text)


def message_of(error: BaseException) -> Message:
    """An exception's message. Any exception can carry a coded one, as in `ValueError(coded(...))`."""
    return error.args[0] if error.args and isinstance(error.args[0], Message) else uncoded(str(error))


def texts_of(messages: Iterable[Message]) -> list[str]:
    return [message.text for message in messages]


def text_of(message: Message | None) -> str | None:
    return message.text if message else None


class _HasWarnings(Protocol):
    warnings: list[str]
    coded_warnings: list[Message]


def add_warnings(reply: _HasWarnings, warnings: Sequence[Message]) -> None:
    """Add warnings to a reply, both coded and as the plain strings that older programs read."""
    reply.warnings += texts_of(warnings)
    reply.coded_warnings += warnings


def _written(value: Value) -> Value:
    """A value as it is written in the text. A list of names is joined by commas, and one of messages by spaces."""
    if not isinstance(value, list):
        return value
    return (" " if any(isinstance(each, Message) for each in value) else ", ").join(map(str, value))


def _storable(value: Value) -> Value:
    if isinstance(value, list):
        return [_escaped(each) if isinstance(each, str) else each for each in value]
    return _escaped(value) if isinstance(value, str) else value


def _escaped(text: str) -> str:
    """Quoted input, made storable. JSON refuses half of a surrogate pair, and PostgreSQL refuses NUL."""
    return text.encode(errors="backslashreplace").decode().replace("\0", r"\x00")
