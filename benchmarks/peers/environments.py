"""Each peer runs in an environment of its own, in a network namespace that has only loopback."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

PEERS = tomllib.loads(Path(__file__).with_name("requirements.toml").read_text())
ISOLATED = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--net"]


def install(names):
    uv = os.environ.get("UV", "uv")
    for name in names:
        subprocess.run([uv, "venv", "-q", "--allow-existing", "--python", "3.11", f".venvs/{name}"], check=True)
        options = ["-q", "--compile-bytecode", "--python", f".venvs/{name}/bin/python"]
        subprocess.run([uv, "pip", "install", *options, *PEERS[name]], check=True)


def measure(tool, answers, latency, in_flight=()):
    arguments = map(str, (tool, answers, latency, *in_flight))
    command = [*(ISOLATED if tool in PEERS else ()), sys.executable, "-m", "benchmarks.peers.measure", *arguments]
    return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])
