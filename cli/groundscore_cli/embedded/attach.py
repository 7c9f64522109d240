"""A command's use of the embedded service, which is started for the first command and stopped after the last."""

import contextlib
import fcntl
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from groundscore_application.config.settings import Settings
from groundscore_cli.embedded.locks import acquire, lock_file
from groundscore_cli.embedded.state import CLIENTS_LOCK, RunningService, is_running, prepare, ready_service
from groundscore_cli.exits import Failure


@contextlib.contextmanager
def attach(settings: Settings) -> Iterator[RunningService]:
    """Give the data folder's service, started if need be. One that a command started stops when the last one leaves."""
    data = prepare(settings.data_path)
    with lock_file(data / CLIENTS_LOCK) as clients:
        # This waits while a service that is shutting down holds the lock alone.
        fcntl.flock(clients, fcntl.LOCK_SH)
        with lock_file(data / "start.lock") as starting:
            fcntl.flock(starting, fcntl.LOCK_EX)
            service = _find_or_start(data)
        try:
            if settings.database_url not in ("", service.database_url):
                raise Failure(f"The service of {data} is already running, on another database than the one named.")
            yield service
        finally:
            if service.on_demand:
                _stop_if_last(data, clients, service)


def _find_or_start(data: Path) -> RunningService:
    while is_running(data):
        if service := ready_service(data):
            return service
        time.sleep(0.02)
    log = data / "service.log"
    with log.open("wb") as output, log.open(errors="replace") as log_reader:
        command = [sys.executable, "-P", "-m", "groundscore_cli", "serve", "--port=0", "--on-demand"]
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
        while not (service := ready_service(data)):
            ended = process.poll() is not None
            sys.stderr.write(log_reader.read())
            if ended:
                raise Failure("The embedded service did not start.")
            time.sleep(0.01)
    return service


def _stop_if_last(data: Path, clients: int, service: RunningService) -> None:
    fcntl.flock(clients, fcntl.LOCK_UN)
    if not acquire(clients):
        # Either other commands are using the service, or it is already stopping, and then this waits for it.
        fcntl.flock(clients, fcntl.LOCK_SH)
    elif ready_service(data) == service:
        os.kill(service.pid, signal.SIGTERM)
        while is_running(data):
            time.sleep(0.01)
