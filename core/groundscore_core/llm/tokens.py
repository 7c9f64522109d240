"""Token counts without a tokenizer, for windows, rate limits, budgets and estimates. Bills use the provider's own."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from groundscore_core.llm.prices import Usage
from groundscore_schemas.judges import Effort

# For each effort: the reasoning tokens that an estimate assumes, and those that the output cap leaves room for.
_REASONING: dict[Effort | None, tuple[int, int]] = {
    None: (0, 2_000),
    "none": (0, 0),
    "minimal": (0, 1_000),
    "low": (300, 4_000),
    "medium": (1_000, 8_000),
    "high": (3_000, 16_000),
    "xhigh": (6_000, 32_000),
    "max": (10_000, 48_000),
}


def count_tokens(text: str) -> int:
    """About one for four ASCII characters, and one for a Chinese character."""
    extra_bytes = 0 if text.isascii() else len(text.encode()) - len(text)
    return len(text) // 4 + extra_bytes * 2 // 5 + 1


class Prompt(NamedTuple):
    """One structured call. `reply_tokens` is the reply's usual length.

    `exact_schema` gives a dearer schema that leaves no room for a wrong reply, for the attempts after one.
    """

    system: str
    user: str
    schema: dict[str, Any]
    reply_tokens: int
    exact_schema: Callable[[], dict[str, Any]] | None = None

    def expected_usage(self, effort: Effort | None) -> Usage:
        sent = count_tokens(self.system) + count_tokens(self.user) + len(msgspec.json.encode(self.schema)) // 4
        return Usage(sent, self.reply_tokens + _REASONING[effort][0])

    def output_cap(self, effort: Effort | None) -> int:
        return 3 * self.reply_tokens + 200 + _REASONING[effort][1]
