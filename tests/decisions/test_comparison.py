import numpy as np
import pytest

from benchmarks.statistics.gate_simulation import two_runs
from groundscore_core.decisions.comparison import compare
from groundscore_core.decisions.pairing import Matching
from groundscore_core.decisions.vendors import makeup, vendors
from groundscore_schemas.errors import Invalid
from tests.decisions.sides import mixed, scored

GOOD = mixed(120)
TAGS = [{"type": "multi-hop" if row < 60 else "simple", "hard": str(row < 30).lower()} for row in range(120)]


def test_every_two_runs_are_compared_on_the_questions_that_they_share():
    worse = GOOD - (np.arange(120) < 60)
    runs = [scored("a", GOOD, tags=TAGS), scored("b", worse), scored("c", GOOD[:100])]
    comparison = compare(Matching(runs), by=["type"])
    faithfulness = comparison.metrics["faithfulness"]
    assert [metric.denominator for metric in faithfulness.values] == [400] * 3
    assert [(d.run, d.against, d.difference, d.verdict) for d in faithfulness.differences] == [
        ("b", "a", -0.125, "worse"),
        ("c", "a", 0, "no clear difference"),
        ("c", "b", 0.15, "no verdict"),
    ]
    verdicts = {part.value: part.metrics["faithfulness"].differences[0].verdict for part in comparison.slices}
    assert verdicts == {"multi-hop": "worse", "simple": "no clear difference"}
    assert "completeness" not in comparison.metrics
    with pytest.raises(Invalid, match="'kind'"):
        compare(Matching(runs), by=["kind"])


def test_more_hallucination_is_worse():
    runs = [scored("a", GOOD), scored("b", GOOD, unknown_citations=GOOD < 3)]
    assert compare(Matching(runs)).metrics["citation_hallucination"].differences[0].verdict == "worse"


def test_the_interval_covers_the_true_difference():
    rng = np.random.default_rng(3)
    found = [compare(Matching(two_runs(rng, 60, 0.05, True))).metrics["faithfulness"] for _ in range(250)]
    assert 0.92 <= np.mean([f.differences[0].low <= -0.03 <= f.differences[0].high for f in found]) <= 0.98


def test_many_slices_do_not_breed_findings():
    tags = [{"topic": str(row % 100)} for row in range(2000)]
    runs = [scored(name, mixed(2000, seed), tags=tags) for seed, name in enumerate("ab")]
    differences = [part.metrics["faithfulness"].differences[0] for part in compare(Matching(runs)).slices]
    assert any(d.low > 0 or d.high < 0 for d in differences)
    assert {d.verdict for d in differences} == {"no clear difference"}


def test_a_vendor_report_shows_the_test_set_and_what_went_unchecked():
    opaque = scored("b", GOOD[:100], citations=8, unchecked_citations=4, statements=5)
    matching = Matching([scored("a", GOOD, tags=TAGS), opaque])
    unchecked = vendors(matching)[1].unchecked
    assert (unchecked.citations, unchecked.statements, unchecked.missing_questions) == (0.5, 0.2, 20)
    test_set = makeup(matching, None)
    assert (test_set.size, test_set.hard_share, test_set.strata["type"]) == (100, 0.3, {"multi-hop": 60, "simple": 40})
    assert makeup(matching, {"type": ["multi-hop"]}).hard_share == 0.6
    assert makeup(Matching([opaque, opaque]), None).hard_share is None


def test_repeats_of_a_question_are_paired_in_order():
    one, other = ([text.encode() for text in texts] for texts in ("abac", "baaad"))
    runs = [scored("one", [1] * 4, questions=one), scored("other", [1] * 5, questions=other)]
    assert Matching(runs).pairs() == [(0, 1, 0), (1, 0, 1), (2, 2, 0)]


def test_repeats_of_a_question_are_paired_by_id_where_the_ids_agree():
    runs = [scored(ids, [1] * len(ids), questions=[b"Summarise"] * len(ids), ids=ids) for ids in ("xyz", "zx")]
    assert [(pair.a, pair.b) for pair in Matching(runs).pairs()] == [(0, 1), (2, 0)]
