"""A cost report's lines as a list."""

from collections.abc import Callable
from decimal import Decimal

from groundscore_application.listing import ListQuery, Orders, converted, cut_page
from groundscore_schemas.common import Page
from groundscore_schemas.spend import CostLine, CostReport

_SORTS: dict[str, Callable[[CostLine], str | int | Decimal]] = {
    "created": lambda line: line.key,
    "cost": lambda line: line.cost.known or 0,
    "calls": lambda line: line.cost.calls,
    "cache_hits": lambda line: line.cost.cache_hits,
    "input_tokens": lambda line: line.cost.input_tokens,
    "cached_input_tokens": lambda line: line.cost.cached_input_tokens,
    "output_tokens": lambda line: line.cost.output_tokens,
}
ORDERS = Orders(_SORTS, "-created")


def browse_lines(report: CostReport, query: ListQuery) -> Page[CostLine]:
    """A page of a cost report's lines. A line's `key` is its cursor."""
    name, descending = ORDERS.chosen(query)
    lines = {line.key: line for line in sorted(report.lines, key=_SORTS[name], reverse=descending)}
    keys = [key for key, line in lines.items() if query.matches(key, line.name, *_names_of_run(line))]
    return converted(cut_page(keys, query), lines.__getitem__)


def _names_of_run(line: CostLine) -> tuple[str | None, ...]:
    return (line.run.monitor, line.run.key_name) if line.run else ()
