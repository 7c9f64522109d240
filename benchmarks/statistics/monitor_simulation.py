"""False alarms and delays of a monitor's detector on simulated streams.

python -m benchmarks.statistics.monitor_simulation [--streams 500] [--history 100000] [--metrics 1] [--ideal]
"""

import argparse
from dataclasses import dataclass

import numpy as np

from groundscore_core.monitoring.detector import Detector, advance

LENGTHS = {
    "1": lambda rng, size: np.ones(size, dtype=int),
    "4": lambda rng, size: np.full(size, 4),
    "1 to 9": lambda rng, size: rng.integers(1, 10, size),
    "long tail": lambda rng, size: np.ceil(rng.lognormal(1.5, 0.8, size)).astype(int),
}


@dataclass(frozen=True)
class Stream:
    """`threshold` is the share of good units: 0.95 stands for a hallucination rate of at most 0.05 too."""

    threshold: float
    lengths: str
    correlation: float = 0.3
    short_answers_worse_by: float = 0.0

    def draw(self, rng, rate, size):
        total = LENGTHS[self.lengths](rng, size)
        short = total <= 3
        # The long answers make up for the short ones, so that the pooled rate stays as given.
        share = total[short].sum() / total.sum()
        rates = rate + self.short_answers_worse_by * (share - short)
        spread = 1 / self.correlation - 1
        good = rng.binomial(total, rng.beta(rates * spread, (1 - rates) * spread))
        return good.astype(float), total.astype(float)

    def answers_until_turn(self, rng, detector, rate, rules=1, limit=4_000):
        _, turns = advance(detector, *self.draw(rng, rate, limit), self.threshold, rules)
        return turns[0] + 1 if turns else np.inf


STREAMS = [
    Stream(0.75, "4"),
    Stream(0.5, "4"),
    Stream(0.9, "4"),
    Stream(0.5, "1 to 9"),
    Stream(0.75, "1 to 9"),
    Stream(0.95, "1 to 9"),
    Stream(0.99, "1 to 9"),
    Stream(0.8, "long tail"),
    Stream(0.8, "long tail", short_answers_worse_by=0.3),
    Stream(0.8, "1 to 9", correlation=0.6),
    Stream(0.9, "1"),
    Stream(0.75, "1"),
]


def simulate(stream, streams, history, seed=0, rules=1):
    """The share of streams with a false alarm, then median delays in answers after such a history."""
    rng = np.random.default_rng(seed)
    alarms, delays = 0, {"10 under": [], "5 under": [], "30 under": [], "recovery": []}
    for _ in range(streams):
        detector, turns = advance(Detector(), *stream.draw(rng, stream.threshold, history), stream.threshold, rules)
        if turns:
            alarms += 1
            continue
        for points in (10, 5, 30):
            delays[f"{points} under"].append(
                stream.answers_until_turn(rng, detector, stream.threshold - points / 100, rules)
            )
        above = min(stream.threshold + 0.05, (1 + stream.threshold) / 2)
        delays["recovery"].append(stream.answers_until_turn(rng, Detector(True, moments=detector.moments), above))
    return alarms / streams, {name: float(np.median(values)) for name, values in delays.items()}


def ideal_delay(threshold, history, false_alarms=0.05, streams=10_000):
    """The median delay, on one-statement answers, of a Shiryaev-Roberts detector told that the fall is 10 points."""
    rng, fallen = np.random.default_rng(0), threshold - 0.1

    def step(evidence, rate):
        good = rng.random(len(evidence)) < rate
        return (evidence + 1) * np.where(good, fallen / threshold, (1 - fallen) / (1 - threshold))

    def answers_until(bar, evidence, rate):
        answers, waiting = np.zeros(streams), np.arange(streams)
        while len(waiting):
            answers[waiting] += 1
            evidence = step(evidence, rate)
            waiting, evidence = waiting[evidence < bar], evidence[evidence < bar]
        return answers

    # The wait for a false alarm is exponential, with a mean in proportion to the bar, so a low bar calibrates it.
    wait_per_bar = answers_until(1_000, np.zeros(streams), threshold).mean() / 1_000
    bar = history / -np.log(1 - false_alarms) / wait_per_bar
    settled = np.zeros(streams)
    for _ in range(3_000):
        settled = step(settled, threshold)
    return float(np.median(answers_until(bar, settled, fallen)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--streams", type=int, default=500)
    parser.add_argument("--history", type=int, default=100_000)
    parser.add_argument("--metrics", type=int, default=1, help="how many metrics share the false-alarm chance")
    parser.add_argument("--ideal", action="store_true", help="only the delay of a detector that knows the fall")
    options = parser.parse_args()
    if options.ideal:
        print(f"Threshold 0.75, one statement an answer: median delay {ideal_delay(0.75, options.history):g}")
        return
    for seed, stream in enumerate(STREAMS):
        false_alarms, delays = simulate(stream, options.streams, options.history, seed, options.metrics)
        print(f"{stream}: false alarms {false_alarms:.1%}, median delays {delays}", flush=True)


if __name__ == "__main__":
    main()
