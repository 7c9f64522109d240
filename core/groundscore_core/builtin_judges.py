"""What makes a version of the `rule` and `local` judges. A model is named as OWNER/NAME@REVISION."""

import hashlib
from functools import cache
from pathlib import Path

from groundscore_core.overlap.fitted import RULE

# Raise one of these whenever a change in the code can change a label.
_RULE_METHOD = "2"
_LOCAL_METHOD = "4"

ENGLISH_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
MULTILINGUAL_MODEL = (
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)
EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

_ADAPTERS = {ENGLISH_MODEL: "english.safetensors", MULTILINGUAL_MODEL: "multilingual.safetensors"}


def is_trained(model: str) -> bool:
    """Whether the package has an adapter for this model. Any other is used as it was published."""
    return model in _ADAPTERS


def adapter_path(model: str) -> Path:
    return Path(__file__).parent / "entailment" / "adapters" / _ADAPTERS[model]


def rule_parameters() -> dict[str, str]:
    return {"method": _RULE_METHOD, "fitted": _digest(repr(RULE).encode())}


def local_parameters(model: str | None) -> dict[str, str]:
    """The parameters of `local` in this release. A `model` takes the place of both NLI models."""
    return {
        "method": _LOCAL_METHOD,
        "fitted": _adapters_digest(),
        "english_model": model or ENGLISH_MODEL,
        "multilingual_model": model or MULTILINGUAL_MODEL,
        "embedding_model": EMBEDDING_MODEL,
    }


@cache
def _adapters_digest() -> str:
    return _digest(b"".join(adapter_path(model).read_bytes() for model in _ADAPTERS))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
