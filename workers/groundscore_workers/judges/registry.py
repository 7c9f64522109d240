"""From a job's judge version to something that judges. A worker's jobs share the connections behind them."""

import asyncio

from msgspec import structs
from redis.asyncio import Redis

from groundscore_application.config.providers import Provider, find_provider
from groundscore_application.database import Pool
from groundscore_application.judges.versions import check_runnable
from groundscore_application.spend.budgets import find_limits
from groundscore_schemas.errors import Invalid
from groundscore_schemas.judges import CascadeSpec, JudgeVersion, LlmSpec, LocalSpec, PanelSpec, RuleSpec
from groundscore_workers.batches.caller import BatchCaller
from groundscore_workers.judges.base import Judge, JudgeUnavailable
from groundscore_workers.judges.combined import CachedJudge, Cascade, Panel
from groundscore_workers.judges.llm import LlmJudge
from groundscore_workers.judges.local import open_local_judge
from groundscore_workers.judges.rule import RuleJudge
from groundscore_workers.ledger import BillableJob
from groundscore_workers.providers.budget import BudgetGuard
from groundscore_workers.providers.cache import VerdictCache
from groundscore_workers.providers.caller import ModelCaller
from groundscore_workers.providers.connection import ProviderConnection
from groundscore_workers.providers.embeddings import Embedder
from groundscore_workers.providers.sender import Sender

_FLEX_TIMEOUT = 900


class Judges:
    """Opens the judges, callers and embedders that jobs need.

    Each `open` method is called once a chunk, and raises JudgeUnavailable.
    """

    def __init__(self, db: Pool, redis: Redis) -> None:
        self._db, self._redis = db, redis
        self._connections: list[ProviderConnection] = []
        self._connecting = asyncio.Lock()

    async def open(self, job: BillableJob) -> Judge:
        try:
            check_runnable(job.judge)
        except Invalid as error:
            raise JudgeUnavailable(error.message) from None
        return await self._judge(job, job.judge)

    async def open_caller(self, job: BillableJob, version_id: str, spec: LlmSpec) -> ModelCaller:
        provider = _provider(spec.provider)
        if flex := job.options.flex and provider.takes("flex", spec):
            # With other settings it gets a connection of its own, so its slow calls take no slots from other work.
            provider = structs.replace(provider, timeout=max(provider.timeout, _FLEX_TIMEOUT))
        sender = await self._sender(job, version_id, provider, spec.model, spec)
        if job.options.batch:
            return BatchCaller(self._db, job, sender, spec, self._cache(job), flex=flex)
        return ModelCaller(sender, spec, self._cache(job), flex=flex)

    async def open_embedder(self, job: BillableJob, name: str) -> Embedder:
        """An embedder on a provider's model. `name` is PROVIDER:MODEL."""
        provider, _, model = name.partition(":")
        return Embedder(await self._sender(job, job.judge.id, _provider(provider), model))

    async def close(self) -> None:
        while self._connections:
            await self._connections.pop().adapter.close()

    async def _judge(self, job: BillableJob, version: JudgeVersion) -> Judge:
        match spec := version.spec:
            case RuleSpec():
                return RuleJudge()
            case LocalSpec():
                local, cache = await open_local_judge(spec.parameters), self._cache(job)
                return CachedJudge(version.id, local, cache) if cache else local
            case LlmSpec():
                return LlmJudge(spec, await self.open_caller(job, version.id, spec))
            case PanelSpec():
                return Panel([await self._judge(job, member) for member in spec.members])
            case CascadeSpec():
                screen, expert = await self._judge(job, spec.screen), await self._judge(job, spec.expert)
                return Cascade(version.id, screen, expert, spec.share, spec.escalate)

    def _cache(self, job: BillableJob) -> VerdictCache | None:
        return VerdictCache(self._db, job.project_id) if job.options.cache else None

    async def _sender(
        self, job: BillableJob, version_id: str, provider: Provider, model: str, spec: LlmSpec | None = None
    ) -> Sender:
        limits = await find_limits(self._db, job.project_id, job.run_id, job.options.budget_usd)
        budget = BudgetGuard(self._db, limits) if limits else None
        connection = await self._connect(provider)
        return Sender(self._db, connection, model, connection.provider.pricing(spec), job.run_id, version_id, budget)

    async def _connect(self, provider: Provider) -> ProviderConnection:
        """The connection to a provider, opened on first use.

        A provider whose settings have changed gets a new one. The old one stays open for the jobs that use it.
        """
        async with self._connecting:
            for connection in self._connections:
                if connection.provider == provider:
                    return connection
            self._connections.append(await ProviderConnection.open(provider, self._redis))
            return self._connections[-1]


def _provider(name: str) -> Provider:
    try:
        return find_provider(name)
    except Invalid as error:
        raise JudgeUnavailable(error.message) from None
