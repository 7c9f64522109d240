"""The operator's default judge, and the NLI models that callers may name as `local:MODEL`."""

import os
import re

from groundscore_schemas.errors import Invalid, bad_setting
from groundscore_schemas.messages import coded

_MODELS_VARIABLE = "GROUNDSCORE_LOCAL_MODELS"
_PINNED = re.compile(r"\w[\w.-]*/\w[\w.-]*@[0-9a-f]{40}")


def default_judge() -> str | None:
    return os.environ.get("GROUNDSCORE_DEFAULT_JUDGE") or None


def operator_models() -> list[str]:
    models = os.environ.get(_MODELS_VARIABLE, "").replace(",", " ").split()
    for model in models:
        if not _PINNED.fullmatch(model):
            fault = f"{model!r} is not OWNER/NAME@COMMIT, with a commit of 40 hex digits."
            raise Invalid(bad_setting(f"{_MODELS_VARIABLE}: {fault}"))
    return models


def configured_model(name: str) -> str:
    """The model `name` as OWNER/NAME@COMMIT. The name is an API caller's, so it only selects among the operator's."""
    configured = {pinned.partition("@")[0]: pinned for pinned in operator_models()}
    if name not in configured:
        message = coded(
            "local_model_not_configured",
            "The local model {model!r} is not configured. An operator can add it to {variable}, as "
            "OWNER/NAME@COMMIT. Configured now: {known}.",
            model=name,
            variable=_MODELS_VARIABLE,
            known=", ".join(configured) or "none",
        )
        raise Invalid(message)
    return configured[name]
