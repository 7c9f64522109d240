"""What makes a version of the `rule` and `local` judges. A model is named as OWNER/NAME@REVISION."""

import hashlib
import os
import re

from groundscore_core.entailment.fitted import LOCAL
from groundscore_core.overlap.fitted import RULE
from groundscore_schemas.errors import Invalid

# Raise one of these whenever a change in the code can change a label.
_RULE_METHOD = "1"
_LOCAL_METHOD = "1"

ENGLISH_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
MULTILINGUAL_MODEL = (
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
)
EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

_SETTING = "GROUNDSCORE_LOCAL_MODELS"
_PINNED = re.compile(r"\w[\w.-]*/\w[\w.-]*@[0-9a-f]{40}")


def rule_parameters() -> dict[str, str]:
    return {"method": _RULE_METHOD, "fitted": _digest(RULE)}


def local_parameters(model: str | None) -> dict[str, str]:
    """`model` comes from an API caller, so it only ever selects among the operator's."""
    english, multilingual = ENGLISH_MODEL, MULTILINGUAL_MODEL
    if model is not None:
        configured = {pinned.partition("@")[0]: pinned for pinned in operator_models()}
        if model not in configured:
            raise Invalid(
                f"The local model {model!r} is not configured. An operator can add it to {_SETTING}, as "
                f"OWNER/NAME@COMMIT. Configured now: {', '.join(configured) or 'none'}."
            )
        english = multilingual = configured[model]
    return {
        "method": _LOCAL_METHOD,
        "fitted": _digest(LOCAL),
        "english_model": english,
        "multilingual_model": multilingual,
        "embedding_model": EMBEDDING_MODEL,
    }


def operator_models() -> list[str]:
    models = os.environ.get(_SETTING, "").replace(",", " ").split()
    for model in models:
        if not _PINNED.fullmatch(model):
            raise Invalid(f"{_SETTING}: {model!r} is not OWNER/NAME@COMMIT, with a commit of 40 hex digits.")
    return models


def _digest(numbers: object) -> str:
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]
