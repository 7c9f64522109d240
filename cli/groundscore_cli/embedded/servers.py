"""Real PostgreSQL and Valkey, private to one data folder. They listen only on Unix sockets, and want a password."""

import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from groundscore_application.config.settings import Settings
from groundscore_cli.embedded.accounts import hand_over, initdb_id, running_as, servers_id
from groundscore_cli.embedded.children import Child
from groundscore_cli.embedded.locks import acquire, lock_file
from groundscore_cli.embedded.programs import postgres_folder, valkey_program
from groundscore_cli.embedded.state import write_private
from groundscore_cli.exits import Failure

_POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "max_wal_size": "4GB",
    # A recycled segment keeps what it held, erased text included, until it is written over.
    "wal_recycle": "off",
    # The detail of an error can quote a row.
    "log_error_verbosity": "terse",
}
# The servers need nothing from ours, which holds providers' keys.
_ENVIRONMENT = {"LC_ALL": "C", "PATH": "/usr/bin:/bin"}


@dataclass
class Servers:
    """The servers that were started, and settings with the URLs of both."""

    settings: Settings
    children: list[Child] = field(default_factory=list)


@contextmanager
def running_servers(settings: Settings) -> Iterator[Servers]:
    """Starts whichever server has no URL in the settings, and gives settings that have both."""
    data, servers = settings.data_path, Servers(settings)
    with ExitStack() as stack:
        sockets = stack.enter_context(_socket_folder(data))
        log = stack.enter_context((data / "servers.log").open("wb"))
        options = {"stdout": log, "stderr": log, "env": _ENVIRONMENT, **running_as(servers_id())}
        for name, start in (("database_url", _postgres), ("redis_url", _valkey)):
            if not getattr(settings, name):
                child, url = stack.enter_context(start(settings, sockets, options))
                servers.children.append(child)
                servers.settings = msgspec.structs.replace(servers.settings, **{name: url})
        yield servers


@contextmanager
def _socket_folder(data: Path) -> Iterator[Path]:
    """A folder for the servers' sockets. It is in /tmp, since a socket's whole path must fit in about 100 bytes."""
    # A killed service leaves its folder behind. It is known by the data folder's inode, which no copy shares.
    identity = data.stat()
    prefix = f"groundscore-{identity.st_dev:x}-{identity.st_ino:x}-"
    for stale in Path("/tmp").glob(f"{prefix}*"):
        shutil.rmtree(stale, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir="/tmp") as name, lock_file(folder := Path(name)) as lock:
        acquire(lock)  # systemd's cleaner of /tmp passes over a locked folder.
        hand_over(folder, servers_id())
        yield folder


@contextmanager
def _postgres(settings: Settings, sockets: Path, options: dict[str, Any]) -> Iterator[tuple[Child, str]]:
    cluster, secret = settings.data_path / "postgres", settings.data_path / "postgres.password"
    major = int((cluster / "PG_VERSION").read_text()) if cluster.exists() else None
    programs = postgres_folder(settings.cache_path, major)
    if major is None:
        write_private(secret, secrets.token_hex(24).encode())
        _initdb(programs, cluster, secret.read_text(), options)
    with lock_file(cluster) as folder:
        # Every PostgreSQL process inherits this lock. Once we hold it, none is left and the pid file is stale.
        if not acquire(folder, within=60):
            raise Failure(f"An earlier PostgreSQL is still using {cluster}.")
        (pid_file := cluster / "postmaster.pid").unlink(missing_ok=True)
        hand_over(cluster, servers_id())
        flags = [f"--{name}={value}" for name, value in _POSTGRES_SETTINGS.items()]
        command = [str(programs / "postgres"), "-D", _reachable(cluster, folder), "-k", str(sockets), *flags]
        child = Child("PostgreSQL", command, signal.SIGINT, signal.SIGINT, pass_fds=[folder], **options)
        with _until_stopped(child, lambda: pid_file.exists() and "\nready" in pid_file.read_text(), settings):
            yield child, f"postgresql://groundscore:{secret.read_text()}@/postgres?host={sockets}&port=5432"


def _initdb(programs: Path, cluster: Path, password: str, options: dict[str, Any]) -> None:
    # Built aside and then renamed, so that an interrupted first start leaves no half-made database.
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    hand_over(draft, user := initdb_id())
    with lock_file(draft) as folder, tempfile.NamedTemporaryFile("w", dir="/tmp") as file:
        print(password, file=file, flush=True)
        hand_over(Path(file.name), user)
        flags = ["--username=groundscore", f"--pwfile={file.name}", "--auth=password", "--encoding=UTF8", "--locale=C"]
        command = [str(programs / "initdb"), _reachable(draft, folder), *flags]
        done = subprocess.run(command, pass_fds=[folder], **options | running_as(user))
    if done.returncode:
        raise Failure(f"PostgreSQL could not make its database:\n{(cluster.parent / 'servers.log').read_text()}")
    draft.rename(cluster)


def _reachable(folder: Path, descriptor: int) -> str:
    """The servers' user's path to its folder: by an open descriptor, since the folders above may be closed to it."""
    return f"/proc/self/fd/{descriptor}" if sys.platform == "linux" and servers_id() else str(folder)


@contextmanager
def _valkey(settings: Settings, sockets: Path, options: dict[str, Any]) -> Iterator[tuple[Child, str]]:
    password, address, config = secrets.token_hex(24), sockets / "valkey.sock", sockets / "valkey.conf"
    write_private(config, f'port 0\nunixsocket {address}\nrequirepass {password}\nsave ""\ndir {sockets}\n'.encode())
    hand_over(config, servers_id())
    child = Child("Valkey", [str(valkey_program(settings.cache_path)), str(config)], **options)
    with _until_stopped(child, address.exists, settings):
        yield child, f"unix://:{password}@{address}"


@contextmanager
def _until_stopped(child: Child, is_ready: Callable[[], bool], settings: Settings) -> Iterator[None]:
    try:
        while not is_ready():
            if child.process.poll() is not None:
                raise Failure(
                    f"{child.name} did not start:\n{(settings.data_path / 'servers.log').read_text()[-2000:]}"
                )
            time.sleep(0.005)
        yield
    finally:
        child.stop()
