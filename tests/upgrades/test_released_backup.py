"""A backup that the released version made restores, reads back the same, and passes the audit check."""

import gzip
import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from groundscore_application import readiness
from groundscore_application.audit.signing import signing_key
from groundscore_application.webhooks.encryption import decrypt
from groundscore_cli.backups import open_backup, restore_backup
from tests.audit.trail import export, verify
from tests.support.service import Client, Service, eventually, scratch_settings
from tests.support.tables import tables_holding

STORED = Path(__file__).parent / "stored"
KEPT = json.loads(gzip.decompress((STORED / "1643b12.json.gz").read_bytes()))


@pytest.fixture(scope="module")
def restored(servers, tmp_path_factory):
    """With no worker, which would go on with the open runs, and no way to reach the address of the old webhook."""
    settings = replace(scratch_settings(servers, tmp_path_factory.mktemp("restored")), allowed_networks="")
    with open_backup(STORED / "1643b12.zip") as backup:
        restore_backup(settings, backup)
    with Service(settings, workers=0) as service, Client(service.url, KEPT["key"]) as service.api:
        yield service


def differences(old, new, where):
    """A reply may gain fields. It may not lose or change one, except an age, which grows with the days."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            if not (name == "age_days" and new.get(name, -1) >= value):
                yield from differences(value, new.get(name, "(missing)"), f"{where} {name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where} {number}")
    elif old != new:
        yield f"{where}: {old!r:.200} became {new!r:.200}"


def expected_replies():
    # That release's erasure left the names of unknown fields, and the upgrade removes them.
    replies = json.loads(json.dumps(KEPT["replies"]).replace("\"Ignored the unknown field 'shoe_size'.\"", ""))
    for run in replies["runs"]["data"]:
        if not run["finished_at"]:
            del replies[f"runs/{run['id']}/scorecard"]["created_at"]  # A provisional scorecard is made when asked for.
    return replies


def test_every_record_reads_back_the_same(restored, monkeypatch):
    # Or on a slow machine an open run would come to say that no worker is running.
    monkeypatch.setattr(readiness, "WORKER_SILENCE_SECONDS", 3_600)
    assert len(KEPT["replies"]) > 100
    replies = {path: restored.api.get(f"/v1/{path}").json() for path in KEPT["replies"]}
    found = list(differences(expected_replies(), replies, "GET"))
    assert not found, "\n".join(found)


def test_the_audit_check_passes_against_the_keys_and_the_checkpoint_of_that_time(restored):
    old = KEPT["replies"]
    pins = {"keys": [key["key"] for key in old["audit/keys"]["data"]], "checkpoint": old["audit/checkpoint"]["note"]}
    report = restored.api.post("/v1/audit/check", json=pins).json()
    assert report["ok"], report


def test_a_bundle_of_the_old_runs_verifies(restored):
    runs = [run["id"] for run in KEPT["replies"]["runs"]["data"] if run["finished_at"]]
    assert len(runs) > 8
    report = verify(restored.api, export(restored.api, run=runs))
    assert report.ok, report


def test_the_old_webhooks_keep_their_secrets_and_no_table_shows_them(restored):
    ((webhook_id, secrets),) = KEPT["webhook_secrets"].items()
    eventually(lambda: not restored.sql("SELECT FROM plain_webhooks"))
    key = restored.run(signing_key(restored.backend.db, restored.settings))
    ((encrypted,),) = restored.sql("SELECT encrypted FROM webhooks WHERE id = $1", webhook_id)
    credentials = decrypt(key, webhook_id, encrypted)
    assert [credentials.secret, credentials.old_secret] == secrets
    assert tables_holding(restored, "invented-url-token", *secrets) == []


def test_an_old_vendor_report_opens_with_a_conclusion(restored):
    (entry, *_) = KEPT["replies"]["vendor-reports"]["data"]
    for path in (f"/console/vendors/{entry['id']}", f"/v1/vendor-reports/{entry['id']}/report?language=zh"):
        page = restored.api.get(path).raise_for_status().text
        assert 'class="conclusion"' in page and 'id="examples"' not in page


def test_work_goes_on_after_the_old_records(restored):
    """It comes last, since it adds to what the others read."""
    api, old_runs = restored.api, KEPT["replies"]["runs"]["data"]
    scored = next(run for run in old_runs if run["system"] == "varied")
    with Service(restored.settings):
        again = api.post(f"/v1/runs/{scored['id']}/rejudge", json={"judge": "rule"}).raise_for_status().json()
        assert api.wait(again["id"])["counts"]["scored"] == 4
        api.post("/v1/erasures", json={"item_ids": ["chinese"], "run": scored["id"]}).raise_for_status()
        assert api.get("/v1/runs").json()["data"][0]["id"] == again["id"]
        assert api.post("/v1/audit/check", json={}).json()["ok"]
    assert tables_holding(restored, "博物馆九点开门") == []
