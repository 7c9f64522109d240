"""How a command signs its requests to the embedded service."""

import fcntl
from collections.abc import Generator
from http import HTTPStatus
from pathlib import Path

import httpx2

from groundscore_cli.embedded.locks import lock_file
from groundscore_cli.embedded.state import LOCAL_KEY


class LocalAuth(httpx2.Auth):
    """Sends the data folder's key with each request, and makes a new one if that was revoked.

    That is no way round a revocation: whoever can read the data folder owns the database anyway.
    """

    def __init__(self, data: Path) -> None:
        self._data = data
        try:
            self.key = (data / LOCAL_KEY).read_text()
        except FileNotFoundError:
            self.key = self._renewed()

    def auth_flow(self, request: httpx2.Request) -> Generator[httpx2.Request, httpx2.Response, None]:
        if (yield self._signed(request)).status_code == HTTPStatus.UNAUTHORIZED:
            self.key = self._renewed()
            yield self._signed(request)

    def _signed(self, request: httpx2.Request) -> httpx2.Request:
        request.headers["Authorization"] = f"Bearer {self.key}"
        return request

    def _renewed(self) -> str:
        # These load the application, which a command seldom needs.
        from groundscore_cli.embedded.local_key import valid_local_key
        from groundscore_cli.operator import on_database

        # Commands that find it revoked together make one key between them.
        with lock_file(self._data / "local-key.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return on_database(lambda db: valid_local_key(db, self._data))
