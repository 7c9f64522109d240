import json

import msgspec
import pytest

from groundscore_core.llm.layout import lay_out
from groundscore_core.llm.reply import read_verdicts, unwrap
from groundscore_core.scoring.case import Evidence, Verdict
from groundscore_schemas.common import Label
from tests.llm.cases import case_of, spec

CASE = case_of("It is red and old [1][2].", "It is red.", "Hello. It is old.", "Other.")
(PART,) = lay_out(CASE, spec()).parts
GOOD = {"id": 1, "evidence": [3, 1], "supported": ["all", "b + a"], "partial": ["A", "B"], "reason": "Half each."}


def read(*entries):
    return read_verdicts(CASE, PART, json.dumps({"statements": entries}))


def test_each_check_gets_the_evidence_in_its_own_texts():
    red, old = Evidence(0, 0, 10), Evidence(1, 7, 17)
    assert {CASE.checks[at].texts: verdict for at, verdict in read(GOOD).items()} == {
        (0, 1, 2): Verdict(Label.SUPPORTED, [red, old]),
        (0, 1): Verdict(Label.SUPPORTED, [red, old]),
        (0,): Verdict(Label.PARTIAL, [red], reason="Half each."),
        (1,): Verdict(Label.PARTIAL, [old], reason="Half each."),
    }


@pytest.mark.parametrize(
    "entries",
    [
        [],
        [GOOD, GOOD],
        [GOOD, GOOD | {"id": 2}],
        [GOOD | {"partial": ["A"]}],
        [GOOD | {"unsupported": ["C"]}],
        [GOOD | {"unsupported": ["A"]}],
        [GOOD | {"evidence": [0]}],
        [GOOD | {"evidence": [5]}],
        [GOOD | {"partial": "A, B"}],
    ],
)
def test_a_missing_extra_or_invalid_verdict_refuses_the_reply(entries):
    with pytest.raises((ValueError, msgspec.DecodeError)):
        read(*entries)


def test_json_is_unwrapped_but_never_searched_for():
    assert unwrap('<think>It says {"a": 2}.</think>\n```json\n{"a": 1}\n```').strip() == '{"a": 1}'
    quoting = 'The source says: ```json {"a": 2}```'
    assert unwrap(quoting) == quoting
