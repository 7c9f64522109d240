"""Checking one answer while the caller waits."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from groundscore import calls
from groundscore.base import BaseClient
from groundscore.decoding import decode
from groundscore.encoding import plain
from groundscore.errors import GroundscoreError, Unavailable
from groundscore.results import Check
from groundscore.steps import Steps
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.responses import ResponseFormat

_TEXT_FIELDS = ("text", "content", "blocks", "parts", "message", "response")


class CheckSettings(TypedDict, total=False):
    """The other fields of `POST /v1/check`. With `format`, the answer is that vendor's own response."""

    judge: str | None
    monitor: str | None
    reading: ReadingOptions | Mapping[str, Any]
    format: ResponseFormat | None
    id: str | int | None
    citations: Sequence[object] | None
    tags: Mapping[str, str | int | bool] | None
    abstained: bool | None
    should_abstain: bool | None
    reference: str | None


def check(
    client: BaseClient[Any],
    answer: object,
    sources: object,
    question: object = None,
    *,
    timeout: float | None = None,
    fail_open: bool | None = None,
    **settings: Unpack[CheckSettings],
) -> Steps[Check]:
    """Judge whether the sources support an answer. `timeout` and `fail_open` are by default the client's.

    The answer and the question are text, or chat messages. Each source is text, a dict or a framework's document.
    """
    calls.refuse_unknown(settings, CheckSettings)
    answer, sources = plain(answer), plain(sources)
    body = {
        **settings,
        "response" if settings.get("format") else "answer": answer,
        "sources": [sources] if isinstance(sources, str | dict) else sources,
        "question": plain(question),
    }
    built = calls.build_request(client, "POST", "/v1/check", calls.without_none(body), timeout=timeout)
    try:
        # Sent only once: someone is waiting, and a repeat would be paid for and monitored twice.
        return decode((yield from calls.send_once(client, built)), Check)
    except GroundscoreError as error:
        may_fail_open = client.fail_open if fail_open is None else fail_open
        # Without the answer's text there is no `repaired` to give, and an empty one would be shown in its place.
        if not (may_fail_open and _is_outage(error)) or (text := _text_of(answer)) is None:
            raise
        client.warn(f"An answer was let through unchecked. {error.detail}")
        return Check(passed=False, score=None, failures=[], repaired=text, statements=[], unchecked_reason=error.detail)


def assert_grounded(
    client: BaseClient[Any],
    answer: object,
    sources: object,
    question: object = None,
    *,
    timeout: float | None = None,
    **settings: Unpack[CheckSettings],
) -> Steps[Check]:
    """Check an answer, and raise an AssertionError that explains each failure. It never fails open."""
    __tracebackhide__ = True
    result = yield from check(client, answer, sources, question, timeout=timeout, fail_open=False, **settings)
    if not result.passed:
        raise AssertionError(result.explain())
    return result


def _is_outage(error: GroundscoreError) -> bool:
    """Whether a check may fail open on this error. A 4xx, such as a bad key, would turn the guardrail off unnoticed."""
    return isinstance(error, Unavailable) if error.status is None else error.status >= 500


def _text_of(answer: Any) -> str | None:
    """The text of a string, of a message, or of a conversation's last message."""
    if isinstance(answer, list) and answer:
        return _text_of(answer[-1])
    if not isinstance(answer, dict):
        return answer if isinstance(answer, str) else None
    content = next((answer[name] for name in _TEXT_FIELDS if answer.get(name) is not None), None)
    if not isinstance(content, list):
        return _text_of(content)
    # Reasoning and tool calls stand among a message's parts, and are not for the reader.
    texts = [_text_of(part) for part in content if not isinstance(part, dict) or _is_text_part(part)]
    return "".join(filter(None, texts)) or None


def _is_text_part(part: dict[str, Any]) -> bool:
    return part.get("type", part.get("block_type", "text")) in ("text", "output_text") and not part.get("thought")
