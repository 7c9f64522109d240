import os
import subprocess
from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from msgspec.structs import replace

from groundscore_application import readiness
from groundscore_workers.duties import heartbeat
from tests.support.service import Service, eventually, running_servers_in

RUN = {"judge": "rule", "items": [{"answer": "The mill is old [1].", "sources": ["The mill is old."]}]}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(readiness, "_REUSE_SECONDS", 0)
    monkeypatch.setattr(readiness, "_YOUNG", timedelta(0))


@pytest.fixture
def small_disk(tmp_path):
    if os.geteuid() or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", tmp_path]).returncode:
        pytest.skip("It takes root to mount a file system.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def probe(service):
    response = httpx.get(f"{service.url}/readyz", timeout=30)
    return response.status_code, response.json()["problems"]


@pytest.mark.slow
def test_a_full_disk_is_named_by_readiness_by_a_refused_post_and_by_a_waiting_run(small_disk):
    with (
        running_servers_in(small_disk) as settings,
        Service(settings, workers=0) as service,
        service.new_project() as project,
    ):
        api = project.client()
        run = api.post("/v1/runs", json=RUN).json()["id"]
        eventually(lambda: probe(service) == (200, []))
        room = os.statvfs(small_disk)
        (filler := small_disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize - 200_000))

        eventually(lambda: probe(service) == (503, ["The database's disk is full."]))
        assert api.get(f"/v1/runs/{run}").json()["status_reason"] == "The database's disk is full."
        refused = api.post("/v1/runs", json=RUN | {"items": [{"answer": "Old.", "sources": ["old " * 200_000]}]})
        assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)

        filler.unlink()
        eventually(lambda: probe(service) == (200, []))
        with Service(settings):
            assert api.wait(run)["status"] == "completed"


def test_a_database_that_takes_no_new_connections_is_not_ready(servers, fresh_settings):
    sockets = servers.database_url.partition("host=")[2].partition("&")[0]
    (link := Path(f"{sockets}/link")).symlink_to(sockets)
    with Service(
        replace(fresh_settings, database_url=fresh_settings.database_url.replace(sockets, str(link)))
    ) as service:
        eventually(lambda: probe(service) == (200, []))
        link.unlink()
        assert probe(service) == (503, ["The database does not answer."])


def test_a_read_only_database_is_not_ready(fresh_settings):
    with Service(fresh_settings, workers=0) as service:
        name = service.sql("SELECT current_database()")[0][0]
        service.sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        assert probe(service) == (503, ["The database is read-only."])


def test_without_a_worker_the_service_is_not_ready_and_a_waiting_run_says_why(fresh_settings, monkeypatch):
    with Service(fresh_settings, workers=0) as service, service.new_project() as project:
        api = project.client()
        run = api.post("/v1/runs", json=RUN).json()["id"]
        assert probe(service) == (200, [])

        monkeypatch.setattr(readiness, "WORKER_SILENCE_SECONDS", 1)
        eventually(lambda: probe(service)[0] == 503)
        assert api.get(f"/v1/runs/{run}").json()["status_reason"].startswith("No worker has been running")
        with api.stream("GET", f"/v1/runs/{run}/progress") as progress:
            assert "No worker" in next(line for line in progress.iter_lines() if line.startswith("data:"))

        monkeypatch.setattr(heartbeat, "INTERVAL", 0.1)
        with Service(fresh_settings):
            eventually(lambda: probe(service) == (200, []))
            assert api.wait(run)["status_reason"] is None
