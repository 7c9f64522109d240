"""The CLI's way to the API: a team's service if GROUNDSCORE_URL is set, and otherwise the embedded one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx2

from groundscore import Client, GroundscoreError, Unavailable, Unreachable, gates, runs
from groundscore.calls import given
from groundscore.calls import segment as segment
from groundscore.errors import error_of
from groundscore.steps import method
from groundscore_cli.embedded.attach import attach
from groundscore_cli.embedded.local_auth import LocalAuth
from groundscore_cli.embedded.state import ready_service
from groundscore_cli.exits import INCOMPLETE, Failure, failure_of
from groundscore_cli.output import err, printable, warn
from groundscore_schemas import limits
from groundscore_store.settings import load_settings

_BROKEN_OFF = "The download broke off: some of its text was erased, the key was revoked, or the service stopped."
_ALREADY_RUNNING = "The embedded service was already running, and keeps the environment that it was started with."
_SET_BY_ENVIRONMENT = {
    *("no_provider", "provider_not_configured", "provider_without_profile", "bad_provider_settings"),
    *("unreadable_providers_file", "no_destination", "destination_not_configured", "destination_without_keys"),
}


class Api(Client):
    """The client, speaking to the terminal, and with downloads."""

    abandon = method(runs.abandon)
    find_policy = method(gates.find_policy)

    def __init__(self, url: str, key: str, embedded: bool = False) -> None:
        # The embedded service's key must not go through a proxy.
        super().__init__(url, key, timeout=limits.WAIT_SECONDS + 30, trust_env=not embedded)
        self.embedded, self.service_restarts = embedded, not embedded

    def warn(self, message: str) -> None:
        warn(message)

    def inform(self, message: str) -> None:
        err.print(printable(message))

    def no_reply(self, error: httpx2.RequestError) -> Unavailable:
        if not self.embedded:
            return super().no_reply(error)
        log = load_settings().data_path / "service.log"
        said = log.read_text(errors="replace")[-2000:] if log.exists() else ""
        return Unreachable(f"The embedded service stopped.\n{said}".strip())

    @contextmanager
    def cancelling_on_interrupt(self, *run_ids: str) -> Iterator[None]:
        """Otherwise the runs would go on spending."""
        try:
            yield
        except KeyboardInterrupt:
            for run_id in run_ids:
                self.abandon(run_id)
            raise

    @contextmanager
    def stream(self, path: str, /, **query: Any) -> Iterator[httpx2.Response]:
        try:
            with self.http.stream("GET", path, params=given(query)) as response:
                if response.is_error:
                    response.read()
                    raise error_of(response)
                try:
                    yield response
                except httpx2.RemoteProtocolError:
                    raise Failure(_BROKEN_OFF, INCOMPLETE) from None
        except httpx2.TransportError as error:
            raise self.no_reply(error) from None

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


@contextmanager
def connect() -> Iterator[Api]:
    url, key = os.environ.get("GROUNDSCORE_URL"), os.environ.get("GROUNDSCORE_API_KEY", "").strip()
    embedded = not url
    already_running = embedded and ready_service(load_settings().data_path)
    with ExitStack() as stack:
        url = url or stack.enter_context(attach(load_settings())).url
        local = LocalAuth(load_settings().data_path) if embedded and not key else None
        try:
            api = stack.enter_context(Api(url, local.key if local else key, embedded))
            if local:
                api.http.auth = local
            yield api
        except GroundscoreError as error:
            if already_running and error.code in _SET_BY_ENVIRONMENT:
                raise Failure(f"{failure_of(error).message}\n{_ALREADY_RUNNING}") from None
            raise
