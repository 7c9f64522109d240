"""Start-up checks, for mistakes in the configuration that would otherwise show only later, as callers' errors."""

import os

from groundscore_core.addresses import parse_networks
from groundscore_store.config.judges import operator_models
from groundscore_store.config.providers import configured_providers
from groundscore_store.config.settings import Settings
from groundscore_store.judges.versions import check_default_judge


def check_configuration(settings: Settings) -> None:
    parse_networks(settings.allowed_networks)
    operator_models()
    # Without the file, a variable such as OPENAI_BASE_URL may be meant for another program.
    if os.environ.get("GROUNDSCORE_PROVIDERS"):
        configured_providers()
    check_default_judge()
