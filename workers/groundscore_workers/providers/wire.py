"""What an adapter must do, and what any provider's error means. Retry policy lives in retries.py."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, Any, Literal, NamedTuple, Protocol

from msgspec import Meta

from groundscore_core.llm.prices import Usage
from groundscore_core.llm.tokens import Prompt
from groundscore_schemas.judges import Effort

Tokens = Annotated[int, Meta(ge=0, le=10**8)]
ModelName = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00]*$")]
Outcome = Literal[
    "ok",
    "cached",
    "throttled",
    "server_error",
    "rejected",
    "unavailable",
    "timeout",
    "disconnected",
    "interrupted",
    "unreadable",
    "truncated",
    "refused",
    "invalid",
]


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Reply(NamedTuple):
    """What a response with status 200 holds."""

    outcome: Outcome
    content: str = ""
    usage: Usage | None = None
    model: str | None = None


class Adapter(Protocol):
    async def post(self, path: str, body: bytes) -> Response:
        """Send once. Raises ConnectionError if no whole response came."""

    def request(self, model: str, effort: Effort | None, prompt: Prompt, cap: int) -> tuple[str, dict[str, Any]]: ...

    def read(self, body: bytes) -> Reply: ...

    async def close(self) -> None: ...


@dataclass
class AttemptFailed(Exception):
    """`cause` is in our own words: a provider's message may quote the prompt or the key."""

    outcome: Outcome
    cause: str
    retry_after: float | None = None


_NO_CREDIT = re.compile(
    rb"insufficient_quota|credit_balance_exhausted|billing_not_active|billing_hard_limit|billing_error"
    rb"|credit balance is too low|spend(?:ing)?[ _]limit|reached your specified[a-zA-Z ]* usage limits"
    rb'|"quotaId": *"\w*PerDay',
)
_BAD_KEY = re.compile(rb"API_KEY_INVALID|API key not valid|pass a valid API key")
_BAD_SETTING = re.compile(rb"unsupported_parameter|unsupported_value|does not support the effort")
_NO_MODEL = re.compile(rb"model_not_found|Model Not Exist")
_FILTERED = re.compile(rb'"content_filter"')
_TOO_LONG = re.compile(
    rb"context[ _](?:length|size|window)|prompt is too long|Request too large|maximum number of tokens"
)
# Gemini gives its Retry-After in the body.
_RETRY_DELAY = re.compile(rb'"retryDelay": *"([0-9]{1,9}(?:\.[0-9]+)?)s"')
_LONGEST_WAIT = 600


def failure_of(response: Response) -> AttemptFailed:
    status, wait = response.status, _retry_after(response)
    if cause := _needs_operator(status, response.body):
        return AttemptFailed("unavailable", f"{cause} (HTTP {status})")
    if wait is not None and wait > _LONGEST_WAIT:
        return AttemptFailed("unavailable", f"asks for no calls for {wait / 60:.0f} minutes (HTTP {status})")
    if status < 500 and _TOO_LONG.search(response.body):
        return AttemptFailed("rejected", f"found the prompt too long (HTTP {status}); lower the judge's `window`")
    if status == 400 and _FILTERED.search(response.body):
        return AttemptFailed("rejected", "stopped the prompt in its content filter (HTTP 400)")
    advice = response.headers.get("x-should-retry")
    if advice == "false" or not (advice == "true" or status in (408, 409, 429) or status >= 500):
        return AttemptFailed("rejected", f"rejected the request (HTTP {status})")
    if status in (429, 529):
        return AttemptFailed("throttled", f"was over its rate limit or overloaded (HTTP {status})", wait)
    return AttemptFailed("server_error", f"failed (HTTP {status})", wait)


def _needs_operator(status: int, body: bytes) -> str | None:
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(body)):
        return "says that the account's quota or credit is used up"
    if status in (400, 403) and _NO_MODEL.search(body):
        return "has no such model, or the key may not use it"
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return "refused the API key"
    if status in (404, 405) or 300 <= status < 400:
        return "has no such model, or its base URL is wrong"
    if status == 400 and _BAD_SETTING.search(body):
        return "does not offer this model with this effort and reply format"
    return None


def _retry_after(response: Response) -> float | None:
    if delay := _RETRY_DELAY.search(response.body):
        return float(delay[1])
    headers = response.headers
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value := headers.get(header, "")):
            return float(value) * unit
    try:
        until = parsedate_to_datetime(headers.get("retry-after", ""))
    except ValueError:
        return None
    return max(0.0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
