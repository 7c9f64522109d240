"""The two clients. Each method is an operation that is written once, in the module named, and run as `steps` tells."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Self, TypeVar, Unpack

import httpx2

from groundscore import calls, checks, gates, monitors, runs
from groundscore.base import BaseClient
from groundscore.results import Check
from groundscore.steps import async_method, method, run, run_async
from groundscore_schemas.results import ItemResult

T = TypeVar("T")


class Client(BaseClient[httpx2.Client]):
    """A client of a groundscore service. Make one and keep it: it holds the connections, and threads may share it.

    `score` and `send_to_monitor` post their items in parts of 8 MB. Those parts and all reads are repeated after a 502,
    503, 504 or a lost connection, unless the address has never answered. A run is cancelled if one of its parts is
    refused or its iterable raises. Connecting may take as long as `timeout`, up to 10 seconds. Warnings go to the
    logger `groundscore`, and no error or repr holds the key.

    `get`, `post`, `send`, `each` and `request` reach any other route, with a type from `groundscore_schemas`.
    """

    _http_class = httpx2.Client

    check = method(checks.check)
    assert_grounded = method(checks.assert_grounded)

    score = method(runs.score)
    start_run = method(runs.start_run)
    wait = method(runs.wait)
    scorecard = method(runs.scorecard)
    cancel = method(runs.cancel)

    gate = method(gates.gate)
    set_baseline = method(gates.set_baseline)

    create_monitor = method(monitors.create_monitor)
    change_monitor = method(monitors.change_monitor)
    archive_monitor = method(monitors.archive_monitor)
    list_monitors = method(monitors.list_monitors)
    send_to_monitor = method(monitors.send_to_monitor)
    monitor_state = method(monitors.monitor_state)
    monitor_windows = method(monitors.monitor_windows)
    monitor_alerts = method(monitors.monitor_alerts)

    request = method(calls.request)
    get = method(calls.get)
    post = method(calls.post)
    send = method(calls.send)
    submit = method(calls.submit)

    def items(self, run: runs.AnyRun, *, finding: str | None = None, tags: Sequence[str] = ()) -> Iterator[ItemResult]:
        """A run's items with their verdicts, a page at a time. Each of `tags` is `NAME=VALUE`."""
        return self.each(f"{runs.path_of(run)}/items", ItemResult, finding=finding, tag=list(tags))

    def each(self, path: str, shape: type[T], /, **query: Any) -> Iterator[T]:
        """Every entry of any paged list."""
        pages = calls.Pages(self, path, shape, query)
        while pages.has_more:
            yield from run(pages.next_page(), self.http)

    def close(self) -> None:
        self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(BaseClient[httpx2.AsyncClient]):
    """`Client`, with methods to await. Keep it to one event loop."""

    _http_class = httpx2.AsyncClient

    check = async_method(checks.check)
    assert_grounded = async_method(checks.assert_grounded)

    score = async_method(runs.score)
    start_run = async_method(runs.start_run)
    wait = async_method(runs.wait)
    scorecard = async_method(runs.scorecard)
    cancel = async_method(runs.cancel)

    gate = async_method(gates.gate)
    set_baseline = async_method(gates.set_baseline)

    create_monitor = async_method(monitors.create_monitor)
    change_monitor = async_method(monitors.change_monitor)
    archive_monitor = async_method(monitors.archive_monitor)
    list_monitors = async_method(monitors.list_monitors)
    send_to_monitor = async_method(monitors.send_to_monitor)
    monitor_state = async_method(monitors.monitor_state)
    monitor_windows = async_method(monitors.monitor_windows)
    monitor_alerts = async_method(monitors.monitor_alerts)

    request = async_method(calls.request)
    get = async_method(calls.get)
    post = async_method(calls.post)
    send = async_method(calls.send)
    submit = async_method(calls.submit)

    def items(
        self, run: runs.AnyRun, *, finding: str | None = None, tags: Sequence[str] = ()
    ) -> AsyncIterator[ItemResult]:
        """A run's items with their verdicts, a page at a time. Each of `tags` is `NAME=VALUE`."""
        return self.each(f"{runs.path_of(run)}/items", ItemResult, finding=finding, tag=list(tags))

    async def each(self, path: str, shape: type[T], /, **query: Any) -> AsyncIterator[T]:
        """Every entry of any paged list."""
        pages = calls.Pages(self, path, shape, query)
        while pages.has_more:
            for entry in await run_async(pages.next_page(), self.http):
                yield entry

    async def close(self) -> None:
        await self.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def assert_grounded(
    answer: object,
    sources: object,
    question: object = None,
    *,
    timeout: float | None = None,
    **settings: Unpack[checks.CheckSettings],
) -> Check:
    """`Client.assert_grounded`, on the service that GROUNDSCORE_URL and GROUNDSCORE_API_KEY name."""
    __tracebackhide__ = True
    with Client() as client:
        return client.assert_grounded(answer, sources, question, timeout=timeout, **settings)
