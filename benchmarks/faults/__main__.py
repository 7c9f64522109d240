"""Injects faults into live runs, and checks that no answer is lost, counted twice or scored differently.

    python -m benchmarks.faults [--faults 200] [--seed 0]

Nine faults in ten strike a team's deployment of two API processes and two workers, one about every 3 s, so that they
overlap. Meanwhile the rest kill an embedded service.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import asyncpg
import redis

from benchmarks.faults.traffic import POISON, Traffic
from groundscore_cli.embedded.children import Child
from groundscore_cli.embedded.state import ready_service
from groundscore_store import database
from groundscore_store.settings import load_settings
from tests.support.mock_provider import MockProvider
from tests.support.service import GROUNDSCORE, eventually
from tests.support.team import Team, free_port

RESUME_SECONDS = 30
LEASED = "SELECT id, cardinality(positions) FROM chunks WHERE lease_token IS NOT NULL AND run_id <> ALL($1)"


class Recovery:
    """Work has resumed once every chunk that was leased at the fault has moved on, and a new answer has been saved."""

    def __init__(self, database_url):
        self.database_url, self.poisoned, self.watches = database_url, [], []

    async def look(self):
        while True:
            with contextlib.suppress(*database.OUTAGES):
                conn = await asyncpg.connect(self.database_url())
                try:
                    leased = set(map(tuple, await conn.fetch(LEASED, self.poisoned)))
                    return leased, await conn.fetchval("SELECT sum(scored) FROM runs")
                finally:
                    conn.terminate()
            await asyncio.sleep(0.5)

    async def inject(self, name, fault):
        leased, _ = await self.look()
        started = time.monotonic()
        await fault()
        self.watches.append(asyncio.create_task(self._watch(name, started, leased)))

    async def _watch(self, name, started, leased):
        _, scored = await self.look()
        while time.monotonic() - started < 4 * RESUME_SECONDS:
            await asyncio.sleep(0.7)
            still_leased, now_scored = await self.look()
            if now_scored > scored and not leased & still_leased:
                break
        return name, time.monotonic() - started

    async def outcome(self, traffic):
        resumed = await asyncio.gather(*self.watches)
        return resumed, await asyncio.to_thread(traffic.stop_and_check), traffic


class TeamFaults:
    KINDS = ("kill_api", "kill_worker", "freeze_worker", "restart_postgres", "restart_redis", "flush_redis")
    KINDS += ("provider_outage", "client_hangs_up")

    def __init__(self, team, provider, rng):
        self.team, self.provider, self.rng = team, provider, rng
        self.apis = [team.start_api() for _ in range(2)]
        self.workers = [
            team.start_worker([sys.executable, "-m", "benchmarks.faults.crashing_worker"]) for _ in range(2)
        ]
        self.traffic = Traffic([api.url for api in self.apis], team.client(self.apis[0]).key)
        self.recovery = Recovery(lambda: team.env["GROUNDSCORE_DATABASE_URL"])

    async def supervise(self):
        while True:
            await asyncio.sleep(0.5)
            for child in (*self.apis, *self.workers, self.team.postgres, self.team.redis):
                child.revive()

    async def kill_api(self):
        self.rng.choice(self.apis).process.kill()

    async def kill_worker(self):
        self.rng.choice(self.workers).process.kill()

    async def freeze_worker(self):
        (process := self.workers[0].process).send_signal(signal.SIGSTOP)
        asyncio.get_running_loop().call_later(load_settings().lease_seconds + 3, process.send_signal, signal.SIGCONT)

    async def restart_postgres(self):
        self.team.postgres.process.send_signal(self.rng.choice([signal.SIGINT, signal.SIGQUIT]))

    async def restart_redis(self):
        self.team.redis.process.kill()

    async def flush_redis(self):
        with (
            contextlib.suppress(redis.ConnectionError),
            redis.from_url(self.team.env["GROUNDSCORE_REDIS_URL"]) as server,
        ):
            server.flushall()

    async def provider_outage(self):
        self.provider.faults = {self.rng.choice(["500", "529", "dropped"]): 1}
        await asyncio.sleep(4)
        self.provider.faults = {}

    async def client_hangs_up(self):
        await asyncio.to_thread(self.traffic.post, "rule", hang_up=True)

    async def crashing_item(self):
        self.recovery.poisoned.append(await asyncio.to_thread(self.traffic.post, "rule", [POISON]))


async def on_a_teams_servers(count, provider, variables, rng):
    with Team(**variables) as team:
        faults = TeamFaults(team, provider, rng)
        supervising = asyncio.create_task(faults.supervise())
        faults.traffic.start()
        rounds = (rng.sample(faults.KINDS, len(faults.KINDS)) for _ in itertools.count())
        for number, kind in zip(range(count), itertools.chain.from_iterable(rounds), strict=False):
            await asyncio.sleep(rng.uniform(1.5, 3.5))
            name = "crashing_item" if number % 60 == 5 else kind
            await faults.recovery.inject(name, getattr(faults, name))
        try:
            return await faults.recovery.outcome(faults.traffic)
        finally:
            supervising.cancel()
            faults.workers[0].process.send_signal(signal.SIGCONT)


async def on_the_embedded_service(count, variables, rng):
    with tempfile.TemporaryDirectory() as folder:
        data, env = Path(folder), os.environ | variables | {"GROUNDSCORE_DATA_DIR": folder}
        service = Child("serve", [*GROUNDSCORE, "serve", f"--port={free_port()}"], env=env, stdout=subprocess.DEVNULL)

        def state():
            return eventually(lambda: ready_service(data), 120)

        async def kill():
            service.process.kill()
            service.process.wait()
            service.revive()
            await asyncio.to_thread(state)

        try:
            traffic, recovery = Traffic([state().url], state().key), Recovery(lambda: state().database_url)
            traffic.start()
            for _ in range(count):
                await asyncio.sleep(rng.uniform(0.5, 3))
                await recovery.inject("kill_embedded_service", kill)
                await recovery.watches[-1]
            return await recovery.outcome(traffic)
        finally:
            service.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, embedded = random.Random(arguments.seed), max(1, arguments.faults // 10)
    with MockProvider(latency=0.4, keep_requests=False) as provider:
        variables = provider.environment | {"GROUNDSCORE_PROVIDER_CONCURRENCY": "8"}

        async def side_by_side():
            team = on_a_teams_servers(arguments.faults - embedded, provider, variables, rng)
            return await asyncio.gather(team, on_the_embedded_service(embedded, variables, rng))

        outcomes = asyncio.run(side_by_side())
    resumed = [watch for watches, _, _ in outcomes for watch in watches]
    problems = [problem for _, found, _ in outcomes for problem in found]
    problems += [
        f"Work took {seconds:.0f} s to resume after {name}" for name, seconds in resumed if seconds > RESUME_SECONDS
    ]
    report = {
        "faults": Counter(name for name, _ in resumed),
        "slowest_resume_seconds": {name: round(seconds, 1) for name, seconds in sorted(resumed)},
        "runs": sum(len(traffic.accepted) for *_, traffic in outcomes),
        "seconds_of_runs_with_a_crashing_item": outcomes[0][2].poisoned_seconds,
        "problems": problems,
    }
    print(json.dumps(report, indent=2))
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
