"""Who the embedded servers run as. PostgreSQL refuses to be root, so root gives them a user id of their own."""

import grp
import os
import pwd
from collections.abc import Callable
from pathlib import Path
from typing import Any

from groundscore_cli.exits import Failure

# Above the ids that `useradd` hands out, clear of systemd's, and within the 65,536 that a container may have.
_SPARE_IDS = range(60_900, 61_000)
_NOBODY = 65_534


def servers_id() -> int | None:
    """A user and group id that no account has, so that no other process has it either. None unless we are root."""
    if os.geteuid() != 0:
        return None
    for number in _SPARE_IDS:
        if not _exists(pwd.getpwuid, number) and not _exists(grp.getgrgid, number):
            return number
    raise Failure(f"Every user id from {_SPARE_IDS[0]} to {_SPARE_IDS[-1]} is taken. Run this as an ordinary user.")


def initdb_id() -> int | None:
    """The user id that runs `initdb`, which insists on a named account: one that runs no services. None unless root."""
    if os.geteuid() != 0:
        return None
    return pwd.getpwnam("bin").pw_uid if _exists(pwd.getpwnam, "bin") else _NOBODY


def running_as(user: int | None) -> dict[str, Any]:
    """The arguments with which `subprocess` runs a program as this user, or as ourselves for None."""
    return {"cwd": "/"} if user is None else {"cwd": "/", "user": user, "group": user, "extra_groups": []}


def hand_over(path: Path, user: int | None) -> None:
    """Give the user a file, or a folder and all that it holds. What belongs to a person stays theirs."""
    if user is None or path.stat().st_uid not in (0, _NOBODY, initdb_id(), *_SPARE_IDS):
        return
    # A folder goes first, which shuts its last owner out. Links are never followed.
    os.chown(path, user, user)
    for _, folders, files, parent in os.fwalk(path.resolve()) if path.is_dir() else ():
        for name in (*folders, *files):
            os.chown(name, user, user, dir_fd=parent, follow_symlinks=False)


def _exists(look_up: Callable[[Any], object], key: int | str) -> bool:
    try:
        look_up(key)
    except KeyError:
        return False
    return True
