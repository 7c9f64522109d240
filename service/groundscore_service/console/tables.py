"""On a phone a table's rows become blocks, so each cell has to carry its column's heading."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

# The rows are our own markup, in which users' text is escaped, so these tags can be nothing else.
_TAG = re.compile(r"<(tr|th|td)\b([^>]*)>")
_SPAN = re.compile(r'colspan="(\d+)"')


def with_headings(rows: Markup, headings: Sequence[str]) -> Markup:
    """Gives a `data-label` to each `td` that has none and is in one column."""
    column = 0

    def labelled(tag: re.Match[str]) -> str:
        nonlocal column
        name, attributes = tag.groups()
        start, span = column, _SPAN.search(attributes)
        column = 0 if name == "tr" else column + (int(span[1]) if span else 1)
        if name != "td" or span or "data-label" in attributes or start >= len(headings):
            return tag[0]
        return f'<td{attributes} data-label="{escape(headings[start])}">'

    return Markup(_TAG.sub(labelled, str(rows)))
