"""One call to the API: sending it, repeating it where that is safe, and reading a list page by page."""

import time
import uuid
from collections.abc import Mapping
from typing import Any, Generic, TypeVar
from urllib.parse import quote

import httpx2

from groundscore.base import BaseClient, timeouts
from groundscore.decoding import decode
from groundscore.encoding import encode
from groundscore.errors import GroundscoreError, Stalled, Timeout, Unavailable, error_of
from groundscore.steps import Pause, Steps
from groundscore_schemas import limits
from groundscore_schemas.common import Page

T = TypeVar("T")

STALLED_SECONDS = 600


def segment(text: str) -> str:
    """A name or an id, as one segment of a path."""
    return quote(text, safe="").replace(".", "%2E")


def without_none(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def refuse_unknown(settings: Mapping[str, object], known: type) -> None:
    """Refuse a setting that `known` lacks. The service would only warn, and a misspelt `budget_usd` limit nothing."""
    if unknown := sorted(settings.keys() - known.__annotations__.keys()):
        raise TypeError(f"Unexpected keyword argument {unknown[0]!r}. Use one of {', '.join(known.__annotations__)}.")


def build_request(
    client: BaseClient[Any],
    method: str,
    path: str,
    body: object = None,
    query: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> httpx2.Request:
    """Build a request. `body` goes as it is if it is bytes, and otherwise as JSON. A query's None is left out."""
    if not isinstance(body, bytes | None):
        body, headers = encode(body), {"Content-Type": "application/json", **(headers or {})}
    allowed = httpx2.USE_CLIENT_DEFAULT if timeout is None else timeouts(timeout)
    built: httpx2.Request = client.http.build_request(
        method, path, content=body, params=without_none(query or {}), headers=headers, timeout=allowed
    )
    return built


def send_once(client: BaseClient[Any], built: httpx2.Request) -> Steps[httpx2.Response]:
    """Send a request without retries, and raise the client's error for any reply but a success."""
    try:
        response: httpx2.Response = yield built
    except httpx2.RequestError as error:
        raise client.no_reply(error) from error
    client.has_answered = True
    if not response.is_success:
        raise error_of(response)
    return response


def request(
    client: BaseClient[Any],
    method: str,
    path: str,
    body: object = None,
    query: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    *,
    idempotent: bool = False,
    timeout: float | None = None,
) -> Steps[httpx2.Response]:
    """Call any route. A 429 is waited out while the queue moves, and so is an outage if the call can be repeated.

    A GET can be repeated. So can a POST that is `idempotent`, which is given an Idempotency-Key.
    """
    key = {"Idempotency-Key": uuid.uuid4().hex} if idempotent else {}
    built = build_request(client, method, path, body, query, {**key, **(headers or {})}, timeout)
    give_up_at, queue = None, _FullQueue()
    while True:
        try:
            return (yield from send_once(client, built))
        except GroundscoreError as error:
            seconds = 1 if error.retry_after is None else error.retry_after
            if error.status == 429 and error.retry_after is not None:
                give_up_at = None
                queue.count_wait(error, seconds)
                client.warn(f"{error.detail} Waiting {seconds} s.")
            else:
                give_up_at = give_up_at or time.monotonic() + client.retry_seconds
                repeatable = idempotent or method == "GET"
                if not (repeatable and _is_temporary(client, error) and time.monotonic() + seconds <= give_up_at):
                    raise
        yield Pause(seconds)


def _is_temporary(client: BaseClient[Any], error: GroundscoreError) -> bool:
    """Whether an error may be a passing outage, such as a restart."""
    if error.status is not None or not isinstance(error, Unavailable):
        return error.status in (502, 503, 504)
    # An address that has never answered is more likely wrong than restarting, unless it took the request.
    nobody_there = isinstance(error, Timeout) or isinstance(error.__cause__, httpx2.ConnectError | httpx2.ProxyError)
    return client.service_restarts and (client.has_answered or not nobody_there)


class _FullQueue:
    """Times the wait for a full queue, and raises `Stalled` if the queue does not move.

    A refusal counts the items that are waiting, so it stays the same only if none is being judged.
    """

    def __init__(self) -> None:
        self._last_detail, self._waited = "", 0

    def count_wait(self, refusal: GroundscoreError, seconds: int) -> None:
        if refusal.detail != self._last_detail:
            self._last_detail, self._waited = refusal.detail, 0
        if self._waited >= STALLED_SECONDS:
            detail = f"{refusal.detail} That has not changed in {STALLED_SECONDS // 60} minutes."
            raise Stalled(detail, code=refusal.code, values=refusal.values, status=429, retry_after=seconds) from None
        self._waited += max(seconds, 1)


def get(client: BaseClient[Any], path: str, shape: type[T], /, **query: Any) -> Steps[T]:
    """GET any route, and read the reply as `shape`. Keyword arguments are query parameters."""
    return decode((yield from request(client, "GET", path, query=query)), shape)


def send(client: BaseClient[Any], method: str, path: str, body: object, shape: type[T], /, **query: Any) -> Steps[T]:
    """Send a body to any route, and read the reply as `shape`. Keyword arguments are query parameters."""
    return decode((yield from request(client, method, path, body, query)), shape)


def post(client: BaseClient[Any], path: str, body: object, shape: type[T], /, **query: Any) -> Steps[T]:
    """POST to any route, and read the reply as `shape`. Keyword arguments are query parameters."""
    return (yield from send(client, "POST", path, body, shape, **query))


def submit(client: BaseClient[Any], path: str, body: object, shape: type[T], /) -> Steps[T]:
    """POST with an idempotency key, which makes it safe to repeat until the service answers."""
    return decode((yield from request(client, "POST", path, body, idempotent=True)), shape)


class Pages(Generic[T]):
    """A reader's place in a paged list."""

    def __init__(self, client: BaseClient[Any], path: str, shape: type[T], query: Mapping[str, Any]) -> None:
        self._client, self._path, self._query = client, path, {"limit": limits.PAGE_SIZE, **query}
        self._shape: Any = Page[shape]  # type: ignore[valid-type]
        self.has_more = True

    def next_page(self) -> Steps[list[T]]:
        page: Page[Any] = yield from get(self._client, self._path, self._shape, **self._query)
        self.has_more = page.has_more
        if page.has_more:
            self._query["after"] = page.data[-1].id
        return page.data

    def rest(self) -> Steps[list[T]]:
        entries = []
        while self.has_more:
            entries += yield from self.next_page()
        return entries
