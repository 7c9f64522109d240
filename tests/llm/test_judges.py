import json
from decimal import Decimal

import pytest

from tests.llm.cases import ANTHROPIC, OPENAI, metrics, posted, save
from tests.support.mock_provider import KEY, verdicts_by_overlap


def lenient_as(model):
    """That model supports everything, and the others go by overlap."""

    def reply(body):
        content = json.loads(verdicts_by_overlap(body))
        for entry in content["statements"] if body["model"] == model else []:
            entry |= {"supported": entry["supported"] + entry["unsupported"], "unsupported": [], "reason": ""}
        return json.dumps(content)

    return reply


def test_a_saved_judge_gains_versions_and_old_ones_stay_usable(project, api, mock):
    arguments = ("judges", "create", "clinical", OPENAI, "--effort", "low", "--guidance")
    for guidance, version in (("Doses must match.", 1), ("Doses must match.", 1), ("剂量必须一致。", 2)):
        assert f"Saved clinical@{version}" in project.cli(*arguments, guidance).stdout
    first, second = api.get("/v1/judges", params={"name": "clinical"}).json()["data"]
    for name, version in (("clinical", second), ("clinical@1", first), (first["id"], first)):
        assert api.score(posted(1), name, cache=False)["run"]["judge_version_id"] == version["id"]
        assert mock.requests[-1]["messages"][0]["content"] == version["spec"]["prompt"]
        assert version["spec"]["prompt"].endswith(version["spec"]["guidance"])
    assert mock.requests[-1]["reasoning_effort"] == "low"
    assert "Doses must match." in project.cli("judges", "show", "clinical@1").stdout
    assert "clinical@2" in project.cli("judges", "list").stdout


def test_a_model_can_be_pinned_as_it_is_listed(api, mock):
    first = api.score(posted(1), OPENAI)["run"]["judge_version_id"]
    assert api.score(posted(1, first=1), f"{OPENAI}@1")["run"]["judge_version_id"] == first
    api.score(posted(1), f"{OPENAI}@001")
    assert [request["model"] for request in mock.requests] == ["gpt-6-luna", "gpt-6-luna", "gpt-6-luna@001"]


def test_judges_stay_in_their_project_and_providers_keep_their_secrets(service, project, api, mock):
    version = save(api, "mine", provider="openai", model="m")
    with service.new_project() as other:
        assert other.client().get(f"/v1/judges/{version['id']}").status_code == 404
        assert other.client().post("/v1/runs", json={"items": posted(1), "judge": version["id"]}).status_code == 422
    assert project.client("submitter").post("/v1/judges", json={}).status_code == 403
    listed = project.cli("judges", "providers", "--json").stdout
    assert ("anthropic" in listed, KEY in listed, mock.url in listed) == (True, False, False)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"kind": "llm", "provider": "gemini", "model": "m"}, "GEMINI_API_KEY"),
        ({"kind": "llm", "provider": "openai", "model": " "}, "names no model"),
        ({"kind": "llm", "provider": "openai", "model": "m", "window": 1000, "guidance": "很长" * 500}, "no room"),
        ({"kind": "llm", "provider": "openai", "model": "m", "base_url": "http://x.example"}, "base_url"),
        ({"kind": "llm", "provider": "anthropic", "model": "m", "effort": "none"}, "lowest `effort`"),
        ({"kind": "llm", "provider": "openai", "model": "m", "name": "rule"}, "reserved"),
        ({"kind": "llm", "provider": "openai", "model": "m", "name": "a:b"}, "name"),
        ({"kind": "panel", "members": ["rule", "rule"]}, "different"),
        ({"kind": "panel", "members": ["rule", "nobody"]}, "nobody"),
        ({"kind": "cascade", "screen": "rule", "expert": OPENAI, "share": 0}, "share"),
    ],
)
def test_a_judge_that_cannot_work_is_refused(api, mock, request_, cause):
    response = api.post("/v1/judges", json={"name": "j"} | request_)
    assert (response.status_code, cause in response.text) == (422, True), response.text
    assert api.get("/v1/judges").json()["data"] == []


def test_a_panels_tie_is_not_supported_and_is_listed_for_review(project, api, mock):
    mock.reply = lenient_as("claude-haiku-5-5")
    assert project.cli("judges", "panel", "pair", OPENAI, ANTHROPIC).exit_code == 0
    scored = api.score(posted(6), "pair")
    assert metrics(scored) == metrics(api.score(posted(6), OPENAI))
    assert mock.calls == 12
    disputed = api.get(f"/v1/runs/{scored['run']['id']}/items", params={"finding": "disputed"}).json()["data"]
    assert [item["id"] for item in disputed] == ["a1", "a2", "a4", "a5"]


def test_a_panel_does_not_vote_without_a_member(api, mock):
    save(api, "pair", "panel", members=["rule", OPENAI])
    mock.faults = {"refusal": 1}
    assert api.score(posted(1), "pair")["items"][0]["status"] == "unjudged"


def test_a_cascade_weights_what_its_screen_missed_and_shows_the_saving(project, api, mock, configure):
    configure("[providers.openai.prices]\ncheap = {input = 0.1, output = 0.5}\ndear = {input = 10, output = 50}")
    mock.reply = lenient_as("cheap")
    project.cli("judges", "cascade", "both", "--screen", "openai:cheap", "--expert", "openai:dear", "--share", 0.25)
    scored = api.score(posted(120), "both")
    escalated = [item for item in scored["items"] if item["escalation"].get("screen")]
    missed = sum(item["statements"][1]["faithfulness"] != "SUPPORTED" for item in escalated)
    assert 0 < missed <= len(escalated) == mock.calls - 120 < 60
    assert scored["scorecard"]["faithfulness"]["numerator"] == 240 - 4 * missed
    cost = scored["scorecard"]["cost"]
    dear = next(line for line in api.get("/v1/spend?by=judge").json()["lines"] if "dear" in line["name"])
    assert Decimal(cost["cascade"]["expert_alone_usd"]) == 4 * Decimal(dear["cost"]["usd"])
    assert Decimal(cost["cascade"]["saved_usd"]) == 4 * Decimal(dear["cost"]["usd"]) - Decimal(cost["usd"]) > 0
    assert api.score(posted(120), "both")["scorecard"]["cost"]["calls"] == 0


def test_a_cascades_expert_sees_all_that_is_flagged_or_that_the_screen_failed_on(api, mock):
    save(api, "both", "cascade", screen=OPENAI, expert=ANTHROPIC, share=0.01)
    assert [item["escalation"]["chance"] for item in api.score(posted(3), "both")["items"]] == [0.01, 1, 1]
    mock.script.append("400")
    (item,) = api.score(posted(1, first=3), "both")["items"]
    assert (item["status"], item["escalation"]["chance"]) == ("scored", 1)


def test_a_screen_with_probabilities_escalates_by_its_doubt_unless_told_otherwise(api, mock):
    save(api, "unsure", "cascade", screen="rule", expert=OPENAI, share=0.01)
    save(api, "flagged", "cascade", screen="rule", expert=OPENAI, share=0.01, escalate="flagged")
    items = [{"answer": "Marmots whistle at dawn.", "sources": ["The ferry leaves hourly."]}]
    probability = api.score(items, "rule")["items"][0]["statements"][0]["probability"]
    chances = [api.score(items, judge)["items"][0]["escalation"]["chance"] for judge in ("unsure", "flagged")]
    assert chances == [pytest.approx(max(0.01, probability**0.5), abs=1e-4), 1]
    assert chances[0] < 0.7


def test_the_result_says_that_a_long_source_was_narrowed(api, mock):
    save(api, "small", provider="openai", model="gpt-6-luna", window=1500)
    source = "Gardens line the road. " * 3000 + "The keeper retired in 1987."
    (item,) = api.score([{"answer": "The keeper retired in 1987 [1].", "sources": [source]}], "small")["items"]
    assert item["statements"][0]["faithfulness"] == "SUPPORTED"
    assert "narrowed" in item["notes"][0]


def test_a_contradiction_and_its_words_reach_the_result(api, mock):
    entry = {"id": 1, "evidence": [1], "reason": "It is 1932.", "words": ["1923"], "contradicted": ["all"]}
    mock.reply = lambda body: json.dumps({"statements": [entry]})
    answer = "## The bridge\n\n- Opened in **1923** [1]"
    (item,) = api.score([{"answer": answer, "sources": ["The bridge opened in 1932."]}], OPENAI)["items"]
    assert "Context of statement 1: The bridge\n" in mock.requests[0]["messages"][-1]["content"]
    (statement,) = item["statements"]
    assert (statement["faithfulness"], statement["contradicted"]) == ("NOT_SUPPORTED", True)
    assert [answer[words["start"] : words["end"]] for words in statement["unsupported"]] == ["1923"]
