"""Judging the pairs of a pairwise run."""

from functools import partial

from groundscore_core.llm.layout import TooLong
from groundscore_core.pairwise.packing import people_prefer, unpack_pair
from groundscore_core.pairwise.prompt import fit, prompt, read_reply
from groundscore_schemas.items import Item
from groundscore_schemas.judges import LlmSpec
from groundscore_schemas.messages import coded, message_of, texts_of
from groundscore_schemas.pairwise import Preference
from groundscore_schemas.results import ItemResult
from groundscore_workers.judges.base import JudgeFailed, JudgeUnavailable
from groundscore_workers.judges.registry import Judges
from groundscore_workers.judges.together import all_of
from groundscore_workers.ledger import BillableJob, Ledger
from groundscore_workers.project_threads import in_project_thread
from groundscore_workers.providers.caller import ModelCaller


class PairScorer:
    """Asks about each pair in both orders. If either call fails, the pair is unjudged."""

    def __init__(self, caller: ModelCaller, window: int) -> None:
        self._caller, self._window = caller, window
        self.concurrency = caller.concurrency

    @classmethod
    async def open(cls, judges: Judges, job: BillableJob) -> "PairScorer":
        spec = job.judge.spec
        if not isinstance(spec, LlmSpec):
            raise JudgeUnavailable(coded("judge_cannot_compare", "Only an LLM judge can compare two answers."))
        return cls(await judges.open_caller(job, job.judge.id, spec), spec.window)

    async def score(self, item: Item, ledger: Ledger) -> ItemResult:
        try:
            pair, notes = await in_project_thread(fit, unpack_pair(item), self._window)
        except TooLong as error:
            raise JudgeFailed(message_of(error)) from None
        a_first, b_first = await all_of(
            [self._caller.ask(prompt(pair, each), partial(read_reply, a_first=each), ledger) for each in (True, False)]
        )
        return ItemResult(
            id=item.id,
            position=ledger.position,
            status="scored",
            abstained=False,
            statements=[],
            tags=item.tags,
            preference=Preference(a_first.value, b_first.value, len(pair.a), len(pair.b), people_prefer(item)),
            notes=texts_of(notes),
            coded_notes=notes,
            cached=a_first.cached and b_first.cached,
        )
