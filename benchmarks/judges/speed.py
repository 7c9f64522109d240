"""The local judge beside a transformers pipeline with the same models, on the same pairs and threads.

    pip install torch transformers
    python -m benchmarks.judges.speed DATA [--pairs 120] [--threads 1]

The pipeline gets each whole source and cuts it at the model's 512 tokens, which only makes it faster. It runs in
float32, one pair at a time: on a CPU, half precision and padded batches are both slower. Loading is not timed.
"""

import argparse
import os
import random
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

from benchmarks.judges.pairs import case_of, is_supported, read_sets
from groundscore_core.builtin_judges import local_parameters
from groundscore_core.entailment.judge import judge_by_entailment
from groundscore_workers.models import runtime
from groundscore_workers.models.case_models import CaseModels
from groundscore_workers.models.files import obtain

PARAMETERS = local_parameters(None)
MODELS = {"en": PARAMETERS["english_model"], "zh": PARAMETERS["multilingual_model"]}


def local_judge(threads):
    os.environ["GROUNDSCORE_LOCAL_THREADS"] = str(threads)
    for model in MODELS.values():
        runtime.judging_model(model)
    runtime.embedding_model(PARAMETERS["embedding_model"])

    def judge(pair):
        return judge_by_entailment(case_of(pair), CaseModels(PARAMETERS))[0].label == "SUPPORTED"

    return lambda pairs: list(ThreadPoolExecutor(runtime.lanes()).map(judge, pairs))


def pipeline_judge(threads):
    import torch
    from transformers import pipeline

    torch.set_num_threads(threads)
    pipelines = {
        language: pipeline("text-classification", str(obtain(model)), dtype=torch.float32, device="cpu")
        for language, model in MODELS.items()
    }

    def judge(pair):
        text = {"text": pair["source"], "text_pair": pair["claim"]}
        return pipelines[pair["lang"]](text, truncation="only_first", max_length=512)["label"] == "entailment"

    return lambda pairs: list(map(judge, pairs))


def measure(name, judge, sets):
    judge([pairs[0] for pairs in sets.values()])
    wall, cpu = time.perf_counter(), time.process_time()
    said = {name: judge(pairs) for name, pairs in sets.items()}
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    count = sum(map(len, sets.values()))
    accuracy = {name: balanced_accuracy(pairs, said[name]) for name, pairs in sets.items()}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{name}: {count / wall:.2f} pairs/s, {1000 * cpu / count:.0f} ms of CPU a pair, peak so far {peak:.2f} GB")
    print("  balanced accuracy:", ", ".join(f"{name} {value:.0f}" for name, value in accuracy.items()), end="")
    print(f"; mean {fmean(accuracy.values()):.1f}")
    return wall, cpu


def balanced_accuracy(pairs, said):
    right = {True: [], False: []}
    for pair, supported in zip(pairs, said, strict=True):
        right[is_supported(pair)].append(supported == is_supported(pair))
    return 100 * fmean(fmean(each) for each in right.values() if each)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=120, help="in all, the same number from each set")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    sets = read_sets(arguments.data)
    sets = {name: random.Random(0).sample(pairs, arguments.pairs // len(sets)) for name, pairs in sets.items()}
    ours = measure("local", local_judge(arguments.threads), sets)
    theirs = measure("transformers", pipeline_judge(arguments.threads), sets)
    print(f"local is {theirs[0] / ours[0]:.1f} times as fast, on 1/{theirs[1] / ours[1]:.1f} of the CPU time")


if __name__ == "__main__":
    main()
