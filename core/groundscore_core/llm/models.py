"""What a model's name tells about it: how it reasons, counts tokens and caches, unless it is told otherwise."""

import re
from typing import NamedTuple

from groundscore_schemas.judges import Effort


class ModelTraits(NamedTuple):
    """What is known of a family of models.

    `own_effort` is how hard it reasons when no effort is sent. It is None where that is not known.
    """

    own_effort: Effort | None = None
    takes_low_effort: bool = False
    token_factor: float = 1
    bills_cache_writes: bool = False


# The first that matches the start of a name holds.
_FAMILIES = {
    r"gpt-[\d.]+-chat|gpt-[34]|chatgpt-|deepseek-chat|gemini-(1|2\.0)": ModelTraits("none"),
    r"gpt-[\d.]+-pro|o1-(mini|preview)": ModelTraits("high"),
    r"gpt-(5\.[6-9]|[6-9])": ModelTraits("medium", takes_low_effort=True, bills_cache_writes=True),
    r"gpt-5|o[134]\b|gemini-\d": ModelTraits("medium", takes_low_effort=True),
    r"claude-[a-z]+-[5-9]": ModelTraits("medium", takes_low_effort=True, token_factor=1.3),
    r"claude-opus-4-[78]": ModelTraits("none", token_factor=1.3),
    r"claude-": ModelTraits("none"),
    r"deepseek-": ModelTraits("high"),
}
_PATTERNS = [(re.compile(pattern), traits) for pattern, traits in _FAMILIES.items()]


def traits_of(model: str) -> ModelTraits:
    return next((traits for pattern, traits in _PATTERNS if pattern.match(model)), ModelTraits())


def default_effort(model: str) -> Effort | None:
    """The effort to ask for: low where the model is known to take it. Any other may refuse to be given one."""
    return "low" if traits_of(model).takes_low_effort else None
