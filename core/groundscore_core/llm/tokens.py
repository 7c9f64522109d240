"""Token counts without a tokenizer, for windows, rate limits, budgets and estimates. Bills use the provider's own."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from groundscore_core.llm.models import traits_of
from groundscore_core.llm.prices import Usage
from groundscore_schemas.judges import DecisionsSpec, Effort, LlmSpec

# For each effort: the reasoning tokens that an estimate assumes, and those that the output cap leaves room for.
# None is for a model of which nothing is known, and which may well reason.
_REASONING: dict[Effort | None, tuple[int, int]] = {
    None: (1_000, 4_000),
    "none": (0, 0),
    "minimal": (0, 1_000),
    "low": (300, 4_000),
    "medium": (1_000, 8_000),
    "high": (3_000, 16_000),
    "xhigh": (6_000, 32_000),
    "max": (10_000, 48_000),
}
_LARGEST_GROWN_CAP = 16_000
_SHORTEST_CACHED_PREFIX = 1_024
# The share of a server's context that a prompt may take, and how far the server's count of it may exceed ours.
WINDOW_SHARE = 0.6
_COUNTING_MARGIN = 1.25


def count_tokens(text: str) -> int:
    """Estimate a text's tokens: about one for four ASCII characters, and one for a Chinese character."""
    extra_bytes = 0 if text.isascii() else len(text.encode()) - len(text)
    return len(text) // 4 + extra_bytes * 2 // 5 + 1


class Prompt(NamedTuple):
    """One structured call. `reply_tokens` is the reply's usual length.

    For a decision model, `schema` holds its questions.

    `exact_schema` gives a dearer schema that leaves no room for a wrong reply, for the attempts after one.
    """

    system: str
    user: str
    schema: dict[str, Any]
    reply_tokens: int
    exact_schema: Callable[[], dict[str, Any]] | None = None

    def expected_usage(self, spec: LlmSpec | None) -> Usage:
        """The tokens that the call is likely to use. Without a judge, it counts the text alone."""
        sent = count_tokens(self.system) + count_tokens(self.user) + len(msgspec.json.encode(self.schema)) // 4
        if spec is None:
            return Usage(sent, self.reply_tokens)
        factor, reasoning = traits_of(spec.model).token_factor, _REASONING[effort_used(spec)][0]
        return Usage(round(factor * sent), round(factor * self.reply_tokens) + reasoning)

    def output_cap(self, spec: LlmSpec, truncations: int = 0, context: int | None = None) -> int:
        """The most tokens that the reply may take.

        That doubles after a truncated reply. With the prompt, it stays inside a server's `context`.
        """
        first = 3 * self.reply_tokens + 200 + _REASONING[effort_used(spec)][1]
        grown: int = first * 2 ** min(truncations, 2)
        cap = max(first, min(grown, _LARGEST_GROWN_CAP))
        # A judge that was saved with a larger window tells that the server has more room than its settings say.
        if context is None or spec.window > context:
            return cap
        room = context - int(_COUNTING_MARGIN * min(self.expected_usage(None).input, spec.window))
        return min(cap, max(room, self.reply_tokens))

    @property
    def worth_caching(self) -> bool:
        """Whether the system prompt is long enough for a provider's cache, which takes long guidance."""
        return count_tokens(self.system) >= _SHORTEST_CACHED_PREFIX


def effort_used(spec: LlmSpec) -> Effort | None:
    return "none" if isinstance(spec, DecisionsSpec) else spec.effort or traits_of(spec.model).own_effort
