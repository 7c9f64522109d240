import msgspec

from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Evidence, Judgement, Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.redaction import without_text
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.runs import RunOptions

SOURCES = [Source("a", "The hall has 640 seats."), Source("b", "It opened in 1931.")]
SUPPORTED, ABSENT = Verdict(Label.SUPPORTED, [Evidence(0, 0, 5)]), Verdict(Label.NOT_SUPPORTED)
CONTRADICTED = Verdict(Label.NOT_SUPPORTED, contradicted=True)


def result_of(item, verdict_on):
    """`verdict_on` is given the claim and the positions of the texts."""
    plan = plan_item(item, RunOptions(metrics=["factual_correctness"]))
    verdicts = [verdict_on(plan.case.claims[check.claim], check.texts) for check in plan.case.checks]
    return assemble(plan, 0, Judgement(verdicts))


def marking(*words):
    def verdict_on(claim, texts):
        spans = [(at := claim.in_context.rindex(word), at + len(word)) for word in words]
        return Verdict(Label.NOT_SUPPORTED, contradicted=True, unsupported=spans)

    return verdict_on


def test_a_detail_that_the_reference_lacks_is_no_fault_but_one_that_it_contradicts_is():
    item = Item("1", "The hall has 640 seats [a].", SOURCES, reference="The hall is old.")
    lacking, contradicting = (
        result_of(item, lambda _, texts, given=given: given if texts == (2,) else SUPPORTED).statements[0]
        for given in (ABSENT, CONTRADICTED)
    )
    assert (lacking.correctness, lacking.diagnosis) == ("NOT_SUPPORTED", None)
    assert contradicting.diagnosis == "faithful_to_wrong_source"


def test_the_right_source_is_never_the_one_that_was_cited():
    both = Verdict(Label.SUPPORTED, [Evidence(0, 0, 5), Evidence(1, 0, 5)])
    item = Item("1", "The hall of 1931 has 640 seats [a].", SOURCES)
    [statement] = result_of(item, lambda _, texts: both if len(texts) == 2 else Verdict(Label.PARTIAL)).statements
    assert (statement.diagnosis, statement.supported_by) == ("cited_wrong_source", ["b"])


def test_unsupported_words_are_found_in_the_answer_as_posted():
    answer = "## Main hall\n- Row 1 [1] has **460** seats and 1 ramp [1]"
    [statement] = result_of(Item("1", answer, SOURCES), marking("Main", "460 seats", "1")).statements
    assert statement.contradicted
    assert [(words.text, words.start) for words in statement.unsupported] == [
        ("Main", 3),
        ("460** seats", answer.index("460")),
        ("1", answer.index("1 ramp")),
    ]


def test_chunks_that_share_a_name_are_judged_together_and_count_once():
    chunks = [Source("hall.pdf", "It opened in 1931."), Source("hall.pdf", "The hall has 640 seats.")]
    in_second = Verdict(Label.SUPPORTED, [Evidence(1, 0, 23)])
    result = result_of(
        Item("1", "It seats 640 [hall.pdf].", chunks), lambda _, texts: in_second if texts == (0, 1) else ABSENT
    )
    [citation] = result.statements[0].citations
    assert (citation.label, citation.source, citation.chunks, citation.evidence[0].end) == ("SUPPORTED", 1, [0, 1], 23)


def test_no_text_outlives_erasure():
    result = result_of(
        Item("1", "Thanks, Zelda!\n## Zelda's hall\n- Zelda has 460 seats [a]", SOURCES), marking("Zelda")
    )
    assert b"Zelda" in msgspec.json.encode([result.set_aside, result.statements[0].context])
    assert b"Zelda" not in msgspec.json.encode(without_text(result))
