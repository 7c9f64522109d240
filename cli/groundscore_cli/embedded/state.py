"""The files by which commands find the embedded service of a data folder."""

import fcntl
import os
import tempfile
from pathlib import Path

import msgspec

from groundscore_cli.embedded.locks import acquire, lock_file

# Held by the service while it runs.
SERVICE_LOCK = "service.lock"
# Shared by the commands that are using it.
CLIENTS_LOCK = "clients.lock"
STATE = "service.json"
LOCAL_KEY = "local.key"


class RunningService(msgspec.Struct):
    """Where to find a running service. It is `on_demand` if a command started it, and then stops with the last one."""

    pid: int
    url: str
    database_url: str
    redis_url: str
    on_demand: bool


def prepare(data: Path) -> Path:
    """Make a folder that only its owner can read, unless it exists, and give its path."""
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    return data


def write_private(path: Path, content: bytes) -> None:
    """Write a file that only its owner can read, and that appears only once it is whole."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(descriptor)
    Path(draft).replace(path)


def is_running(data: Path) -> bool:
    with lock_file(data / SERVICE_LOCK) as lock:
        return not acquire(lock, kind=fcntl.LOCK_SH)


def ready_service(data: Path) -> RunningService | None:
    """The data folder's service, if it is running and takes requests."""
    # The lock comes first. Until a service holds it, the state may be a dead service's, or copied from a live one.
    if not (data.exists() and is_running(data)):
        return None
    try:
        service = msgspec.json.decode((data / STATE).read_bytes(), type=RunningService)
        os.kill(service.pid, 0)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return None
    return service
