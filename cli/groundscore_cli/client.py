"""The CLI's way to the API: a team's service if GROUNDSCORE_URL is set, and otherwise the embedded one."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx2

from groundscore import Client, GroundscoreError, Unavailable, Unreachable, gates, runs
from groundscore.calls import segment as segment
from groundscore.calls import without_none
from groundscore.errors import error_of
from groundscore.steps import method
from groundscore_application.config.settings import load_settings
from groundscore_cli.embedded.attach import attach
from groundscore_cli.embedded.local_auth import LocalAuth
from groundscore_cli.embedded.state import ready_service
from groundscore_cli.exits import INCOMPLETE, Failure, failure_of
from groundscore_cli.output import note, warn
from groundscore_schemas import limits

_BROKEN_OFF = "The download broke off: some of its text was erased, the key was revoked, or the service stopped."
_ALREADY_RUNNING = "The embedded service was already running, and keeps the environment that it was started with."
_SET_BY_ENVIRONMENT = {
    *("no_provider", "provider_not_configured", "provider_without_profile", "bad_provider_settings"),
    *("unreadable_providers_file", "no_destination", "destination_not_configured", "destination_without_keys"),
}


class Api(Client):
    """The Python client, with its warnings printed in the terminal, and with downloads."""

    cancel_quietly = method(runs.cancel_quietly)
    find_policy = method(gates.find_policy)

    def __init__(self, url: str, key: str, embedded: bool = False) -> None:
        # The embedded service's key must not go through a proxy.
        super().__init__(url, key, timeout=limits.WAIT_SECONDS + 30, trust_env=not embedded)
        self.embedded, self.service_restarts = embedded, not embedded

    def warn(self, message: str) -> None:
        warn(message)

    def inform(self, message: str) -> None:
        note(message)

    def no_reply(self, error: httpx2.RequestError) -> Unavailable:
        if not self.embedded:
            return super().no_reply(error)
        log = load_settings().data_path / "service.log"
        logged = log.read_text(errors="replace")[-2000:] if log.exists() else ""
        return Unreachable(f"The embedded service stopped.\n{logged}".strip())

    @contextmanager
    def cancelling_on_interrupt(self, *run_ids: str) -> Iterator[None]:
        """Cancel these runs on Ctrl-C, since they would otherwise go on spending."""
        try:
            yield
        except KeyboardInterrupt:
            for run_id in run_ids:
                self.cancel_quietly(run_id)
            raise

    @contextmanager
    def stream(self, path: str, /, **query: Any) -> Iterator[httpx2.Response]:
        """GET a route whose reply is read a block at a time."""
        try:
            with self.http.stream("GET", path, params=without_none(query)) as response:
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
        """Save a route's reply as a file, which appears only once it is whole."""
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
    """Give a client of the service, and keep the embedded service running meanwhile if that is the one in use."""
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
