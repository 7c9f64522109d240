"""Makes a release's backup with every kind of record, and keeps that release's replies beside it.

Run it in a checkout of the release, with that release's own Python:

    PYTHONPATH=. python PATH/TO/make_backup.py PATH/TO/stored/COMMIT
"""

import gzip
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx

from groundscore_application.audit.signing import rotate_key
from groundscore_application.sessions import sign_in_path
from groundscore_cli.backups import write_backup
from tests.console.filled import fill
from tests.gold.support import answers, ok, pairs
from tests.support.mock_provider import MockProvider
from tests.support.service import Service, eventually, running_servers_in, scratch_settings
from tests.webhooks.receiver import Receiver

MODEL = "openai:gpt-6-luna"
FERRY = "The ferry leaves every forty minutes."
GOOD = {"answer": f"{FERRY} [1]", "sources": [FERRY]}
BAD = {"answer": "Penguins manage the volcano museum [1].", "sources": [FERRY]}
VARIED = [
    {"id": "chinese", "question": "博物馆几点开门？", "answer": "博物馆九点开门[1]。", "sources": ["博物馆九点开门。"]},
    {"id": "refusal", "answer": "I don't know.", "sources": [], "should_abstain": True},
    {"id": "spans", "answer": FERRY, "sources": [FERRY], "citations": [{"start": 0, "end": 37, "source_id": "1"}]},
    {"id": "no-source", "answer": f"{FERRY} [7]", "sources": [FERRY], "reference": FERRY, "shoe_size": 9},
    {"id": "erased", "tags": {"customer": "c-1"}, **BAD},
]


def fill_project(service, project, api, mock, receiver):
    """Gives each live webhook's secrets, newest first."""

    def post(path, **body):
        return ok(api.post(f"/v1/{path}", json=body))

    def score(items, judge="rule", **options):
        return api.score(items, judge, **options)["run"]["id"]

    hook = post("webhooks", url=f"{receiver.url}?token=invented-url-token", events=["gate.decided", "monitor.alerted"])
    secrets = {hook["id"]: [post(f"webhooks/{hook['id']}/rotate")["secret"], hook["secret"]]}
    api.delete(f"/v1/webhooks/{post('webhooks', url=receiver.url)['id']}").raise_for_status()
    api.delete(f"/v1/keys/{post('keys', role='auditor', name='revoked')['id']}").raise_for_status()
    for path, body in (
        ("retention", {"days": 36_500}),
        ("budget", {"monthly_usd": "50"}),
        ("trust-bars", {"pairs": 20, "f1": 0.7, "kappa": 0.5}),
    ):
        ok(api.put(f"/v1/{path}", json=body))

    reviewers = [project.client("reviewer", name) for name in ("Ana", "Bo")]
    pages = fill(api, reviewers, answers(24), answers(24), "-invented")
    run = pages["scorecard"].rpartition("/")[2]
    service.run(rotate_key(service.backend.db, service.settings))

    post("judges", kind="llm", name="careful", provider="openai", model="gpt-6-luna", guidance="Be strict.")
    post("judges", kind="panel", name="panel", members=["rule", "careful"])
    post("judges", kind="cascade", name="cascade", screen="rule", expert="careful")
    varied = score(VARIED, "careful", system="varied")
    for judge in ("panel", "cascade"):
        score(answers(3), judge)
    again = post(f"runs/{run}/rejudge", judge=MODEL)["id"]
    api.wait(again)
    score([{**GOOD, "sources": [{"text": FERRY, "url": f"{service.url}/healthz"}]}], check_urls=True)
    mock.faults = {"refusal": 1}
    retried = score([BAD], MODEL, cache=False)
    score([GOOD], MODEL, cache=False)
    mock.faults = {}
    post(f"runs/{retried}/retry")
    api.wait(retried)
    api.wait(post("runs", items=answers(2), judge=MODEL, cache=False, budget_usd="0.000001")["id"])
    cancelled = post("runs", items=[], judge="rule", open=True)["id"]
    post(f"runs/{cancelled}/cancel")
    ok(api.post("/v1/runs", json={"items": [GOOD], "judge": "rule"}, headers={"Idempotency-Key": "once"}))

    post("policies", name="strict", rules=[{"metric": "faithfulness", "margin": 0.03}])
    post("regression-sets", name="known", run=run)
    post("gates", run=run, baseline=again, policy="strict", regression_set="known")
    post("comparisons", runs=[run, again])
    api.wait(
        post("pairwise", judge="careful", pairs=[{"question": "When?", "answer_a": FERRY, "answer_b": "No."}])["id"]
    )
    post("gold-versions", name="imported", pairs=pairs(6))
    post("gold-versions", name="imported", pairs=pairs(2, first=6), append=True)
    post("gold-sets/imported/retire", reason="It was a trial.")

    post("monitors", name="falling", judge="rule", thresholds={"faithfulness": 0.8})
    post("monitors/falling/answers", items=[BAD] * 40)
    eventually(lambda: ok(api.get("/v1/monitors/falling/alerts"))["data"], 120)
    post("monitors", name="paid", judge="careful", thresholds={"faithfulness": 0.8}, daily_budget_usd="1")
    post("monitors/paid/answers", items=[GOOD])

    api.delete(f"/v1/holds/{post('holds', reason='A dispute that has ended.')['id']}").raise_for_status()
    post("holds", reason="A dispute that goes on.", run=run)
    post("erasures", item_ids=["erased"], run=varied)
    links = [service.run(sign_in_path(service.backend.db, project.caller)) for _ in range(2)]
    httpx.post(f"{service.url}/console/sign-in", data={"key": api.key}, headers={"Origin": service.url})
    httpx.get(service.url + links[0])
    return secrets


def paths_to_read(api):
    """Every record's address. What depends on today's date, such as a monitor's state, is left out."""

    def each(path, key="id"):
        return [entry[key] for entry in ok(api.get(f"/v1/{path}", params={"limit": 1000}))["data"]]

    yield from ("project", "keys", "retention", "holds", "trust-bars", "signoffs", "systems", "webhooks")
    yield from ("audit/keys", "audit/checkpoint", "audit/checkpoints?limit=1000", "audit/events?limit=1000")
    yield "spend?since=2020-01-01&until=2100-01-01"
    parts = {
        ("runs", "id"): ("/items", "/scorecard", "/scorecard?revision=1", "/calls"),
        ("judges", "id"): (),
        ("gates", "id"): (),
        ("comparisons", "id"): (),
        ("vendor-reports", "id"): (),
        ("policies", "name"): (),
        ("regression-sets", "name"): ("/questions",),
        ("gold-sets", "name"): (),
        ("meta-evaluations", "id"): ("/report",),
        ("samples", "id"): ("/items", "/tasks", "/disputes", "/correction"),
        ("monitors", "id"): ("/alerts", "/windows"),
        ("pairwise", "id"): ("/pairs",),
    }
    for (kind, key), endings in parts.items():
        yield kind
        yield from (f"{kind}/{name}{ending}" for name in each(kind, key) for ending in ("", *endings))
    for version in ("imported@1", "imported@2", "support-invented@1"):
        yield from (f"gold-versions/{version}", f"gold-versions/{version}/pairs")
    yield from (f"webhooks/{hook}/deliveries" for hook in each("webhooks"))
    yield from (f"history?{urlencode({'system': system})}" for system in ("support-bot-invented", "varied"))
    yield from (f"audit/events/{event}/proof" for event in each("audit/events")[::40])


def wait_until_quiet(service):
    """Until a few seconds pass without an event."""
    before = None
    while before != (now := service.sql("SELECT count(*) FROM events")[0][0]):
        before = now
        time.sleep(5)


def main(target):
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_servers_in(scratch) as servers,
        MockProvider() as mock,
        Receiver() as receiver,
    ):
        os.environ.update(mock.environment)
        with Service(scratch_settings(servers, Path(scratch, "data"))) as service:
            project = service.new_project("default")
            api = project.client("admin", "upgrades")
            secrets = fill_project(service, project, api, mock, receiver)
            service.new_project("other").client().score([GOOD])
            wait_until_quiet(service)
            responses = {path: api.get(f"/v1/{path}") for path in paths_to_read(api)}
            replies = {path: response.json() for path, response in responses.items() if response.is_success}
            print("No reply:", {path: each.status_code for path, each in responses.items() if path not in replies})
            tables = [row[0] for row in service.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
            print("Empty tables:", [table for table in tables if not service.sql(f"SELECT FROM {table} LIMIT 1")])
            write_backup(service.settings, target.with_suffix(".zip"))
    kept = {"key": api.key, "webhook_secrets": secrets, "replies": replies}
    target.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(kept).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
