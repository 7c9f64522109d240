"""Passing inline checks from an API process to a worker, and their results back.

They go by Redis's publish and subscribe, which never writes a message down, so a check's text is kept nowhere. A check
that is lost on the way is an error to its caller, who is still waiting and has the text.
"""

import asyncio
import random
import uuid
from collections.abc import Callable
from typing import Literal

import msgspec
from msgspec import Struct
from redis.asyncio import Redis

from groundscore_application.backend import Backend
from groundscore_application.judges.needs import needs_local_models
from groundscore_application.scheduling import queue
from groundscore_schemas import limits
from groundscore_schemas.checks import CheckResult
from groundscore_schemas.errors import Conflict, Overloaded, TooLarge, Unavailable
from groundscore_schemas.items import Item
from groundscore_schemas.judges import JudgeVersion
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.runs import RunOptions

_LOOK_SECONDS = 1
# A check that kills its worker must not be offered to each of the others.
_MOST_WORKERS_LOST = 2
_STARTING_SECONDS = 5


class CheckJob(Struct):
    """One answer for a worker to check.

    `run_id` is what its calls are recorded under. `wants_replies` asks for the replies that would fill the verdict
    cache.
    """

    project_id: str
    run_id: str
    judge: JudgeVersion
    options: RunOptions
    item: Item
    wants_replies: bool
    trace_parent: str | None


class Checked(Struct, tag=True):
    """A check's result. `replies` are the judge's, by their keys in the verdict cache."""

    result: CheckResult
    replies: list[tuple[bytes, bytes]]


class NotChecked(Struct, tag=True):
    """Why a check has no result. Only `failed` is the service's fault, on which a caller may choose to fail open."""

    reason: Message
    cause: Literal["failed", "busy", "refused", "too_large"] = "failed"


class JobMessage(Struct):
    id: str
    reply_to: str
    job: CheckJob


class OutcomeMessage(Struct):
    id: str
    outcome: Checked | NotChecked


encode = msgspec.msgpack.Encoder().encode
decode_job_message = msgspec.msgpack.Decoder(JobMessage).decode
_decode_outcome_message = msgspec.msgpack.Decoder(OutcomeMessage).decode


def workers_prefix(backend: Backend, local_models: bool) -> str:
    """The prefix of all workers' channels, or of those of the workers that have the local models."""
    return f"groundscore:{backend.installation}:checks:{'local:' if local_models else ''}"


async def subscribe(redis: Redis, channel: str, on_message: Callable[[bytes], None]) -> None:
    """Take the channel's messages until cancelled, through any number of Redis restarts."""
    while True:
        try:
            async with redis.pubsub(ignore_subscribe_messages=True) as subscription:
                await subscription.subscribe(channel)
                while True:
                    if message := await subscription.get_message(timeout=_LOOK_SECONDS):
                        on_message(message["data"])
        except queue.OUTAGES:
            await asyncio.sleep(_LOOK_SECONDS)


class CheckSender:
    """An API process's end of the channel."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._redis = backend, backend.redis
        self._channel = f"groundscore:checked:{uuid.uuid4().hex}"
        self._waiting: dict[str, asyncio.Future[Checked | NotChecked]] = {}

    async def listen(self) -> None:
        await subscribe(self._redis, self._channel, self._deliver)

    async def ask(self, job: CheckJob) -> Checked:
        request = JobMessage(uuid.uuid4().hex, self._channel, job)
        reply = self._waiting[request.id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(limits.CHECK_SECONDS):
                outcome = await self._send(request, reply)
        except TimeoutError:
            message = coded(
                "check_timed_out", "The answer was not judged within {seconds} seconds.", seconds=limits.CHECK_SECONDS
            )
            raise Unavailable(message) from None
        finally:
            del self._waiting[request.id]
        if isinstance(outcome, Checked):
            return outcome
        if outcome.cause == "busy":
            raise Overloaded(outcome.reason, retry_after=1)
        raise {"failed": Unavailable, "refused": Conflict, "too_large": TooLarge}[outcome.cause](outcome.reason)

    async def _send(self, request: JobMessage, reply: asyncio.Future[Checked | NotChecked]) -> Checked | NotChecked:
        for _ in range(_MOST_WORKERS_LOST):
            worker = await self._choose_worker(request.job)
            is_listening = await self._redis.publish(worker, encode(request))
            while is_listening:
                await asyncio.wait([reply], timeout=_LOOK_SECONDS)
                if reply.done():
                    return reply.result()
                ((_, is_listening),) = await self._redis.pubsub_numsub(worker)
        raise Unavailable(coded("worker_stopped", "The worker that was judging the answer stopped."))

    async def _choose_worker(self, job: CheckJob) -> bytes:
        prefix = workers_prefix(self._backend, needs_local_models(job.judge, job.options))
        for _ in range(_STARTING_SECONDS * 10):
            if workers := await self._redis.pubsub_channels(f"{prefix}*"):
                chosen: bytes = random.choice(workers)
                return chosen
            await asyncio.sleep(0.1)
        raise Unavailable(coded("no_worker", "No worker is running."))

    def _deliver(self, message: bytes) -> None:
        reply = _decode_outcome_message(message)
        if (waiting := self._waiting.get(reply.id)) and not waiting.done():
            waiting.set_result(reply.outcome)
