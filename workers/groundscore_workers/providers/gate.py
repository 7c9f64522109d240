"""When a call may go to a provider: this worker's slots, and the rates and pauses that all workers share."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from redis import RedisError
from redis.asyncio import Redis

from groundscore_store.providers import Provider

# Returns the milliseconds left of a pause, and else books the next free moment and returns how far off that is.
# KEYS[2] and KEYS[3] hold when the request and token rates are next free; ARGV, how long this call uses each.
_BOOK = """
local paused = redis.call('PTTL', KEYS[1])
if paused > 0 then return {paused, 0} end
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
local start = math.max(now, tonumber(redis.call('GET', KEYS[2]) or 0), tonumber(redis.call('GET', KEYS[3]) or 0))
for rate = 1, 2 do
    local free = start + ARGV[rate]
    if free > start then
        redis.call('SET', KEYS[rate + 1], string.format('%.3f', free), 'PX', math.ceil(free - now))
    end
end
return {0, math.floor(start - now)}
"""
_PAUSE = "if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end"

_LOOK_EVERY = 0.05
_FIRST_ANSWER_WAIT = 0.25
_ANSWERS_TO_REGAIN_A_SLOT = 4


class Gate:
    """Without Redis it still limits and pauses its own worker: the provider's 429s then stand in for the rates."""

    def __init__(self, provider: Provider, redis: Redis) -> None:
        self._provider = provider
        self._keys = [f"groundscore:provider:{provider.name}:{part}" for part in ("pause", "requests", "tokens")]
        self._book, self._pause = redis.register_script(_BOOK), redis.register_script(_PAUSE)
        self._slots = asyncio.Semaphore(provider.concurrency)
        self._withheld = self._unbooked_tokens = 0
        self._paused_until = self._next_look = 0.0
        self._first_answer: asyncio.Event | None = None
        self._turnstiles: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.answers = 0

    def turnstile(self, run_id: str) -> asyncio.Lock:
        """Hold it to enter. Only one of a run's calls then queues here, so runs take turns however large they are."""
        return self._turnstiles.setdefault(run_id, asyncio.Lock())

    async def enter(self, tokens: int, check: Callable[[], None]) -> None:
        """Take a slot. `check` raises if the call is no longer wanted after the wait."""
        await self._slots.acquire()
        try:
            await self._let_one_go_first()
            await self._wait_for_turn(tokens)
            check()
        except BaseException:
            self._slots.release()
            raise

    def leave(self, outcome: str, unbooked_tokens: int) -> None:
        """A throttled call's slot is withheld, until few enough are in flight for most to be answered."""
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
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        with suppress(RedisError):
            await self._pause(self._keys[:1], [int(seconds * 1000) + 1])

    async def _let_one_go_first(self) -> None:
        """A bad key is refused quickly, so it costs one call and not one for each slot."""
        if (answer := self._first_answer) is None:
            self._first_answer = asyncio.Event()
        elif not answer.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(answer.wait(), _FIRST_ANSWER_WAIT)
            answer.set()

    async def _wait_for_turn(self, tokens: int) -> None:
        requests, token_rate = self._provider.requests_per_minute, self._provider.tokens_per_minute
        tokens, self._unbooked_tokens = tokens + self._unbooked_tokens, 0
        spans = [60_000 / requests if requests else 0, 60_000 * tokens / token_rate if token_rate else 0]
        while True:
            if (left := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(left)
                continue
            if not any(spans) and time.monotonic() < self._next_look:
                return
            self._next_look = time.monotonic() + _LOOK_EVERY
            try:
                paused, delay = await self._book(self._keys, spans)
            except RedisError:
                return
            if paused:
                self._paused_until = max(self._paused_until, time.monotonic() + paused / 1000)
                continue
            spans = [0, 0]
            if delay:
                await asyncio.sleep(delay / 1000)
