import json
from pathlib import Path

import pytest

from groundscore_schemas.items import Source
from tests.reading.helpers import read

LINES = Path(__file__).with_name("answers.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [case for case in map(json.loads, LINES) if case["expect"]["status"] == "scored"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    sources = [
        Source(**{"id": str(number), "numbered": "id" not in source, **source})
        for number, source in enumerate(case["item"]["sources"], 1)
    ]
    reading = read(case["item"]["answer"], sources)
    groups = [statement.citations for statement in reading.statements if statement.citations]
    found = {
        "status": "scored",
        "cited": [[citation.source_id for citation in group] for group in groups],
        "hallucinated": sum(citation.source is None for group in [*groups, reading.stray] for citation in group),
        "sentences": len(reading.statements),
        "abstained": reading.refusal == "whole",
    }
    assert {key: found[key] for key in case["expect"]} == case["expect"]
