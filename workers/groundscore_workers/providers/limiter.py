"""When a call may go to a provider: this worker's slots, and the rates and pauses that all workers share."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from redis import RedisError
from redis.asyncio import Redis

from groundscore_application.config.providers import Provider

# Books the next free moment, and returns how many milliseconds off that is.
# KEYS hold when the request and token rates are next free; ARGV, how long this call uses each.
_BOOK = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local start = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0), tonumber(redis.call('GET', KEYS[2]) or 0))
for rate = 1, 2 do
    local free = start + ARGV[rate]
    if free > start then
        redis.call('SET', KEYS[rate], string.format('%.3f', free), 'PX', math.ceil(free - now))
    end
end
return math.floor(start - now)
"""
_PAUSE = "if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end"

# A minute and 1% more. Calls spaced at exactly the limit exceed it whenever one is delayed on its way.
_MINUTE_MS = 60_600
_LOOK_EVERY = 0.05
_FIRST_ANSWER_WAIT = 0.25
_ANSWERS_TO_REGAIN_A_SLOT = 4


class Limiter:
    """One provider's rate limiter.

    Without Redis it still limits and pauses its own worker: the provider's 429s then stand in for the rates.
    """

    def __init__(self, provider: Provider, redis: Redis) -> None:
        self._provider, self._redis = provider, redis
        prefix = f"groundscore:provider:{provider.name}"
        self._pause_key, self._rate_keys = f"{prefix}:pause", [f"{prefix}:requests", f"{prefix}:tokens"]
        self._rated = bool(provider.requests_per_minute or provider.tokens_per_minute)
        self._book, self._pause = redis.register_script(_BOOK), redis.register_script(_PAUSE)
        self._slots = asyncio.Semaphore(provider.concurrency)
        self._withheld = self._unbooked_tokens = 0
        self._paused_until = self._next_look = 0.0
        self._first_answer: asyncio.Event | None = None
        self._look: asyncio.Task[None] | None = None
        self._run_queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.answers = 0

    def run_queue(self, run_id: str) -> asyncio.Lock:
        """The lock on which a run's calls wait before they `enter`.

        Only one of a run's calls then queues for a slot, so runs take turns however large they are.
        """
        return self._run_queues.setdefault(run_id, asyncio.Lock())

    async def enter(self, tokens: int, check: Callable[[], None]) -> None:
        """Take a slot. `check` raises if the call is no longer wanted after the wait."""
        await self._slots.acquire()
        try:
            await self._let_one_go_first()
            await self._wait_out_pause()
            if self._rated and (delay := await self._book_turn(tokens)):
                await asyncio.sleep(delay)
                await self._wait_out_pause()
            check()
        except BaseException:
            self._slots.release()
            raise

    def leave(self, outcome: str, unbooked_tokens: int) -> None:
        """Give a slot back, with the tokens that the call used beyond those booked.

        A throttled call's slot is withheld, until few enough are in flight for most to be answered.
        """
        if self._first_answer:
            self._first_answer.set()
        if outcome == "unavailable":
            self._first_answer = None
        self._unbooked_tokens += max(0, unbooked_tokens)
        if outcome == "throttled" and self._withheld < self._provider.concurrency * 3 // 4:
            self._withheld += 1
            return
        self._slots.release()
        if outcome == "ok":
            self.answers += 1
            if self._withheld and self.answers % _ANSWERS_TO_REGAIN_A_SLOT == 0:
                self._withheld -= 1
                self._slots.release()

    async def pause(self, seconds: float) -> None:
        """Stop every worker's calls to the provider for this long."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        with suppress(RedisError):
            await self._pause([self._pause_key], [int(seconds * 1000) + 1])

    async def _let_one_go_first(self) -> None:
        """Wait briefly for the first call's answer, so that a bad key costs one call and not one for each slot."""
        if (answer := self._first_answer) is None:
            self._first_answer = asyncio.Event()
        elif not answer.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(answer.wait(), _FIRST_ANSWER_WAIT)
            answer.set()

    async def _wait_out_pause(self) -> None:
        while True:
            if time.monotonic() >= self._next_look:
                if self._look is None or self._look.done():
                    self._look = asyncio.create_task(self._look_for_pause())
                await asyncio.shield(self._look)
            if (left := self._paused_until - time.monotonic()) <= 0:
                return
            await asyncio.sleep(left)

    async def _look_for_pause(self) -> None:
        with suppress(RedisError):
            left = await self._redis.pttl(self._pause_key)  # Below 0 if there is none.
            self._paused_until = max(self._paused_until, time.monotonic() + left / 1000)
        self._next_look = time.monotonic() + _LOOK_EVERY

    async def _book_turn(self, tokens: int) -> float:
        """Book the call against the provider's rates, and return the seconds until they have room for it."""
        request_rate, token_rate = self._provider.requests_per_minute, self._provider.tokens_per_minute
        tokens, self._unbooked_tokens = tokens + self._unbooked_tokens, 0
        spans = [
            _MINUTE_MS / request_rate if request_rate else 0,
            _MINUTE_MS * tokens / token_rate if token_rate else 0,
        ]
        try:
            return float(await self._book(self._rate_keys, spans)) / 1000
        except RedisError:
            return 0
