"""What a `local` cascade sends its expert on RAGTruth QA, and how often its interval covers the expert's rate.

    python -m benchmarks.statistics.cascade_ragtruth DATA --cache FILE [--split test] [--share 0.2]

People's labels stand in for the expert. Tokens are those of the prompts that an LLM judge would be sent, and of the
replies expected. `width_of_sample` is the expert's alone, on a random sample of as many answers as were escalated.
Exits 1 if the cascade sends over 35% of the tokens, or if its coverage is not from 93 to 97%.
"""

import argparse
import hashlib
import sys
from pathlib import Path

import msgspec

from benchmarks.statistics.cascade_replay import outcomes, replay
from groundscore_core.builtin_judges import local_parameters
from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_core.llm.layout import lay_out_case
from groundscore_core.llm.prompt import system_prompt
from groundscore_core.scoring.case import Verdict
from groundscore_core.scoring.plan import plan_item
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item, Source
from groundscore_schemas.judges import LlmSpec
from groundscore_schemas.runs import RunOptions
from groundscore_workers.models.case_models import CaseModels
from training.judge.from_public import read_rows, split_of

RUN_SIZES = (100, 500, 2000)
EXPERT = LlmSpec("openai", "expert", "none", None, 32_000, system_prompt(None))


def plan_of(row):
    sources = [Source(source["id"], source["text"]) for source in row["sources"]]
    return plan_item(Item(row["id"], row["answer"], sources, row["question"]), RunOptions())


def screened(plans, cache):
    """The key holds the digest of the judge's weights, so new weights judge afresh."""
    parameters = local_parameters(None)
    known = msgspec.json.decode(cache.read_bytes(), type=dict[str, list[Verdict]]) if cache.exists() else {}
    for plan in plans:
        key = hashlib.sha256(msgspec.json.encode([parameters, plan.case])).hexdigest()
        if key not in known:
            known[key] = judge_by_entailment(plan.case, CaseModels(parameters))
            cache.write_bytes(msgspec.json.encode(known))
        yield known[key]


def peoples_verdicts(row, plan):
    faulty = [
        any(span["start"] < statement.end and span["end"] > statement.start for span in row["human"]["spans"])
        for statement in plan.reading.statements
    ]
    return [Verdict(Label.NOT_SUPPORTED if faulty[check.claim] else Label.SUPPORTED) for check in plan.case.checks]


def tokens_of(plan):
    usages = [part.prompt.expected_usage(EXPERT) for part in lay_out_case(plan.case, EXPERT).parts]
    return sum(usage.input + usage.output for usage in usages)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds answers/")
    parser.add_argument("--cache", type=Path, required=True, help="the file that keeps the screen's verdicts")
    parser.add_argument("--split", choices=("test", "calibration"), default="test")
    parser.add_argument("--share", type=float, default=0.2)
    parser.add_argument("--repetitions", type=int, default=4000)
    arguments = parser.parse_args()
    rows = read_rows(arguments.data / "answers" / "ragtruth_qa.jsonl")
    rows = [row for row in rows if split_of(row["group"]) == arguments.split]
    plans = list(map(plan_of, rows))
    judged = list(zip(plans, screened(plans, arguments.cache), map(peoples_verdicts, rows, plans), strict=True))
    tokens, is_met = list(map(tokens_of, plans)), True
    print(f"{len(rows)} answers of the {arguments.split} groups, {sum(tokens) / len(rows):.0f} tokens each")
    for escalate in ("unsure", "flagged"):
        pool = [outcomes(*each, arguments.share, escalate) for each in judged]
        for answers in RUN_SIZES:
            found = replay(pool, tokens, answers, arguments.repetitions)
            print(f"{escalate}, runs of {answers}:", *(f"{name}={value:.3f}" for name, value in found.items()))
            if escalate == "unsure":
                is_met &= found["tokens"] <= 0.35 and 0.93 <= found["coverage"] <= 0.97
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
