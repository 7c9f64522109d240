"""Nobody is handed what their role, a bundle's scope, an erasure or a revocation keeps from them."""

import base64
import random
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.audit.test_erasure import places_holding
from tests.audit.trail import check, export, files_of, items, ok, verify
from tests.gold.support import draw, fact, label_all
from tests.support.pacing import judging_only
from tests.support.service import eventually


def test_a_reviewer_sees_only_the_totals_of_a_scorecard(project, api):
    posted = [{**item, "tags": {"ticket": f"ticket-{item['id']}"}} for item in items(3)]
    scored = api.score(posted)
    run_id, whole = scored["run"]["id"], scored["scorecard"]
    assert (whole["worst"]["item_ids"], len(whole["slices"])) == (["a0"], 3)
    reviewer = project.client("reviewer")
    for query in ({}, {"revision": 1}):
        card = ok(reviewer.get(f"/v1/runs/{run_id}/scorecard", params=query))
        assert (card["slices"], card["worst"]["item_ids"], card["worst"]["faithfulness"]["value"]) == ([], [], None)
        assert card["faithfulness"] == whole["faithfulness"]
    assert "ticket-a0" in api.get(f"/console/runs/{run_id}").text
    assert "ticket-a0" not in reviewer.get(f"/console/runs/{run_id}").raise_for_status().text


def test_a_bundle_leaves_other_systems_out_unless_asked(api):
    earlier, own, rival = (api.score(items(), system=name)["run"]["id"] for name in ("acme", "acme", "rivalcorp"))
    report = ok(api.post("/v1/vendor-reports", json={"runs": [own, rival]}))["id"]
    ok(api.post("/v1/comparisons", json={"runs": [own, rival]}))
    for run, baseline in ((rival, own), (own, rival)):
        between = ok(api.post("/v1/gates", json={"run": run, "baseline": baseline}))["id"]
        ok(api.post("/v1/signoffs", json={"subject": between, "name": "Ann", "note": "As good as rivalcorp."}))
    gate = ok(api.post("/v1/gates", json={"run": own, "baseline": earlier}))["id"]

    bundle = export(api, run=own)
    everything = b"".join(files_of(bundle).values()).decode()
    assert [name for name in ("rivalcorp", rival, report) if name in everything] == []
    assert gate in everything
    assert earlier in files_of(bundle)["scorecards.jsonl"].decode()
    assert verify(api, bundle).problems == []

    bundle = export(api, run=own, other_systems=True)
    assert rival in files_of(bundle)["scorecards.jsonl"].decode()
    assert verify(api, bundle).problems == []


@pytest.mark.parametrize("names", [("acme", "rivalcorp"), (None, None)])
def test_a_gold_set_drawn_from_another_system_brings_neither_its_scores_nor_its_answers(api, names):
    own = api.score(items(3), system=names[0])["run"]["id"]
    rival = api.score(items(3, "viaduct"), system=names[1])["run"]["id"]
    ok(api.post("/v1/vendor-reports", json={"runs": [own, rival]}))
    sample = draw(api, rival, size=3, annotators=1)
    label_all(api, sample, lambda _: "SUPPORTED")
    gold = ok(api.post(f"{sample}/freeze", json={"name": "shared"}))["id"]
    evaluation = ok(api.post("/v1/meta-evaluations", json={"gold": gold, "judge": "rule", "probes": False}))["id"]
    ok(api.get(f"/v1/meta-evaluations/{evaluation}", headers={"Prefer": "wait=100"}))
    bundle = export(api, run=own)
    files = files_of(bundle)
    assert evaluation in files["events.jsonl"].decode()
    assert rival not in files["scorecards.jsonl"].decode()
    assert [name for name in (b"rivalcorp", b"viaduct") if name in b"".join(files.values())] == []
    verified = verify(api, bundle)
    assert verified.problems == []
    assert "Gold pairs drawn from other systems' answers, which come without their text: 3." in verified.not_checked
    asked = api.post("/console/audit/bundles", data={"run": own, "other_systems": "on"}).content
    for whole in (asked, export(api, run=rival)):
        assert b"viaduct" in files_of(whole)["records.jsonl"]
        assert verify(api, whole).problems == []


def test_the_names_of_unknown_fields_are_erased_with_the_text(service, api):
    scored = api.score([{**items(1)[0], "Jane Roe's diagnosis": 1}])
    run = scored["run"]
    assert "Jane Roe" in run["warnings"][0]
    assert scored["scorecard"]["warnings"] == run["warnings"]
    assert "Jane Roe" in api.get(f"/console/runs/{run['id']}").text
    assert b"Jane Roe" not in b"".join(files_of(export(api, run=run["id"], text=False)).values())
    ok(api.post("/v1/erasures", json={"record": run["id"]}))
    assert ok(api.get(f"/v1/runs/{run['id']}"))["warnings"] == []
    assert "Jane Roe" not in api.get(f"/v1/runs/{run['id']}/scorecard").text
    assert check(api)["problems"] == []


def test_the_names_of_columns_are_nowhere_after_an_erasure(service, api):
    content = "markerbot,sources,markerextra\nIt floats [1].,It floats.,1\n"
    form = {"judge": "rule", "columns": '{"answer": "markerbot"}', "markeroption": "1"}
    posted = api.post("/v1/runs/upload", files={"file": content}, data=form, headers={"Prefer": "wait=100"})
    run_id = ok(posted)["run"]["id"]
    again = api.wait(ok(api.post(f"/v1/runs/{run_id}/rejudge", json={"judge": "rule"}))["id"])["id"]
    ok(api.post("/v1/gates", json={"run": again, "baseline": run_id}))
    ok(api.post("/v1/vendor-reports", json={"runs": [again, run_id]}))
    assert places_holding(service, "markerextra") == {"runs"}
    ok(api.post("/v1/erasures", json={"record": again}))
    assert [name for name in ("markerbot", "markerextra", "markeroption") if places_holding(service, name)] == []


@pytest.fixture(scope="module")
def bulky(service):
    """A run whose exports are far more than a connection's buffers hold."""
    noise = random.Random(1).randbytes
    code = [f"```\n{base64.b64encode(noise(70_000)).decode()}\n```" for _ in range(150)]
    with service.new_project() as project:
        posted = [{"id": f"a{number}", "answer": answer, "sources": []} for number, answer in enumerate(code)]
        yield project, project.client().score(posted)["run"]["id"]


def revoke_newest_key(api):
    api.delete(f"/v1/keys/{ok(api.get('/v1/keys'))['data'][-1]['id']}").raise_for_status()


@pytest.mark.parametrize(
    ("path", "erased"),
    [("/v1/runs/{}/export", None), ("/v1/runs/{}/export", "a0"), ("/v1/audit/bundle?run={}", "a149")],
)
def test_a_download_breaks_off_once_its_key_is_revoked_or_its_text_erased(bulky, path, erased):
    project, run_id = bulky
    admin, auditor = project.client(), project.client("auditor")
    with auditor.stream("GET", path.format(run_id)) as response:
        assert response.status_code == 200
        if erased:
            ok(admin.post("/v1/erasures", json={"run": run_id, "item_ids": [erased]}))
        else:
            revoke_newest_key(admin)
        with pytest.raises(httpx.RemoteProtocolError):
            response.read()


def test_a_sheet_breaks_off_once_its_text_is_erased(project, api):
    item = {"id": "a0", "answer": f"{fact(1)} [1]\n" * 20, "sources": [fact(1) + " " * 900_000 + "End."]}
    run_id = api.score([item])["run"]["id"]
    with project.client("reviewer").stream("GET", f"{draw(api, run_id)}/sheet?format=csv") as response:
        assert response.status_code == 200
        ok(api.post("/v1/erasures", json={"record": run_id}))
        with pytest.raises(httpx.RemoteProtocolError):
            response.read()


def test_a_post_that_waits_gives_no_results_to_a_revoked_key(project, api):
    submitter, body = project.client("submitter"), {"judge": "rule", "items": items(1)}
    with ThreadPoolExecutor(1) as pool:
        with judging_only(0):
            waiting = pool.submit(submitter.post, "/v1/runs", json=body, headers={"Prefer": "wait=100"})
            eventually(lambda: ok(api.get("/v1/runs"))["data"])
            revoke_newest_key(api)
        assert waiting.result().status_code == 401


def test_progress_is_not_streamed_to_a_revoked_key(project, api):
    run_id = ok(api.post("/v1/runs", json={"judge": "rule", "items": [], "open": True}))["id"]
    with project.client("auditor").stream("GET", f"/v1/runs/{run_id}/progress") as response:
        lines = response.iter_lines()
        assert next(lines) == "event: progress"
        revoke_newest_key(api)
        ok(api.post(f"/v1/runs/{run_id}/items", json={"items": items(1)}))
        with pytest.raises(httpx.RemoteProtocolError):
            list(lines)
