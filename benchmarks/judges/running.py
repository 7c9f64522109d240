"""Running a built-in judge in this process, on as many threads as a worker gives it."""

from concurrent.futures import ThreadPoolExecutor

from groundscore_core.builtin_judges import local_parameters
from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_workers.models.case_models import CaseModels
from groundscore_workers.models.runtime import lanes


def judge_cases(judge, cases):
    if judge == "rule":
        return list(map(judge_by_overlap, cases))
    with ThreadPoolExecutor(lanes()) as pool:
        return list(pool.map(lambda case: judge_by_entailment(case, CaseModels(local_parameters(None))), cases))
