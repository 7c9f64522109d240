"""The upload form's lists of a file's headers, and the column mapping that they make."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import count, takewhile
from typing import NamedTuple

from groundscore_core.files.sources import SOURCE_COLUMN
from groundscore_core.files.tags import TAG_COLUMN
from groundscore_service.console.routing import Form

# What a list posts: nothing for the column that is found automatically, this for none, or a header after its mark.
NO_COLUMN = "none"
HEADER_MARK = "="

_OPTIONAL = ("question", "reference", "id", "should_abstain")
_SEVERAL: dict[str, re.Pattern[str]] = {"sources": SOURCE_COLUMN, "tags": TAG_COLUMN}


class HeaderList(NamedTuple):
    """The `number`th list for a field. `found` are the headers that are read if nothing is `chosen`."""

    field: str
    number: int
    chosen: str
    found: list[str]

    @property
    def name(self) -> str:
        return _form_name(self.field, self.number)

    @property
    def is_required(self) -> bool:
        return self.field in ("answer", "sources")

    @property
    def needs_choice(self) -> bool:
        return self.is_required and self.number == 1 and not (self.chosen or self.found)

    @property
    def is_optional(self) -> bool:
        """Whether the column that was found can be left unread."""
        return self.field in _OPTIONAL


class ColumnChoice:
    """The user's choice of a header for each field.

    A header that this file lacks was chosen for an earlier one, and is forgotten.
    """

    def __init__(self, form: Form, headers: Sequence[str]) -> None:
        self._headers = headers
        fields = ("question", "response" if form.get("format") else "answer", "sources", *_OPTIONAL[1:], "tags")
        self._chosen = {field: _chosen(form, field, headers) for field in fields}
        self._unread = {field for field in _OPTIONAL if headers and form.get(_form_name(field, 1)) == NO_COLUMN}

    def mapping(self) -> dict[str, str]:
        """The choice as the API's `columns`. Chosen sources replace those found, and chosen tags add to them."""
        columns = dict.fromkeys(sorted(self._unread), "")
        for field, headers in self._chosen.items():
            if field == "tags":
                columns |= {f"tags.{header}": header for header in headers if not _holds(field, header)}
            elif field == "sources" and headers:
                numbered = {f"source_{number}": header for number, header in enumerate(headers, 1)}
                columns |= dict.fromkeys((each for each in self._headers if _holds(field, each)), "")
                columns |= {"sources": "", **numbered} if len(headers) > 1 else {"sources": headers[0]}
            elif headers:
                columns[field] = headers[0]
        return columns

    def lists(self, found: Mapping[str, str]) -> list[HeaderList]:
        """The dropdown lists to show for each field.

        `found` gives the header that each field is read from. A field of several columns has a list to spare.
        """
        lists = []
        for field, headers in self._chosen.items():
            values = [HEADER_MARK + header for header in headers] + [NO_COLUMN] * (field in self._unread)
            read = [header for name, header in found.items() if name == field or _holds(field, name)]
            spare = [""] if field in _SEVERAL or not values else []
            lists += [HeaderList(field, n, value, [] if values else read) for n, value in enumerate(values + spare, 1)]
        return lists


def _form_name(field: str, number: int) -> str:
    return f"{field}_column_{number}"


def _chosen(form: Form, field: str, headers: Sequence[str]) -> list[str]:
    posted = takewhile(bool, (form.all(_form_name(field, number)) for number in count(1)))
    named = (value.removeprefix(HEADER_MARK) for *_, value in posted if value.startswith(HEADER_MARK))
    return [header for header in dict.fromkeys(named) if header in headers]


def _holds(field: str, header: str) -> bool:
    """Whether a header's own name makes it one of the field's several columns, as `Source 2` does."""
    return field in _SEVERAL and bool(_SEVERAL[field].fullmatch(unicodedata.normalize("NFKC", header).strip()))
