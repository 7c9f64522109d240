"""Start-up checks, for mistakes in the configuration that would otherwise show only later, as callers' errors."""

import os

from groundscore_application.config.judges import operator_models
from groundscore_application.config.providers import configured_providers
from groundscore_application.config.settings import Settings
from groundscore_application.judges.versions import check_default_judge
from groundscore_core.addresses import parse_networks


def check_configuration(settings: Settings) -> None:
    parse_networks(settings.allowed_networks)
    operator_models()
    # Without the file, a variable such as OPENAI_BASE_URL may be meant for another program.
    if os.environ.get("GROUNDSCORE_PROVIDERS"):
        configured_providers()
    check_default_judge()
