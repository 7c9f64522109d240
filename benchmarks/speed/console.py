"""How long each page of the console takes to serve, with a large run in the project.

python -m benchmarks.speed.console [--answers 100000]
"""

import argparse
import statistics
from urllib.parse import urlencode

from benchmarks.harness import answers, timed
from tests.console.filled import fill
from tests.support.live import live_service
from tests.support.service import Client

TARGET_SECONDS = 0.3


def large_pages(live, count):
    """The pages that show the large run. Filters that match nothing have to look at every answer."""
    run = live.post_in_parts(answers(count), system="support-bot", version="3.0")
    live.wait(run)
    # The largest runs whose scorecard pairs their answers each time that it is shown.
    baseline, paired = (live.post_in_parts(answers(2_000), system="support-bot", version=name) for name in "12")
    live.wait(baseline), live.wait(paired)
    live.api.post("/v1/baselines", json={"run": baseline}).raise_for_status()
    sample = live.api.post("/v1/samples", json={"run_id": run, "size": 150}).raise_for_status().json()["id"]
    path, last = f"/console/runs/{run}", count - 1
    no_tag = urlencode({"tags": '{"risk":"none"}'})
    return {
        "large scorecard": path,
        "paired scorecard": f"/console/runs/{paired}",
        "paired answers, worst first": f"/console/runs/{paired}/answers?sort=-faults",
        "large report": f"{path}/report",
        "large answers": f"{path}/answers",
        "large answers, at the end": f"{path}/answers?after={max(0, count - 26)}",
        "large answers, any failure": f"{path}/answers?finding=failed",
        "large answers, no such word": f"{path}/answers?search=zzz",
        "large runs, by score": "/console/runs?sort=faithfulness",
        "large answers, by finding": f"{path}/answers?finding=in_no_source",
        "large answers, no such finding": f"{path}/answers?finding=disputed",
        "large answers, no such tag": f"{path}/answers?{no_tag}",
        "large answers, finding and no such tag": f"{path}/answers?finding=failed&{no_tag}",
        "large evidence": f"{path}/answers/{last}",
        "large evidence, in a search": f"{path}/answers/0?search=zzz",
        "large draw": f"{path}/sample",
        "large sample": f"/console/samples/{sample}",
        "large label": f"/console/samples/{sample}/label",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=10)
    options = parser.parse_args()
    with live_service() as live:
        keys = (live.api.post("/v1/keys", json={"role": "reviewer"}).json()["key"] for _ in range(2))
        pages = fill(live.api, [Client(live.url, key) for key in keys], list(answers(50)), list(answers(50, seed=1)))
        pages |= large_pages(live, options.answers) | {"API reference": "/docs"}
        print(f"{'Page':40}{'first':>8}{'median':>8}{'worst':>8}  (ms; the first request compiles its templates)")
        slowest = 0
        for name, path in pages.items():
            first, *later = (
                timed(lambda path=path: live.api.get(path).raise_for_status())[0] for _ in range(options.repeats + 1)
            )
            print(f"{name:40}" + "".join(f"{1000 * s:8.0f}" for s in (first, statistics.median(later), max(later))))
            slowest = max(slowest, first, *later)
    print(f"The slowest request took {1000 * slowest:.0f} ms, against a target of {1000 * TARGET_SECONDS:.0f}.")
    raise SystemExit(slowest >= TARGET_SECONDS)


if __name__ == "__main__":
    main()
