"""groundscore beside Ragas, Phoenix and TruLens: the same answers, the same mock provider.

Usage: python -m benchmarks.peers.compare [--answers N]. Needs uv and Linux's `unshare`. The last line is JSON.

groundscore runs with its default settings. A peer is one process, with the number of calls in flight that did best in a
trial. CPU time is that of all a tool's processes, which for groundscore include PostgreSQL and Redis.
Cost is in GPT-2 tokens, with output priced at five times input. benchmarks.peers.bill has the cheaper routes.
"""

import argparse
import json

from benchmarks.peers.environments import PEERS, install, measure
from benchmarks.peers.replies import gpt2_counter

OUTPUT_PRICE = 5
LATENCY = 0.5
PEERS_IN_FLIGHT = (16, 64, 128)


def summary(tool, answers, tokens_in, in_flight=()):
    found = measure(tool, answers, 0, in_flight)
    sent, replied = (sum(tokens_in(each[part]) for each in found["exchanges"]) for part in ("sent", "reply"))
    figures = {
        "answers_per_second": round(answers / found["seconds"], 1),
        "cpu_ms_per_answer": round(1000 * found["cpu_seconds"] / answers, 2),
        "in_flight": found["in_flight"],
        "workers": found.get("workers", 1),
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
    parser.add_argument("--slow-answers", type=int, default=5120, help="The size of the run at 500 ms a call.")
    options = parser.parse_args()
    install(PEERS)
    tokens_in = gpt2_counter()
    ours = summary("groundscore", options.answers, tokens_in)
    peers = {peer: summary(peer, options.answers, tokens_in, PEERS_IN_FLIGHT) for peer in PEERS}
    fastest = max(figures["answers_per_second"] for figures in peers.values())
    slow = measure("groundscore", options.slow_answers, LATENCY)
    tools = {"groundscore": ours} | peers
    result = {
        "speed_vs_fastest_peer": round(ours["answers_per_second"] / fastest, 2),
        "cpu_ms_per_answer": {tool: figures["cpu_ms_per_answer"] for tool, figures in tools.items()},
        "cost_vs_ragas": round(ours["cost"] / peers["ragas"]["cost"], 3),
        "share_of_limit_at_500_ms": round(options.slow_answers * LATENCY / slow["in_flight"] / slow["seconds"], 3),
        "tools": tools,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
