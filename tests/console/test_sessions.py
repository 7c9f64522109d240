import re

import pytest

from groundscore_application.sessions import sign_in_path
from groundscore_service.route_table import handlers


def sign_in(client, key):
    """The session's form token."""
    assert client.post("/console/sign-in", data={"key": key}).status_code == 303
    return re.search(r'name="token" value="(\w+)"', client.get("/console/runs").text)[1]


def test_signing_in_returns_to_the_page_asked_for(client, project):
    refused = client.get("/console/spend?by=run")
    assert refused.status_code == 401
    assert 'name="then" value="/console/spend?by=run"' in refused.text
    assert client.post("/console/sign-in", data={"key": "gs_wrong"}).status_code == 401
    key = project.key()
    entered = client.post("/console/sign-in", data={"key": f" {key}\n", "then": "/console/spend?by=run"})
    assert entered.headers["location"] == "/console/spend?by=run"
    cookie = entered.headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=lax" in cookie and key.lower() not in cookie
    assert "default-src 'none'" in client.get("/console/spend").headers["content-security-policy"]
    assert client.get("/v1/runs").status_code == 401


def test_the_cookie_is_secure_behind_https(client, project):
    entered = client.post("/console/sign-in", data={"key": project.key()}, headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in entered.headers["set-cookie"]


@pytest.mark.parametrize("then", ["//example.org", "https://example.org", "/\\example.org", "/console\r\nX: y"])
def test_it_never_redirects_away(client, then):
    assert client.get("/console/language", params={"to": "zh", "then": then}).headers["location"] == "/console"


@pytest.mark.parametrize("end", ["sign out", "revoke", "expire"])
def test_a_session_ends(client, api, project, service, end):
    key = api.post("/v1/keys", json={"role": "auditor"}).json()
    token, cookies = sign_in(client, key["key"]), dict(client.cookies)
    if end == "sign out":
        client.post("/console/sign-out", data={"token": token})
    elif end == "revoke":
        api.delete(f"/v1/keys/{key['id']}").raise_for_status()
    else:
        service.sql("UPDATE sessions SET expires_at = now() WHERE project_id = $1", project.id)
    client.cookies = cookies
    assert client.get("/console/runs").status_code == 401


def test_a_link_works_once_and_not_for_ever(client, project, service):
    first, second = (service.run(sign_in_path(service.backend.db, project.caller)) for _ in range(2))
    assert client.get(first).status_code == 303
    assert client.get("/console/keys").status_code == 200
    assert client.get(first).status_code == 401
    service.sql("UPDATE sign_in_links SET expires_at = now() WHERE project_id = $1", project.id)
    assert client.get(second).status_code == 401


def test_every_form_needs_its_own_sessions_token(client, project):
    stale = sign_in(client, project.key())
    sign_in(client, project.key())
    forms = {
        re.sub(r"{.*?}", "1", path)
        for _, handler in handlers()
        for path in handler.paths
        if path.startswith("/console") and "POST" in handler.http_methods and handler.opt["permission"]
    }
    assert len(forms) > 15
    for path in forms:
        assert client.post(path).status_code == 403, path
        assert client.post(path, data={"token": stale}, files={"file": b"x"}).status_code == 403, path


@pytest.mark.parametrize("headers", [{"Sec-Fetch-Site": "same-site"}, {"Origin": "http://example.org"}])
def test_another_site_cannot_sign_anyone_in(client, project, headers):
    assert client.post("/console/sign-in", data={"key": project.key()}, headers=headers).status_code == 403


def test_the_chosen_language_outranks_the_browsers(client):
    chinese = {"Accept-Language": "fr, zh-CN;q=0.9, en;q=0.8"}
    assert '<html lang="zh-Hans">' in client.get("/console/sign-in", headers=chinese).text
    client.get("/console/language?to=en")
    assert '<html lang="en">' in client.get("/console/sign-in", headers=chinese).text


def test_errors_and_stored_warnings_are_shown_in_chinese(client, api, project):
    run = api.score([{"answer": "Ferries float.", "sources": ["Ferries float."], "mood": 1}])["run"]
    sign_in(client, project.key())
    client.get("/console/language?to=zh")
    assert "本项目中没有评测 &#39;run_0&#39;。" in client.get("/console/runs/run_0").text
    page = client.get(f"/console/runs/{run['id']}").text
    assert "已忽略未知字段 &#39;mood&#39;。" in page and "所有回答中都没有找到引用。如果系统" in page
