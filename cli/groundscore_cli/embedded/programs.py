"""Finds PostgreSQL and Valkey on this machine, or installs conda-forge's builds into the cache folder."""

import asyncio
import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from groundscore_cli.embedded.accounts import running_as, servers_id
from groundscore_cli.embedded.locks import lock_file
from groundscore_cli.exits import Failure

POSTGRES_MAJOR = 18
OLDEST_POSTGRES = 14
VALKEY_MAJOR = 9
OLDEST_REDIS = 6


def postgres_folder(cache: Path, major: int | None = None) -> Path:
    """The folder of PostgreSQL's programs. An existing database needs its own `major` version."""
    on_path = [Path(found).resolve()] if (found := shutil.which("postgres")) else []
    packaged = [*Path("/usr/lib/postgresql").glob("*/bin/postgres"), *Path("/usr").glob("pgsql-*/bin/postgres")]
    for program in [*on_path, *sorted(packaged, reverse=True)]:
        version = _major_version(program)
        is_suitable = version == major if major else version >= OLDEST_POSTGRES
        if is_suitable and program.with_name("initdb").exists():
            return program.parent
    return _installed(cache, "postgresql", major or POSTGRES_MAJOR, "postgres").parent


def valkey_program(cache: Path) -> Path:
    for name in ("valkey-server", "redis-server"):
        if (found := shutil.which(name)) and _major_version(Path(found)) >= OLDEST_REDIS:
            return Path(found)
    return _installed(cache, "valkey-server", VALKEY_MAJOR, "valkey-server")


def _major_version(program: Path) -> int:
    """A program's major version, or 0 if the servers' user cannot run it."""
    try:
        done = subprocess.run([program, "--version"], capture_output=True, text=True, **running_as(servers_id()))
    except OSError:
        return 0
    return int(found[0]) if (found := re.search(r"\d+", done.stdout)) else 0


def _installed(cache: Path, package: str, major: int, program: str) -> Path:
    prefix = cache / "servers" / f"{package}-{major}"
    if not (prefix / ".complete").exists():
        mask = os.umask(0o022)  # The servers' user must be able to read what root installs.
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            _install_once(prefix, f"{package} {major}.*")
        finally:
            os.umask(mask)
    if not _major_version(prefix / "bin" / program):
        raise Failure(
            f"The servers' user cannot run programs in {prefix}. Set GROUNDSCORE_CACHE_DIR to another folder."
        )
    return prefix / "bin" / program


def _install_once(prefix: Path, spec: str) -> None:
    with lock_file(prefix.parent / "install.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (prefix / ".complete").exists():
            return
        print(f"Downloading {spec} from conda-forge into {prefix}, this once.", file=sys.stderr)
        # In a process of its own, because the installer's threads would otherwise outlive it here.
        done = subprocess.run([sys.executable, "-m", __name__, spec, prefix], capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise Failure(
                f"Could not download {spec}: {cause}\nInstall it with this machine's package manager, "
                "or set GROUNDSCORE_DATABASE_URL and GROUNDSCORE_REDIS_URL to your own servers."
            )
        (prefix / ".complete").touch()


async def _download(spec: str, prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"], [spec], gateway=rattler.Gateway(downloads), virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_download(sys.argv[1], Path(sys.argv[2])))
    os._exit(0)  # The installer's threads can crash an ordinary interpreter shutdown.
