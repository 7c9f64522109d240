import json
from pathlib import Path

FILES = [Path(__file__).with_name(name) for name in ("answers.jsonl", "reported_answers.jsonl")]
CASES = [json.loads(line) for path in FILES for line in path.read_text(encoding="utf-8").splitlines()]


def observed(item):
    groups = [statement["citations"] for statement in item["statements"] if statement["citations"]]
    citations = [citation for group in [*groups, item.get("stray_citations", [])] for citation in group]
    return {
        "status": item["status"],
        "cited": [[citation["source_id"] for citation in group] for group in groups],
        "hallucinated": sum(citation["status"] == "unknown_source" for citation in citations),
        "sentences": len(item["statements"]),
        "abstained": item["abstained"],
    }


def test_every_case_reads_as_expected_over_http(api):
    cases = [case for case in CASES if case["expect"]["status"] == "scored"]
    items = api.score([case["item"] | {"id": case["id"]} for case in cases])["items"]
    for case, item in zip(cases, items, strict=True):
        assert {key: observed(item)[key] for key in case["expect"]} == case["expect"], case["id"]
        for statement in item["statements"]:
            assert case["item"]["answer"][statement["start"] : statement["end"]] == statement["text"]


def test_malformed_cases_are_refused(api):
    items = [case["item"] for case in CASES if case["expect"]["status"] == "rejected"]
    assert {api.post("/v1/runs", json={"items": [item], "judge": "rule"}).status_code for item in items} == {422}


def test_an_answer_that_implies_too_many_citations_is_never_scored_in_part(api):
    items = [{"id": "wide", "answer": "Go [1-200]. " * 60, "sources": ["Go."] * 200}, {"answer": "Go.", "sources": []}]
    scored = api.score(items)
    assert [item["status"] for item in scored["items"]] == ["unjudged", "scored"]
    assert not scored["scorecard"]["complete"]
    refused = api.post("/v1/preview", json={"items": items})
    assert (refused.status_code, refused.json()["errors"][0]["location"]) == (422, "item 'wide'")
