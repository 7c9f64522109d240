import asyncio
import re
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from groundscore_application.audit.erasure import erase
from groundscore_application.audit.retention import erase_expired
from groundscore_application.audit.texts import Copy, ErasableText, get_texts, note_copies, put_texts
from groundscore_application.database import transaction
from groundscore_core.scoring.case import Verdict
from groundscore_schemas.common import Label
from groundscore_schemas.erasure import ErasureRequest
from groundscore_schemas.errors import Conflict
from tests.audit.trail import check, export, files_of, items, lines_of, ok, verify
from tests.gold.support import answers, draw, import_gold, label_all, measure, pairs
from tests.support.judging import judging_as
from tests.support.mock_provider import MockProvider, user_message, verdicts_by_overlap
from tests.support.service import eventually


@pytest.fixture
def mock(monkeypatch):
    """A provider whose reasons quote what it was asked."""

    def quoting(body):
        quoted = " ".join(re.findall(r"marker\w+", user_message(body)))
        return re.sub(r'"reason":"[^"]*"', f'"reason":"It says {quoted}"', verdicts_by_overlap(body))

    with MockProvider(reply=quoting) as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


def marked(marker, **fields):
    source = {"id": marker, "text": f"The {marker} is red. " * 500, "title": marker, "url": f"https://a.test/{marker}"}
    answer = f"The {marker} is red and heavy."
    return {
        "id": "secret",
        "question": f"What is the {marker}?",
        "answer": answer,
        "sources": [source],
        "citations": [{"start": 0, "end": len(answer), "source_id": marker}],
        "reference": f"The {marker} is red.",
        "tags": {"customer": "c-1"},
    } | fields


def places_holding(service, marker):
    """The tables of a dump, which undoes compression, and the Redis keys that hold the marker."""
    (folder,) = service.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
    command = [Path(folder["setting"], "pg_dump"), "--data-only", service.settings.database_url]
    dump = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    tables = re.findall(r"^COPY public\.(\w+) .*?\n(.*?)^\\\.$", dump, re.DOTALL | re.MULTILINE)
    places = {table for table, rows in tables if marker in rows or marker.encode().hex() in rows}

    async def in_redis():
        redis = service.backend.redis
        await redis.config_set("rdbcompression", "no")
        return {key async for key in redis.scan_iter() if marker.encode() in key + (await redis.dump(key) or b"")}

    return places | service.run(in_redis())


def test_erased_text_is_nowhere_and_everything_still_verifies(service, project, api, mock):
    marker, judge = "markerfirst", "openai:gpt-6-luna"
    scored = api.score([*answers(11), marked(marker)], judge=judge)
    run_id = scored["run"]["id"]
    sample = draw(api, run_id, size=12, annotators=1)
    label_all(project.client("reviewer"), sample)
    ok(api.post(f"{sample}/freeze", json={"name": "support"}))
    measure(api, "support", judge=judge)
    later_id = api.score(answers(2), judge=judge)["run"]["id"]
    before = ok(api.get(f"/v1/runs/{run_id}/scorecard"))
    assert places_holding(service, marker) == {"item_texts", "result_texts", "texts"}
    assert verify(api, export(api, run=run_id)).problems == []

    request = {"item_ids": ["secret", "nobody"], "run": run_id}
    planned = ok(api.post("/v1/erasures", json=request | {"dry_run": True}))
    assert places_holding(service, marker)
    erasure = ok(api.post("/v1/erasures", json=request))
    assert erasure == planned | {"dry_run": False}
    assert (erasure["matched"], erasure["erased"][run_id], erasure["unknown_item_ids"]) == (1, 1, ["nobody"])
    assert len(erasure["erased"]) > 1
    assert places_holding(service, marker) == set()
    assert service.sql("SELECT FROM verdict_cache WHERE run_id = $1 AND position = 11", run_id) == []

    assert ok(api.get(f"/v1/runs/{run_id}/scorecard")) == before
    *kept, erased = ok(api.get(f"/v1/runs/{run_id}/items"))["data"]
    assert kept == scored["items"][:11]
    assert (erased["erased"], erased["statements"][0]["text"]) == (True, None)
    bundle = export(api, run=run_id)
    verification = verify(api, bundle)
    assert verification.problems == []
    assert "The text of items whose erasure is in the log: 1." in verification.not_checked
    assert "Corrected scores recomputed from the sample's labels: 2." in verification.checked
    assert b"It says" in files_of(bundle)["records.jsonl"]
    assert not any(marker.encode() in body for body in files_of(bundle).values())
    assert verify(api, export(api, run=later_id)).problems == []
    assert check(api)["problems"] == []
    assert ok(api.post("/v1/erasures", json=request))["erased"] == {}


def test_erasure_takes_contexts_set_aside_parts_and_unsupported_words(service, project, api):
    marker = "markerabove"
    with judging_as(Verdict(Label.PARTIAL, unsupported=[(0, len(marker))])):
        scored = api.score([{"id": "secret", "answer": f"## {marker}\n- It is red [1].", "sources": ["It is red."]}])
        run_id, (result,) = scored["run"]["id"], scored["items"]
        sample = draw(api, run_id, size=1, annotators=1)
        label_all(project.client("reviewer"), sample)
        ok(api.post(f"{sample}/freeze", json={"name": "support"}))
        measure(api, "support")
    (statement,) = result["statements"]
    assert (statement["context"], statement["unsupported"][0]["text"]) == ([marker], marker)
    assert marker in result["set_aside"][0]["text"]

    ok(api.post("/v1/erasures", json={"item_ids": ["secret"], "run": run_id}))
    assert places_holding(service, marker) == set()
    assert ok(api.get(f"{sample}/tasks"))["data"][0]["context"] == []
    assert "Set aside: heading" in api.get(f"/console/runs/{run_id}/answers/0").text
    assert "(erased)" in project.cli("runs", "item", run_id, "secret").stdout
    assert "heading [" in api.get(f"/v1/runs/{run_id}/export?format=csv").text
    assert verify(api, export(api, run=run_id)).problems == []


def test_erasing_an_item_while_it_is_judged_leaves_nothing(service, api, mock):
    mock.latency = 1.0
    run_id = ok(api.post("/v1/runs", json={"items": [marked("markerlate")], "judge": "openai:gpt-6-luna"}))["id"]
    eventually(lambda: mock.in_flight)
    ok(api.post("/v1/erasures", json={"tags": {"customer": "c-1"}}))
    assert mock.in_flight
    assert api.wait(run_id)["counts"]["scored"] == 1
    assert places_holding(service, "markerlate") == set()
    assert service.sql("SELECT FROM verdict_cache WHERE run_id = $1", run_id) == []
    assert verify(api, export(api, run=run_id)).problems == []


def test_an_erasure_waits_for_text_that_is_being_written(service, project, api):
    run_id, db = api.score(items(1))["run"]["id"], service.backend.db

    async def race():
        async with transaction(db) as conn:
            digests = await put_texts(conn, project.id, [ErasableText(b"a reply", [(run_id, 0)])])
            erasing = asyncio.create_task(erase(db, project.caller, ErasureRequest(record=run_id)))
            await asyncio.wait([erasing], timeout=0.3)
        await erasing
        with pytest.raises(Conflict, match="erased while it was being copied"):
            async with transaction(db) as conn:
                await note_copies(conn, project.id, [Copy((run_id, 0), ("run_copy", 0))])
        return await get_texts(db, project.id, digests)

    assert service.run(race()) == {}


def test_imported_gold_pairs_and_names_can_be_erased(service, api):
    gold = [*pairs(12), {"id": "secret", "claim": "A markergold.", "source": "A markergold.", "label": "SUPPORTED"}]
    version = import_gold(api, "imported", gold, guideline="Ask markerguide.")
    measure(api, "imported")
    run_id = api.score(items(1))["run"]["id"]
    signoff = ok(api.post("/v1/signoffs", json={"subject": run_id, "name": "markername", "waiver": "A pilot."}))
    for marker, request in (
        ("markergold", {"item_ids": ["secret"], "all_runs": True}),
        ("markerguide", {"record": version["id"]}),
        ("markername", {"record": signoff["id"]}),
    ):
        ok(api.post("/v1/erasures", json=request))
        assert places_holding(service, marker) == set()
    assert ok(api.get("/v1/signoffs"))["data"] == [signoff | {"name": None, "waiver": None}]
    assert verify(api, export(api, run=run_id)).problems == []
    assert check(api)["problems"] == []


def erased_ids(api, run_id):
    return [item["id"] for item in ok(api.get(f"/v1/runs/{run_id}/items"))["data"] if item.get("erased")]


def test_a_tag_erases_in_every_run_of_the_project_and_no_other(service, project, api):
    with service.new_project() as other:
        clients = [api, api, other.client()]
        runs = [client.score(items(4))["run"]["id"] for client in clients]
        assert ok(api.post("/v1/erasures", json={"tags": {"risk": "hig"}}))["matched"] == 0
        assert ok(api.post("/v1/erasures", json={"tags": {"risk": "high", "type": "x"}}))["matched"] == 0
        ok(api.post("/v1/erasures", json={"tags": {"risk": "high"}}))
        assert list(map(erased_ids, clients, runs)) == [["a1", "a3"], ["a1", "a3"], []]
        for request in ({"record": runs[2]}, {"record": other.id}, {"run": runs[2], "item_ids": ["a0"]}):
            assert api.post("/v1/erasures", json=request).status_code == 404
    for unclear in ({}, {"run": runs[0]}, {"item_ids": ["a0"]}, {"tags": {}}, {"record": runs[0], "run": runs[1]}):
        assert api.post("/v1/erasures", json=unclear).status_code == 422
    assert project.client("auditor").post("/v1/erasures", json={"record": runs[0]}).status_code == 403


def test_a_hold_refuses_the_whole_erasure_until_it_is_released(api):
    free, held = (api.score(items(2))["run"]["id"] for _ in range(2))
    hold = ok(api.post("/v1/holds", json={"reason": "Dispute", "run": held}))
    refusal = api.post("/v1/erasures", json={"tags": {"risk": "high"}})
    assert (refusal.status_code, erased_ids(api, free)) == (409, [])
    assert hold["id"] in refusal.json()["detail"]
    signoff = ok(api.post("/v1/signoffs", json={"subject": held, "name": "Head of quality", "waiver": "A pilot."}))
    assert api.post("/v1/erasures", json={"record": signoff["id"]}).status_code == 409
    assert ok(api.delete(f"/v1/holds/{hold['id']}"))["released_at"]
    assert ok(api.post("/v1/erasures", json={"tags": {"risk": "high"}}))["erased"] == {free: 1, held: 1}
    assert check(api)["problems"] == []


def test_retention_erases_only_what_is_old_enough_and_not_held(service, api):
    free, held = (api.score(items(2))["run"]["id"] for _ in range(2))
    ok(api.post("/v1/holds", json={"reason": "Dispute", "run": held}))

    def erased_after(days):
        service.run(erase_expired(service.backend.db, datetime.now(UTC) + timedelta(days)))
        return erased_ids(api, free), erased_ids(api, held)

    assert ok(api.get("/v1/retention")) == {"days": None}
    assert erased_after(10_000) == ([], [])
    ok(api.put("/v1/retention", json={"days": 30}))
    assert erased_after(29) == ([], [])
    everything = ok(api.post("/v1/holds", json={"reason": "Inquiry"}))
    assert erased_after(31) == ([], [])
    ok(api.delete(f"/v1/holds/{everything['id']}"))
    assert erased_after(31) == (["a0", "a1"], [])
    assert verify(api, export(api, run=free)).problems == []


def test_retention_spares_the_copies_of_a_held_run(service, project, api):
    original, copy = (api.score(items(1))["run"]["id"] for _ in range(2))
    service.run(note_copies(service.backend.db, project.id, [Copy((original, 0), (copy, 0))]))
    ok(api.post("/v1/holds", json={"reason": "Dispute", "run": original}))
    ok(api.put("/v1/retention", json={"days": 30}))
    service.run(erase_expired(service.backend.db, datetime.now(UTC) + timedelta(31)))
    assert erased_ids(api, copy) == []


def test_erasure_follows_an_item_through_every_feature_and_decisions_stay_provable(service, api, mock):
    def scored(vendor):
        batch = [*items(4), marked(f"marker{vendor}", question="What is it?", tags={"vendor": vendor})]
        return api.score(batch, system="bot")["run"]["id"]

    baseline, run_id = scored("one"), scored("two")
    ok(api.post("/v1/baselines", json={"run": baseline}))
    ok(api.post("/v1/policies", json={"name": "release", "rules": [{"metric": "faithfulness", "margin": 0.03}]}))
    waivers = [{"condition": "unvalidated_judge", "reason": "A pilot."}]
    decision = ok(api.post("/v1/gates", json={"run": run_id, "policy": "release", "waivers": waivers}))
    ok(api.post("/v1/signoffs", json={"subject": decision["id"], "name": "Release manager"}))
    ok(api.post("/v1/regression-sets", json={"name": "core", "run": baseline}))
    for path in ("/v1/comparisons", "/v1/vendor-reports"):
        ok(api.post(path, json={"runs": [baseline, run_id]}))
    api.wait(ok(api.post(f"/v1/runs/{baseline}/rejudge", json={"judge": "openai:gpt-6-luna"}))["id"])
    mock.reply = lambda body: "No verdict on " + " ".join(re.findall(r"marker\w+", user_message(body)))
    pairwise = {"judge": "openai:gpt-6-luna", "run_a": baseline, "run_b": run_id}
    pairwise_id = ok(api.post("/v1/pairwise", json=pairwise))["id"]
    api.wait(pairwise_id)
    ok(api.post("/v1/monitors", json={"name": "live", "judge": "rule", "thresholds": {"faithfulness": 0.8}}))
    ok(api.post("/v1/monitors/live/answers", json={"items": [marked("markerone", tags={"vendor": "one"})]}))

    assert len(ok(api.post("/v1/erasures", json={"tags": {"vendor": "one"}}))["erased"]) == 4
    assert places_holding(service, "markerone") == set()
    assert erased_ids(api, run_id) == []
    bundle = export(api, run=run_id)
    assert verify(api, bundle, decision["checkpoint"]).problems == []
    tables = {line["table"] for line in lines_of(bundle, "records.jsonl")}
    assert {"baselines", "policies", "gate_decisions", "signoffs", "judge_versions"} <= tables
    assert b"<td>unvalidated_judge</td>" in files_of(bundle)["summary.html"]
    assert verify(api, export(api, run=pairwise_id)).problems == []
    assert check(api)["problems"] == []


def test_erasing_one_of_two_identical_items_reaches_its_gold_copy(service, project, api):
    twin = {"question": "Which?", "answer": "The twin mill is red [1].", "sources": ["The twin mill is red."]}
    run = api.score([twin | {"id": "x"}, twin | {"id": "y"}, *answers(10)])["run"]["id"]
    sample = draw(api, run, size=12, annotators=1)
    label_all(project.client("reviewer"), sample)
    ok(api.post(f"{sample}/freeze", json={"name": "twins"}))
    copies = "SELECT FROM texts WHERE project_id = $1 AND position('twin mill' IN body) > 0"
    assert service.sql(copies, project.id)

    ok(api.post("/v1/erasures", json={"item_ids": ["y"], "run": run}))
    assert not service.sql(copies, project.id)
    assert check(api)["ok"]
