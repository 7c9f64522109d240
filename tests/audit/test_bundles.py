import io
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.audit.notes import SigningKey
from groundscore_core.audit.verify.bundle import verify_bundle
from groundscore_core.audit.verify.pins import parse_keys
from groundscore_schemas.errors import Invalid, TooLarge
from tests.audit.trail import export, files_of, items, lines_of, ok, pinned, validate_judge, verify, zipped


@pytest.fixture(scope="module")
def evidence(audited):
    """The bundle's files, and the pinned keys."""
    _, api, run_id = audited
    return files_of(export(api, run=run_id)), pinned(api)


def outcome(evidence, changes):
    files, keys = evidence
    return verify_bundle(io.BytesIO(zipped({name: body for name, body in (files | changes).items() if body})), keys)


def edit(marker, old, new):
    """In the first line that has the marker."""

    def apply(lines):
        at = next(at for at, line in enumerate(lines) if marker in line and old in line)
        return [*lines[:at], lines[at].replace(old, new, 1), *lines[at + 1 :]]

    return apply


def drop(marker):
    return lambda lines: [line for line in lines if marker not in line]


def renumbered_swap(lines):
    first, second = lines[1].replace(b'"position":1', b'"position":2', 1), lines[2]
    return [lines[0], second.replace(b'"position":2', b'"position":1', 1), first, *lines[3:]]


def test_an_untouched_bundle_verifies_and_says_what_was_checked(evidence):
    verification = outcome(evidence, {})
    assert verification.problems == []
    said = " ".join(verification.checked)
    assert "Scorecards recomputed from the labels: 1." in said
    assert "Meta-evaluations recomputed from the gold labels: 1." in said
    assert "none added, removed or moved: 6." in said
    assert all(words in evidence[0]["summary.html"] for words in (b"Head of quality", b"validated", b"0.667"))


@pytest.mark.parametrize(
    ("name", "change", "named"),
    [
        ("items.jsonl", edit(b'"a1"', b'"SUPPORTED"', b'"PARTIAL"'), "item 'a1' (position 1) has labels that were"),
        ("items.jsonl", edit(b'"a3"', b"opened in 1900", b"opened in 1850"), "item 'a3' (position 3) has had its text"),
        ("items.jsonl", edit(b'"a2"', b'"risk":"low"', b'"risk":"high"'), "item 'a2' (position 2) was moved or"),
        ("items.jsonl", drop(b'"a4"'), "item at position 4 was removed"),
        ("items.jsonl", drop(b'"a5"'), "item at position 5 was removed"),
        ("items.jsonl", lambda lines: [*lines, lines[5].replace(b'"position":5', b'"position":6')], "6) was added"),
        ("items.jsonl", lambda lines: [lines[1], lines[0], *lines[2:]], "item 'a0' (position 0) is out of order"),
        ("items.jsonl", renumbered_swap, "item 'a2' (position 1)"),
        ("scorecards.jsonl", edit(b"", b'"value":0.6', b'"value":0.9'), "Revision 1 of the scorecard of run run_"),
        ("records.jsonl", edit(b'"pair_id":"p7"', b'"SUPPORTED"', b'"PARTIAL"'), "pair_id 'p7'"),
        ("records.jsonl", edit(b'"pair_id":"p7"', b"is 50 metres", b"is 60 metres"), "text of the gold_pairs record"),
        ("records.jsonl", drop(b'"pair_id":"p7"'), "logged 60 gold_pairs records, and there are 59"),
        ("records.jsonl", drop(b'"pair_id":"p7"'), "the pair at position 7, after the pair 'p6', was removed"),
        ("records.jsonl", edit(b"signoffs", b"Head of", b"Foot of"), "text of the signoffs record"),
        ("events.jsonl", edit(b"signoff.recorded", b'"waived":false', b'"waived":true'), "(signoff.recorded of run_"),
        ("summary.html", edit(b"", b"0.667", b"0.967"), "The file summary.html was changed"),
        ("checkpoint.txt", lambda lines: [lines[0], b"1" + lines[1], *lines[2:]], "does not match its content"),
        ("manifest.json", edit(b"", b'"runs":["run_', b'"runs":["nur_'), "manifest.json was changed"),
        ("consistency.jsonl", lambda lines: [], "The file consistency.jsonl was removed"),
        ("notes.txt", lambda lines: [b"Approved"], "The file 'notes.txt' was added"),
    ],
)
def test_a_change_fails_and_is_named(evidence, name, change, named):
    changed = b"".join(change(evidence[0].get(name, b"").splitlines(keepends=True)))
    verification = outcome(evidence, {name: changed})
    assert not verification.ok
    assert not verification.checked
    assert named in " ".join(verification.problems[:2])


def test_each_removed_event_is_named(evidence):
    lines = evidence[0]["events.jsonl"].splitlines(keepends=True)
    for line in lines:
        verification = outcome(evidence, {"events.jsonl": b"".join(other for other in lines if other != line)})
        assert verification.problems[0] == f"Event {json.loads(line)['event']['id']} was removed."


def test_a_bundle_signed_by_another_key_fails(evidence):
    files, (key,) = evidence
    verification = verify_bundle(io.BytesIO(zipped(files)), [SigningKey(bytes(32)).public])
    assert verification.problems == [
        f"The bundle is not genuine: it is signed by {key.label}, which is not a key that you gave."
    ]


@settings(max_examples=80)
@given(st.data())
def test_no_changed_byte_of_any_file_passes_or_crashes(evidence, data):
    name = data.draw(st.sampled_from(sorted(evidence[0])))
    body = bytearray(evidence[0][name])
    body[data.draw(st.randoms()).randrange(len(body))] ^= data.draw(st.sampled_from([1, 2, 32, 128]))
    assert not outcome(evidence, {name: bytes(body)}).ok


def test_what_is_no_sound_bundle_is_refused_unread(evidence):
    files, keys = evidence
    whole = zipped(files)
    other_method, doubled = io.BytesIO(whole), io.BytesIO(whole)
    with zipfile.ZipFile(other_method, "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("more", b"")
    with zipfile.ZipFile(doubled, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr("summary.html", b"All is well.")
    for body, cause in (
        (b"", "not a sound zip"),
        (whole[: len(whole) // 2], "not a sound zip"),
        (whole[:200] + bytes(50) + whole[250:], "not a sound zip"),
        (zipped({"a.txt": b"a"}), "not an evidence bundle"),
        (zipped({"summary.html": b"All is well."}) + whole, "before its first file"),
        (other_method.getvalue(), "another method"),
        (doubled.getvalue(), "two files of one name"),
        (zipped(files | {"items.jsonl": bytes(5_000_000)}), "unpacks to 5,000,000 bytes"),
        (zipped(files | {"manifest.sig": bytes(5_000_000)}), "more than in any bundle"),
        (zipped({f"{number:0500}": b"" for number in range(2_500)}), "far more files"),
    ):
        with pytest.raises((Invalid, TooLarge), match=cause):
            verify_bundle(io.BytesIO(body), keys)


def test_a_bundle_without_text_verifies_and_holds_none(project, api, tmp_path):
    validate_judge(project, tmp_path)
    run_id = api.score(items(marker="zugspitze"))["run"]["id"]
    ok(api.post("/v1/signoffs", json={"subject": run_id, "name": "zugspitze", "note": "zugspitze"}))
    bundle = export(api, run=run_id, text=False)
    verification = verify(api, bundle)
    assert verification.problems == []
    assert "Users' text, which this bundle leaves out." in verification.not_checked
    assert not any(word in body for body in files_of(bundle).values() for word in (b"zugspitze", b"Tower", b'"salt"'))


def test_a_system_over_a_period_has_its_runs_whole_and_earlier_ones_as_history(api):
    earlier, first, second = (api.score(items(2), system="<bot>")["run"] for _ in range(3))
    other = api.score(items(2), system="other")["run"]
    bundle = export(api, system="<bot>", since=first["created_at"])
    assert verify(api, bundle).problems == []
    assert {line["run"] for line in lines_of(bundle, "items.jsonl")} == {first["id"], second["id"]}
    assert [line["run"] for line in lines_of(bundle, "scorecards.jsonl")] == [earlier["id"], first["id"], second["id"]]
    assert not any(other["id"].encode() in body for body in files_of(bundle).values())
    assert b"<bot>" not in files_of(bundle)["summary.html"]


def test_runs_in_parts_with_odd_text_and_cancelled_runs_verify(api):
    odd = {"id": "é\x00\n", "answer": "桥\x00建于1900年\u2028[1]。", "sources": ["\n"], "tags": {'"': "\\"}}
    run_id = ok(api.post("/v1/runs", json={"items": [odd], "judge": "rule", "open": True}))["id"]
    for part in (items(2), [], items(4)[2:]):
        ok(api.post(f"/v1/runs/{run_id}/items", json={"items": part, "open": True}))
    assert api.get("/v1/audit/bundle", params={"run": run_id}).status_code == 409
    assert ok(api.post("/v1/audit/check"))["problems"] == []
    ok(api.post(f"/v1/runs/{run_id}/cancel"))
    api.wait(run_id)
    bundle = export(api, run=run_id)
    assert verify(api, bundle).problems == []
    assert len(lines_of(bundle, "items.jsonl")) == 5


def test_only_auditors_and_admins_of_the_project_export(service, project, api):
    run_id = api.score(items(1))["run"]["id"]
    with service.new_project() as other:
        assert other.client().get("/v1/audit/bundle", params={"run": run_id}).status_code == 404
    assert project.client("submitter").get("/v1/audit/bundle", params={"run": run_id}).status_code == 403
    for scope in ({}, {"run": run_id, "system": "bot"}, {"run": run_id, "since": "2020-01-01T00:00:00"}):
        assert api.get("/v1/audit/bundle", params=scope).status_code == 422


def test_a_bundle_that_an_earlier_release_wrote_still_verifies():
    """It has a correction, a meta-evaluation and an erasure. Never write it again: auditors hold others like it."""
    stored = Path(__file__).parent / "stored"
    with (stored / "bundle-1.zip").open("rb") as file:
        verification = verify_bundle(file, parse_keys((stored / "bundle-1.pub").read_text().split()))
    assert verification.problems == []
    assert "Corrected scores recomputed from the sample's labels: 1." in verification.checked
