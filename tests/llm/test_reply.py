import json

import msgspec
import pytest

from groundscore_core.llm.layout import lay_out_case
from groundscore_core.llm.prompt import REPLY_SCHEMA, system_prompt
from groundscore_core.llm.reply import read_verdicts, unwrap
from groundscore_core.scoring.case import Case, Check, Claim, Evidence, Text, Verdict
from groundscore_schemas.common import Label
from tests.llm.cases import case_of, spec

CASE = case_of("It is red and old [1][2].", "It is red.", "Hello. It is old.", "Other.")
(PART,) = lay_out_case(CASE, spec()).parts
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
        [GOOD | {"unsupported": ["Source A"]}],
        [GOOD | {"contradicted": ["A+B+C"]}],
        [GOOD | {"unsupported": ["Z"]}],
        [GOOD | {"unsupported": [""]}],
        [GOOD | {"evidence": [0]}],
        [GOOD | {"evidence": [5]}],
        [GOOD | {"partial": "A, B"}],
    ],
)
def test_a_missing_extra_or_invalid_verdict_refuses_the_reply(entries):
    with pytest.raises((ValueError, msgspec.DecodeError)):
        read(*entries)


def answered(case, *entries):
    (part,) = lay_out_case(case, spec()).parts
    numbered = [{"id": number} | entry for number, entry in enumerate(entries, 1)]
    return [verdict for _, verdict in sorted(read_verdicts(case, part, json.dumps({"statements": numbered})).items())]


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        (1, ["all"]),
        (1, ["Source A"]),
        (1, ["A", "all", "a"]),
        (2, ["A+B"]),
        (2, ["Source B + Source A"]),
        (2, ["all", "B+A"]),
        (2, ["all sources"]),
    ],
)
def test_any_name_for_the_same_texts_answers_a_check(sources, names):
    texts = [*[Text("It is red.")] * sources, Text("Red.", kind="reference")]
    case = Case(None, [Claim("It is red.")], texts, [Check(0, tuple(range(sources))), Check(0, (sources,))])
    verdicts = answered(case, {"partial": names, "supported": ["Text reference"]})
    assert [verdict.label for verdict in verdicts] == [Label.PARTIAL, Label.SUPPORTED]


def test_each_check_says_whether_its_texts_contradict_the_statement():
    case = case_of("It is red [1].", "It is blue.", "Hello.", reference="It is green.")
    case.checks = [check for check in case.checks if check.claim == 0]
    verdicts = answered(case, {"unsupported": ["all", "A"], "contradicted": ["A", "reference"]})
    assert [(verdict.label, verdict.contradicted) for verdict in verdicts] == [
        (Label.NOT_SUPPORTED, contradicted) for contradicted in (False, True, True)
    ]


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Pro has 15 or 2.5 or 5 seats", ["5"], "Pro plan > Pro has 15 or 2.5 or «5» seats"),
        ("Pro has seats", ["pro", "invented", " "], "Pro plan > «Pro» has seats"),
        ("Seats", ["Pro plan"], "«Pro plan» > Seats"),
        ("Use  the <b> tag", "use the < b>", "Pro plan > «Use  the <b>» tag"),
        ("每月50元起", ["50元"], "Pro plan > 每月«50元»起"),
        ("Seats", ["eat"], "Pro plan > Seats"),
    ],
)
def test_quoted_words_become_offsets_into_the_statement_in_its_context(text, words, marked):
    claim = Claim(text, context=("Pro plan",))
    (verdict,) = answered(Case(None, [claim], [Text("A text.")], [Check(0, (0,))]), {"partial": ["A"], "words": words})
    shown = claim.in_context
    for start, end in reversed(verdict.unsupported):
        shown = f"{shown[:start]}«{shown[start:end]}»{shown[end:]}"
    assert shown == marked


def test_a_supported_statement_has_no_unsupported_words():
    assert not any(verdict.unsupported for verdict in read(GOOD | {"words": ["old"]}).values())


def test_the_exact_schema_takes_the_same_verdicts():
    checks = {"all": "contradicted", "A": "partial", "B": "unsupported", "A+B": "supported"}
    entry = {"evidence": [1], "reason": "Why.", "words": ["old"], "checks": checks}
    assert list(PART.prompt.exact_schema()["properties"]["statement_1"]["properties"]) == list(entry)
    lists = {label: [name] for name, label in checks.items()}
    assert read_verdicts(CASE, PART, json.dumps({"statement_1": entry})) == read({"id": 1} | entry | lists)


def test_the_prompts_example_follows_the_schema_with_the_reason_before_the_labels():
    fields = list(REPLY_SCHEMA["properties"]["statements"]["items"]["properties"])
    assert [list(entry) for entry in json.loads(system_prompt(None).splitlines()[-1])["statements"]] == [fields] * 2
    assert fields.index("reason") < fields.index("supported")


def test_json_is_unwrapped_but_never_searched_for():
    assert unwrap('<think>It says {"a": 2}.</think>\n```json\n{"a": 1}\n```').strip() == '{"a": 1}'
    quoting = 'The source says: ```json {"a": 2}```'
    assert unwrap(quoting) == quoting
