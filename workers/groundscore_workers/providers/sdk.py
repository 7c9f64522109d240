"""What the two SDKs' clients have in common.

Calls go through the clients' public `post`, with a body that is already encoded. The typed methods, such as
`chat.completions.create`, walk through every value of a request and build a model of every value of its reply.
"""

import os
import ssl
from functools import cache
from typing import Any

import httpx2

# The SDKs deep-copy the default of each request option that is left out, and make a key that they never send.
SPELLED_OUT: Any = {"params": {}, "headers": {}, "max_retries": 0, "timeout": None, "idempotency_key": ""}

# These describe this machine to the provider.
PLATFORM_HEADERS = [f"X-Stainless-{name}" for name in ("OS", "Arch", "Runtime", "Runtime-Version")]


@cache
def tls_context() -> ssl.SSLContext:
    """The TLS context that all clients share.

    Loading the certificates is most of the work of making a client, and each look at a batch makes one.
    """
    return httpx2.create_ssl_context()


def headers_named_in(variable: str) -> list[str]:
    """The headers that an SDK reads from a variable such as OPENAI_CUSTOM_HEADERS, and would send to any address."""
    return [line.partition(":")[0].strip() for line in os.environ.get(variable, "").split("\n") if ":" in line]
