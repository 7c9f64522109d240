"""What each model is trained on, made once and kept in the work folder."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import msgspec

from training.judge.contrast import EXAMPLES, read_example_file
from training.judge.from_contrast import HELD_OUT_DOMAINS, contrast_samples
from training.judge.from_public import PAIRS, RAGTRUTH, Split, pair_samples, ragtruth_samples
from training.judge.samples import Sample

# The share of each source's samples that one round of training takes.
SHARES = {
    "english": {"contrast_en": 0.6, "ragtruth_data2txt": 0.7} | dict.fromkeys(("ragtruth_qa", "ragtruth_summary"), 1.0),
    "multilingual": {"contrast_zh": 0.5, "citecheck_zh": 1.0, "contrast_en": 0.03},
}
SHARES["english"] |= {name: 1.0 for name in PAIRS if name != "citecheck_zh"}
# Most passes over RAGTruth find nothing wrong, and teach less than the others.
_FAULTLESS_SHARE = 0.45
# These files of examples are of the hardest kinds, and each round draws on them three times.
_HARD_FILES = "*-[efg]*"


def round_of(model: str, number: int, data: Path, work: Path) -> list[Sample]:
    """The samples of one round, shuffled. Each round combines the contrast examples' mistakes afresh."""
    generator = random.Random(number)
    by_answer: dict[tuple[str, str], list[Sample]] = defaultdict(list)
    for origin, share in SHARES[model].items():
        for sample in load_samples(origin, "training", data, work, number):
            is_faultless = origin in RAGTRUTH and all(target.supported for target in sample.targets)
            if generator.random() < share * (_FAULTLESS_SHARE if is_faultless else 1):
                by_answer[origin, sample.group].append(sample)
    # An answer's versions are trained on together, so that what they have in common cancels out.
    answers = list(by_answer.values())
    generator.shuffle(answers)
    return [sample for answer in answers for sample in answer]


def load_samples(origin: str, split: Split, data: Path, work: Path, seed: int = 0) -> list[Sample]:
    if not origin.startswith("contrast_"):
        make = ragtruth_samples if origin in RAGTRUTH else pair_samples
        return _kept(work / f"{origin}-{split}.json", partial(make, data, origin, split))
    return [
        sample
        for path in sorted(EXAMPLES.glob(f"{origin[-2:]}-*.txt"))
        for draw in range(3 * seed, 3 * seed + (3 if path.match(_HARD_FILES) else 1))
        for sample in _kept(work / f"{path.stem}-{split}-{draw}.json", partial(_contrast, path, split, draw))
    ]


def _contrast(path: Path, split: Split, seed: int) -> Iterable[Sample]:
    generator = random.Random(f"{path.stem} {seed}")
    for number, example in enumerate(read_example_file(path)):
        if (example.domain in HELD_OUT_DOMAINS) == (split == "calibration"):
            yield from contrast_samples(example, f"{path.stem}-{number}-{seed}", generator)


def _kept(path: Path, make: Callable[[], Iterable[Sample]]) -> list[Sample]:
    if not path.exists():
        unfinished = path.with_suffix(f".{random.getrandbits(32)}")
        unfinished.write_bytes(msgspec.json.encode(list(make())))
        unfinished.replace(path)
    return msgspec.json.decode(path.read_bytes(), type=list[Sample])
