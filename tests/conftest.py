import os

import pytest
from hypothesis import HealthCheck, settings

from groundscore_application.backend import open_backend
from tests.support.mock_provider import MockProvider
from tests.support.service import Service, running_servers_in, scratch_settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

for name in list(os.environ):
    if name.startswith(("GROUNDSCORE_", "OPENAI_", "ANTHROPIC_", "OTEL_")) and name != "GROUNDSCORE_CACHE_DIR":
        del os.environ[name]


def pytest_collection_modifyitems(items):
    """A test that needs the servers is slow, and they may have to be downloaded."""
    for item in items:
        if "servers" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """Real PostgreSQL and Valkey, as Settings."""
    with running_servers_in(tmp_path_factory.mktemp("servers")) as running:
        yield running


@pytest.fixture(scope="session")
def service(servers, tmp_path_factory):
    """The API and a worker, shared by the tests. Each test keeps to a project of its own."""
    with Service(scratch_settings(servers, tmp_path_factory.mktemp("service"))) as running:
        yield running


@pytest.fixture
def project(service):
    with service.new_project() as made:
        yield made


@pytest.fixture
def api(project):
    """An httpx client with an admin key of a new project."""
    return project.client("admin")


@pytest.fixture
def provider(monkeypatch):
    """A loopback server as the `openai` and `anthropic` providers."""
    with MockProvider() as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield mock


@pytest.fixture
def fresh_settings(servers, tmp_path):
    """An empty database, for a Service or for processes of the test's own."""
    return scratch_settings(servers, tmp_path / "data")


@pytest.fixture
async def backend(fresh_settings):
    """Connections to a migrated database that no API or worker is using."""
    async with open_backend(fresh_settings) as opened:
        yield opened
