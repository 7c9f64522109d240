import msgspec
import pytest

from groundscore_core.gold.records import evaluate
from groundscore_core.gold.trust import decide_trust
from groundscore_core.gold.versions import contents_of
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair
from groundscore_schemas.meta import Predictions
from groundscore_schemas.trust import Bars

LABELS = {"S": Label.SUPPORTED, "N": Label.NOT_SUPPORTED, "?": None}
GOLD = "S" * 48 + "N" * 12


def measured(predicted=GOLD, gold=GOLD, version="a1", language="en", earlier=None, texts=10**6, chinese=(), **row):
    """Every pair from position `texts` on is a copy of the one before."""
    pairs = [
        GoldPair(
            str(n), LABELS[label], False, "zh" if n in chinese else language, {"risk": "low"}, n, b"%d" % min(n, texts)
        )
        for n, label in enumerate(gold)
    ]
    contents = msgspec.json.encode(contents_of(pairs))
    row = {"id": version, "number": int(version[1]), "labelled_by": "people", "flagged": False, **row}
    predictions = Predictions([LABELS[label] for label in predicted], [None] * len(gold), [], {}, None, earlier or {})
    return evaluate("meta", version[0], {**row, "contents": contents}, pairs, predictions)[1]


def trust(*history, bars=None, languages=None, strata=None):
    return decide_trust(history, bars or Bars(), languages or {"en": 10}, strata or {})


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        ({}, "validated", "passed"),
        ({"predicted": "?" + GOLD[1:]}, "validated", "passed"),
        ({"predicted": "S" * 60}, "failed", "below_bars"),
        ({"predicted": "N" * 60}, "failed", "below_bars"),
        ({"predicted": "S" * 48 + "N" + "?" * 11}, "unvalidated", "incomplete"),
        ({"predicted": "?" * 60}, "unvalidated", "incomplete"),
        ({"labelled_by": "model"}, "unvalidated", "model_labelled"),
        ({"flagged": True}, "unvalidated", "flagged_set"),
        ({"gold": GOLD[11:], "predicted": GOLD[11:]}, "unvalidated", "too_few_pairs"),
        ({"texts": 5}, "unvalidated", "too_few_pairs"),
        ({"gold": "S" * 60, "predicted": "S" * 60}, "unvalidated", "one_sided_set"),
        ({"language": "zh"}, "unvalidated", "language_missing"),
    ],
)
def test_each_reason(arguments, status, code):
    found = trust(measured(**arguments))
    assert (found.status, found.code, found.gold_set) == (status, code, "a")
    assert bool(found.next_step) == (status != "validated")


def test_always_saying_supported_fails_despite_a_high_f1():
    found = trust(measured("S" * 60))
    assert (found.status, found.kappa.value) == ("failed", 0)
    assert found.f1.value > 0.88


def test_a_failure_stands_until_a_pass_on_the_same_pairs():
    failure, elsewhere = measured("S" * 60), measured(version="b1")
    assert trust(failure, elsewhere).status == trust(elsewhere, failure).status == "failed"
    assert trust(failure, measured(version="a2")).status == "failed"
    assert trust(failure, measured(version="a2", earlier={"a1": list(range(60))})).status == "validated"
    assert trust(failure, measured()).status == "validated"
    assert trust(measured(), failure).status == "failed"


def test_easy_pairs_cannot_dilute_a_failure():
    easy = "SN" * 200
    diluted = measured("S" * 60 + easy, GOLD + easy, version="a2", earlier={"a1": list(range(60))})
    assert trust(diluted).status == "validated"
    assert trust(measured("S" * 60), diluted).status == "failed"


def test_copies_of_an_easy_pair_lift_no_mark_and_cover_no_language():
    padded = trust(measured("S" * 60 + "N" * 200, GOLD + "N" * 200, texts=60))
    assert (padded.status, padded.pairs) == ("failed", 61)
    assert padded.kappa.value < 0.2
    one_chinese = measured(GOLD + "S" * 20, GOLD + "S" * 20, texts=60, chinese=range(60, 80))
    assert trust(one_chinese, languages={"zh": 5}).code == "language_missing"


def test_asking_for_more_pairs_ends_no_failure():
    easy = measured(GOLD * 2, GOLD * 2, version="b1")
    assert trust(measured("S" * 60), easy, bars=Bars(pairs=100)).status == "failed"


def test_english_pairs_cannot_carry_a_judge_that_is_poor_in_chinese():
    mixed = measured(GOLD * 5 + "N" * 40, GOLD * 5 + "SN" * 20, chinese=range(300, 340))
    assert trust(mixed).status == "validated"
    assert trust(mixed, languages={"zh": 9, "en": 1}).code == "weak_in_language"
    assert trust(mixed, measured(version="b1", language="zh"), languages={"zh": 9}).code == "weak_in_language"


def test_a_project_sets_its_own_bars():
    fair = measured("N" * 4 + GOLD[4:])
    assert trust(fair).status == "validated"
    assert trust(fair, bars=Bars(kappa=0.9)).status == "failed"
    assert trust(fair, bars=Bars(pairs=100)).code == "too_few_pairs"


def test_what_the_set_lacks_is_named():
    found = trust(measured(), languages={"en": 9, "zh": 1}, strata={"risk": ["low", "high"], "type": ["faq"]})
    assert (found.status, found.missing_languages) == ("validated", ["zh"])
    assert found.missing_strata == {"risk": ["high"], "type": ["faq"]}


def test_the_set_named_is_the_one_in_the_runs_language():
    found = trust(measured(language="zh"), measured(version="b1"), languages={"zh": 9, "en": 1})
    assert (found.status, found.gold_set, found.missing_languages) == ("validated", "a", [])
