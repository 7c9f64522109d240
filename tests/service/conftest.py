import pytest

from tests.support.mock_provider import MockProvider
from tests.support.populated import populate
from tests.support.service import Service, scratch_settings


@pytest.fixture(scope="module")
def populated(servers, tmp_path_factory):
    """A project with its ids, on a service that has no worker: whatever a test posts, no request leaves it."""
    settings = scratch_settings(servers, tmp_path_factory.mktemp("populated"))
    with pytest.MonkeyPatch.context() as patch, MockProvider() as provider:
        for name, value in (provider.environment | {"GROUNDSCORE_PROVIDER_ATTEMPTS": "1"}).items():
            patch.setenv(name, value)
        with Service(settings) as service, service.new_project("owner") as project:
            ids = populate(project.client())
        with Service(settings, workers=0) as service, service.new_project("owner") as project:
            yield project, ids
