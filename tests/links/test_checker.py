"""Every request goes to a server of the test's own on loopback, and every name is resolved by a stub."""

import asyncio
import socket
import time
from uuid import uuid4

import aiohttp
import pytest
from aiohttp import web

from groundscore_application.links import claim_link
from groundscore_core.addresses import parse_networks
from groundscore_workers.links.checker import AT_ONCE_A_HOST, STRIKES, LinkChecker
from groundscore_workers.links.probe import CONTROL_NAME, REDIRECTS

ALLOWED, FORBIDDEN = "127.0.0.1", "127.0.0.2"


class Names(aiohttp.abc.AbstractResolver):
    def __init__(self, online=True):
        self.addresses = {"site.test": ALLOWED, "inside.test": FORBIDDEN} | ({CONTROL_NAME: ALLOWED} if online else {})

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if host not in self.addresses:
            raise socket.gaierror(socket.EAI_AGAIN if host == "flaky.test" else socket.EAI_NONAME, "No answer")
        place = {"hostname": host, "host": self.addresses[host], "port": port}
        return [{**place, "family": socket.AF_INET, "proto": 0, "flags": socket.AI_NUMERICHOST}]

    async def close(self):
        pass


class Site:
    def __init__(self):
        self.requests, self.times, self.busy, self.busiest = [], [], 0, 0

    async def handle(self, request):
        self.requests.append(request)
        self.times.append(time.monotonic())
        self.busy += 1
        self.busiest = max(self.busiest, self.busy)
        await asyncio.sleep(float(request.query.get("wait", 0)))
        self.busy -= 1
        if request.path == "/endless":
            await (response := web.StreamResponse()).prepare(request)
            while True:
                await response.write(b"x" * 1024)
                await asyncio.sleep(0.01)
        if request.path == "/moved":
            return web.Response(status=302, headers={"Location": request.query.get("to", "/moved")})
        return web.Response(status=int(request.path[1:]))


@pytest.fixture
async def serve():
    runners = []

    async def start(address=ALLOWED):
        site = Site()
        runners.append(web.ServerRunner(web.Server(site.handle, handler_cancellation=True), shutdown_timeout=0.01))
        await runners[-1].setup()
        await web.TCPSite(runners[-1], address, 0).start()
        site.port = runners[-1].addresses[0][1]
        site.url = f"http://{address}:{site.port}"
        return site

    yield start
    for runner in runners:
        await runner.cleanup()


@pytest.fixture
async def checker(backend):
    made = []

    def make(allowed=ALLOWED, online=True, **options):
        made.append(
            LinkChecker(backend.db, parse_networks(allowed), **{"gap": 0, "resolver": Names(online), **options})
        )
        return made[-1]

    yield make
    for each in made:
        await each.close()


async def states(checker, *urls):
    return list((await checker.check(uuid4().hex, urls)).values())


async def test_only_404_and_410_are_dead(serve, checker):
    site = await serve()
    found = await states(checker(), *(f"{site.url}/{status}" for status in (200, 404, 410, 401, 403, 429, 500, 503)))
    assert found == ["alive", "dead", "dead", *["unknown"] * 5]


async def test_a_missing_name_is_dead_only_while_other_names_resolve(checker):
    assert await states(checker(), "http://gone.test/", "http://flaky.test/") == ["dead", "unknown"]
    assert await states(checker(online=False), "http://gone.test/") == ["unknown"]


async def test_what_is_no_web_address_is_unknown(checker):
    urls = ("s3://docs/a.pdf", "specs.pdf", "http://", "http://[bad", "http://site.test:99999/", "")
    assert await states(checker(), *urls) == ["unknown"] * len(urls)


async def test_time_size_and_redirects_are_limited(serve, checker):
    site = await serve()
    assert await states(checker(timeout=0.1), f"{site.url}/200?wait=30") == ["unknown"]
    assert await states(checker(), f"{site.url}/endless", f"{site.url}/moved?to=/404") == ["alive", "dead"]
    site.requests.clear()
    assert await states(checker(), f"{site.url}/moved") == ["unknown"]
    assert len(site.requests) == REDIRECTS + 1


async def test_loopback_is_refused_by_default(serve, checker):
    site = await serve()
    urls = (f"{site.url}/404", f"http://site.test:{site.port}/404")
    assert await states(checker(allowed=""), *urls) == ["unknown", "unknown"]
    assert not site.requests
    assert await states(checker(), *urls) == ["dead", "dead"]


async def test_a_redirect_cannot_reach_a_refused_address(serve, checker):
    site, inside = await serve(), await serve(FORBIDDEN)
    urls = [f"{site.url}/moved?to={target}/200" for target in (inside.url, f"http://inside.test:{inside.port}")]
    assert await states(checker(), *urls) == ["unknown", "unknown"]
    assert not inside.requests
    assert await states(checker(allowed=f"{ALLOWED},{FORBIDDEN}"), *urls) == ["alive", "alive"]


async def test_a_password_in_a_url_is_not_sent(serve, checker):
    site = await serve()
    assert await states(checker(), f"http://me:secret@site.test:{site.port}/200") == ["alive"]
    assert "Authorization" not in site.requests[0].headers


async def test_each_url_is_requested_once_a_run_across_workers(serve, checker):
    site, run = await serve(), uuid4().hex
    urls = [f"{site.url}/200?wait=0.05", f"{site.url}/404", f"{site.url}/404#part"]
    first, second = await asyncio.gather(checker().check(run, urls), checker().check(run, urls))
    assert (
        first == second == await checker().check(run, urls) == dict(zip(urls, ["alive", "dead", "dead"], strict=True))
    )
    assert len(site.requests) == 2
    await checker().check(uuid4().hex, urls)
    assert len(site.requests) == 4


async def test_the_claim_of_a_worker_that_died_is_taken_over(backend, serve, checker):
    url, run = f"{(await serve()).url}/404", uuid4().hex
    assert await claim_link(backend.db, run, url, seconds=0.1)
    assert await checker().check(run, [url]) == {url: "dead"}


async def test_a_host_is_not_crowded(serve, checker):
    site = await serve()
    await states(checker(), *(f"{site.url}/200?wait=0.05&n={n}" for n in range(8)))
    assert site.busiest <= AT_ONCE_A_HOST
    started = time.monotonic()
    await states(checker(gap=0.1), *(f"{site.url}/200?n={n}" for n in range(4)))
    assert site.times[-1] - started >= 0.3


async def test_a_host_that_asks_for_a_rest_gets_one(serve, checker):
    site = await serve()
    assert await states(checker(), *(f"{site.url}/429?n={n}" for n in range(20))) == ["unknown"] * 20
    assert len(site.requests) < STRIKES + AT_ONCE_A_HOST


async def test_a_run_counts_dead_links_only_when_asked(serve, api):
    site = await serve()
    sources = [{"text": "The tower is tall.", "url": f"{site.url}/{status}"} for status in (200, 404, 503, 410)]
    items = [{"answer": "The tower is tall [1][2][3].", "sources": sources}] * 3
    unchecked = await asyncio.to_thread(api.score, items)
    assert (unchecked["scorecard"]["citation_hallucination"]["value"], site.requests) == (0, [])
    checked = await asyncio.to_thread(api.score, items, check_urls=True)
    assert [each["status"] for each in checked["items"][0]["statements"][0]["citations"]] == ["ok", "dead_url", "ok"]
    assert checked["scorecard"]["citation_hallucination"]["numerator"] == 3
    assert sorted(request.path for request in site.requests) == ["/200", "/404", "/503"]


async def test_erasing_a_run_forgets_its_links(serve, service, api):
    site = await serve()
    items = [{"answer": "It is tall [1].", "sources": [{"text": "It is tall.", "url": f"{site.url}/200"}]}]
    run_id = (await asyncio.to_thread(api.score, items, check_urls=True))["run"]["id"]
    query = "SELECT state FROM link_checks WHERE run_id = $1"
    assert len(service.sql(query, run_id)) == 1
    api.post("/v1/erasures", json={"record": run_id}).raise_for_status()
    assert not service.sql(query, run_id)
