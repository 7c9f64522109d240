"""groundscore beside Ragas, Phoenix and TruLens: the same answers, the same mock provider.

Usage: python -m benchmarks.peers.compare [--answers N]. Needs uv and Linux's `unshare`. The last line is JSON.

Each tool runs at several numbers of calls in flight, and groundscore with one worker and with two; the best speed
counts. Cost is in GPT-2 tokens, with output priced at five times input.
A peer runs in its own environment, in a network namespace that has only loopback.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

from benchmarks.peers.replies import gpt2_counter

PEERS = tomllib.loads(Path(__file__).with_name("requirements.toml").read_text())
ISOLATED = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--map-root-user", "--net"]
OUTPUT_PRICE = 5
LATENCY = 0.5


def install():
    uv = os.environ.get("UV", "uv")
    for name, requirements in PEERS.items():
        subprocess.run([uv, "venv", "-q", "--allow-existing", "--python", "3.11", f".venvs/{name}"], check=True)
        subprocess.run([uv, "pip", "install", "-q", "--python", f".venvs/{name}/bin/python", *requirements], check=True)


def measure(tool, answers, in_flight, workers=1, latency=0):
    command = [
        sys.executable,
        "-m",
        "benchmarks.peers.measure",
        tool,
        *map(str, (answers, in_flight, latency, workers)),
    ]
    output = subprocess.check_output([*(ISOLATED if tool in PEERS else ()), *command], text=True)
    found = json.loads(output.splitlines()[-1])
    print(f"  {tool}, {workers=}, {in_flight=}, {latency=}: {answers / found['seconds']:.0f} answers/s", flush=True)
    return found | {"in_flight": in_flight, "processes": workers}


def summary(tool, answers, settings, tokens_in):
    tunings = itertools.product(settings, [1] if tool in PEERS else [1, 2])
    best = min((measure(tool, answers, *tuning) for tuning in tunings), key=lambda found: found["seconds"])
    sent, replied = (sum(tokens_in(each[part]) for each in best["exchanges"]) for part in ("sent", "reply"))
    return {
        "answers_per_second": round(answers / best["seconds"], 1),
        "cpu_ms_per_answer": round(1000 * best["cpu_seconds"] / answers, 2),
        "in_flight": best["in_flight"],
        "processes": best["processes"],
        "calls": len(best["exchanges"]),
        "input_tokens": sent,
        "output_tokens": replied,
        "cost": sent + OUTPUT_PRICE * replied,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=3000)
    parser.add_argument("--in-flight", type=int, nargs="+", default=[16, 64, 128])
    parser.add_argument("--waves", type=int, default=40, help="The size of the runs at 500 ms, in full waves of calls.")
    options = parser.parse_args()
    install()
    tools, tokens_in = {}, gpt2_counter()
    for tool in ("groundscore", *PEERS):
        tools[tool] = summary(tool, options.answers, options.in_flight, tokens_in)
        print(tool, *(f"{name}={value}" for name, value in tools[tool].items()), flush=True)
    of_limit = {}
    for in_flight in (64, 128):
        seconds = measure("groundscore", options.waves * in_flight, in_flight, latency=LATENCY)["seconds"]
        of_limit[in_flight] = round(options.waves * LATENCY / seconds, 3)
    ours, fastest = tools["groundscore"], max(tools[peer]["answers_per_second"] for peer in PEERS)
    result = {
        "speed_vs_fastest_peer": round(ours["answers_per_second"] / fastest, 2),
        "cost_vs_ragas": round(ours["cost"] / tools["ragas"]["cost"], 3),
        "share_of_limit_at_500_ms": of_limit,
        "tools": tools,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
