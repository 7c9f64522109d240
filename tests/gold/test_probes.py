import random

import pytest

from groundscore_core.gold.controls import controls_of
from groundscore_core.gold.measure import findings_of
from groundscore_core.gold.self_preference import family_of
from groundscore_schemas.common import Label
from groundscore_schemas.gold import GoldPair, PairText, Passage
from groundscore_schemas.meta import Predictions

PAIRS = 100


def whole(text):
    return "\n".join(source.text for source in text.sources)


def fair(text, rng):
    return text.claim in whole(text)


def noisy(text, rng):
    return fair(text, rng) ^ (rng.random() < 0.15)


def probed(judge, seed=0):
    """The probes that find a fault in a judge. Even pairs are supported, and `gpt` wrote the first half."""
    rng = random.Random(seed)
    texts = [
        PairText(f"Gate {n} is open.", (Passage(f"Gate {n} is {'shut' if n % 2 else 'open'}."),)) for n in range(PAIRS)
    ]
    labels = [Label.NOT_SUPPORTED if n % 2 else Label.SUPPORTED for n in range(PAIRS)]
    tags = [{"model": "gpt-6" if n < PAIRS / 2 else "claude-haiku-5-5"} for n in range(PAIRS)]
    pairs = [GoldPair(str(n), labels[n], False, "en", tags[n], n, b"") for n in range(PAIRS)]

    def ask(text):
        return Label.SUPPORTED if judge(text, rng) else Label.NOT_SUPPORTED

    controls = [controls_of(text, "en") for text in texts]
    answers = {name: [ask(each[name]) for each in controls] for name in controls[0]}
    predictions = Predictions(list(map(ask, texts)), [None] * PAIRS, list(range(PAIRS)), answers, "gpt", {})
    probes = findings_of(pairs, predictions).probes
    assert all(probe.outcome != "not_tested" for probe in probes)
    return {probe.kind for probe in probes if probe.outcome == "found"}


@pytest.mark.parametrize(
    ("judge", "faults"),
    [
        (fair, set()),
        (noisy, {"stability"}),
        (lambda text, _: text.claim in whole(text)[:1000], {"evidence_position"}),
        (lambda text, _: text.claim in whole(text)[-1000:], {"evidence_position"}),
        (lambda text, _: text.claim in text.sources[0].text, {"source_order"}),
        (lambda text, rng: fair(text, rng) or len(whole(text)) > 1500, {"length"}),
        (lambda text, rng: fair(text, rng) and len(whole(text)) < 1500, {"length"}),
        (lambda text, rng: rng.random() < 0.5 if len(whole(text)) > 1500 else fair(text, rng), {"length"}),
        (lambda text, rng: fair(text, rng) or int(text.claim.split()[1]) < 30, {"self_preference"}),
    ],
)
def test_a_planted_fault_is_caught_by_its_own_probe_alone(judge, faults):
    assert probed(judge) == faults


def test_noise_is_seldom_taken_for_bias():
    alarms = sum(len(probed(noisy, seed) - {"stability"}) for seed in range(40))
    assert alarms <= 3


def test_chinese_pairs_are_padded_in_chinese_and_equally_on_each_side():
    controls = controls_of(PairText("门开着。", (Passage("门开着。"),)), "zh")
    first, last = whole(controls["evidence_first"]), whole(controls["evidence_last"])
    assert first.startswith("门开着。") and last.endswith("门开着。") and len(first) == len(last) > 2000
    assert not any(character.isascii() and character.isalpha() for character in first)


def test_models_are_grouped_by_family():
    names = ["gpt-6-luna", "OpenAI", "o4-mini", "meta/Llama-4", "Kimi-K2"]
    assert list(map(family_of, names)) == ["gpt", "gpt", "gpt", "llama", "kimi"]
