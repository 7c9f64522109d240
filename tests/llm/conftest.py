import pytest

from groundscore_workers.providers import retries
from tests.support.mock_provider import MockProvider


@pytest.fixture
def configure(monkeypatch, tmp_path):
    """Write the providers file."""

    def write(text):
        (tmp_path / "providers.toml").write_text(text)
        monkeypatch.setenv("GROUNDSCORE_PROVIDERS", str(tmp_path / "providers.toml"))

    return write


@pytest.fixture
def mock(monkeypatch):
    """The `openai` and `anthropic` providers, with short waits between attempts."""
    monkeypatch.setattr(retries, "_FIRST_WAIT", 0.005)
    with MockProvider() as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running
