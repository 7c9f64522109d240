"""The `local` judge, which runs its models on the worker's own processors."""

import asyncio

from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_core.entailment.prompts import StatementTooDense
from groundscore_core.fitting.models import FittedModels
from groundscore_core.fitting.parameters import calibrations_in
from groundscore_core.scoring.case import Case, Judgement
from groundscore_schemas.messages import coded
from groundscore_workers.judges.base import Judge, JudgeFailed
from groundscore_workers.ledger import Ledger
from groundscore_workers.models.case_models import CaseModels
from groundscore_workers.models.files import models_of, obtain
from groundscore_workers.models.runtime import in_lane, lanes


class LocalJudge:
    def __init__(self, parameters: dict[str, str]) -> None:
        self.concurrency = lanes()
        self._parameters = parameters
        self._calibrations = calibrations_in(parameters)

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        models = CaseModels(self._parameters)
        fitted = FittedModels(models, self._calibrations) if self._calibrations else models
        try:
            return Judgement(await in_lane(lambda: judge_by_entailment(case, fitted)))
        except StatementTooDense:
            message = coded(
                "statement_too_dense", "A statement has so many rare symbols that it does not fit the local model."
            )
            raise JudgeFailed(message) from None
        finally:
            models.abandoned.set()  # A thread cannot be cancelled, only asked to stop.


async def open_local_judge(parameters: dict[str, str]) -> Judge:
    """The judge, with its models' files fetched now, so that a run does not stop halfway for a missing one."""
    for model in models_of(parameters):
        await asyncio.to_thread(obtain, model)
    return LocalJudge(parameters)
