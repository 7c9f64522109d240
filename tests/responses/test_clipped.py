"""What a clipped source lacks is unchecked, in the result, the tally and the inline check."""

import pytest

from groundscore_core.checking.verdict import CITES_CLIPPED_SOURCE, check_result
from groundscore_core.intake import admit
from groundscore_core.reading.answer import lay_out_answer
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement, Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.redaction import without_text
from groundscore_core.scoring.tally import tally
from groundscore_schemas.common import Label
from groundscore_schemas.runs import RunOptions

QUOTE, WHOLE = {"text": "A quote.", "clipped": True}, {"text": "A page."}
SUPPORTED, PARTIAL, ABSENT = map(Verdict, (Label.SUPPORTED, Label.PARTIAL, Label.NOT_SUPPORTED))
CONTRADICTED = Verdict(Label.NOT_SUPPORTED, contradicted=True)


def judged(answer, sources, alone, together=None, **fields):
    (item,) = admit([{"answer": answer, "sources": sources, **fields}]).items
    plan = plan_item(item, RunOptions())
    verdicts = [alone if len(check.texts) == 1 else together or alone for check in plan.case.checks]
    result = assemble(plan, 0, Judgement(verdicts))
    return (
        result,
        tally(without_text(result)),
        check_result(item, lay_out_answer(item, RunOptions().reading), result, "jv"),
    )


@pytest.mark.parametrize("verdict", [ABSENT, PARTIAL])
def test_what_a_quote_lacks_is_left_out_and_does_not_pass(verdict):
    result, counts, check = judged("The sea is calm [1].", [QUOTE], verdict)
    (statement,) = result.statements
    assert (statement.faithfulness, statement.diagnosis, statement.citations[0].status) == (None, None, "no_text")
    assert (counts.faithfulness_checked, counts.recall_checked, counts.precision_checked) == (0, 0, 0)
    assert counts.unchecked_citations == 1
    assert (check.passed, check.repaired) == (False, "")
    assert [(each.diagnosis, each.reason) for each in check.failures] == [("unchecked", CITES_CLIPPED_SOURCE)]


@pytest.mark.parametrize(
    ("answer", "sources", "verdict"),
    [
        ("The sea is calm [1].", [QUOTE], CONTRADICTED),
        ("The sea is calm [2].", [QUOTE, WHOLE], ABSENT),
        ("The sea is calm.", [QUOTE], ABSENT),
    ],
)
def test_a_statement_fails_if_the_quote_contradicts_it_or_is_not_cited(answer, sources, verdict):
    _, counts, check = judged(answer, sources, verdict)
    assert (counts.faithful, counts.faithfulness_checked, check.failures[0].diagnosis) == (0, 1, "in_no_source")


@pytest.mark.parametrize("alone", [SUPPORTED, PARTIAL])
def test_quotes_that_support_a_statement_alone_or_together_count(alone):
    _, counts, check = judged("The sea is calm [1][2].", [QUOTE, QUOTE], alone, SUPPORTED)
    assert (counts.faithful, counts.counting_citations, check.passed) == (1, 2, True)


def test_retrieval_is_not_blamed_for_what_was_clipped():
    result, counts, _ = judged("The sea is calm.", [QUOTE, WHOLE], ABSENT, reference="The wind is low.")
    assert (counts.retrieval_checked, result.reference.useful_sources) == (0, [None, False])


def test_a_providers_quote_is_unchecked_through_the_api(api):
    citation = {"url": "https://ferry.example", "cited_text": "Welcome to our timetable…"}
    response = {"content": [{"type": "text", "text": "Bicycles travel free.", "citations": [citation]}]}
    body = {"format": "anthropic", "judge": "rule"}
    scored = api.post("/v1/runs", json=body | {"items": [response]}, headers={"Prefer": "wait=20"}).json()
    assert (scored["scorecard"]["faithfulness"]["left_out"], scored["run"]["warnings"]) == (1, [])
    check = api.post("/v1/check", json=body | {"response": response}).json()
    assert (check["passed"], check["failures"][0]["diagnosis"]) == (False, "unchecked")
