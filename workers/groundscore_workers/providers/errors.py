"""What a provider's error means. Retry policy lives in retries.py.

An error is classed by its status, type and code. Its message can quote the prompt, so only the start of it is read,
and only for errors that a provider gives no code of their own.
"""

import re
import ssl
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import msgspec

from groundscore_core.llm.cleaning import cleaned
from groundscore_workers.providers.wire import AttemptFailed, Response

_LONGEST_WAIT = 600


class _Error(NamedTuple):
    """`names` are its type and its codes. `details` are as Google gives them."""

    names: frozenset[str]
    message: str
    details: list[dict[str, Any]]


class _Meaning(NamedTuple):
    names: set[str]
    openings: tuple[str, ...] = ()

    def fits(self, error: _Error) -> bool:
        return bool(self.names & error.names) or error.message.startswith(self.openings)


_NO_CREDIT = _Meaning(
    {
        *("insufficient_quota", "credit_balance_exhausted", "billing_not_active", "billing_hard_limit_reached"),
        *("billing_error", "contract_spend_limit_reached", "enforced_spend_limit_reached"),
        *("organization_spend_limit_exceeded", "project_spend_limit_exceeded"),
    },
    ("Your credit balance is too low", "You have reached your specified"),
)
_BAD_KEY = _Meaning({"invalid_api_key", "API_KEY_INVALID"}, ("API key not valid", "Please pass a valid API key"))
_NO_MODEL = _Meaning({"model_not_found"}, ("Model Not Exist",))
_BAD_SETTING = _Meaning(
    {"unsupported_parameter", "unsupported_value", "inference_geo_required", "organization_on_hold"}
)
_FILTERED = _Meaning({"content_filter", "content_policy_violation", "invalid_prompt"})
_TOO_LONG = _Meaning(
    {"context_length_exceeded", "exceed_context_size_error", "request_too_large"},
    ("prompt is too long", "This model's maximum context length", "The input token count"),
)
_CUT_SHORT = _Meaning(set(), ("Could not finish the message because max_tokens",))


def failure_of(response: Response) -> AttemptFailed:
    status, error = response.status, _parse(response.body)
    http, wait = f"(HTTP {status})", _retry_after(response, error)
    if cause := _needs_operator(status, error):
        # A refusal of a key may quote a part of it.
        return AttemptFailed("unavailable", f"{cause} {http}", message="" if status == 401 else error.message)
    if wait is not None and wait > _LONGEST_WAIT:
        return AttemptFailed("unavailable", f"asks for no calls for {wait / 60:.0f} minutes {http}")
    if status in (400, 413) and _TOO_LONG.fits(error):
        return AttemptFailed("rejected", f"found the prompt too long {http}; lower the judge's `window`")
    if status == 400 and _FILTERED.fits(error):
        return AttemptFailed("rejected", f"stopped the prompt in its content filter {http}")
    if status == 400 and _CUT_SHORT.fits(error):
        return AttemptFailed("truncated", "cut its reply short")
    advice = response.headers.get("x-should-retry")
    if advice == "false" or not (advice == "true" or status in (408, 409, 429) or status >= 500):
        return AttemptFailed("rejected", f"rejected the request {http}", None, error.message, (status, error.names))
    if status in (429, 529):
        return AttemptFailed("throttled", f"was over its rate limit or overloaded {http}", wait, error.message)
    return AttemptFailed("server_error", f"failed {http}", wait)


def explained(failure: AttemptFailed, user_text: str, key: str | None) -> str:
    """The cause, with the provider's own words."""
    words = cleaned(failure.message, user_text, key) if failure.message else ""
    return f'{failure.cause}, saying "{words}"' if words else failure.cause


def pausing_words(provider: str, cause: str) -> str:
    return f"The provider {provider!r} {cause}. Resume the run once that is fixed."


def connection_failure(error: BaseException) -> AttemptFailed:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            advice = "If an authority of your own signed it, set SSL_CERT_FILE"
            return AttemptFailed("unavailable", f"has a certificate that is not trusted. {advice}")
        cause = cause.__cause__ or cause.__context__
    return AttemptFailed("disconnected", "could not be reached, or dropped the connection", kind=("disconnected",))


def _needs_operator(status: int, error: _Error) -> str | None:
    if status == 402 or (status in (400, 403, 429) and (_NO_CREDIT.fits(error) or _is_daily_quota(error))):
        return "says that the account's quota or credit is used up"
    if status in (400, 403) and _NO_MODEL.fits(error):
        return "has no such model, or the key may not use it"
    if status in (401, 403) or (status == 400 and _BAD_KEY.fits(error)):
        return "refused the API key"
    if status in (404, 405) or 300 <= status < 400:
        return "has no such model, or its base URL is wrong"
    if status == 400 and _BAD_SETTING.fits(error):
        return "does not take calls with these settings"
    return None


def _is_daily_quota(error: _Error) -> bool:
    violations = (each for detail in error.details for each in _objects(detail.get("violations")))
    return any("PerDay" in str(violation.get("quotaId")) for violation in violations)


def _parse(body: bytes) -> _Error:
    """Gemini wraps its error in a list, vLLM may leave out the `error` around it, and Ollama's may be a string."""
    try:
        outer = next(iter(_objects(msgspec.json.decode(body))), {})
    except (ValueError, RecursionError, msgspec.DecodeError):
        outer = {}
    inner = outer.get("error", outer)
    fields = inner if isinstance(inner, dict) else {"message": inner}
    details, message = _objects(fields.get("details")), fields.get("message")
    names = [fields.get("type"), fields.get("code"), fields.get("status")]
    names += [detail.get(key) for detail in details for key in ("error_code", "reason")]
    known = frozenset(name for name in names if isinstance(name, str))
    return _Error(known, message if isinstance(message, str) else "", details)


def _objects(value: object) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _retry_after(response: Response, error: _Error) -> float | None:
    headers = response.headers
    given = [(str(detail.get("retryDelay")).removesuffix("s"), 1.0) for detail in error.details]
    for value, unit in (*given, (headers.get("retry-after-ms", ""), 0.001), (headers.get("retry-after", ""), 1)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
            return float(value) * unit
    try:
        until = parsedate_to_datetime(headers.get("retry-after", ""))
    except ValueError:
        return None
    return max(0.0, (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
