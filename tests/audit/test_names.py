"""Finding events by the names that people know, and reading those names in exports."""

import csv
import io
from types import SimpleNamespace

import pytest

from tests.audit.trail import items, ok
from tests.console.reading import text_of


@pytest.fixture
def signed(project, api):
    submitter, reviewer = project.client("submitter", "=Nightly build"), project.client("reviewer", "Review desk")
    baseline, run = (submitter.score(items(1), system="客服 Bot", version=each)["run"]["id"] for each in "12")
    other = api.score(items(1), system="search")["run"]["id"]
    gate = ok(submitter.post("/v1/gates", json={"run": run, "baseline": baseline}))["id"]
    signoff = ok(reviewer.post("/v1/signoffs", json={"subject": gate, "name": "Émilie 王", "verdict": "reject"}))["id"]
    return SimpleNamespace(baseline=baseline, run=run, other=other, gate=gate, signoff=signoff)


def found(api, **only):
    return [(event["type"], event["subject"]) for event in ok(api.get("/v1/audit/events", params=only))["data"]]


def test_the_trail_is_searched_by_run_system_and_person(service, api, signed):
    signoff = ("signoff.recorded", signed.gate)
    assert signoff in found(api, subject=signed.run)
    assert signoff not in found(api, subject=signed.baseline)
    assert {subject for _, subject in found(api, subject="客服 bot")} == {signed.baseline, signed.run, signed.gate}
    assert found(api, subject="bot 2") == found(api, subject=signed.run)
    assert found(api, actor="émilie") == found(api, subject="王") == found(api, actor="review DESK") == [signoff]
    assert found(api, actor="nightly", type="run.created") == [
        ("run.created", signed.baseline),
        ("run.created", signed.run),
    ]
    assert found(api, subject="%") == found(api, actor="nobody") == []
    assert "Signed off Rejected Review desk Signed as Émilie 王 客服 Bot 2" in text_of(
        api.get("/console/audit?actor=王")
    )
    with service.new_project() as other:
        assert found(other.client(), subject="客服") == found(other.client(), actor="émilie") == []

    report = ok(api.post("/v1/vendor-reports", json={"runs": [signed.run, signed.other]}))["id"]
    assert found(api, subject=report) == [("vendor_report.made", report)]


def test_exports_name_people_until_they_are_erased(project, api, signed):
    def exported():
        sheet = api.get("/console/audit/export", params={"subject": signed.run}).content.decode("utf-8-sig")
        rows = csv.DictReader(io.StringIO(sheet))
        return {row["type"]: (row["actor_name"], row["subject_name"], row["signer"]) for row in rows}

    assert exported()["run.created"] == ("'=Nightly build", "客服 Bot 2", "")
    assert exported()["signoff.recorded"] == ("Review desk", "客服 Bot 2", "Émilie 王")
    assert "Nightly" in project.cli("audit", "events", "--subject", "客服").stdout
    ok(api.post("/v1/erasures", json={"record": signed.signoff}))
    assert exported()["signoff.recorded"] == ("Review desk", "客服 Bot 2", "")
    assert found(api, actor="Émilie") == []
