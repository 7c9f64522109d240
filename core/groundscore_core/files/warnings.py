"""The warnings about how a file was read."""

from collections.abc import Iterable, Iterator

from groundscore_core.files.encodings import encoding_warnings
from groundscore_core.files.rows import Row
from groundscore_schemas.messages import Message


class FileWarnings:
    """Gathers what the user should know about how some rows were read."""

    def __init__(self) -> None:
        self.encoding: str | None = None
        self._of_rows: dict[Message, None] = {}

    def watch(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.encoding = row.encoding
            self._of_rows.update(dict.fromkeys(row.warnings))
            yield row

    def all(self) -> list[Message]:
        return [*encoding_warnings(self.encoding), *self._of_rows]
