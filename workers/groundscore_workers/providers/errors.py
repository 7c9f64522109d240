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
from groundscore_schemas.messages import Message, coded
from groundscore_workers.providers.wire import AttemptFailed, Response

_LONGEST_WAIT = 600


class _Error(NamedTuple):
    """A provider's error, whatever shape it came in.

    `names` are its type and its codes. `details` are as Google gives them.
    """

    names: frozenset[str]
    message: str
    details: list[dict[str, Any]]


class _ErrorPattern(NamedTuple):
    """One kind of error, known by any of its `names` or by how its message opens."""

    names: set[str]
    openings: tuple[str, ...] = ()

    def fits(self, error: _Error) -> bool:
        return bool(self.names & error.names) or error.message.startswith(self.openings)


_NO_CREDIT = _ErrorPattern(
    {
        *("insufficient_quota", "credit_balance_exhausted", "billing_not_active", "billing_hard_limit_reached"),
        *("billing_error", "contract_spend_limit_reached", "enforced_spend_limit_reached"),
        *("organization_spend_limit_exceeded", "project_spend_limit_exceeded"),
    },
    ("Your credit balance is too low", "You have reached your specified"),
)
_BAD_KEY = _ErrorPattern({"invalid_api_key", "API_KEY_INVALID"}, ("API key not valid", "Please pass a valid API key"))
_NO_MODEL = _ErrorPattern({"model_not_found"}, ("Model Not Exist",))
_BAD_SETTING = _ErrorPattern(
    {"unsupported_parameter", "unsupported_value", "inference_geo_required", "organization_on_hold"}
)
_FILTERED = _ErrorPattern({"content_filter", "content_policy_violation", "invalid_prompt"})
_TOO_LONG = _ErrorPattern(
    {"context_length_exceeded", "exceed_context_size_error", "request_too_large"},
    ("prompt is too long", "This model's maximum context length", "The input token count"),
)
_OUT_OF_TOKENS = _ErrorPattern(set(), ("Could not finish the message because max_tokens",))

CUT_SHORT = coded("reply_cut_short", "cut its reply short")


def failure_of(response: Response) -> AttemptFailed:
    """The failure that an error response stands for."""
    status, error = response.status, _parse(response.body)
    http, wait = coded("http_status", "(HTTP {number})", number=status), _retry_after(response, error)
    if cause := _needs_operator(status, error):
        # A refusal of a key may quote a part of it.
        return AttemptFailed("unavailable", cause.followed_by(http), message="" if status == 401 else error.message)
    if wait is not None and wait > _LONGEST_WAIT:
        message = coded(
            "long_wait_asked", "asks for no calls for {minutes} minutes {http}", minutes=round(wait / 60), http=http
        )
        return AttemptFailed("unavailable", message)
    if status in (400, 413) and _TOO_LONG.fits(error):
        message = coded("prompt_too_long", "found the prompt too long {http}; lower the judge's `window`", http=http)
        return AttemptFailed("rejected", message)
    if status == 400 and _FILTERED.fits(error):
        message = coded("prompt_filtered", "stopped the prompt in its content filter {http}", http=http)
        return AttemptFailed("rejected", message)
    if status == 400 and _OUT_OF_TOKENS.fits(error):
        return AttemptFailed("truncated", CUT_SHORT)
    advice = response.headers.get("x-should-retry")
    is_transient = status in (408, 409, 429) or status >= 500
    may_retry = advice == "true" or (advice != "false" and is_transient)
    if not may_retry:
        message = coded("request_rejected", "rejected the request {http}", http=http)
        return AttemptFailed("rejected", message, None, error.message, (status, error.names))
    if status in (429, 529):
        message = coded("provider_overloaded", "was over its rate limit or overloaded {http}", http=http)
        return AttemptFailed("throttled", message, wait, error.message)
    return AttemptFailed("server_error", coded("provider_error", "failed {http}", http=http), wait)


def explained(failure: AttemptFailed, user_text: str, key: str | None) -> Message:
    """The failure's cause, followed by the provider's own words without any user text or key."""
    words = cleaned(failure.message, user_text, key) if failure.message else ""
    if not words:
        return failure.cause
    return failure.cause.followed_by(coded("provider_said", ', saying "{words}"', words=words))


def pause_reason(provider: str, cause: Message) -> Message:
    return coded(
        "provider_unavailable",
        "The provider {provider!r} {cause}. Resume the run once that is fixed.",
        provider=provider,
        cause=cause,
    )


def failed_alike(cause: Message) -> Message:
    return coded("first_calls_failed", "failed all of the run's first calls alike: it {cause}", cause=cause)


def connection_failure(error: BaseException) -> AttemptFailed:
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            message = coded(
                "untrusted_certificate",
                "has a certificate that is not trusted. If an authority of your own signed it, set SSL_CERT_FILE",
            )
            return AttemptFailed("unavailable", message)
        cause = cause.__cause__ or cause.__context__
    message = coded("provider_unreachable", "could not be reached, or dropped the connection")
    return AttemptFailed("disconnected", message, kind=("disconnected",))


def _needs_operator(status: int, error: _Error) -> Message | None:
    if status == 402 or (status in (400, 403, 429) and (_NO_CREDIT.fits(error) or _is_daily_quota(error))):
        return coded("provider_quota_used_up", "says that the account's quota or credit is used up")
    if status in (400, 403) and _NO_MODEL.fits(error):
        return coded("provider_model_not_allowed", "has no such model, or the key may not use it")
    if status in (401, 403) or (status == 400 and _BAD_KEY.fits(error)):
        return coded("provider_key_refused", "refused the API key")
    if status in (404, 405) or 300 <= status < 400:
        return coded("provider_model_not_found", "has no such model, or its base URL is wrong")
    if status == 400 and _BAD_SETTING.fits(error):
        return coded("provider_settings_refused", "does not take calls with these settings")
    return None


def _is_daily_quota(error: _Error) -> bool:
    violations = (each for detail in error.details for each in _objects(detail.get("violations")))
    return any("PerDay" in str(violation.get("quotaId")) for violation in violations)


def _parse(body: bytes) -> _Error:
    """The error in a response's body.

    Gemini wraps its error in a list, vLLM may leave out the `error` around it, and Ollama's may be a string.
    """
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
