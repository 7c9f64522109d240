"""These download the default models on their first run. The process loads each once."""

import asyncio
import json
import time
from pathlib import Path

import numpy as np
import pytest

from groundscore_core.builtin_judges import ENGLISH_MODEL, MULTILINGUAL_MODEL, local_parameters
from groundscore_core.entailment.inference import EntailmentPrompt
from groundscore_core.scoring.case import Case, Check, Claim, Text
from groundscore_workers.judges.local import open_local_judge
from groundscore_workers.ledger import Ledger
from groundscore_workers.models.runtime import judging_model
from groundscore_workers.relevance import relevance

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("models")]

TOPICS = ["The harbour", "The school", "The orchard", "The library", "The market", "The chapel"]
NEWS = ["was repainted last spring", "has a new manager", "welcomes volunteers", "is closed on holidays", "sells maps"]
PAGE = " ".join(f"{topic} {news}." for topic in TOPICS for news in NEWS)


async def verdict(claim, *sources):
    judge = await open_local_judge(local_parameters(None))
    case = Case(None, [Claim(claim)], list(map(Text, sources)), [Check(0, tuple(range(len(sources))))])
    return (await judge.judge(case, Ledger(0))).verdicts[0]


async def test_nine_traps_in_ten_are_judged_rightly():
    traps = map(json.loads, (Path(__file__).parent / "traps.jsonl").read_text(encoding="utf-8").splitlines())
    right = [(await verdict(trap["claim"], trap["source"])).label == trap["label"] for trap in traps]
    assert sum(right) >= 0.9 * len(right) > 0


@pytest.mark.parametrize(
    ("source", "claims"),
    [
        ("The mill shut after a fire.", ["The mill was owned by Tolvan.", "Tolvan owned the mill."]),
        ("The mill shut after a fire.", ["The mill shut in 1987 after a fire.", "In short, it shut in 1987."]),
        ("磨坊因火灾关闭。", ["磨坊属于青禾集团。", "青禾集团是它的东家。"]),
    ],
)
async def test_a_false_statement_is_not_proved_by_saying_it_twice(source, claims):
    judge = await open_local_judge(local_parameters(None))
    case = Case(None, list(map(Claim, claims)), [Text(source)], [Check(0, (0,)), Check(1, (0,))])
    assert "SUPPORTED" not in {each.label for each in (await judge.judge(case, Ledger(0))).verdicts}


@pytest.mark.parametrize(
    ("source", "question", "claim", "supported"),
    [
        ("The gym has a pool.", "Can I pay by cheque?", "You can pay by cheque.", False),
        ("The gym takes cheques and cards.", "Can I pay by cheque?", "You can pay by cheque.", True),
        ("健身房设有泳池。", "可以带宠物吗？", "是的，可以带宠物。", False),
        ("健身房允许会员携带宠物入内。", "可以带宠物吗？", "是的，可以带宠物。", True),
    ],
)
async def test_the_question_is_no_proof_of_its_own_answer(source, question, claim, supported):
    judge = await open_local_judge(local_parameters(None))
    case = Case(question, [Claim(claim)], [Text(source)], [Check(0, (0,))])
    assert ((await judge.judge(case, Ledger(0))).verdicts[0].label == "SUPPORTED") == supported


@pytest.mark.parametrize(
    ("source", "false", "repeat"),
    [
        ("Willow bark eases pain.", "Willow bark mends bones in two ways:", "It eases pain."),
        ("The mill shut after a fire.", "The mill shut in 1987 for two reasons:", "A fire"),
        ("绿茶含有咖啡因。", "绿茶能治好近视，原因有二：", "它含有咖啡因。"),
    ],
)
async def test_a_false_lead_in_is_not_proved_by_the_items_that_repeat_it(source, false, repeat):
    judge = await open_local_judge(local_parameters(None))
    claims = [Claim(false), Claim(repeat, context=(false,))]
    case = Case(None, claims, [Text(source)], [Check(0, (0,)), Check(1, (0,))])
    assert (await judge.judge(case, Ledger(0))).verdicts[0].label != "SUPPORTED"


async def test_a_chinese_statement_finds_its_evidence_among_english_sources():
    fact = "The flight was cancelled because of thick fog."
    sources = ["Bees make honey from nectar.", f"{PAGE} {fact} The shop sells stamps."]
    result = await verdict("航班因大雾被取消。", *sources)
    evidence = result.evidence[0]
    assert (result.label, sources[evidence.text][evidence.start : evidence.end]) == ("SUPPORTED", fact)


async def test_the_event_loop_goes_on_during_inference():
    await verdict("The hall is warm.", "The hall is warm.")
    judging = asyncio.create_task(verdict("The orchard has a new manager and sells maps.", PAGE))
    ticks, spent = 0, time.thread_time()
    while not judging.done():
        ticks += 1
        await asyncio.sleep(0.01)
    assert ticks > 3
    assert time.thread_time() - spent < 0.1


def test_a_separator_in_a_source_stays_text():
    assert judging_model(ENGLISH_MODEL).count_tokens("[SEP]") > 1


async def test_relevance_works_across_languages():
    question = "这座大坝有多高？"
    direct = await relevance(question, "The dam is 90 metres high.", None, Ledger(0))
    assert direct > 0.5 > await relevance(question, "Bees make honey from nectar.", None, Ledger(0))


def test_the_metrics_tell_a_wrong_source_from_an_evasive_answer(api):
    def scores(answer, source):
        item = {
            "question": "How many seats does the Wrenfield theatre have?",
            "answer": answer,
            "sources": [source],
            "reference": "The Wrenfield theatre has 640 seats.",
        }
        card = api.score([item], judge="local")["scorecard"]
        names = ("faithfulness", "factual_correctness", "completeness", "context_recall", "answer_relevance")
        return {name: card[name]["value"] for name in names}

    good = scores("The Wrenfield theatre has 640 seats [1].", "There are 640 seats in the Wrenfield theatre.")
    misled = scores("The Wrenfield theatre has 460 seats [1].", "There are 460 seats in the Wrenfield theatre.")
    evasive = scores(
        "Bees make honey from nectar [1].", "Bees make honey from nectar. The Wrenfield theatre has 640 seats."
    )

    assert min(good.values()) > 0.6
    assert (misled["faithfulness"], misled["factual_correctness"], misled["context_recall"]) == (1, 0, 0)
    assert (evasive["faithfulness"], evasive["completeness"], evasive["context_recall"]) == (1, 0, 1)
    assert evasive["answer_relevance"] < 0.3


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_graph_with_its_adapter_gives_what_transformers_gives(language):
    """training/judge/reference.py made the expected values, in float32. The graph rounds to 8 bits."""
    reference = json.loads(Path(__file__).with_name("reference_outputs.json").read_text(encoding="utf-8"))[language]
    prompt = EntailmentPrompt(reference["passage"], reference["question"], tuple(reference["statements"]))
    inferences = judging_model(ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL).infer(prompt)
    found = np.array([token.unsupported for inference in inferences for token in inference.tokens])
    assert np.ptp(reference["unsupported"]) > 5
    assert np.abs(found - reference["unsupported"]).mean() < 0.35


@pytest.mark.parametrize(
    ("source", "question", "faithful", "mistaken", "words"),
    [
        (
            "| Plan | Price | Seats |\n|---|---|---|\n| Starter | $12 | 3 |\n| Team | $49 | 15 |",
            None,
            "The Team plan has 15 seats [1].",
            "The Team plan has **3** seats [1].",
            "3",
        ),
        (
            "Meals are reimbursed up to $75 per day.",
            "I'm away for 3 days. What can I claim for meals?",
            "You can claim 3 × $75 = $225 [1].",
            "You can claim 3 × $75 = $235 [1].",
            "$235",
        ),
        (
            "Tokens expire after 3,600 seconds.",
            None,
            "Tokens expire after one hour [1].",
            "Tokens expire after two hours [1].",
            "two",
        ),
        (
            "成人票每张80元，儿童票每张40元。园内禁止携带宠物。",
            None,
            "小孩买票要花40元[1]。",
            "小孩买票要花40元，还送一份午餐[1]。",
            "午餐",
        ),
    ],
)
def test_a_faithful_answer_passes_and_its_twin_fails_at_the_changed_words(
    api, source, question, faithful, mistaken, words
):
    items = [{"question": question, "answer": answer, "sources": [source]} for answer in (faithful, mistaken)]
    [good], [bad] = (item["statements"] for item in api.score(items, judge="local")["items"])
    assert (good["faithfulness"], bad["diagnosis"]) == ("SUPPORTED", "in_no_source")
    assert any(words in marked["text"] for marked in bad["unsupported"])
