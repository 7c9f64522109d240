"""Whether a judge is easier on answers that its own family of models wrote."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from groundscore_core.stats.agreement import as_metric, ratio
from groundscore_core.stats.intervals import DIGITS
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import FamilyErrors, Predictions, Probe

FAMILY_TAGS = ("model_family", "model")
LEAST_PAIRS = 10

_FAMILIES = {
    "gpt": r"gpt|openai|^o\d",
    "claude": r"claude|anthropic",
    "gemini": r"gemini|gemma|google",
    "deepseek": r"deepseek",
    "qwen": r"qwen|qwq|通义",
    "llama": r"llama",
    "mistral": r"mistral|mixtral",
    "glm": r"glm|智谱",
}


@lru_cache(maxsize=1024)
def family_of(model: str) -> str:
    """A model's family: `gpt-6-luna` and `OpenAI` are both `gpt`. An unknown one's is the first word of its name."""
    name = model.casefold().rpartition("/")[2]
    known = (family for family, pattern in _FAMILIES.items() if re.search(pattern, name))
    return next(known, re.split(r"[\W\d_]", name)[0] or name)


def errors_by_family(pairs: Sequence[GoldPair], predicted: Sequence[Label | None]) -> dict[str, FamilyErrors]:
    return {family: _errors(judged) for family, judged in sorted(_by_family(pairs, predicted).items())}


def self_preference(pairs: Sequence[GoldPair], predictions: Predictions) -> Probe:
    """The probe. It compares errors, not scores, since the judge's family may really write better answers."""
    families, family = _by_family(pairs, predictions.labels), predictions.judge_family
    if not families or family is None:
        reason = "It needs an LLM judge, and pairs tagged with the `model_family` or `model` that wrote them."
        return Probe("self_preference", "not_tested", reason)
    own = _errors(families.pop(family, [])).false_support
    others = _errors([each for judged in families.values() for each in judged]).false_support
    size = int(own.denominator + others.denominator)
    enough = min(own.denominator, others.denominator) >= LEAST_PAIRS
    if not enough or own.value is None or own.low is None or others.value is None or others.high is None:
        reason = f"It needs {LEAST_PAIRS} unsupported claims by the judge's family ({family}), and as many by others."
        return Probe("self_preference", "not_tested", reason, size)
    # Newcombe's interval for a difference, from the two clustered ones.
    excess = own.value - others.value
    found = excess > math.hypot(own.value - own.low, others.high - others.value)
    detail = f"It accepted {own.value:.0%} of its own family's unsupported claims, and {others.value:.0%} of others'."
    return Probe("self_preference", "found" if found else "not_found", detail, size, shift=round(excess, DIGITS))


def _by_family(pairs: Sequence[GoldPair], predicted: Sequence[Label | None]) -> dict[str, list[tuple[GoldPair, Label]]]:
    families = defaultdict(list)
    for pair, label in zip(pairs, predicted, strict=True):
        if label and (model := next((pair.tags[tag] for tag in FAMILY_TAGS if tag in pair.tags), None)):
            families[family_of(model)].append((pair, label))
    return families


def _errors(judged: Sequence[tuple[GoldPair, Label]]) -> FamilyErrors:
    gold = np.array([pair.label == Label.SUPPORTED for pair, _ in judged], dtype=bool)
    accepted = np.array([label == Label.SUPPORTED for _, label in judged], dtype=bool)
    clusters = np.array([pair.cluster for pair, _ in judged], dtype=np.intp)
    return FamilyErrors(
        false_support=as_metric(ratio(~gold & accepted, ~gold), clusters, "gold"),
        false_rejection=as_metric(ratio(gold & ~accepted, gold), clusters, "gold"),
    )
