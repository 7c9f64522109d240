"""The `rule` judge, which compares words and needs no model."""

from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.scoring.case import Case, Judgement
from groundscore_workers.ledger import Ledger
from groundscore_workers.project_threads import in_project_thread

# Characters times claims: a few milliseconds of work, past which a thread costs less than holding up the loop.
_INLINE_WORK = 200_000


class RuleJudge:
    concurrency = 1

    async def judge(self, case: Case, ledger: Ledger) -> Judgement:
        characters = sum(len(text.body) for text in case.texts) + sum(len(claim.text) for claim in case.claims)
        if characters * (len(case.claims) + 4) <= _INLINE_WORK:
            return Judgement(judge_by_overlap(case))
        return Judgement(await in_project_thread(judge_by_overlap, case))
