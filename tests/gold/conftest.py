import pytest

from tests.support.mock_provider import MockProvider


@pytest.fixture
def provider(monkeypatch):
    with MockProvider() as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield mock
