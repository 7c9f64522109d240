"""What both clients hold: the address, the key and the settings."""

import logging
import os
import ssl
from typing import ClassVar, Generic, TypeVar, cast

import httpx2

from groundscore.errors import BadConfiguration, Timeout, Unavailable, Unreachable

Http = TypeVar("Http", bound=httpx2.Client | httpx2.AsyncClient)

_CONNECT_SECONDS = 10

log = logging.getLogger("groundscore")


class BaseClient(Generic[Http]):
    """The settings and the HTTP client that `Client` and `AsyncClient` both have."""

    _http_class: ClassVar[type[httpx2.Client | httpx2.AsyncClient]]

    # Whether a lost connection may be a restart, and so is worth waiting out.
    service_restarts = True

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        timeout: float = 60,
        fail_open: bool = False,
        retry_seconds: float = 60,
        verify: ssl.SSLContext | bool = True,
        trust_env: bool = True,
    ) -> None:
        """Make a client of the service at `url`. By default that is GROUNDSCORE_URL, and the key GROUNDSCORE_API_KEY.

        `timeout` is the seconds to wait for each reply, and `retry_seconds` is how long an outage is waited out.
        With `fail_open`, a check that the service could not make gives an unchecked result in place of an error.
        `verify` and `trust_env` are httpx's settings for certificates and proxies.
        """
        __tracebackhide__ = True  # pytest prints each frame's arguments, and here one is the key.
        url = os.environ.get("GROUNDSCORE_URL", "") if url is None else url
        api_key = (os.environ.get("GROUNDSCORE_API_KEY", "") if api_key is None else api_key).strip()
        # Neither message quotes its value: a key may have been given as the address.
        if not url:
            raise BadConfiguration("Set GROUNDSCORE_URL to the service's address, or give `url`.", code="no_url")
        if not _is_address(url):
            raise BadConfiguration("GROUNDSCORE_URL must start with http:// or https://, and a host.", code="bad_url")
        if not (api_key and api_key.isascii() and api_key.isprintable()):
            raise BadConfiguration("Set GROUNDSCORE_API_KEY to a key of the service at GROUNDSCORE_URL.", code="no_key")
        http = self._http_class(
            base_url=url,
            headers={"Authorization": f"Bearer {api_key}"},
            timeout=timeouts(timeout),
            verify=verify,
            trust_env=trust_env,
        )
        self.http = cast(Http, http)
        self.url = str(http.base_url.copy_with(userinfo=b""))
        self.timeout, self.fail_open, self.retry_seconds = timeout, fail_open, retry_seconds
        self.has_answered = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r})"

    def warn(self, message: str) -> None:
        log.warning("%s", message)

    def inform(self, message: str) -> None:
        log.info("%s", message)

    def no_reply(self, error: httpx2.RequestError) -> Unavailable:
        """The error to raise for a request that got no reply."""
        values = {"url": self.url}
        if isinstance(error, httpx2.TimeoutException):
            return Timeout(f"The service at {self.url} did not answer in time.", code="timeout", values=values)
        detail = f"Lost or could not reach the service at {self.url}: {str(error) or type(error).__name__}"
        return Unreachable(detail, code="unreachable", values=values)


def timeouts(seconds: float) -> httpx2.Timeout:
    return httpx2.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))


def _is_address(text: str) -> bool:
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        return False
    return url.scheme in ("http", "https") and bool(url.host)
