"""Every route in the route table, with no key, each role and another project's key."""

import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from groundscore_application import access
from groundscore_application.access import Permission
from groundscore_schemas.keys import Role
from groundscore_service.route_table import handlers
from tests.support.populated import ITEMS, MARKER, address, query_for, with_real_runs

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
# The least that a route must need, after /v1 or /console. Any other read needs VIEW, and any other write SUBMIT.
READS = {
    Permission.ADMINISTER: ["/webhooks*"],
    Permission.AUDIT: ["/audit", "/audit/bundle*", "/audit/events*", "/audit/export", "/holds", "/keys"],
    Permission.INSPECT: [
        *("/runs/*/answers*", "/runs/*/calls", "/runs/*/export", "/runs/*/item*", "/*/report"),
        *("/comparisons/*", "/vendor-reports/*", "/vendors*", "/gates/*/worse", "/pairwise/*/pairs"),
        *("/gold-versions/*/diff", "/gold-versions/*/pairs", "/samples/*/items", "/regression-sets/*/questions"),
        *("/monitors/*/answers", "/monitors/*/failures"),
    ],
    Permission.LABEL: ["/samples/*/label*", "/samples/*/sheet", "/samples/*/tasks"],
}
WRITES = {
    Permission.ADMINISTER: [
        *("/keys*", "/projects", "/erasures", "/holds*", "/retention", "/*budget", "/webhooks*"),
        *("/judges", "/judge-fits", "/gold/*/fit", "/*/retire", "/trust-bars", "/policies", "/samples/*/transfer*"),
        *("/monitors", "/monitors/{monitor:str}"),
    ],
    Permission.AUDIT: ["/audit/bundles", "/audit/check"],
    Permission.LABEL: [
        *("/samples/*/label*", "/samples/*/hand-in", "/samples/*/sheet"),
        *("/samples/*/disputes*", "/samples/*/settlements", "/*signoffs"),
    ],
    Permission.VIEW: ["/sign-out"],
}


@pytest.fixture(scope="module")
def clients(populated):
    project, _ = populated
    with project.service.new_project() as other:
        yield {role.value: project.client(role) for role in Role} | {"stranger": other.client("admin")}


def call(client, method, path, opt, ids, **options):
    if method == "POST" and path.startswith("/console"):
        # Well formed, or the form would be refused before anyone asked whose record it names.
        form = {"task": 1, "label": "SUPPORTED", "name": "x", "run": ids["run_id"], "subject": ids["run_id"]}
        form |= {"condition": "unvalidated_judge", "reason": "x"}
        sheet = {"file": ("labels.csv", b"task,label")} if path.endswith("/sheet") else None
        return client.post(address(path, ids), data=form, files=sheet, **options)
    query = query_for(path, ids) if method == "GET" else None
    return client.request(method, address(path, ids), params=query, json=with_real_runs(opt["example"], ids), **options)


def least_needed(method, path):
    table, otherwise = (READS, Permission.VIEW) if method == "GET" else (WRITES, Permission.SUBMIT)
    path = re.sub(r"^/(v1|console)", "", path)
    return next((needed for needed, paths in table.items() if any(fnmatchcase(path, one) for one in paths)), otherwise)


def test_only_the_expected_routes_are_public_or_open_to_each_role():
    assert [path for _, path, opt in ROUTES if not opt["permission"] and not PUBLIC.fullmatch(path)] == []
    too_open = [
        (method, path)
        for method, path, opt in ROUTES
        if opt["permission"] and not opt["permission"].value <= least_needed(method, path).value
    ]
    assert too_open == []


def test_a_use_case_requires_only_what_depends_on_the_content_of_a_request():
    package = Path(access.__file__).parent
    requiring = [str(file.relative_to(package)) for file in package.rglob("*.py") if ".require(" in file.read_text()]
    # A waiver of the judge's validation, and labelling in another's name.
    assert sorted(requiring) == ["audit/signoffs.py", "gold/samples.py"]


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
    assert response.status_code in ((404,) if names_a_record else range(200, 500)), response.text
    assert MARKER not in response.text
    if response.is_success and not path.startswith("/console"):
        assert not any(value in response.text for value in ids.values() if "_" in str(value))


def test_an_id_of_another_project_is_not_found_in_a_body_or_a_query_either(populated, clients):
    _, ids = populated
    stranger, run, gate, gold = clients["stranger"], ids["run_id"], ids["gate_id"], ids["gold"]
    judge = clients["admin"].get(f"/v1/judges/{ids['judge']}").json()["id"]
    own = stranger.post("/v1/runs", json={"items": ITEMS, "judge": "rule"}).json()["id"]
    responses = [
        stranger.post("/v1/meta-evaluations", json={"gold": gold, "judge": "rule"}),
        stranger.post("/v1/holds", json={"reason": "x", "run": run}),
        stranger.post("/v1/erasures", json={"run": run, "item_ids": ["answer-0"]}),
        *(stranger.post("/v1/signoffs", json={"subject": subject, "name": "x"}) for subject in (run, gate)),
        stranger.post("/console/audit/signoffs", data={"subject": gate, "name": "x"}),
        stranger.post("/console/audit/bundles", data={"run": run}),
        stranger.post("/console/vendors", data={"runs": [run, own]}),
        stranger.get("/v1/audit/bundle", params={"run": run}),
    ]
    assert [(each.url.path, each.text[:200]) for each in responses if each.status_code != 404] == []
    assert "There is no judge version" in stranger.post("/v1/runs", json={"items": ITEMS, "judge": judge}).text
