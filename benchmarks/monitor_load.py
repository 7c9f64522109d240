"""How fast a monitor takes live answers, and what reading it costs afterwards.

python -m benchmarks.monitor_load [--singles 1000] [--batched 20000]
"""

import argparse
import json
import statistics
from concurrent.futures import ThreadPoolExecutor

from benchmarks.harness import answers, timed
from tests.support.live import live_service
from tests.support.service import eventually

PATH = "/v1/monitors/load"


def stream(api, items, batch):
    """The seconds from the first post until the state reflects every answer."""

    def post(start):
        api.post(f"{PATH}/answers", json={"items": items[start : start + batch]}).raise_for_status()

    def settled():
        today = api.get(f"{PATH}/state").json()["today"]
        return today["scored"] == today["sampled"]

    def work():
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(post, range(0, len(items), batch)))
        eventually(settled, 3_600)

    return timed(work)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--singles", type=int, default=1_000)
    parser.add_argument("--batched", type=int, default=20_000)
    options = parser.parse_args()
    singles, batched = list(answers(options.singles)), list(answers(options.batched, seed=1))
    thresholds = {"faithfulness": 0.5, "citation_recall": 0.5, "citation_hallucination": 0.05}
    with live_service() as live:
        api = live.api
        monitor = {"name": "load", "judge": "rule", "thresholds": thresholds, "daily_answers": 10**7}
        api.post("/v1/monitors", json=monitor).raise_for_status()
        figures = {
            "answers_a_second_singly": len(singles) / stream(api, singles, 1),
            "answers_a_second_in_50s": len(batched) / stream(api, batched, 50),
            "state_ms": 1000 * statistics.median(timed(lambda: api.get(f"{PATH}/state"))[0] for _ in range(200)),
            "window_seconds": timed(lambda: api.get(f"{PATH}/windows?period=week").raise_for_status())[0],
        }
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
