import pytest
from msgspec.structs import replace

from groundscore_workers.duties import traces
from tests.support.service import Service, scratch_settings


@pytest.fixture(scope="module")
def service(servers, tmp_path_factory):
    """A service that takes a trace as soon as its root has come."""
    settings = replace(scratch_settings(servers, tmp_path_factory.mktemp("traces")), trace_settle_seconds=0)
    with pytest.MonkeyPatch.context() as patch, Service(settings) as running:
        patch.setattr(traces, "INTERVAL", 0.05)
        yield running
