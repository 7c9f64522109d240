"""How long a large gold set takes to import, and its report to come once it is judged.

python -m benchmarks.speed.gold [--pairs 10000]
"""

import argparse

from benchmarks.harness import answers, timed, write_jsonl
from tests.support.live import live_service


def pairs(count):
    """A claim against 3.5 KB of source, with two tags."""
    for number, item in enumerate(answers(count)):
        claim, source = item["answer"].partition(" [1].")[0], " ".join(each["text"] for each in item["sources"])
        label = "SUPPORTED" if claim in source and number % 10 else "NOT_SUPPORTED"
        yield {"id": item["id"], "claim": claim, "source": source, "label": label, "tags": item["tags"]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=10_000)
    count = parser.parse_args().pairs
    with live_service() as live:
        file = write_jsonl(live.data / "large.jsonl", pairs(count))
        seconds, _ = timed(lambda: live.cli("gold", "import", file).check_returncode())
        print(f"`gold import` of {count:,} pairs ({file.stat().st_size >> 20} MB): {seconds:.2f} s")
        started = (
            live.api.post("/v1/meta-evaluations", json={"gold": "large", "judge": "rule"}).raise_for_status().json()
        )
        live.wait(started["run_id"])
        for occasion in ("from the end of judging", "read again"):
            seconds, report = timed(lambda: live.api.get(f"/v1/meta-evaluations/{started['id']}/report").json())
            assert report["judged"] == count
            print(f"Report, {occasion}: {seconds:.2f} s")
