import asyncio
import inspect

import pytest

import groundscore
from tests.client.proxy import Proxy


class Awaited:
    """An AsyncClient whose methods are run to their end, so that one test serves both clients."""

    def __init__(self, client, runner):
        self._client, self._runner = client, runner

    def __getattr__(self, name):
        attribute = getattr(self._client, name)

        async def finish(started):
            return [each async for each in started] if inspect.isasyncgen(started) else await started

        return (lambda *a, **k: self._runner.run(finish(attribute(*a, **k)))) if callable(attribute) else attribute


@pytest.fixture
def proxy(service):
    with Proxy(service.url) as running:
        yield running


@pytest.fixture
def client(project, proxy):
    with groundscore.Client(proxy.url, project.key()) as made:
        yield made


@pytest.fixture(params=["sync", "async"])
def either(request, project, proxy):
    if request.param == "sync":
        yield request.getfixturevalue("client")
        return
    with asyncio.Runner() as runner:
        made = Awaited(groundscore.AsyncClient(proxy.url, project.key()), runner)
        yield made
        made.close()
