"""Webhooks through a proxy. The proxy and the receiver are both on loopback."""

import asyncio
import base64
import shutil
import ssl
import subprocess
from contextlib import AsyncExitStack
from types import SimpleNamespace

import pytest

from groundscore_service.duties.webhooks import _post


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "localhost.pem"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", path.with_suffix(".key")]
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    subprocess.run(
        [shutil.which("openssl"), "req", "-x509", *key, *subject, "-out", path], check=True, capture_output=True
    )
    return path


@pytest.fixture
def send(certificate, monkeypatch):
    """Posts once, and gives the attempt with the heads of the requests that each server got."""
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", ssl.create_default_context(cafile=certificate))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, certificate.with_suffix(".key"))

    async def run(host="localhost", allowed="127.0.0.1/32", no_proxy="", proxy_status=200):
        seen = SimpleNamespace(proxied=[], received=[])

        async def receive(reader, writer):
            seen.received.append((await reader.readuntil(b"{}")).decode().lower())
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
            writer.close()

        async def copy(reader, writer):
            while data := await reader.read(4096):
                writer.write(data)
            writer.close()

        async def tunnel(reader, writer):
            seen.proxied.append((await reader.readuntil(b"\r\n\r\n")).decode())
            writer.write(b"HTTP/1.1 %d Status\r\n\r\n" % proxy_status)
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", seen.port)
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer), return_exceptions=True)

        async with AsyncExitStack() as stack:
            ports = []
            for handler, context in ((receive, tls), (tunnel, None)):
                server = await asyncio.start_server(handler, "127.0.0.1", ssl=context)
                ports.append((await stack.enter_async_context(server)).sockets[0].getsockname()[1])
            seen.port = ports[0]
            for name, value in (("https_proxy", f"me:secret@127.0.0.1:{ports[1]}"), ("no_proxy", no_proxy)):
                monkeypatch.delenv(name, raising=False)
                monkeypatch.setenv(name.upper(), value)
            backend = SimpleNamespace(settings=SimpleNamespace(allowed_networks=allowed))
            seen.attempt = await _post(backend, f"https://{host}:{seen.port}/hook", {"webhook-id": "1"}, b"{}")
        return seen

    return lambda **options: asyncio.run(run(**options))


def test_the_proxy_is_given_the_checked_address_and_the_receiver_its_name(send):
    seen = send()
    (connect,), (request,) = seen.proxied, seen.received
    assert (seen.attempt.status_code, seen.attempt.error) == (204, None)
    assert connect.startswith(f"CONNECT 127.0.0.1:{seen.port} ")
    assert base64.b64encode(b"me:secret").decode() in connect
    assert "webhook-id" not in connect
    assert f"host: localhost:{seen.port}\r\n" in request
    assert "authorization" not in request


@pytest.mark.parametrize("no_proxy", ["", "*"])
@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"])
def test_a_private_address_is_refused_with_or_without_the_proxy(send, host, no_proxy):
    seen = send(host=host, allowed="", no_proxy=no_proxy)
    assert "not public" in seen.attempt.error
    assert seen.proxied == seen.received == []


def test_a_host_in_no_proxy_is_reached_directly(send):
    seen = send(no_proxy="other.example, localhost")
    assert (seen.attempt.status_code, seen.proxied) == (204, [])


def test_the_certificate_must_be_for_the_host_in_the_url(send):
    seen = send(host="127.0.0.1")
    assert ("TLS" in seen.attempt.error, len(seen.proxied), seen.received) == (True, 1, [])


def test_a_proxys_refusal_is_not_taken_for_the_endpoints_answer(send):
    attempt = send(proxy_status=410).attempt
    assert (attempt.status_code, attempt.error) == (None, "The proxy in HTTPS_PROXY answered 410.")
