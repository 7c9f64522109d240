import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple
from scipy.stats import binomtest, norm

from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement, Verdict
from groundscore_core.scoring.metrics import MAX_TAG_VALUES, Tallies
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.redaction import without_text
from groundscore_core.scoring.scorecard import score
from groundscore_core.scoring.tally import tally
from groundscore_core.stats.intervals import pooled_ratio, wilson
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.runs import RunOptions

S, P, N = Label.SUPPORTED, Label.PARTIAL, Label.NOT_SUPPORTED
SOURCES = [Source("1", "One.", "https://example.org/1"), Source("2", "Two."), Source("3", "Three."), Source("4")]


def judged(answer, labels, dead=(), **fields):
    """`labels` maps the ids of the sources that a check reads, such as "12", to its label."""
    plan = plan_item(Item("a", answer, SOURCES, **fields), RunOptions())
    asked = ["".join(str(text + 1) for text in check.texts) for check in plan.case.checks]
    return assemble(plan, 0, Judgement([Verdict(labels.get(texts, N)) for texts in asked]), dead)


def scores(*results):
    tallies = Tallies(len(results))
    for result in results:
        tallies.add(result.id, result.tags, astuple(tally(result)))
    return score(tallies)


def parts(metric):
    return metric.numerator, metric.denominator


@pytest.mark.parametrize(
    ("markers", "labels", "precision", "strict", "recall", "faithfulness"),
    [
        ("[1][2]", {"1": P, "2": P, "12": S}, (2, 2), (0, 2), (1, 1), (1, 1)),
        ("[1][2]", {"1": S, "2": P, "12": S}, (1, 2), (1, 2), (1, 1), (1, 1)),
        ("[1][2]", {"1": P, "2": P, "12": P, "123": S}, (0, 2), (0, 2), (0, 1), (1, 1)),
        ("[1]", {"1": P, "123": P}, (0, 1), (0, 1), (0, 1), (0, 1)),
        ("[1][9]", {"1": S}, (1, 2), (1, 2), (1, 1), (1, 1)),
        ("[4]", {}, (0, 0), (0, 0), (0, 0), (0, 0)),
        ("[4]", {"123": S}, (0, 0), (0, 0), (0, 0), (1, 1)),
        ("[1][4]", {"1": S}, (1, 1), (1, 1), (1, 1), (1, 1)),
        ("[1][4]", {}, (0, 1), (0, 1), (0, 0), (0, 0)),
        ("", {}, (0, 0), (0, 0), (0, 1), (0, 1)),
    ],
)
def test_each_metric_follows_its_definition(markers, labels, precision, strict, recall, faithfulness):
    card = scores(judged(f"The mill was built of stone {markers}.", labels))
    support = card.citation_support
    found = [
        parts(metric) for metric in (support.precision, support.strict_precision, support.recall, card.faithfulness)
    ]
    assert found == [precision, strict, recall, faithfulness]


def test_what_could_not_be_checked_is_shown():
    card = scores(judged("The mill is old [4]. The wheel is new [1].", {"1": S}))
    assert (card.faithfulness.left_out, card.citation_support.unchecked.value) == (0.5, 0.5)
    assert scores(judged("It is old.", {}, reference="It is old.")).context_precision.left_out == 0.25


def test_hallucination_counts_unknown_sources_and_dead_links():
    card = scores(judged("The mill is old [1][2][9].", {"1": S}, dead={"https://example.org/1"}))
    kinds = card.hallucination_parts
    assert [parts(m) for m in (card.citation_hallucination, kinds.unknown_source, kinds.dead_url)] == [
        (2, 3),
        (1, 3),
        (1, 3),
    ]


def test_both_kinds_of_abstention_error_are_shown():
    refusal, answer = "I don't know.", "The mill is old [1]."
    cases = [(refusal, True), (refusal, False), (answer, True), (answer, True), (answer, False), (answer, None)]
    card = scores(*(judged(text, {}, should_abstain=wanted) for text, wanted in cases))
    assert [parts(metric) for metric in astuple(card.abstention)] == [(2, 5), (2, 3), (1, 2)]
    assert (card.counts.refusals, card.counts.statements) == (2, 4)


def test_a_tag_with_too_many_values_is_named_and_not_sliced():
    card = scores(*(judged("It is old.", {}, tags={"user": str(n), "team": "a"}) for n in range(MAX_TAG_VALUES + 1)))
    assert (card.unsliced_tags, [part.tag for part in card.slices]) == (["user"], ["team"])


def test_the_number_of_slices_is_bounded():
    tags = ({"team": "a"} | {f"id{k}": str(n) for k in range(30)} for n in range(MAX_TAG_VALUES))
    card = scores(*(judged("It is old.", {}, tags=each) for each in tags))
    assert (len(card.slices), len(card.unsliced_tags), card.slices[-1].tag) == (801, 26, "team")


@given(st.lists(st.sampled_from(["[1]", "[2][3]", "[4]", "[1][9]", ""]), max_size=5), st.randoms())
def test_a_result_without_its_text_gives_the_same_tally(markers, rng):
    answer = " ".join(f"The secret mill number {n} is old {marker}." for n, marker in enumerate(markers))
    labels = {texts: rng.choice([S, P, N]) for texts in ("1", "2", "3", "23", "123", "4", "5")}
    result = judged(answer, labels, reference="The secret mill is old.")
    assert tally(without_text(result)) == tally(result)
    assert "secret" not in repr(without_text(result)) and "example.org" not in repr(without_text(result))


@given(st.integers(1, 500).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size))))
def test_wilson_matches_scipy(counts):
    expected = binomtest(*counts).proportion_ci(method="wilson")
    assert wilson(counts[0] / counts[1], counts[1], norm.ppf(0.975)) == pytest.approx(tuple(expected), abs=1e-9)


@given(st.lists(st.integers(0, 12).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size))), max_size=40))
def test_an_interval_holds_its_value_and_needs_two_answers(answers):
    metric = pooled_ratio([good for good, _ in answers], [size for _, size in answers])
    counted = sum(size > 0 for _, size in answers)
    assert (metric.value is None, metric.low is None) == (counted == 0, counted < 2)
    assert counted < 2 or 0 <= metric.low <= metric.value <= metric.high <= 1


@pytest.mark.parametrize(("rate", "answers"), [(0.75, 200), (0.95, 20)])
def test_intervals_cover_the_truth_when_an_answers_pairs_are_correlated(rate, answers):
    rng, spread = np.random.default_rng(1), 1 / 0.3 - 1
    good = rng.binomial(4, rng.beta(rate * spread, (1 - rate) * spread, (2000, answers)))
    metrics = (pooled_ratio(row, np.full(answers, 4)) for row in good)
    assert 0.93 <= np.mean([metric.low <= rate <= metric.high for metric in metrics]) <= 0.98
