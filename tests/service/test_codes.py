"""The codes and values of errors, warnings and reasons."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from groundscore.errors import BY_CODE
from groundscore_cli.client import _SET_BY_ENVIRONMENT
from groundscore_migrations import scripts
from groundscore_service.codes import coded_calls, templates
from tests.support.tables import tables_holding

GUIDE = Path(__file__).parents[2] / "docs" / "guide-backends.md"
FERRY = {"answer": "Ferries float [1].", "sources": ["Ferries float."]}


def test_a_messages_values_are_exactly_those_that_its_text_shows():
    """So a value can hold no key, and none of a user's text, that the sentence does not."""
    for path, call in coded_calls():
        code, template = map(ast.literal_eval, call.args)
        shown = {name for _, name, _, _ in Formatter().parse(template) if name}
        assert shown == {keyword.arg for keyword in call.keywords}, f"{path}:{call.lineno}"
        assert re.fullmatch(r"[a-z]+(_[a-z]+)*", code) and "notes" not in shown, code


def test_the_codes_that_programs_act_on_exist():
    section = GUIDE.read_text().partition("## Errors")[2].partition("\n## ")[0]
    promised = {code for row in re.findall(r"(?m)^\| (`.*?) \|", section) for code in re.findall(r"`(\w+)`", row)}
    assert len(promised) > 15
    assert {*promised, *BY_CODE, *_SET_BY_ENVIRONMENT} - templates().keys() == set()


@pytest.mark.parametrize(
    ("method", "path", "status", "code", "values"),
    [
        ("GET", "/v1/runs/run_0", 404, "no_run", {"id": "run_0"}),
        ("GET", "/v1/nothing", 404, "no_route", {}),
        ("DELETE", "/v1/runs", 405, "method_not_allowed", {}),
        ("GET", "/v1/runs?limit=many", 422, "bad_parameter", None),
        ("POST", "/v1/runs", 400, "bad_json", None),
    ],
)
def test_a_problem_has_a_code(api, method, path, status, code, values):
    problem = api.request(method, path).json()
    assert (problem["status"], problem["code"]) == (status, code)
    assert values is None or problem.get("values", {}) == values


def test_a_bare_list_is_told_where_it_belongs(api):
    problem = api.post("/v1/runs", json=[FERRY]).json()
    assert (problem["status"], problem["code"], problem["values"]) == (422, "bare_list", {"field": "items"})


def test_each_fault_has_a_code(api):
    problem = api.post("/v1/runs", json={"items": [FERRY | {"id": "a"}, FERRY | {"id": "a"}, {"sources": []}]}).json()
    assert problem["detail"] == "The batch was refused. items[1].id: Duplicate id: items[0] has it too (and 1 more)."
    assert (problem["code"], problem["values"]["cause"]["code"]) == ("bad_batch", "duplicate_id")
    assert [(fault["code"], fault.get("values")) for fault in problem["errors"]] == [
        ("duplicate_id", {"earlier": "items[0]"}),
        ("field_required", None),
    ]


def test_a_value_that_json_cannot_hold_is_escaped(api):
    content = rb'{"answer": "A.", "sources": [], "should_abstain": "\ud83d"}'
    problem = api.post("/v1/runs/upload", files={"file": ("a.jsonl", content)}).json()
    assert (problem["status"], problem["errors"][0]["values"]) == (422, {"found": r"\ud83d"})


def test_every_reply_with_warnings_gives_their_codes(api):
    api.post("/v1/monitors", json={"name": "live", "judge": "rule", "thresholds": {"faithfulness": 0.5}})
    item = FERRY | {"mo\0od": 1}
    replies = [
        api.score([item])["run"],
        api.post("/v1/preview", json={"items": [item]}).json(),
        api.post("/v1/monitors/live/answers", json={"items": [item]}).json(),
        api.post("/v1/check", json=item | {"judge": "rule"}).json(),
    ]
    text = r"Ignored the unknown field 'mo\x00od'."
    for reply in replies:
        assert reply["warnings"] == [text]
        assert reply["coded_warnings"] == [{"code": "unknown_field", "text": text, "values": {"name": r"mo\x00od"}}]


def test_a_budgets_pause_has_a_code(api, provider):
    posted = {"items": [FERRY], "judge": "openai:gpt-6-luna", "budget_usd": "0.000001"}
    run = api.wait(api.post("/v1/runs", json=posted).json()["id"])
    reason = run["coded_status_reason"]
    assert (run["status"], reason["code"], reason["text"]) == ("paused", "run_budget_reached", run["status_reason"])
    assert api.post(f"/v1/runs/{run['id']}/cancel").json()["coded_status_reason"] is None


@pytest.mark.parametrize("stored_before_codes", [False, True])
def test_erasure_takes_the_names_of_fields_and_leaves_other_warnings(api, service, stored_before_codes):
    run = api.score([{"id": "a", "answer": "Ferries float.", "sources": ["Ferries float."], "zebra_of_ada": 1}])["run"]
    if stored_before_codes:
        service.sql("UPDATE runs SET coded_warnings = '{}' WHERE id = $1", run["id"])
        backfill = scripts()["0023_message_codes.sql"].split(";")[-2]
        service.sql(f"{backfill} AND id = $1", run["id"])
    assert tables_holding(service, "zebra_of_ada") == ["runs"]
    api.post("/v1/erasures", json={"item_ids": ["a"], "run": run["id"]}).raise_for_status()
    assert tables_holding(service, "zebra_of_ada") == []
    (left,) = api.get(f"/v1/runs/{run['id']}").json()["coded_warnings"]
    assert (left["code"], left["text"]) == ("uncoded" if stored_before_codes else "no_citations", run["warnings"][1])
    assert api.post("/v1/audit/check", json={}).json()["ok"]
