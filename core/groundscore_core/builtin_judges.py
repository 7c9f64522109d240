"""What makes a version of the `rule` and `local` judges."""

import hashlib

from groundscore_core.overlap import fitted
from groundscore_schemas.errors import Invalid

# Raise one of these whenever a change in the code can change a label.
_RULE_METHOD = "1"
_LOCAL_METHOD = "1"

ENGLISH_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def rule_parameters() -> dict[str, str]:
    return {"method": _RULE_METHOD, "fitted": _digest(fitted.RULE)}


def local_parameters(model: str | None) -> dict[str, str]:
    if model is not None:
        raise Invalid(f"The operator has not configured the local model {model!r}.")
    return {"method": _LOCAL_METHOD, "english_model": ENGLISH_MODEL}


def _digest(numbers: object) -> str:
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]
