"""From a job's judge version to something that judges."""

from __future__ import annotations

from typing import TYPE_CHECKING

from redis.asyncio import Redis

from groundscore_schemas.judges import LocalSpec, RuleSpec
from groundscore_store.database import Pool
from groundscore_workers.judges.base import Judge, JudgeUnavailable
from groundscore_workers.judges.local import open_local_judge
from groundscore_workers.judges.rule import RuleJudge

if TYPE_CHECKING:
    from groundscore_store.runs.chunks import Job


class Judges:
    def __init__(self, db: Pool, redis: Redis) -> None:
        self._db, self._redis = db, redis

    async def open(self, job: Job) -> Judge:
        match job.judge.spec:
            case RuleSpec():
                return RuleJudge()
            case LocalSpec(parameters=parameters):
                return await open_local_judge(parameters)
        raise JudgeUnavailable(f"This worker cannot run {job.judge.spec.kind} judges.")

    async def close(self) -> None:
        pass
