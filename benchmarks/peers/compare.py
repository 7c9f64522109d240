"""groundscore beside Ragas, Phoenix and TruLens: the same answers, the same mock provider.

Usage: python -m benchmarks.peers.compare [--answers N]. Needs uv and Linux's `unshare`. The last line is JSON.

A peer is one process, with the number of calls in flight that did best in a trial. groundscore runs with one worker and
with two, and the better counts. Cost is in GPT-2 tokens, with output priced at five times input.
A peer runs in its own environment, in a network namespace that has only loopback.
"""

import argparse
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
PEERS_IN_FLIGHT = (16, 64, 128)


def install():
    uv = os.environ.get("UV", "uv")
    for name, requirements in PEERS.items():
        subprocess.run([uv, "venv", "-q", "--allow-existing", "--python", "3.11", f".venvs/{name}"], check=True)
        options = ["-q", "--compile-bytecode", "--python", f".venvs/{name}/bin/python"]
        subprocess.run([uv, "pip", "install", *options, *requirements], check=True)


def measure(tool, answers, settings, workers=1, latency=0):
    arguments = map(str, (tool, answers, latency, workers, *settings))
    command = [*(ISOLATED if tool in PEERS else ()), sys.executable, "-m", "benchmarks.peers.measure", *arguments]
    return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])


def summary(tool, answers, settings, tokens_in, workers=1):
    found = measure(tool, answers, settings, workers)
    sent, replied = (sum(tokens_in(each[part]) for each in found["exchanges"]) for part in ("sent", "reply"))
    figures = {
        "answers_per_second": round(answers / found["seconds"], 1),
        "cpu_ms_per_answer": round(1000 * found["cpu_seconds"] / answers, 2),
        "in_flight": found["in_flight"],
        "workers": workers,
        "calls": len(found["exchanges"]),
        "input_tokens": sent,
        "output_tokens": replied,
        "cost": sent + OUTPUT_PRICE * replied,
    }
    print(tool, *(f"{name}={value}" for name, value in figures.items()), flush=True)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=3000)
    parser.add_argument("--waves", type=int, default=40, help="The size of the runs at 500 ms, in full waves of calls.")
    options = parser.parse_args()
    install()
    tokens_in = gpt2_counter()
    one, two = (summary("groundscore", options.answers, [64 * workers], tokens_in, workers) for workers in (1, 2))
    ours = max(one, two, key=lambda figures: figures["answers_per_second"])
    peers = {peer: summary(peer, options.answers, PEERS_IN_FLIGHT, tokens_in) for peer in PEERS}
    fastest = max(figures["answers_per_second"] for figures in peers.values())
    of_limit = {}
    for in_flight in (64, 128):
        seconds = measure("groundscore", options.waves * in_flight, [in_flight], latency=LATENCY)["seconds"]
        of_limit[in_flight] = round(options.waves * LATENCY / seconds, 3)
    result = {
        "speed_vs_fastest_peer": round(ours["answers_per_second"] / fastest, 2),
        "speed_with_one_worker_vs_fastest_peer": round(one["answers_per_second"] / fastest, 2),
        "cost_vs_ragas": round(ours["cost"] / peers["ragas"]["cost"], 3),
        "share_of_limit_at_500_ms": of_limit,
        "tools": {"groundscore": ours} | peers,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
