import csv
import gzip
import io
import json

import httpx
import pytest

from tests.support.service import eventually

FERRY, BICYCLES = "The ferry leaves every forty minutes.", "Bicycles travel free on all crossings."


def item(name, answer="The ferry leaves every forty minutes [1].", **fields):
    return {"id": name, "answer": answer, "sources": [FERRY, BICYCLES], **fields}


def stored_rows(service, project):
    runs = service.sql("SELECT id FROM runs WHERE project_id = $1", project.id)
    return len(runs + service.sql("SELECT id FROM events WHERE project_id = $1 AND type LIKE 'run.%'", project.id))


def test_a_batch_gets_a_verdict_evidence_and_a_diagnosis_for_each_statement(api):
    answer = (
        "The ferry leaves every forty minutes [1]. Bicycles travel free on all crossings [1]. "
        "Penguins nest under the lighthouse [7]. Bicycles travel free on all crossings."
    )
    scored = api.score([item("a", answer)])
    statements, card = scored["items"][0]["statements"], scored["scorecard"]

    assert [s["diagnosis"] for s in statements] == [None, "cited_wrong_source", "in_no_source", "uncited"]
    assert statements[1]["supported_by"] == ["2"]
    assert all(answer[s["start"] : s["end"]] == s["text"] for s in statements)
    (span,) = statements[0]["citations"][0]["evidence"]
    assert FERRY[span["start"] : span["end"]] == FERRY
    assert statements[2]["citations"][0]["status"] == "unknown_source"
    metrics = (card["faithfulness"], *(card["citation_support"][name] for name in ("precision", "recall", "coverage")))
    assert [(m["numerator"], m["denominator"]) for m in metrics] == [(3, 4), (1, 3), (1, 4), (3, 4)]
    assert card["citation_hallucination"]["numerator"] == 1
    assert (card["complete"], card["trust"]["status"], card["revision"]) == (True, "unvalidated", 1)
    assert api.get(f"/v1/runs/{scored['run']['id']}/scorecard").json() == card


def test_spans_stand_in_for_markers(api):
    cited = item("a", f"{FERRY} {BICYCLES}", citations=[{"start": len(FERRY) + 1, "end": 60, "source_id": "2"}])
    first, second = api.score([cited])["items"][0]["statements"]
    assert (first["citations"], second["citations"][0]["label"]) == ([], "SUPPORTED")


def test_blank_answers_and_missing_sources_are_scored(api):
    card = api.score([{"answer": "", "sources": []}, {"answer": "The sky is green [1].", "sources": []}])["scorecard"]
    assert (card["counts"]["scored"], card["counts"]["empty_answers"]) == (2, 1)
    assert (card["faithfulness"]["value"], card["citation_hallucination"]["value"]) == (0, 1)


def test_nul_and_emoji_come_back_unchanged(api):
    odd = "a\x00b🚴‍♀️"
    posted = {
        "id": odd,
        "question": odd,
        "answer": f"The {odd} ferry leaves hourly [1].",
        "sources": [{"id": "1", "text": odd, "title": odd}],
        "tags": {odd: odd},
    }
    scored = api.score([posted, item("other")])
    path = f"/v1/runs/{scored['run']['id']}"

    assert scored["items"][0]["statements"][0]["text"] == posted["answer"]
    assert (scored["scorecard"]["slices"][0]["tag"], scored["scorecard"]["slices"][0]["value"]) == (odd, odd)
    assert api.get(f"{path}/item", params={"id": odd}).json()["item"] == posted
    assert [each["id"] for each in api.get(f"{path}/items", params={"after": odd}).json()["data"]] == ["other"]
    assert [each["id"] for each in api.get(f"{path}/items", params={"tag": f"{odd}={odd}"}).json()["data"]] == [odd]


DEEP = b"[" * 100_000 + b"]" * 100_000
GZIP = {"Content-Encoding": "gzip"}


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b'{"items": [', {}, 400, "not valid JSON"),
        (b'{"items": [{"answer": "\\ud83d", "sources": []}]}', {}, 400, "not valid JSON"),
        (b'{"items": [{"answer": "\xff", "sources": []}]}', {}, 422, "items[0].answer"),
        (b'{"items": [{"answer": "", "sources": [], "x": ' + DEEP + b"}]}", {}, 400, "nested too deeply"),
        (b'{"items": [{"answer": 3, "sources": []}]}', {}, 422, "items[0].answer"),
        (b'{"items": [{"answer": "", "sources": [], "id": ' + b"7" * 4000 + b"}]}", {}, 422, "items[0].id"),
        (b'{"items": [3]}', {}, 422, "items[0]"),
        (b'{"items": []}', {}, 422, "no items"),
        (b'{"items": [{"answer": "", "sources": []}], "cache": "no"}', {}, 422, "cache"),
        (b'{"items": [{"answer": "", "sources": []}], "judge": "oracle"}', {}, 422, "no judge 'oracle'"),
        (json.dumps({"items": [item("a"), item("a")]}).encode(), {}, 422, "Duplicate id"),
        (json.dumps({"items": [item("a", "x" * 100_001)]}).encode(), {}, 422, "100000"),
        (json.dumps({"items": [{"answer": "", "sources": [""] * 400_000}]}).encode(), {}, 422, "length <= 200"),
        (json.dumps({"items": [{}] * 10_001}).encode(), {}, 413, "10,000 items"),
        (json.dumps({"items": [dict.fromkeys(range(1_000_001), 0)]}).encode(), {}, 422, "JSON values"),
        (b" " * (64 * 2**20 + 1), {}, 413, "64 MB"),
        (gzip.compress(b" " * (65 * 2**20), 1), GZIP, 413, "64 MB"),
        (b"plain", GZIP, 400, "not valid gzip"),
        (b"{}", {"Content-Encoding": "br"}, 415, "gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_its_cause_and_stores_nothing(service, project, api, body, headers, status, cause):
    response = api.post("/v1/runs", content=body, headers=headers)
    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert cause in response.json()["detail"]
    assert response.json()["request_id"] == response.headers["x-request-id"]
    assert stored_rows(service, project) == 0


def test_a_refusal_names_each_bad_item_and_field(api):
    outside = [{"start": 0, "end": 500, "source_id": "1"}]
    items = [item("good"), {"id": "b", "answer": 1, "sources": [{"text": 2}]}, {}, item("d", citations=outside)]
    errors = api.post("/v1/runs", json={"items": items}).json()["errors"]
    assert [(error["location"], error.get("item_id")) for error in errors] == [
        ("items[1].answer", "b"),
        ("items[1].sources[0].text", "b"),
        ("items[2].answer", None),
        ("items[2].sources", None),
        ("items[3].citations[0]", "d"),
    ]


def test_unknown_fields_are_named(api):
    warnings = api.score([{"answer": f"{FERRY} [1]", "sources": [{"text": FERRY, "rank": 1}], "mood": 1}], jugde=1)
    assert [warning.split("'")[1] for warning in warnings["run"]["warnings"]] == ["mood", "sources.rank", "jugde"]


def test_a_gzipped_request_can_be_repeated_under_its_key(api):
    body = gzip.compress(json.dumps({"judge": "rule", "items": [item("a")]}).encode())
    first, again = (api.post("/v1/runs", content=body, headers=GZIP | {"Idempotency-Key": "k"}) for _ in range(2))
    other = api.post("/v1/runs", json={"judge": "rule", "items": [item("b")]}, headers={"Idempotency-Key": "k"})

    assert (first.status_code, again.status_code, other.status_code) == (202, 202, 422)
    assert [run["id"] for run in api.get("/v1/runs").json()["data"]] == [first.json()["id"]] == [again.json()["id"]]


def test_a_run_posted_in_parts_ends_after_its_last(api):
    run_id = api.post("/v1/runs", json={"judge": "rule", "items": [item("a")], "open": True}).json()["id"]
    path, more = f"/v1/runs/{run_id}", {"items": [{"answer": FERRY, "sources": []}], "open": True}
    for _ in range(2):
        assert api.post(f"{path}/items", json=more, headers={"Idempotency-Key": "part"}).json()["counts"]["items"] == 2
    assert "earlier part" in api.post(f"{path}/items", json={"items": [item("c"), item("a")]}).json()["detail"]
    eventually(lambda: api.get(path).json()["counts"]["scored"] == 2)
    provisional = api.get(f"{path}/scorecard").json()
    assert (provisional["revision"], provisional["complete"]) == (0, False)

    api.post(f"{path}/items", json={"items": [item("c")]}).raise_for_status()
    assert api.wait(run_id)["status"] == "completed"
    assert [each["id"] for each in api.get(f"{path}/items").json()["data"]] == ["a", "item-2", "c"]
    assert api.post(f"{path}/items", json={"items": [item("d")]}).status_code == 409


def test_a_cancelled_run_keeps_what_was_judged(api):
    run_id = api.post("/v1/runs", json={"judge": "rule", "items": [item("a")], "open": True}).json()["id"]
    eventually(lambda: api.get(f"/v1/runs/{run_id}").json()["counts"]["scored"])
    assert api.post(f"/v1/runs/{run_id}/cancel").json()["status"] == "cancelled"
    assert api.wait(run_id)["status"] == "cancelled"
    card = api.get(f"/v1/runs/{run_id}/scorecard").json()
    assert (card["revision"], card["counts"]["scored"], card["complete"]) == (1, 1, False)
    assert api.post(f"/v1/runs/{api.score([item('a')])['run']['id']}/cancel").status_code == 409


def test_progress_is_streamed_until_the_end(api):
    run_id = api.post("/v1/runs", json={"judge": "rule", "items": [item("a")], "open": True}).json()["id"]
    with api.stream("GET", f"/v1/runs/{run_id}/progress") as response:
        lines = response.iter_lines()
        assert next(lines) == "event: progress"
        api.post(f"/v1/runs/{run_id}/items", json={"items": []})
        *_, event, data = (line for line in lines if line)
    assert (event, json.loads(data.removeprefix("data: "))["status"]) == ("event: end", "completed")


def test_items_are_paged_filtered_and_exported(api):
    items = [
        item(f"={n}", f"{FERRY} [{9 if n % 5 == 0 else 1}]", tags={"odd": n % 2 == 1, 'x"odd': "true"})
        for n in range(300)
    ]
    scored = api.score(items)
    path = f"/v1/runs/{scored['run']['id']}"

    def walk(**query):
        while True:
            page = api.get(f"{path}/items", params={"limit": 70, **query}).json()
            yield from (int(each["id"][1:]) for each in page["data"])
            if not page["has_more"]:
                return
            query["after"] = page["data"][-1]["id"]

    assert list(walk()) == list(range(300))
    assert list(walk(tag="odd=true")) == list(range(1, 300, 2))
    assert list(walk(tag="odd=true", finding="hallucinated_citation")) == list(range(5, 300, 10))
    assert scored["scorecard"]["worst"]["item_ids"] == [f"={n}" for n in range(0, 75, 5)]
    assert [json.loads(line) for line in api.get(f"{path}/export").iter_lines()] == scored["items"]
    sheet = api.get(f"{path}/export", params={"format": "csv"}).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    assert (len(rows), rows[0]["item_id"], rows[0]["citation_status"]) == (300, "'=0", "unknown_source")


def test_runs_are_listed_newest_first(api):
    ids = [api.score([item("a")], system=system)["run"]["id"] for system in ("x", "y", "x")]
    first = api.get("/v1/runs", params={"limit": 2}).json()
    rest = api.get("/v1/runs", params={"after": first["data"][-1]["id"]}).json()
    assert [run["id"] for run in first["data"] + rest["data"]] == ids[::-1]
    assert (first["has_more"], rest["has_more"]) == (True, False)
    assert len(api.get("/v1/runs", params={"system": "x"}).json()["data"]) == 2


@pytest.mark.parametrize(
    ("path", "status"), [("/v1/runs?limit=0", 422), ("/v1/runs?system=%00", 422), ("/v1/runs/none", 404), ("/x", 404)]
)
def test_bad_addresses_get_problems(api, path, status):
    response = api.get(path, headers={"X-Request-Id": "mine-1"})
    assert (response.status_code, response.json()["status"], response.json()["request_id"]) == (
        status,
        status,
        "mine-1",
    )


def test_a_download_that_fails_is_cut_off_and_logged_without_its_message(api, monkeypatch, caplog):
    def fail(page):
        raise ValueError(page[0].statements[0].text)

    run = api.score([item("a")])["run"]["id"]
    monkeypatch.setattr("groundscore_service.routes.items.table_rows", fail)
    with pytest.raises(httpx.RemoteProtocolError):
        api.get(f"/v1/runs/{run}/export", params={"format": "csv"})
    assert "ValueError" in caplog.text and "forty minutes" not in caplog.text
