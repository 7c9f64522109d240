"""From one item to its result."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from groundscore_application.backend import Backend
from groundscore_application.runs.chunks import Job
from groundscore_core.addresses import parse_networks
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring.assemble import assemble
from groundscore_core.scoring.case import Judgement
from groundscore_core.scoring.plan import Plan, has_text, plan_item
from groundscore_core.shapes.messages import last_turn
from groundscore_schemas.items import Item
from groundscore_schemas.results import ItemResult
from groundscore_schemas.runs import Purpose
from groundscore_workers.judges.base import Judge
from groundscore_workers.judges.registry import Judges
from groundscore_workers.ledger import BillableJob, Ledger
from groundscore_workers.links.checker import LinkChecker
from groundscore_workers.pairwise import PairScorer
from groundscore_workers.project_threads import current_project, in_project_thread
from groundscore_workers.providers.embeddings import Embedder
from groundscore_workers.relevance import relevance

T = TypeVar("T")

# Reading more than this would hold up the event loop.
_INLINE_CHARACTERS = 10_000


class Scorer(Protocol):
    """Turns one item of a run into its result."""

    @property
    def concurrency(self) -> int: ...

    async def score(self, item: Item, ledger: Ledger) -> ItemResult: ...


class Scorers:
    """A worker's judges and clients, shared by all its chunks."""

    def __init__(self, backend: Backend) -> None:
        self._judges = Judges(backend.db, backend.redis)
        self._links = LinkChecker(backend.db, parse_networks(backend.settings.allowed_networks))

    async def open(self, job: Job) -> Scorer:
        """The scorer for a job.

        Call it in the task that scores the chunk, whose computing then counts as that project's.
        """
        if RUN_KINDS[job.purpose].items == "pairs":
            current_project.set(job.project_id)
            return await PairScorer.open(self._judges, job)
        return await self.open_for_answers(job, job.purpose)

    async def open_for_answers(self, job: BillableJob, purpose: Purpose) -> "AnswerScorer":
        current_project.set(job.project_id)
        model = job.options.embedding_model
        embedder = await self._judges.open_embedder(job, model) if model else None
        return AnswerScorer(job, purpose, await self._judges.open(job), self._links, embedder)

    async def close(self) -> None:
        await self._judges.close()
        await self._links.close()


async def in_thread_if_long(item: Item, work: Callable[[], T]) -> T:
    """Do work on an item, off the event loop if the item is long."""
    is_short = len(item.answer) + len(item.reference or "") < _INLINE_CHARACTERS
    return work() if is_short else await in_project_thread(work)


class AnswerScorer:
    """Reads an answer, checks its links and relevance if asked, and has its statements judged."""

    def __init__(
        self, job: BillableJob, purpose: Purpose, judge: Judge, links: LinkChecker, embedder: Embedder | None
    ) -> None:
        self._job, self._purpose, self._judge, self._links, self._embedder = job, purpose, judge, links, embedder
        # These wait on the network, so even a judge that takes one case at a time needs several items under way.
        self.concurrency = max(judge.concurrency, 16 if job.options.check_urls or embedder else 1)

    async def score(self, item: Item, ledger: Ledger) -> ItemResult:
        plan = await in_thread_if_long(item, partial(plan_item, item, self._job.options, self._purpose))
        return await self.score_plan(plan, ledger)

    async def score_plan(self, plan: Plan, ledger: Ledger) -> ItemResult:
        # The judge comes last, so that nothing can fail after it has been paid.
        dead_urls, relevant = await self._dead_urls(plan), await self._relevance(plan, ledger)
        judgement = await self._judge.judge(plan.case, ledger) if plan.case.checks else Judgement([])
        result = await in_thread_if_long(plan.item, partial(assemble, plan, ledger.position, judgement, dead_urls))
        result.relevance = relevant
        return result

    async def _relevance(self, plan: Plan, ledger: Ledger) -> float | None:
        if not self._job.options.scores_relevance or not has_text(plan.item.question):
            return None
        # Only what the answer asserts counts: a refusal that repeats the question is not relevant to it.
        said = " ".join(statement.claim for statement in plan.reading.statements)
        return await relevance(last_turn(plan.item.question or ""), said, self._embedder, ledger)

    async def _dead_urls(self, plan: Plan) -> set[str]:
        if not self._job.options.check_urls or not (urls := plan.cited_urls()):
            return set()
        states = await self._links.check(self._job.run_id, urls)
        return {url for url, state in states.items() if state == "dead"}
