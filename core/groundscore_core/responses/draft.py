"""The item that a provider's reader builds up. A reader raises ValueError with the cause."""

from collections.abc import Hashable
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from groundscore_schemas import limits
from groundscore_schemas.messages import coded

T = TypeVar("T")
# Finding a span costs a pass over the answer, even if it cites nothing.
Spans = Annotated[list[T], Meta(max_length=limits.ITEM_CITATIONS)]


class ResponseSource(Struct):
    """A source that the response names.

    `id` is the provider's own, and `position` its place in the list that the caller would supply. `passages` are
    `whole` if they are all that the model saw; if not, the caller's text replaces them, and without that
    the source is `clipped`.
    """

    id: str | None = None
    position: int | None = None
    url: str | None = None
    title: str | None = None
    passages: dict[str, None] = {}
    whole: bool = False


class ItemDraft:
    """An answer with its sources and cited spans, as far as they have been read."""

    def __init__(self) -> None:
        self.answer = ""
        self.sources: dict[Hashable, ResponseSource] = {}
        self.spans: list[tuple[int, int, Hashable]] = []

    def write(self, text: str, gap: str = "") -> int:
        """Adds a part of the answer, and returns where it starts."""
        self.answer += (gap if self.answer else "") + text
        if len(self.answer) > limits.ANSWER_CHARACTERS:
            message = coded(
                "answer_too_long", "The answer is longer than {limit:,} characters.", limit=limits.ANSWER_CHARACTERS
            )
            raise ValueError(message)
        return len(self.answer) - len(text)

    def add(self, key: Hashable, found: ResponseSource, text: str | None = None) -> Hashable:
        """Add a source, and return its key. Sources with the same key are one, holding each of their passages."""
        source = self.sources.setdefault(key, found)
        source.title = source.title or found.title
        if text and not text.isspace():
            source.passages[text] = None
        return key

    def cite(self, start: int, end: int, key: Hashable) -> None:
        if len(self.spans) >= limits.ITEM_CITATIONS:
            message = coded(
                "too_many_response_citations", "It has more than {limit:,} citations.", limit=limits.ITEM_CITATIONS
            )
            raise ValueError(message)
        # Spans often take in the white space around them, which can reach into the next statement.
        cited = self.answer[start:end]
        if cited.strip():
            self.spans.append((end - len(cited.lstrip()), start + len(cited.rstrip()), key))
        else:
            self.cite_at(start, key)

    def cite_at(self, position: int, key: Hashable) -> None:
        """Cite the text just before a position."""
        if self.answer.strip():
            end = len(self.answer[:position].rstrip()) or len(self.answer) - len(self.answer.lstrip()) + 1
            self.cite(end - 1, end, key)


def locate(text: str, start: int, end: int, quote: str | None) -> tuple[int, int]:
    """Where a span lies in the text. Its quote overrules its offsets, which providers count in more than one way."""
    if not quote:
        if not 0 <= start <= end <= len(text):
            message = coded(
                "citation_outside_text",
                "A citation spans {start} to {end}, in a text of {length} characters.",
                start=start,
                end=end,
                length=len(text),
            )
            raise ValueError(message)
        return start, end
    start = min(max(start, 0), len(text))
    places = [at for at in (text.find(quote, start), text.rfind(quote, 0, start + len(quote))) if at >= 0]
    if not places:
        message = coded("cited_text_not_found", "The cited text {quote!r} is not in the answer.", quote=quote[:60])
        raise ValueError(message)
    nearest = min(places, key=lambda at: abs(at - start))
    return nearest, nearest + len(quote)


def locate_bytes(text: bytes, start: int, end: int) -> tuple[int, int]:
    """A span of UTF-8 bytes, in code points."""
    if not 0 <= start <= end <= len(text):
        message = coded(
            "citation_outside_bytes",
            "A citation spans bytes {start} to {end} of {length}.",
            start=start,
            end=end,
            length=len(text),
        )
        raise ValueError(message)
    return len(text[:start].decode(errors="ignore")), len(text[:end].decode(errors="ignore"))


def first_choice(choices: list[T]) -> T:
    if not choices:
        raise ValueError(coded("response_without_choices", "It has no choices."))
    return choices[0]


def check_status(status: str | None) -> None:
    if status is not None and status not in ("completed", "incomplete"):
        message = coded("response_unfinished", "Its status is {found!r}, so it holds no answer.", found=status[:40])
        raise ValueError(message)


def web_address(location: str | None) -> str | None:
    return location if location and location.lower().startswith(("http://", "https://")) else None


def check_type(found: str, expected: str) -> None:
    """Refuse a block that holds an answer's text under an unexpected type.

    Skipped like a tool's call, it would leave the answer short or empty.
    """
    if found != expected:
        message = coded(
            "unexpected_block_type",
            "A block with text has the type {found!r}. Expected {expected!r}.",
            found=found[:40],
            expected=expected,
        )
        raise ValueError(message)
