import json
from decimal import Decimal

import msgspec
import openai
import pytest

from groundscore_core.llm.decisions import read_decisions
from groundscore_core.llm.layout import lay_out_case
from groundscore_core.llm.prompt import LABELS
from groundscore_schemas.judges import DecisionsSpec
from tests.llm.cases import OPENAI, case_of, metrics, posted, save, spec

DECISIONS = "decisions:gpt-6-luna"


def test_decisions_give_labels_probabilities_and_evidence_for_the_price_of_their_input(api, mock):
    items = posted(6)
    estimate = api.post("/v1/estimates", json={"items": items, "judge": DECISIONS}).json()
    scored = api.score(items, DECISIONS)
    cost = scored["scorecard"]["cost"]
    assert (cost["calls"], Decimal(cost["usd"])) == (6, cost["input_tokens"] * Decimal("0.1") / 10**6)
    assert float(estimate["usd"]) == pytest.approx(float(cost["usd"]), rel=0.2)
    held, failed = scored["items"][1]["statements"]
    assert (held["probability"], failed["probability"]) == (0.85, 0.05)
    (span,) = held["citations"][0]["evidence"]
    assert items[1]["sources"][0][span["start"] : span["end"]] == "The bridge opened in 1001."
    assert metrics(scored) == metrics(api.score(items, OPENAI))
    assert api.score(items, DECISIONS)["scorecard"]["cost"]["cache_hits"] == 6


def test_the_request_and_the_mocks_reply_are_those_of_the_sdks_own_method(api, mock):
    api.score(posted(1), DECISIONS)
    with openai.OpenAI() as client:
        reply = client.decisions.with_raw_response.create(**mock.requests[0])
    openai.types.Decision.model_validate_json(reply.content)
    assert mock.requests[0] == mock.requests[1]


@pytest.mark.parametrize("fault", ["refusal", "too_few"])
def test_an_unanswered_question_never_becomes_a_score(api, mock, fault):
    mock.faults = {fault: 1}
    assert api.score(posted(1), DECISIONS)["items"][0]["status"] == "unjudged"


def test_a_saved_decisions_judge_serves_checks_but_compares_no_pairs(project, api, mock, tmp_path):
    save(api, "quick", provider="decisions", model="gpt-6-luna", guidance="Dates must match.")
    (item,) = posted(1)
    checked = api.post("/v1/check", json={"answer": item["answer"], "sources": item["sources"], "judge": "quick"})
    assert checked.json()["passed"]
    assert mock.requests[0]["input"][0]["content"].endswith("Dates must match.")
    assert DECISIONS in project.cli("judges", "show", "quick").stdout
    (tmp_path / "pairs.csv").write_text("question,answer_a,answer_b\nWhy?,Yes,No\n")
    assert "Only an LLM judge" in project.cli("pairwise", tmp_path / "pairs.csv", "--judge", "quick").stderr


def test_a_decision_model_is_given_the_lines_of_a_text_without_numbers():
    case = case_of("It opened.", "It opened in 1932. It is red.\nSource B: It is tolled.")
    (part,) = lay_out_case(case, msgspec.convert(msgspec.structs.asdict(spec()), DecisionsSpec)).parts
    assert part.prompt.user.startswith("Source A\n> It opened in 1932. It is red.\n> Source B: It is tolled.\n")


def test_a_label_agrees_with_its_probabilities():
    (part,) = lay_out_case(case_of("The bridge opened in 1932.", "It opened."), spec()).parts

    def read(*chances):
        listed = [{"value": label, "probability": chance} for label, chance in zip(LABELS, chances, strict=True)]
        verdict = read_decisions(part, json.dumps([{"probabilities": listed}]))[0]
        return verdict.label, verdict.contradicted

    assert read(0.45, 0.35, 0.1, 0.1) == ("PARTIAL", False)
    assert read(0.1, 0.35, 0.25, 0.3) == ("NOT_SUPPORTED", True)
    with pytest.raises(ValueError, match="add up"):
        read(0.9, 0.9, 0, 0)
