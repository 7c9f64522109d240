"""What the two SDKs' clients have in common. Left alone, they take more CPU than all the rest of judging an answer."""

from functools import cached_property
from typing import Any

import httpx2

# The SDKs deep-copy the default of each request option that is left out, and make a key that they never send.
SPELLED_OUT: Any = {"params": {}, "headers": {}, "max_retries": 0, "timeout": None, "idempotency_key": ""}


class LeanClient:
    """Goes before an SDK's client class. Our calls to a URL differ only in their bodies, so the rest is built once.

    `_build_request` is private, but the SDKs have no public way to send a prepared request, and their public hook,
    the HTTP client's `build_request`, comes after they have merged the headers and parsed the URL. A test fails if an
    SDK stops calling it, or would itself have sent anything else.
    """

    @cached_property
    def _built(self) -> dict[str, httpx2.Request]:
        return {}

    def _build_request(self, options: Any, **details: Any) -> httpx2.Request:
        first = self._built.get(options.url)
        if first is None:
            first = self._built[options.url] = super()._build_request(options, **details)  # type: ignore[misc]
            del first.headers["content-length"]
        return httpx2.Request(
            first.method, first.url, headers=first.headers, content=options.content, extensions=first.extensions
        )

    def platform_headers(self) -> dict[str, str]:
        return {}  # They describe this machine to the provider.
