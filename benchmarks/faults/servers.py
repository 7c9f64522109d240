"""Injects faults into live runs, and checks that no answer is lost, counted twice or scored differently.

    python -m benchmarks.faults.servers [--faults 200] [--seed 0]

Nine faults in ten strike a team's deployment of two API processes and two workers, one about every 3 s, so that they
overlap. Meanwhile the rest kill an embedded service. A fault counts once it is seen to take effect, and is tried again
until then.
"""

import argparse
import asyncio
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.faults.recovery import Recovery, end
from benchmarks.faults.team_faults import TeamFaults
from benchmarks.faults.traffic import Traffic
from groundscore_cli.embedded.children import Child
from groundscore_cli.embedded.state import LOCAL_KEY, ready_service
from tests.support.mock_provider import MockProvider
from tests.support.service import GROUNDSCORE, eventually
from tests.support.team import Team, free_port

LATENCY = 0.4
SETTINGS = {"GROUNDSCORE_PROVIDER_CONCURRENCY": "8"}


async def on_a_teams_servers(count, rng):
    with (
        MockProvider(latency=LATENCY, keep_requests=False) as provider,
        Team(**provider.environment, **SETTINGS) as team,
    ):
        faults = TeamFaults(team, provider, rng)
        supervising = asyncio.create_task(faults.supervise())
        faults.traffic.start()
        kinds = itertools.chain.from_iterable(rng.sample(faults.KINDS, len(faults.KINDS)) for _ in itertools.count())
        try:
            async with asyncio.TaskGroup() as injections:
                for number in range(count):
                    await asyncio.sleep(rng.uniform(2, 4))
                    injections.create_task(faults.inject("crashing_item" if number % 60 == 5 else next(kinds)))
            faults.recovery.problems += await asyncio.to_thread(faults.traffic.stop_and_check)
            return faults.recovery, faults.traffic
        finally:
            supervising.cancel()


async def on_the_embedded_service(count, rng):
    with MockProvider(latency=LATENCY, keep_requests=False) as provider, tempfile.TemporaryDirectory() as folder:
        env = os.environ | provider.environment | SETTINGS | {"GROUNDSCORE_DATA_DIR": folder}
        service = Child("serve", [*GROUNDSCORE, "serve", f"--port={free_port()}"], env=env, stdout=subprocess.DEVNULL)

        def state():
            return eventually(lambda: ready_service(Path(folder)), 120)

        async def kill():
            has_ended = await end(service.process)
            service.revive()
            await asyncio.to_thread(state)
            return has_ended

        try:
            traffic = Traffic([state().url], (Path(folder) / LOCAL_KEY).read_text())
            recovery = Recovery(lambda: state().database_url)
            traffic.start()
            for _ in range(count):
                await asyncio.sleep(rng.uniform(0.5, 3))
                await recovery.inject("kill_embedded_service", kill, asyncio.Lock())
            recovery.problems += await asyncio.to_thread(traffic.stop_and_check)
            return recovery, traffic
        finally:
            service.stop()


async def side_by_side(count, rng):
    embedded = max(1, count // 10)
    return await asyncio.gather(on_a_teams_servers(count - embedded, rng), on_the_embedded_service(embedded, rng))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes = asyncio.run(side_by_side(arguments.faults, random.Random(arguments.seed)))
    (team, team_traffic), (embedded, embedded_traffic) = outcomes
    resumed = team.resumed + embedded.resumed
    report = {
        "faults": Counter(name for name, _ in resumed),
        "tries_without_effect": team.without_effect + embedded.without_effect,
        "slowest_resume_seconds": {name: round(seconds, 1) for name, seconds in sorted(resumed)},
        "runs": len(team_traffic.accepted) + len(embedded_traffic.accepted),
        "seconds_of_runs_with_a_crashing_item": team_traffic.poisoned_seconds,
        "problems": team.problems + embedded.problems,
    }
    print(json.dumps(report, indent=2))
    sys.exit(bool(report["problems"]))


if __name__ == "__main__":
    main()
