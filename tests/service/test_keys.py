import httpx
from msgspec.structs import replace

from tests.support.service import Client, Service

ITEMS = [{"answer": "The mill is old [1].", "sources": ["The mill is old."]}]


def test_a_key_is_stored_hashed_and_stops_working_when_revoked(service, api):
    made = api.post("/v1/keys", json={"role": "submitter", "name": "backend"}).json()
    with Client(service.url, made["key"]) as backend:
        assert backend.get("/v1/runs").status_code == 200
        assert api.delete(f"/v1/keys/{made['id']}").json()["revoked_at"]
        assert backend.get("/v1/runs").status_code == 401
    kept = repr(service.sql("SELECT * FROM api_keys")) + repr(service.sql("SELECT body FROM events"))
    assert made["key"] not in kept + api.get("/v1/keys").text


def test_only_the_default_projects_admin_creates_projects(service, api):
    assert api.post("/v1/projects", json={"name": "tenant"}).status_code == 403
    with service.new_project("default") as first:
        made = first.client().post("/v1/projects", json={"name": "tenant"}).json()
        assert first.client().post("/v1/projects", json={"name": "tenant"}).status_code == 409
    with Client(service.url, made["admin_key"]["key"]) as tenant:
        assert tenant.get("/v1/project").json()["name"] == "tenant"


def test_limits_answer_429_and_readiness_reflects_the_queue(fresh_settings, monkeypatch):
    monkeypatch.setenv("GROUNDSCORE_MAX_QUEUED_ITEMS", "2")
    with (
        Service(replace(fresh_settings, key_requests_per_minute=5), workers=0) as service,
        service.new_project() as project,
    ):
        poster, reader = project.client(), project.client()
        posts = [poster.post("/v1/runs", json={"items": ITEMS, "judge": "rule"}) for _ in range(3)]
        assert [(each.status_code, each.headers.get("retry-after")) for each in posts] == [(202, None)] * 2 + [
            (429, "5")
        ]
        refused = next(each for each in (reader.get("/v1/runs") for _ in range(12)) if each.status_code == 429)
        assert 1 <= int(refused.headers["retry-after"]) <= 60
        assert poster.get("/v1/runs").status_code == 200
        ready = {"status": "ok", "database": True, "queue": True, "workers": True, "problems": []}
        assert httpx.get(f"{service.url}/readyz").json() == ready


def test_without_redis_the_service_is_not_ready_but_loses_nothing(fresh_settings, tmp_path):
    with (
        Service(replace(fresh_settings, redis_url=f"unix://{tmp_path}/none")) as service,
        service.new_project() as project,
    ):
        api = project.client()
        assert (api.get("/healthz").status_code, api.get("/readyz").status_code) == (200, 503)
        assert api.score(ITEMS)["scorecard"]["complete"]
