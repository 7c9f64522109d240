"""One very large run with `rule`: its rate against a small run's, memory, and how the service answers meanwhile.

python -m benchmarks.speed.large_run [--answers 1000000] [--whole]
"""

import argparse
import threading
import time

from benchmarks.harness import answers, peak_megabytes, percentile, timed
from benchmarks.targets import report
from tests.support.live import live_service

PART, SMALL = 2_000, 10_000


def shortened(item):
    """About 1 KB: 2 statements, 3 citations and 3 sources."""
    sources = [{"text": ". ".join(source["text"].split(". ")[:2])} for source in item["sources"][:3]]
    return item | {"answer": item["answer"].partition("[3].")[0] + "[3].", "sources": sources}


def score_in_parts(live, count, whole):
    """Answers a second, from the first POST to the scorecard. Making new text would take a core, so parts repeat it."""
    items = [item if whole else shortened(item) for item in answers(SMALL)]
    for item in items:
        item["tags"]["safe"] = str(item["tags"]["risk"] == "low")
    started = time.perf_counter()
    numbered = (items[number % SMALL] | {"id": f"answer-{number}"} for number in range(count))
    run = live.wait(live.post_in_parts(numbered, PART, cache=False))
    assert live.api.get(f"/v1/runs/{run['id']}/scorecard").json()["counts"]["scored"] == count
    return count / (time.perf_counter() - started), run["id"]


def main(count, whole):
    with live_service() as live:
        live.api.score(list(answers(200, seed=9)))
        small_rate, _ = score_in_parts(live, SMALL, whole)
        singles, done, single = [], threading.Event(), list(answers(1, seed=5))

        def probe():
            while not done.wait(1):
                singles.append(timed(lambda: live.api.score(single))[0])

        (probing := threading.Thread(target=probe, daemon=True)).start()
        rate, run_id = score_in_parts(live, count, whole)
        done.set()
        probing.join()
        reads = {
            "scorecard": "scorecard",
            "first_page": "items",
            "last_page": f"items?after=answer-{count - 101}",
            "page_of_1000": f"items?limit=1000&after=answer-{count // 2}",
            "common_finding": "items?finding=in_no_source&tag=risk=high",
            "absent_finding": "items?finding=unjudged",
            "absent_tag": "items?tag=risk=none",
            "common_tags_never_together": "items?tag=risk=high&tag=safe=True",
            "common_finding_absent_tag": "items?finding=failed&tag=risk=none",
            "common_finding_tags_never_together": "items?finding=failed&tag=risk=high&tag=safe=True",
            "absent_finding_common_tag": "items?finding=unjudged&tag=risk=high",
        }
        path = f"/v1/runs/{run_id}"
        return {
            "answers": count,
            "per_second": round(rate),
            "share_of_small_rate": round(rate / small_rate, 2),
            "one_answer_meanwhile_p95_ms": round(1000 * percentile(singles, 95)),
            "read_ms": {
                name: round(1000 * timed(lambda query=query: live.api.get(f"{path}/{query}").raise_for_status())[0])
                for name, query in reads.items()
            },
            "worker_peak_mb": peak_megabytes(live.workers()[0].pid),
            "api_peak_mb": peak_megabytes(live.process.pid),
        }


def targets(figures):
    return {
        "at least 80% of a small run's rate": figures["share_of_small_rate"] >= 0.8,
        "one answer meanwhile under 500 ms at p95": figures["one_answer_meanwhile_p95_ms"] < 500,
        "the worker under 500 MB": figures["worker_peak_mb"] < 500,
        "the API under 500 MB": figures["api_peak_mb"] < 500,
    } | {f"{name} under 200 ms": milliseconds < 200 for name, milliseconds in figures["read_ms"].items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1_000_000)
    parser.add_argument("--whole", action="store_true", help="Answers of 4 KB, in place of 1 KB.")
    arguments = parser.parse_args()
    figures = main(arguments.answers, arguments.whole)
    report(figures, targets(figures))
