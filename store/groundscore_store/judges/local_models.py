"""The NLI models that the operator lets callers name as `local:MODEL`."""

import os
import re

from groundscore_schemas.errors import Invalid

_SETTING = "GROUNDSCORE_LOCAL_MODELS"
_PINNED = re.compile(r"\w[\w.-]*/\w[\w.-]*@[0-9a-f]{40}")


def operator_models() -> list[str]:
    models = os.environ.get(_SETTING, "").replace(",", " ").split()
    for model in models:
        if not _PINNED.fullmatch(model):
            raise Invalid(f"{_SETTING}: {model!r} is not OWNER/NAME@COMMIT, with a commit of 40 hex digits.")
    return models


def configured_model(name: str) -> str:
    """OWNER/NAME with its commit. The name comes from an API caller, so it only ever selects among the operator's."""
    configured = {pinned.partition("@")[0]: pinned for pinned in operator_models()}
    if name not in configured:
        raise Invalid(
            f"The local model {name!r} is not configured. An operator can add it to {_SETTING}, as "
            f"OWNER/NAME@COMMIT. Configured now: {', '.join(configured) or 'none'}."
        )
    return configured[name]
