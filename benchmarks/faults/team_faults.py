"""The faults that strike a team's deployment. Each one says whether it was seen to take effect."""

import asyncio
import contextlib
import signal
import sys
from pathlib import Path

import psutil
import redis

from benchmarks.faults.crashing_worker import CRASHED, LOST_A_LEASE
from benchmarks.faults.recovery import RESUME_SECONDS, Recovery, end, within
from benchmarks.faults.traffic import POISON, Traffic
from groundscore_application.config.settings import load_settings

OUTAGE_SECONDS, SILENT_SECONDS = 4, 10
IDLE = "SELECT pid, client_port FROM pg_stat_activity WHERE state = 'idle' AND client_port = ANY($1)"


@contextlib.contextmanager
def stopped(processes):
    try:
        for process in processes:
            process.suspend()
        yield
    finally:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.resume()


def has_unread_bytes(server_port, client_ports):
    """Whether one of these clients has sent something that the server has not read."""
    for table in Path("/proc/net").glob("tcp*"):
        for row in table.read_text().splitlines()[1:]:
            _, local, remote, _, queues, *_ = row.split()
            port, peer, unread = (int(field.rpartition(":")[2], 16) for field in (local, remote, queues))
            if port == server_port and peer in client_ports and unread:
                return True
    return False


class TeamFaults:
    KINDS = ("kill_api", "kill_worker", "freeze_worker", "restart_postgres", "silence_postgres", "restart_redis")
    KINDS += ("flush_redis", "provider_outage", "client_hangs_up")

    def __init__(self, team, provider, rng):
        self.team, self.provider, self.rng, self.frozen = team, provider, rng, None
        self.apis = [team.start_api() for _ in range(2)]
        self.workers = [
            team.start_worker([sys.executable, "-m", "benchmarks.faults.crashing_worker"]) for _ in range(2)
        ]
        self.traffic = Traffic([api.url for api in self.apis], team.client(self.apis[0]).key)
        self.recovery = Recovery(lambda: team.env["GROUNDSCORE_DATABASE_URL"])
        self.turns = {name: asyncio.Lock() for name in (*self.KINDS, "crashing_item")}
        # PostgreSQL cannot shut down while one of its backends is stopped.
        self.turns["silence_postgres"] = self.turns["restart_postgres"]

    async def supervise(self):
        while True:
            await asyncio.sleep(0.5)
            for child in (*self.apis, *self.workers, self.team.postgres, self.team.redis):
                child.revive()

    async def inject(self, name):
        async def fault():
            with contextlib.suppress(psutil.NoSuchProcess):  # Another fault got there first.
                return await getattr(self, name)()

        await self.recovery.inject(name, fault, self.turns[name])

    async def kill_api(self):
        return await end(self.rng.choice(self.apis).process)

    async def kill_worker(self):
        return await end(self._unfrozen_worker())

    async def freeze_worker(self):
        """Counts if the worker wakes to find that a lease of its own has gone."""
        self.frozen = self._unfrozen_worker()
        try:
            with stopped([worker := psutil.Process(self.frozen.pid)]):
                await asyncio.sleep(load_settings().lease_seconds + 3)
                if worker.status() != psutil.STATUS_STOPPED:
                    return False
                lost_a_lease = self._logs_again(LOST_A_LEASE.format(pid=worker.pid))
            return await within(3, lost_a_lease)
        finally:
            self.frozen = None

    async def restart_postgres(self):
        return await end(self.team.postgres.process, self.rng.choice([signal.SIGINT, signal.SIGQUIT]))

    async def silence_postgres(self):
        """As after a failover, a worker's idle connections stay open and answer nothing. Counts if it uses one."""
        ports = [each.laddr.port for each in psutil.Process(self._unfrozen_worker().pid).net_connections("tcp")]
        idle = dict(await self.recovery.fetch(IDLE, ports))
        backends = [each for each in psutil.Process(self.team.postgres.process.pid).children() if each.pid in idle]
        if not backends:
            return False
        with stopped(backends):
            was_used, _ = await asyncio.gather(
                within(SILENT_SECONDS, lambda: has_unread_bytes(self.team.port, idle.values())),
                asyncio.sleep(SILENT_SECONDS),
            )
            return was_used and all(backend.status() == psutil.STATUS_STOPPED for backend in backends)

    async def restart_redis(self):
        return await end(self.team.redis.process)

    async def flush_redis(self):
        with (
            contextlib.suppress(redis.ConnectionError),
            redis.from_url(self.team.env["GROUNDSCORE_REDIS_URL"]) as server,
        ):
            return server.set("canary", 1) and server.flushall() and not server.exists("canary")

    async def provider_outage(self):
        refused = self.provider.faults_sent.total()
        self.provider.faults = {self.rng.choice(["500", "529", "dropped"]): 1}
        await asyncio.sleep(OUTAGE_SECONDS)
        self.provider.faults = {}
        return self.provider.faults_sent.total() > refused

    async def client_hangs_up(self):
        return await asyncio.to_thread(self.traffic.hang_up_and_retry)

    async def crashing_item(self):
        crashed = self._logs_again(CRASHED)
        self.recovery.poisoned.append(await asyncio.to_thread(self.traffic.post, "rule", [POISON]))
        return await within(RESUME_SECONDS, crashed)

    def _unfrozen_worker(self):
        return self.rng.choice([worker.process for worker in self.workers if worker.process is not self.frozen])

    def _logs_again(self, line):
        """A probe for whether the deployment has logged this line since now."""
        log = self.team.folder / "log"
        start = log.stat().st_size

        def probe():
            with log.open("rb") as file:
                file.seek(start)
                return line.encode() in file.read()

        return probe
