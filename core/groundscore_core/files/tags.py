"""A row's tags, from one cell or from a column for each."""

import re
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.rows import Row

TAG_COLUMN = re.compile(r"(?:tags?|标签|標籤) ?[.:：_ ] ?(\S.*)", re.IGNORECASE)


def take_tags(row: Row) -> Any:
    """The tags in `tags`, `tag.risk` and the like, which leave the row.

    A value that is no set of tags is returned as it is, for validation to name.
    """
    row.convert("tags", cells.tags)
    tags = row.fields.pop("tags", None) or {}
    if isinstance(tags, list):
        tags = dict.fromkeys(map(str, tags), True)
    elif isinstance(tags, dict):
        # As a sheet would give them: a fraction as text, and a missing value not at all.
        tags = {
            tag: str(value) if isinstance(value, float) else value for tag, value in tags.items() if value is not None
        }
    for name in list(row.fields):
        if found := TAG_COLUMN.fullmatch(name.strip()):
            if (value := row.text(name)) and isinstance(tags, dict):
                tags[_tag_name(found)] = value.strip()
            del row.fields[name]
    return tags


def _tag_name(header: re.Match[str]) -> str:
    # The capitals of `Tag: Risk` are the sheet's style, and those of `tag.Risk` the name's own.
    return header[1].lower() if header[0][0].isupper() else header[1]
