"""Remake one of the role classifier's networks: python -m training.roles DATA_FOLDER quick|careful"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

import torch
from onnx import ModelProto

from groundscore_core.roles.classifier import WEIGHTS
from training.roles.careful import CarefulNetwork, careful_as_onnx, small_tokenizer, train_careful
from training.roles.quick import QuickNetwork, quick_as_onnx, train_quick
from training.roles.sentences import EXAMPLES, Labelled, joined_sentences, plain_claims, written_sentences
from training.roles.vectors import starting_vectors, vocabulary_of

# The thresholds in the reader were chosen on these files, so they are not trained on.
HELD_OUT = ("en-05.txt", "zh-05.txt", "en-15.txt", "zh-15.txt")


class Sentences:
    def __init__(self, data: Path) -> None:
        self._data, self._generator = data, random.Random(0)
        paths = (path for path in sorted(EXAMPLES.glob("*.txt")) if path.name not in HELD_OUT)
        self.written = [sentence for path in paths for sentence in written_sentences(path)]
        self.plain = plain_claims(data, self._generator)

    def texts(self) -> list[str]:
        return [text for text, _ in self.written + self.plain]

    def other_text(self) -> Iterator[str]:
        """Sources of the public sets, which only show what words are common."""
        for name in ("citecheck_zh", "expertqa", "factcheck", "begin_wow"):
            lines = (self._data / "pairs" / f"{name}.jsonl").read_bytes().splitlines()
            yield from (json.loads(line)["source"] for line in lines)

    def epoch(self, plain: int, joined: int) -> list[Labelled]:
        joins = joined_sentences(self.written + self.plain, joined, self._generator)
        return [*self.written, *self._generator.sample(self.plain, plain), *joins]


def quick(sentences: Sentences) -> ModelProto:
    vocabulary = vocabulary_of(sentences.texts(), sentences.other_text())
    network = QuickNetwork(starting_vectors(vocabulary))
    train_quick(network, vocabulary, lambda: sentences.epoch(plain=8_000, joined=3_000))
    return quick_as_onnx(network, vocabulary)


def careful(sentences: Sentences) -> ModelProto:
    tokenizer, kept_pieces = small_tokenizer(sentences.texts(), sentences.other_text())
    network = CarefulNetwork(kept_pieces)
    train_careful(network, tokenizer, lambda: sentences.epoch(plain=1_500, joined=1_500))
    return careful_as_onnx(network, tokenizer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pairs/ and training/")
    parser.add_argument("network", choices=("quick", "careful"))
    arguments = parser.parse_args()
    torch.manual_seed(0)
    model = (quick if arguments.network == "quick" else careful)(Sentences(arguments.data))
    (WEIGHTS / f"{arguments.network}.onnx").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
