"""The CLI's way to the API: a team's service if GROUNDSCORE_URL is set, and otherwise the embedded one."""

import os
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import httpx2
import msgspec

from groundscore_cli.embedded.attach import attach
from groundscore_cli.embedded.state import ready_service
from groundscore_cli.exits import BAD_INPUT, INCOMPLETE, Failure, failure_of
from groundscore_cli.output import err, warn
from groundscore_schemas import limits
from groundscore_schemas.common import Page
from groundscore_schemas.errors import GroundscoreError, Problem
from groundscore_store.settings import load_settings

T = TypeVar("T")

_PATIENCE_SECONDS = 60
_STALLED_SECONDS = 600
_BROKEN_OFF = "The download broke off: some of its text was erased, the key was revoked, or the service stopped."
_ALREADY_RUNNING = "The embedded service was already running, and keeps the environment that it was started with."


class Api:
    """Keyword arguments are query parameters, left out where they are None."""

    def __init__(self, http: httpx2.Client, embedded: bool = False) -> None:
        self.http = http
        self.embedded = embedded
        self._has_answered = False

    def get(self, path: str, shape: type[T], /, **query: Any) -> T:
        return msgspec.json.decode(self.request("GET", path, query=query).content, type=shape)

    def post(self, path: str, body: object, shape: type[T], /, **query: Any) -> T:
        return self.send("POST", path, body, shape, **query)

    def submit(self, path: str, body: object, shape: type[T], /) -> T:
        """POST with an idempotency key, which makes it safe to repeat until the service answers."""
        return msgspec.json.decode(self.request("POST", path, body, idempotent=True).content, type=shape)

    def cancel(self, *run_ids: str) -> None:
        """For a command that is giving up. A run that has ended, or a lost service, is no further error."""
        for run_id in run_ids:
            with suppress(Failure):
                self.request("POST", f"/v1/runs/{run_id}/cancel")
                err.print(f"Cancelled {run_id}.")

    @contextmanager
    def cancelling_on_interrupt(self, *run_ids: str) -> Iterator[None]:
        """Otherwise the runs would go on spending."""
        try:
            yield
        except KeyboardInterrupt:
            self.cancel(*run_ids)
            raise

    def send(self, method: str, path: str, body: object, shape: type[T], /, **query: Any) -> T:
        """`body` is sent as it is if it is bytes, and otherwise as JSON."""
        return msgspec.json.decode(self.request(method, path, body, query).content, type=shape)

    def each(self, path: str, shape: type[T], /, **query: Any) -> Iterator[T]:
        """Every entry of a paged list."""
        while True:
            page: Page[Any] = self.get(path, Page[shape], limit=limits.PAGE_SIZE, **query)  # type: ignore[valid-type]
            yield from page.data
            if not page.has_more:
                return
            query["after"] = page.data[-1].id

    @contextmanager
    def stream(self, path: str, /, **query: Any) -> Iterator[httpx2.Response]:
        try:
            with self.http.stream("GET", path, params=_given(query)) as response:
                if response.is_error:
                    response.read()
                    raise _refusal(response)
                try:
                    yield response
                except httpx2.RemoteProtocolError:
                    raise Failure(_BROKEN_OFF, INCOMPLETE) from None
        except httpx2.TransportError as error:
            raise self._unreachable(error) from None

    def download(self, path: str, target: Path, /, **query: Any) -> None:
        """The target appears only once it is whole."""
        if not target.parent.is_dir():
            raise Failure(f"There is no folder {target.parent}.")
        partial = target.with_name(f".{target.name}.partial")
        try:
            with self.stream(path, **query) as response, partial.open("wb") as file:
                file.writelines(response.iter_bytes())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        idempotent: bool = False,
    ) -> httpx2.Response:
        """Waits out a 429 while the queue moves. A GET, or a POST that is `idempotent` by key, waits out a restart."""
        content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        sent = {**({"Idempotency-Key": uuid.uuid4().hex} if idempotent else {}), **(headers or {})}
        if not isinstance(body, bytes | None):
            sent["Content-Type"] = "application/json"
        repeatable, deadline = idempotent or method == "GET", time.monotonic() + _PATIENCE_SECONDS
        last_cause, waited = "", 0
        while True:
            patient = repeatable and time.monotonic() < deadline
            try:
                response = self.http.request(method, path, content=content, params=_given(query or {}), headers=sent)
            except httpx2.TransportError as error:
                if self.embedded or not (patient and self._has_answered):
                    raise self._unreachable(error) from None
                time.sleep(1)
                continue
            self._has_answered = True
            if response.is_success:
                return response
            pause = response.headers.get("retry-after", "")
            if not ((response.status_code == 429 and pause) or (response.status_code in (502, 503, 504) and patient)):
                raise _refusal(response)
            seconds = int(pause) if pause.isdigit() else 1
            if response.status_code == 429:
                # The refusal counts the items that are waiting, so it stays the same only if none is being judged.
                cause = _refusal(response).message
                last_cause, waited = cause, waited if cause == last_cause else 0
                if waited >= _STALLED_SECONDS:
                    raise Failure(f"{cause} That has not changed in {_STALLED_SECONDS // 60} minutes.", INCOMPLETE)
                waited += max(seconds, 1)
                warn(f"{cause} Waiting {pause} s.")
            time.sleep(seconds)

    def _unreachable(self, error: Exception) -> Failure:
        if self.embedded:
            log = load_settings().data_path / "service.log"
            said = log.read_text(errors="replace")[-2000:] if log.exists() else ""
            return Failure(f"The embedded service stopped.\n{said}".strip(), INCOMPLETE)
        address = self.http.base_url.copy_with(userinfo=b"")
        return Failure(f"Lost or could not reach the service at {address}: {error}", INCOMPLETE)


@contextmanager
def connect() -> Iterator[Api]:
    url, key = os.environ.get("GROUNDSCORE_URL"), os.environ.get("GROUNDSCORE_API_KEY", "").strip()
    embedded = not url
    already_running = embedded and ready_service(load_settings().data_path)
    with ExitStack() as stack:
        if not url:
            service = stack.enter_context(attach(load_settings()))
            url, key = service.url, key or service.key
        elif not url.startswith(("http://", "https://")):
            raise Failure("GROUNDSCORE_URL must start with http:// or https://.")
        if not (key and key.isascii() and key.isprintable()):
            raise Failure("Set GROUNDSCORE_API_KEY to a key of the service at GROUNDSCORE_URL.")
        http = httpx2.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx2.Timeout(limits.WAIT_SECONDS + 30, connect=10),
            trust_env=not embedded,  # The embedded service's key must not go through a proxy.
        )
        try:
            yield Api(stack.enter_context(http), embedded)
        except Failure as failure:
            if already_running and failure.exit_code == BAD_INPUT and "provider" in failure.message:
                raise Failure(f"{failure.message}\n{_ALREADY_RUNNING}") from None
            raise


def segment(text: str) -> str:
    """What a user typed, as one segment of a path."""
    return quote(text, safe="").replace(".", "%2E")


def _given(query: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in query.items() if value is not None}


def _refusal(response: httpx2.Response) -> Failure:
    try:
        problem = msgspec.json.decode(response.content, type=Problem)
        failure = failure_of(GroundscoreError(problem.detail, problem.errors))
    except msgspec.DecodeError:
        failure = Failure(f"The service answered {response.status_code} {response.reason_phrase}.")
    failure.exit_code = INCOMPLETE if response.is_server_error else BAD_INPUT
    return failure
