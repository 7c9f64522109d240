"""How long a gate and a comparison of two large runs take, over HTTP and as commands.

python -m benchmarks.speed.gates [--answers N] [--repeats N]
"""

import argparse
import statistics

from benchmarks.harness import answers, timed
from tests.support.live import live_service


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with live_service() as live:
        old, new = (live.post_in_parts(answers(arguments.answers, seed)) for seed in (1, 2))
        for run in (old, new):
            assert live.wait(run)["counts"]["scored"] == arguments.answers

        def post(path, **body):
            return lambda: live.api.post(path, json=body).raise_for_status()

        def command(*words):
            def work():
                done = live.cli(*words, "--json")
                assert done.stdout.startswith("{"), done.stderr

            return work

        for name, work in (
            ("POST /v1/gates", post("/v1/gates", run=new, baseline=old)),
            ("POST /v1/comparisons", post("/v1/comparisons", runs=[old, new])),
            ("groundscore gate", command("gate", new, "--baseline", old)),
            ("groundscore compare", command("compare", old, new)),
        ):
            seconds = [timed(work)[0] for _ in range(arguments.repeats)]
            print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
