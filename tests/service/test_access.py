"""Every route in the route table, with no key, each role and another project's key."""

import re

import pytest

from groundscore_schemas.keys import Role
from groundscore_service.route_table import handlers
from tests.support.populated import MARKER, address, query_for, with_real_runs

ROUTES = [
    (method, path, handler.opt)
    for _, handler in handlers()
    for path in handler.paths
    for method in handler.http_methods
]
GUARDED = [
    pytest.param(*route, id=f"{route[0]} {route[1]}")
    for route in sorted(ROUTES, key=lambda route: route[:2])
    if route[2]["permission"]
]

# Stated here apart from the routes, so that a route that declares too little fails a test.
PUBLIC = re.compile(r"/(healthz|readyz|docs|openapi\.(json|yaml))?|/console/(sign-in|sign-out|static|language).*")
WRITES = {
    "auditor": re.compile(r"/v1/audit/check|/console/(audit/bundles|sign-out)"),
    "reviewer": re.compile(r".*/samples/\{sample_id:str\}/(?!freeze).*|.*/sign-?(offs?|out)"),
    "submitter": re.compile(
        r"(?!.*/(keys|projects|erasures|retention|holds|policies|retire|trust-bars|budget|webhooks)).*"
    ),
}


@pytest.fixture(scope="module")
def clients(populated):
    project, _ = populated
    with project.service.new_project() as other:
        yield {role.value: project.client(role) for role in Role} | {"stranger": other.client("admin")}


def call(client, method, path, opt, ids, **options):
    query = query_for(path, ids) if method == "GET" else None
    return client.request(method, address(path, ids), params=query, json=with_real_runs(opt["example"], ids), **options)


def test_only_the_expected_routes_are_public_or_open_to_each_role():
    assert [path for _, path, opt in ROUTES if not opt["permission"] and not PUBLIC.fullmatch(path)] == []
    for role, allowed in WRITES.items():
        writable = [
            path
            for method, path, opt in ROUTES
            if method != "GET" and opt["permission"] and Role(role) in opt["permission"].value
        ]
        assert [path for path in writable if not allowed.fullmatch(path)] == []


@pytest.mark.parametrize(("method", "path", "opt"), GUARDED)
def test_a_route_keeps_out_whoever_it_should(populated, clients, method, path, opt):
    _, ids = populated
    for authorization in ("", "Bearer gs_wrong"):
        assert (
            call(clients["admin"], method, path, opt, ids, headers={"Authorization": authorization}).status_code == 401
        )

    for role in Role:
        if role not in opt["permission"].value:
            assert call(clients[role], method, path, opt, ids).status_code == 403
        elif method == "GET":
            response = call(clients[role], method, path, opt, ids)
            assert response.status_code not in (401, 500), response.text
            assert role != Role.ADMIN or response.status_code not in (403, 404), response.text

    response = call(clients["stranger"], method, path, opt, ids)
    names_a_record = "{" in path or ids["run_id"] in str(with_real_runs(opt["example"], ids))
    assert response.status_code in ((404, 415, 422) if names_a_record else range(200, 500)), response.text
    assert MARKER not in response.text
    if response.is_success and not path.startswith("/console"):
        assert not any(value in response.text for value in ids.values() if "_" in str(value))
