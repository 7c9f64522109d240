"""The judge that asks a provider's language model."""

from functools import partial

from groundscore_core.llm.decisions import read_decisions, with_evidence
from groundscore_core.llm.layout import TooLong, lay_out_case
from groundscore_core.llm.reply import read_verdicts
from groundscore_core.scoring.case import Case, Judgement
from groundscore_schemas.judges import DecisionsSpec, LlmSpec
from groundscore_schemas.messages import message_of
from groundscore_workers.judges.base import JudgeFailed
from groundscore_workers.judges.together import all_of
from groundscore_workers.ledger import Ledger
from groundscore_workers.project_threads import in_project_thread
from groundscore_workers.providers.caller import ModelCaller

# Past this many characters and checks, laying out a case would hold up the other calls.
_INLINE_CHARACTERS = 50_000
_INLINE_CHECKS = 200


class LlmJudge:
    def __init__(self, spec: LlmSpec, caller: ModelCaller) -> None:
        self._spec, self._caller = spec, caller
        self.concurrency = caller.concurrency

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        small = sum(len(text.body) for text in case.texts) <= _INLINE_CHARACTERS and len(case.checks) <= _INLINE_CHECKS
        try:
            layout = (
                lay_out_case(case, self._spec) if small else await in_project_thread(lay_out_case, case, self._spec)
            )
        except TooLong as error:
            raise JudgeFailed(message_of(error)) from None
        decides = isinstance(self._spec, DecisionsSpec)
        read = read_decisions if decides else partial(read_verdicts, case)
        answers = await all_of([self._caller.ask(part.prompt, partial(read, part), ledger) for part in layout.parts])
        by_check = {at: verdict for answer in answers for at, verdict in answer.value.items()}
        verdicts = [by_check[at] for at in range(len(case.checks))]
        if decides:
            verdicts = (
                with_evidence(case, verdicts) if small else await in_project_thread(with_evidence, case, verdicts)
            )
        return Judgement(verdicts, layout.notes, cached=bool(answers) and all(answer.cached for answer in answers))
