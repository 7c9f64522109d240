"""Pages end at a size as well as a count, and no entry is lost between them."""

import threading

from groundscore_core.files import sheets
from tests.gold.support import answers, draw, fact, import_gold, ok, pairs

MOST = 9_000_000
# Blank space is quick to judge.
PADDING = " " * 900_000


def read_all(api, path):
    ids, query = [], {"limit": 1000}
    while True:
        response = api.get(path, params=query)
        page = ok(response)
        assert len(response.content) < MOST
        ids += [entry["id"] for entry in page["data"]]
        if not page["has_more"]:
            return ids
        query["after"] = ids[-1]


def test_results(api):
    posted = [{"id": f"a{number}", "answer": f"The code is {'7' * 95_000}.", "sources": []} for number in range(100)]
    run_id = api.score(posted)["run"]["id"]
    assert read_all(api, f"/v1/runs/{run_id}/items") == [item["id"] for item in posted]


def test_tasks_and_disputes(project, api):
    (item,) = answers(1)
    item |= {"answer": f"{fact(1)} [1]\n" * 11, "sources": [fact(1) + PADDING + "End."]}
    sample = draw(api, api.score([item])["run"]["id"], annotators=2)
    tasks = read_all(api, f"{sample}/tasks")
    assert tasks == list(range(1, 12))
    for label in ("SUPPORTED", "PARTIAL"):
        labels = [{"task": task, "label": label} for task in tasks]
        ok(project.client("reviewer").post(f"{sample}/labels", json={"labels": labels, "final": True}))
    assert read_all(api, f"{sample}/disputes") == tasks


def test_calls(api, provider, monkeypatch):
    run_id = api.score(answers(3), judge="openai:gpt-6-luna")["run"]["id"]
    path = f"/v1/runs/{run_id}/calls"
    calls = read_all(api, path)
    monkeypatch.setattr("groundscore_application.pages.PAGE_BYTES", 1)
    assert len(ok(api.get(path))["data"]) == 1 < len(calls)
    assert read_all(api, path) == calls


def test_gold_pairs(api):
    gold = [{**pair, "source": pair["source"] + PADDING + "End."} for pair in pairs(11)]
    version = import_gold(api, "large", gold)["id"]
    assert read_all(api, f"/v1/gold-versions/{version}/pairs") == [pair["id"] for pair in gold]


def test_a_csv_export_is_not_written_on_the_event_loop(service, api, monkeypatch):
    run_id = api.score(answers(3))["run"]["id"]
    threads, guard = {}, sheets.guard
    monkeypatch.setattr(sheets, "guard", lambda cell: threads.update({cell: threading.current_thread()}) or guard(cell))
    assert len(api.get(f"/v1/runs/{run_id}/export", params={"format": "csv"}).text.splitlines()) == 7
    assert threads["a0"] is not service._thread
