"""What a default draw asks of each annotator, if they label as ExpertQA's experts did.

python -m benchmarks.statistics.labelling_effort DATA/answers/expertqa.jsonl
"""

import argparse
import json
from pathlib import Path

import msgspec
from msgspec.structs import replace

from groundscore_core.gold.correction import in_population
from groundscore_core.gold.effort import MOST_BY_DEFAULT, default_size, effort_of, expected_workload
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement
from groundscore_core.scoring.plan import plan_item
from groundscore_core.scoring.tally import plain_tally
from groundscore_schemas.common import Label
from groundscore_schemas.items import Item
from groundscore_schemas.runs import RunOptions


def scored(answer):
    item = msgspec.convert({name: answer[name] for name in ("id", "question", "answer", "sources")}, Item)
    plan = plan_item(item, RunOptions())
    return item, assemble(plan, 0, Judgement(judge_by_overlap(plan.case)))


def supporting(result, sentences):
    """The result in which the citations together support the statements among these sentences, and no others.

    The experts judged no citation alone, so a statement with several is asked of each, and of those together.
    """

    def relabelled(statement):
        is_supported = any(statement.text.rstrip(". ") in sentence for sentence in sentences)
        citations = [replace(each, label=each.label and Label.PARTIAL) for each in statement.citations]
        return replace(statement, citation_support=Label.SUPPORTED if is_supported else None, citations=citations)

    return replace(result, statements=[relabelled(statement) for statement in result.statements])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    every_task, by_experts, by_judge = [], [], []
    for answer in map(json.loads, parser.parse_args().file.read_bytes().splitlines()):
        item, result = scored(answer)
        if in_population(plain_tally(result)):
            supported = [each["text"] for each in answer["human"]["sentences"] if each["recall"] == "SUPPORTED"]
            every_task.append(expected_workload(item, supporting(result, [])))
            by_experts.append(expected_workload(item, supporting(result, supported)))
            by_judge.append(expected_workload(item, result))
    size = default_size(by_judge)
    print("every task:", effort_of(every_task, MOST_BY_DEFAULT))
    print("without implied tasks:", effort_of(by_experts, MOST_BY_DEFAULT))
    print("the default draw:", effort_of(by_experts, size))
    print("its estimate, from the labels of `rule`:", effort_of(by_judge, size))
