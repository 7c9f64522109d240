"""What a sentence of an answer does: assert, refuse, refer elsewhere or only keep the conversation going.

Two networks decide, whose weights are in the package. A tiny convolutional one reads every sentence. Where it is
unsure, a small transformer that costs thirty times as much reads the sentence too. training/roles makes them both.
"""

import json
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundscore_core.roles.tokens import GAP, encode

WEIGHTS = Path(__file__).with_name("weights")
# No courtesy or refusal is longer than this, so a longer sentence is a statement.
MOST_TOKENS = 120

_LEAST_DOUBT = 0.15
_SURELY_NO_CLAIM = 0.002
_SECOND_OPINION_WEIGHT = 0.65
# No real answer has this many doubtful sentences, and each takes a millisecond or two.
_MOST_SECOND_OPINIONS = 300
_LONGEST_SENTENCE = 1_000
_BATCH = 64


class Chances(NamedTuple):
    """The chance of each role that a sentence may have. They add up to 1.

    `claim` is that of a statement. A `referral` says where else to ask, and a `mixed` sentence refuses and asserts.
    """

    claim: float
    aside: float
    referral: float
    refusal: float
    mixed: float


_CLAIM = Chances(1, 0, 0, 0, 0)


def classify(sentences: Sequence[str]) -> list[Chances]:
    """Each sentence's chances by the quick network. They don't depend on the other sentences."""
    if not sentences:
        return []
    session, vocabulary = _quick_network()
    encoded = {sentence: encode(sentence, vocabulary) for sentence in sentences if len(sentence) <= _LONGEST_SENTENCE}
    readable = [sentence for sentence, ids in encoded.items() if len(ids) <= MOST_TOKENS]
    found: dict[str, Chances] = {}
    for first in range(0, len(readable), _BATCH):
        batch = readable[first : first + _BATCH]
        [rows] = session.run(None, quick_inputs([encoded[sentence] for sentence in batch]))
        found.update(zip(batch, map(Chances._make, rows.tolist()), strict=True))
    return [found.get(sentence, _CLAIM) for sentence in sentences]


class SecondOpinions:
    """Asks the careful network about the sentences of one answer, and about each only once."""

    def __init__(self) -> None:
        self._known: dict[str, Chances] = {}

    def reconsider(self, sentence: str, quick: Chances, needed: float, has_clauses: bool) -> Chances:
        """The chances by both networks, where the careful one could change what becomes of the sentence.

        `needed` is the chance of asserting nothing at which the sentence would be set aside. Only a sentence that
        `has_clauses` can be split into a refusal and the rest.
        """
        asserts = quick.claim + quick.mixed
        could_be_set_aside = 1 - asserts >= _LEAST_DOUBT and 1 - (1 - _SECOND_OPINION_WEIGHT) * asserts >= needed
        could_be_split = has_clauses and quick.refusal + quick.mixed >= _LEAST_DOUBT
        if asserts <= _SURELY_NO_CLAIM or not (could_be_set_aside or could_be_split):
            return quick
        if sentence not in self._known and len(self._known) < _MOST_SECOND_OPINIONS:
            self._known[sentence] = _by_both_networks(sentence, quick)
        return self._known.get(sentence, quick)


def _by_both_networks(sentence: str, quick: Chances) -> Chances:
    session, tokenizer = _careful_network()
    ids = tokenizer.encode(sentence.encode(errors="replace").decode()).ids[:MOST_TOKENS]
    [careful] = session.run(None, {"tokens": np.array(ids), "wanted": np.arange(len(ids))})
    return Chances._make((_SECOND_OPINION_WEIGHT * careful + (1 - _SECOND_OPINION_WEIGHT) * np.array(quick)).tolist())


def quick_inputs(sentences: Sequence[list[int]]) -> dict[str, NDArray[np.int64]]:
    """The sentences end to end, with a gap after each, and a row of positions for each. Short rows repeat their end."""
    longest = max(map(len, sentences))
    tokens: list[int] = []
    positions = []
    for ids in sentences:
        own = range(len(tokens), len(tokens) + len(ids))
        positions.append([*own, *[own[-1]] * (longest - len(ids))])
        tokens += [*ids, GAP]
    return {"tokens": np.array(tokens), "positions": np.array(positions)}


@cache
def _quick_network() -> tuple[Any, dict[str, int]]:
    session = _session("quick.onnx")
    tokens = json.loads(session.get_modelmeta().custom_metadata_map["vocabulary"])
    return session, {token: number for number, token in enumerate(tokens)}


@cache
def _careful_network() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    session = _session("careful.onnx")
    return session, Tokenizer.from_str(session.get_modelmeta().custom_metadata_map["tokenizer"])


def _session(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Unless this is set before the import, it reports usage to its maker.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # Lengths vary, so a plan for one input is of no use for the next.
    return onnxruntime.InferenceSession(WEIGHTS / name, options, providers=["CPUExecutionProvider"])
