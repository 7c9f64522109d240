"""The query parameters that the main lists share."""

from typing import Annotated, TypeAlias

from litestar.di import Provide
from litestar.params import QueryParameter

from groundscore_application.listing import ListQuery, Orders
from groundscore_schemas import limits
from groundscore_service.context import After, Injected, Limit

Listed: TypeAlias = Injected[ListQuery]  # wanted

Before: TypeAlias = Annotated[str | None, QueryParameter(description="The id of the first entry of the page after.")]
Count: TypeAlias = Annotated[bool, QueryParameter(description="Also give `total` and `offset`.")]


def list_parameters(orders: Orders, searched: str, page_size: int = 100) -> dict[str, Provide]:
    """A route's `dependencies`, which give it `wanted: Listed`. `searched` says where a search looks."""
    names = ", ".join(f"`{name}`" for name in orders.names)
    sorting = QueryParameter(description=f"One of {names}. A leading `-` reverses it. Default: `{orders.default}`.")
    searching = QueryParameter(
        max_length=limits.SEARCH_LENGTH, description=f"Words that must all be in {searched}, in any letter case."
    )

    def list_query(
        limit: Limit = page_size,
        after: After = None,
        before: Before = None,
        search: Annotated[str | None, searching] = None,
        sort: Annotated[str | None, sorting] = None,
        count: Count = False,
    ) -> ListQuery:
        return ListQuery(limit, after, before, search, sort, count)

    return {"wanted": Provide(list_query, sync_to_thread=False)}
