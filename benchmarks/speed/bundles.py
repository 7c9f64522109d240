"""Times the export and the verification of one run's bundle, the live check, and the refusal of a zip bomb.

python -m benchmarks.speed.bundles [ANSWERS]
"""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

from benchmarks.harness import answers, peak_megabytes, timed
from tests.support.live import live_service
from tests.support.service import GROUNDSCORE


def offline(*arguments):
    started = time.perf_counter()
    process = subprocess.Popen([*GROUNDSCORE, "audit", "verify", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return (
        f"exit {os.waitstatus_to_exitcode(status)}, {time.perf_counter() - started:.1f} s "
        f"({usage.ru_utime + usage.ru_stime:.1f} s of CPU), peak {usage.ru_maxrss // 1024} MB"
    )


def served(live, *arguments):
    """The peak is of the API's process, from just before the command."""
    api = psutil.Process(live.process.pid)
    Path(f"/proc/{api.pid}/clear_refs").write_text("5")
    cpu = sum(api.cpu_times()[:2])
    seconds, result = timed(lambda: live.cli("audit", *arguments))
    assert result.returncode == 0, result.stdout + result.stderr
    return (
        f"{seconds:.1f} s ({sum(api.cpu_times()[:2]) - cpu:.1f} s of the API's CPU), peak {peak_megabytes(api.pid)} MB"
    )


def write_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("manifest.sig", "")
        with bomb.open("manifest.json", "w") as member:
            member.writelines(bytes(1 << 20) for _ in range(1024))


def main(count, folder):
    bundle, key, bomb = folder / "run.zip", folder / "key", folder / "bomb.zip"
    with live_service() as live:
        run = live.wait(live.post_in_parts(answers(count)))
        key.write_text(live.cli("audit", "key").stdout)
        print(f"{run['counts']['scored']:,} answers")
        print("export:", served(live, "export", run["id"], "-o", bundle), f"({bundle.stat().st_size >> 20} MB zip)")
        print("check: ", served(live, "check"))
    print("verify:", offline(bundle, "--key", key))
    write_bomb(bomb)
    print("a zip that unpacks to 1 GB:", offline(bomb, "--key", key))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch))
