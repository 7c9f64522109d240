import math
from unittest.mock import AsyncMock

import pytest

from groundscore_application import readiness
from groundscore_application.checks import channel
from groundscore_schemas.messages import uncoded
from groundscore_service.duties import webhooks
from tests.gold.support import import_gold, ok, pairs
from tests.support.mock_provider import MockProvider
from tests.support.populated import populate
from tests.support.service import Service, scratch_settings


@pytest.fixture(scope="module")
def populated(servers, tmp_path_factory):
    """A project with its ids, on a service with no worker and no sender: whatever a test posts, no request leaves."""
    settings = scratch_settings(servers, tmp_path_factory.mktemp("populated"))
    with pytest.MonkeyPatch.context() as patch, MockProvider() as provider:
        for name, value in (provider.environment | {"GROUNDSCORE_PROVIDER_ATTEMPTS": "1"}).items():
            patch.setenv(name, value)
        with Service(settings) as service, service.new_project("owner") as project:
            ids = populate(project.client())
        patch.setattr(webhooks, "due_webhooks", AsyncMock(return_value=[]))
        refusal = channel.NotChecked(uncoded("This service has no worker."), "refused")
        patch.setattr(channel.CheckSender, "_send", AsyncMock(return_value=refusal))
        patch.setattr(readiness, "WORKER_SILENCE_SECONDS", math.inf)
        with Service(settings, workers=0) as service, service.new_project("owner") as project:
            # Started here, since a worker would need the local judge's models.
            gold = import_gold(project.client(), "to fit", pairs(30))["id"]
            fit = ok(project.client().post("/v1/judge-fits", json={"name": "fitted", "gold": gold}))
            yield project, ids | {"fit_id": fit["id"]}
