"""Remake one of the local judge's adapters: python -m training.judge DATA_FOLDER english|multilingual

Stopped at any point, the same command goes on from its last saved state.
"""

import argparse
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from groundscore_core.builtin_judges import ENGLISH_MODEL, MULTILINGUAL_MODEL, adapter_path
from training.judge.calibration import fit_calibration, report, score_samples
from training.judge.fit import fit
from training.judge.mix import SHARES, load_samples, round_of
from training.judge.network import JudgeNetwork
from training.judge.reference import write_reference
from training.judge.samples import tokenizer_of

BASES = {"english": ENGLISH_MODEL, "multilingual": MULTILINGUAL_MODEL}
TOKENS = {"english": 5_000_000, "multilingual": 3_300_000}
# Probabilities are calibrated for answers in which this share of the statements is supported. At these shares,
# each model passes about a seventh of the held-out contrast examples' mistakes.
SUPPORTED_SHARES = {"english": 3 / 4, "multilingual": 0.55}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds answers/, pairs/ and training/")
    parser.add_argument("model", choices=BASES)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="where to keep samples and state")
    parser.add_argument("--tokens", type=int, help="how many tokens to train on in all")
    parser.add_argument("--further", action="store_true", help="start from the shipped adapter, not the base model")
    arguments = parser.parse_args()
    name, data, work = arguments.model, arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    network, tokenizer = JudgeNetwork(BASES[name]), tokenizer_of(BASES[name])
    if arguments.further:
        network.start_from(load_file(adapter_path(BASES[name])))
    rounds = partial(round_of, name, data=data, work=work)
    fit(network, tokenizer, rounds, arguments.tokens or TOKENS[name], work / f"{name}.pt")

    origins = [origin for origin in SHARES[name] if name == "english" or origin.endswith("_zh")]
    held_out = [sample for origin in origins for sample in load_samples(origin, "calibration", data, work)]
    scored = score_samples(network, tokenizer, held_out)
    scale, shift = fit_calibration(scored, SUPPORTED_SHARES[name])
    report(scored, scale, shift)
    save_file(network.adapter() | {"calibration": torch.tensor([scale, shift])}, adapter_path(BASES[name]))
    adapter_path(BASES[name]).chmod(0o644)  # safetensors leaves it readable by its owner alone.
    write_reference(BASES[name])


if __name__ == "__main__":
    main()
