"""Injects a fault until it takes effect, and times how long work then takes to resume."""

import asyncio
import contextlib
import signal
import time
from collections import Counter

import asyncpg

from groundscore_application import database

RESUME_SECONDS, TRIES = 30, 10
LEASED = "SELECT id, cardinality(positions) FROM chunks WHERE lease_token IS NOT NULL AND run_id <> ALL($1)"
SCORED = "SELECT sum(scored) FROM runs WHERE judge <> 'rule' OR NOT $1"


async def within(seconds, probe):
    """Whether `probe` comes true in time."""
    deadline = time.monotonic() + seconds
    while not (happened := probe()) and time.monotonic() < deadline:
        await asyncio.sleep(0.1)
    return bool(happened)


async def end(process, how=signal.SIGKILL):
    """Whether a process that was running has ended."""
    if process.poll() is not None:
        return False
    process.send_signal(how)
    return await within(RESUME_SECONDS, lambda: process.poll() is not None)


class Recovery:
    """Work has resumed once every chunk that was leased at the fault has moved on, and a new answer has been saved."""

    def __init__(self, database_url):
        self.database_url, self.poisoned = database_url, []
        self.resumed, self.without_effect, self.problems = [], Counter(), []

    async def fetch(self, query, *values):
        while True:
            with contextlib.suppress(*database.OUTAGES):
                conn = await asyncpg.connect(self.database_url())
                try:
                    return set(map(tuple, await conn.fetch(query, *values)))
                finally:
                    conn.terminate()
            await asyncio.sleep(0.5)

    async def inject(self, name, fault, turn):
        """`fault` says whether it took effect. `turn` is a lock, shared by the faults that must not overlap."""
        for _ in range(TRIES):
            async with turn:
                leased, started = await self.fetch(LEASED, self.poisoned), time.monotonic()
                took_effect = await fault()
            if took_effect:
                await self._watch(name, started, leased)
                return
            self.without_effect[name] += 1
            await asyncio.sleep(1)
        self.problems.append(f"{name} had no effect in {TRIES} tries")

    async def _watch(self, name, started, leased):
        llm_only = name == "provider_outage"  # `rule` goes on without a provider.
        scored = await self.fetch(SCORED, llm_only)
        while time.monotonic() - started < 4 * RESUME_SECONDS:
            await asyncio.sleep(0.7)
            if await self.fetch(SCORED, llm_only) != scored and not leased & await self.fetch(LEASED, self.poisoned):
                break
        seconds = time.monotonic() - started
        self.resumed.append((name, seconds))
        if seconds > RESUME_SECONDS:
            self.problems.append(f"Work took {seconds:.0f} s to resume after {name}")
