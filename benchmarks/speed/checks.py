"""How long POST /v1/check takes, one request at a time: on an idle service, and beside a large run.

    python -m benchmarks.speed.checks [--checks 100]

Each answer has about 150 words and four sources, and no two are the same. It is made of the English twins' own
answers, half of the time with a mistake.
"""

import argparse
import itertools
import random
import re
import statistics

from benchmarks.harness import percentile, timed
from benchmarks.judges.answers import read_twins, with_mistake
from tests.support.live import live_service

_WORDS = range(135, 166)
_ITEMS_OF_THE_LARGE_RUN = {"rule": 10_000, "local": 1_000}
_MARKER = re.compile(r"\[(\d)\]")


def long_answers(seed):
    """Two twins' answers in one, with the sources that they cite, and others of theirs to make four."""
    generator = random.Random(seed)
    twins = [twin for twin in read_twins() if twin["lang"] == "en" and _MARKER.search(twin["answer"])]
    pairs = list(itertools.permutations(twins, 2))
    generator.shuffle(pairs)
    for first, second in pairs:
        answers = [first["answer"], generator.choice([second["answer"], with_mistake(second)])]
        sources = []
        for at, twin in enumerate((first, second)):
            cited = sorted(set(_MARKER.findall(answers[at])))
            numbers = {old: f"[{len(sources) + new}]" for new, old in enumerate(cited, 1)}
            answers[at] = _MARKER.sub(lambda marker, numbers=numbers: numbers[marker[1]], answers[at])
            sources += [twin["sources"][int(number) - 1] for number in cited]
        if len(sources) <= 4 and len(" ".join(answers).split()) in _WORDS:
            sources += [each for each in first["sources"] + second["sources"] if each not in sources]
            question = f"{first['question']} {second['question']}"
            yield {"question": question, "answer": "\n\n".join(answers), "sources": sources[:4]}


def time_checks(api, judge, items):
    def check(item):
        return api.post("/v1/check", json=item | {"judge": judge}).raise_for_status()

    times = [1000 * timed(lambda item=item: check(item))[0] for item in items]
    return f"median {statistics.median(times):.0f} ms, p95 {percentile(times, 95):.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checks", type=int, default=100)
    count = parser.parse_args().checks
    with live_service(workers=None) as live:
        for judge, size in _ITEMS_OF_THE_LARGE_RUN.items():
            items = long_answers(seed=0)
            time_checks(live.api, judge, itertools.islice(items, 5))
            print(f"{judge}, idle: {time_checks(live.api, judge, itertools.islice(items, count))}", flush=True)
            batch = list(itertools.islice(itertools.cycle(long_answers(seed=1)), size))
            run = live.api.post("/v1/runs", json={"items": batch, "judge": judge, "cache": False}).json()
            print(f"{judge}, beside a run: {time_checks(live.api, judge, itertools.islice(items, count))}")
            cancelled = live.api.post(f"/v1/runs/{run['id']}/cancel").raise_for_status().json()
            print(f"{judge}: the run had scored {cancelled['counts']['scored']} of {size} by then", flush=True)


if __name__ == "__main__":
    main()
