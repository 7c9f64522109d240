"""Edits by a database superuser, who can switch the triggers off."""

import contextlib
import re

import asyncpg
import pytest

from groundscore_application.audit import evidence
from groundscore_application.runs.lifecycle import pause_run
from groundscore_schemas.messages import coded
from tests.audit.trail import as_superuser, check, export, items, ok, verify

AT_2 = "WHERE run_id = '{run}' AND position = 2"
SIGNOFF = "(SELECT id FROM events WHERE subject = '{run}' AND type = 'signoff.recorded')"


def replaced(column, old, new):
    return f"{column} = convert_to(replace(convert_from({column}, 'UTF8'), '{old}', '{new}'), 'UTF8')"


def swap(table):
    moves = ((2, -1), (3, 2), (-1, 3))
    return "".join(f"UPDATE {table} SET position = {b} WHERE run_id = '{{run}}' AND position = {a};" for a, b in moves)


EDITS = {
    "label": (
        f"UPDATE results SET {replaced('labels', 'SUPPORTED', 'PARTIAL')} {AT_2}",
        "'a2' (position 2) has labels",
    ),
    "shown label": (f"UPDATE result_texts SET {replaced('body', 'SUPPORTED', 'PARTIAL')} {AT_2}", "its verdicts"),
    "tally": (f"UPDATE results SET tally[7] = 0 {AT_2}", "'a2' (position 2) has stored counts"),
    "emptied tally": (f"UPDATE results SET tally = array_fill(0, ARRAY[0]) {AT_2}", "'a2' (position 2) has stored"),
    "source": (
        f"UPDATE item_texts SET {replaced('body', '1900', '1901')} {AT_2}",
        "'a2' (position 2) has had its text",
    ),
    "deleted text": (f"DELETE FROM item_texts {AT_2}", "no erasure accounts for it"),
    "score": (
        f"UPDATE scorecards SET {replaced('body', ':0.6', ':0.9')} WHERE run_id = '{{run}}'",
        "Revision 1 of the scorecard of run {run} was changed",
    ),
    "removed item": (f"DELETE FROM items {AT_2}", "item at position 2 was removed"),
    "added item": (
        f"INSERT INTO items SELECT run_id, 6, 'extra', tags, digest FROM items {AT_2}",
        "'extra' (position 6) was added",
    ),
    "reordered items": (swap("items") + swap("item_texts"), "'a3' (position 2) was moved"),
    "removed result": (f"DELETE FROM results {AT_2}", "results of round 1 are not those that were logged"),
    "later result": (
        f"INSERT INTO results SELECT run_id, position, 2, scored, findings, tally, digest, leaf, labels "
        f"FROM results {AT_2}",
        "'a2' (position 2) has labels",
    ),
    "hidden items": ("UPDATE runs SET item_count = 5 WHERE id = '{run}'", "shows 5 items, and has 6"),
    "system": ("UPDATE runs SET system = 'other' WHERE id = '{run}'", "runs record (id '{run}'"),
    "options": (
        f"UPDATE runs SET {replaced('options', 'true', 'false')} WHERE id = '{{run}}'",
        "The options of run {run} were changed: cache",
    ),
    "unreadable options": ("UPDATE runs SET options = '[]' WHERE id = '{run}'", "options of run {run} cannot be read"),
    "question key": (f"UPDATE item_texts SET question_key = 'x' {AT_2}", "'a2' (position 2) is paired with other"),
    "no question key": (f"UPDATE item_texts SET question_key = NULL {AT_2}", "'a2' (position 2) is paired with other"),
    "removed gold pair": (
        "DELETE FROM gold_pairs WHERE project_id = '{project}' AND position = 7",
        "the pair at position 7, after the pair 'p6', was removed",
    ),
    "judge": ("UPDATE judge_versions SET spec = '{{}}' WHERE project_id = '{project}'", "judge_versions record"),
    "gold label": (
        "UPDATE gold_pairs SET label = 'PARTIAL' WHERE project_id = '{project}' AND position = 7",
        "pair_id 'p7'",
    ),
    "gold text": ("UPDATE texts SET body = 'x' WHERE project_id = '{project}' AND position = 7", "pair_id 'p7'"),
    "added sign-off": (
        "INSERT INTO signoffs SELECT 'signoff_1', project_id, subject, 1, trust, name_digest, NULL, NULL, created_by "
        "FROM signoffs WHERE subject = '{run}'",
        "signoffs record (id 'signoff_1') is in no event",
    ),
    "removed event": (f"DELETE FROM events WHERE id = {SIGNOFF}", "of the log) was removed"),
    "removed entry": (
        f"DELETE FROM log_entries WHERE event_id = {SIGNOFF}; DELETE FROM events WHERE id = {SIGNOFF}",
        "was removed",
    ),
    "changed event": (f"UPDATE events SET {replaced('body', 'false', 'true')} WHERE id = {SIGNOFF}", "(signoff.rec"),
    "changed actor": (f"UPDATE events SET actor = 'system' WHERE id = {SIGNOFF}", "is listed with another"),
    "added event": (
        f"INSERT INTO events SELECT 'evt_1', project_id, type, actor, subject, at, body "
        f"FROM events WHERE id = {SIGNOFF}",
        "Event evt_1 (signoff.recorded of {run}) is not in the log",
    ),
    "leaf": (
        "UPDATE log_nodes SET hash = sha256('') WHERE project_id = '{project}' AND level = 0 AND position = 0",
        "(project.created of {project}) was changed",
    ),
    "checkpoint": (
        "UPDATE checkpoints SET note = replace(note, 'prj_', 'prk_') WHERE project_id = '{project}'",
        "is not genuine",
    ),
}


@contextlib.contextmanager
def edited(service, statement, project_id, run_id):
    """Afterwards the project's rows are put back, for the next edit."""
    tables = set(re.findall(r"(?:UPDATE|INTO|DELETE FROM) (\w+)", statement))
    of_runs = {"items", "item_texts", "results", "result_texts", "scorecards"}
    own = {
        table: f"{table} WHERE " + (f"run_id = '{run_id}'" if table in of_runs else f"project_id = '{project_id}'")
        for table in tables
    }
    as_superuser(service, "".join(f"CREATE TABLE saved_{t} AS SELECT * FROM {own[t]};" for t in tables) + statement)
    try:
        yield
    finally:
        undo = (f"DELETE FROM {own[t]}; INSERT INTO {t} TABLE saved_{t}; DROP TABLE saved_{t};" for t in tables)
        as_superuser(service, "".join(undo))


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_caught_and_named(service, audited, edit):
    project, api, run_id = audited
    statement, named = (text.format(run=run_id, project=project.id) for text in EDITS[edit])
    with edited(service, statement, project.id, run_id):
        verification = check(api)
    assert not verification["ok"]
    assert any(named in problem for problem in verification["problems"]), verification["problems"]


def test_the_check_passes_once_the_edits_are_undone(audited):
    assert "Meta-evaluations recomputed from the gold labels: 1." in check(audited[1])["checked"]


def test_the_rows_of_a_renamed_column_count_as_removed_and_the_check_goes_on(service, audited):
    service.sql("ALTER TABLE gold_sets RENAME id TO other")
    try:
        problems = check(audited[1])["problems"]
    finally:
        service.sql("ALTER TABLE gold_sets RENAME other TO id")
    assert problems[0].startswith("The gold_sets records of event")


def test_a_budget_changes_only_by_resuming(service, project, api):
    run_id = ok(api.post("/v1/runs", json={"items": [], "open": True, "judge": "rule", "budget_usd": "1"}))["id"]
    for resumption in ({"budget_usd": "2"}, {"budget_usd": "3.50"}, {}):
        service.run(pause_run(service.backend.db, project.id, run_id, coded("a_pause", "A pause.")))
        ok(api.post(f"/v1/runs/{run_id}/resume", json=resumption))
    assert check(api)["problems"] == []
    service.sql(f"UPDATE runs SET {replaced('options', '3.50', '2')} WHERE id = $1", run_id)
    assert check(api)["problems"] == [f"The options of run {run_id} were changed: budget_usd."]


def test_pages_of_items_may_end_within_a_run_or_span_several(api, monkeypatch):
    monkeypatch.setattr(evidence, "_RUNS_AT_ONCE", 3)
    for count in (2, 501, 1, 3):
        api.score(items(count))
    assert "Results whose verdicts are unchanged since they were logged: 507." in check(api)["checked"]


def test_the_database_refuses_changes_to_the_log_and_its_records(service, audited):
    for table in ("events", "log_entries", "log_nodes", "checkpoints", "signoffs", "erased_items", "holds"):
        for statement in (f"DELETE FROM {table}", f"UPDATE {table} SET project_id = ''", f"TRUNCATE {table} CASCADE"):
            with pytest.raises(asyncpg.RestrictViolationError):
                service.sql(statement)


def test_a_bundle_of_an_edited_database_does_not_verify(service, api):
    run_id = api.score(items())["run"]["id"]
    as_superuser(service, EDITS["label"][0].format(run=run_id))
    assert "'a2' (position 2) has labels" in verify(api, export(api, run=run_id)).problems[0]
    as_superuser(service, f"DELETE FROM events WHERE subject = '{run_id}' AND type = 'run.finished'")
    assert "was removed" in api.get("/v1/audit/bundle", params={"run": run_id}).json()["detail"]


def test_a_log_cut_and_then_rewritten_shows_against_an_earlier_checkpoint(service, project, api):
    run_id = api.score(items(1))["run"]["id"]
    kept = ok(api.get("/v1/audit/checkpoint"))["size"]
    for _ in range(3):
        project.key()
    earlier = ok(api.get("/v1/audit/checkpoint"))
    own = f"project_id = '{project.id}'"
    as_superuser(
        service,
        f"""
        DELETE FROM events WHERE id IN (SELECT event_id FROM log_entries WHERE {own} AND index >= {kept});
        DELETE FROM log_entries WHERE {own} AND index >= {kept};
        DELETE FROM log_nodes WHERE {own} AND (position + 1) << level > {kept};
        DELETE FROM checkpoints WHERE {own} AND size > {kept};
        """,
    )
    assert check(api)["ok"]
    assert "it was cut" in check(api, checkpoint=earlier["note"])["problems"][0]
    assert "it was cut" in verify(api, export(api, run=run_id), earlier["note"]).problems[0]

    api.score(items(1))
    assert "log was rewritten" in check(api, checkpoint=earlier["note"])["problems"][0]
    assert "log was rewritten" in verify(api, export(api, run=run_id), earlier["note"]).problems[0]
    proven = export(api, run=run_id, old_size=earlier["size"])
    assert verify(api, proven, earlier["note"]).problems[0].startswith("The log was rewritten")


def test_a_deleted_text_cannot_pass_as_erased_nor_a_dropped_guard_hide_a_row(service, api):
    run_id = api.score(items(1))["run"]["id"]
    signoff = ok(api.post("/v1/signoffs", json={"subject": run_id, "name": "Head of quality", "waiver": "A pilot."}))
    ok(api.post("/v1/erasures", json={"record": run_id}))
    service.sql("UPDATE texts SET salt = NULL, body = NULL, origin = $1 WHERE origin = $2", run_id, signoff["id"])
    assert "no erasure accounts for it" in verify(api, export(api, run=run_id)).problems[0]
    as_superuser(service, "DROP TRIGGER immutable ON signoffs;" + EDITS["added sign-off"][0].format(run=run_id))
    try:
        problems = " ".join(check(api)["problems"])
    finally:
        as_superuser(service, "DELETE FROM signoffs WHERE id = 'signoff_1'; CALL make_immutable('signoffs')")
    assert "signoffs no longer refuses changes" in problems
    assert "(id 'signoff_1') is in no event" in problems
