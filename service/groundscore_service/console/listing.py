"""A list on a page: what the address asks of it, and the links that change that. parts/lists.html draws it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec

from groundscore_application.listing import ListQuery, Orders
from groundscore_schemas import limits
from groundscore_service.console.formats import with_query
from groundscore_service.console.routing import Form, query_of
from groundscore_service.context import AnyRequest

ROWS = 25


class _Search(msgspec.Struct):
    search: Annotated[str, msgspec.Meta(max_length=limits.SEARCH_LENGTH)]


@dataclass(frozen=True)
class ListView:
    """What a page needs to show one list, with its search, order and paging.

    `filters` are the list's other parameters. A second list on a page has a `name`, which prefixes its own.
    """

    path: str
    address: Form
    orders: Orders
    rows: int
    filters: Sequence[str]
    name: str

    @property
    def query(self) -> ListQuery:
        search = Form({}).to(_Search, search=self.given("search")).search
        after, before = self.given("after") or None, self.given("before") or None
        return ListQuery(self.rows, after, before, search, self.sort, count=True)

    @property
    def sort(self) -> str:
        return self.given("sort") or self.orders.default

    @property
    def is_narrowed(self) -> bool:
        return any(map(self.given, ("search", *self.filters)))

    @property
    def action(self) -> str:
        return self.path + self._anchor

    @property
    def other_parameters(self) -> dict[str, str]:
        """The page's parameters that the list's form has no field for, and must pass on."""
        return self._without("after", "before", "search", "sort", *self.filters)

    @property
    def cleared(self) -> str:
        return self.link(**dict.fromkeys(("search", *self.filters)))

    def parameter(self, name: str) -> str:
        return f"{self.name}_{name}" if self.name else name

    def given(self, name: str) -> str:
        # Not stripped: a system's name is a cursor, and may end in a space.
        return "".join(self.address.all(self.parameter(name))[-1:])

    def link(self, **changes: object) -> str:
        """This page with those parameters of the list changed, from its start unless a cursor is among them."""
        changed = {self.parameter(name): value for name, value in changes.items()}
        return with_query(self.path, **(self._without("after", "before") | changed)) + self._anchor

    @property
    def _anchor(self) -> str:
        return f"#{self.name}" if self.name else ""

    def _without(self, *names: str) -> dict[str, str]:
        dropped = set(map(self.parameter, names))
        return {name: values[-1] for name, values in self.address.fields.items() if name not in dropped}


def list_view(
    request: AnyRequest, orders: Orders, rows: int = ROWS, filters: Sequence[str] = (), name: str = ""
) -> ListView:
    return ListView(request.url.path, query_of(request), orders, rows, filters, name)
