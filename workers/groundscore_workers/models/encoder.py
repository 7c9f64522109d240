"""A transformer encoder on onnxruntime, from a folder with config.json, tokenizer.json and model.safetensors."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from groundscore_workers.models.graph import encoder_graph
from groundscore_workers.models.nodes import Floats
from groundscore_workers.models.runtime import turn

_PREFIXES = {"bert": "bert.", "roberta": "roberta.", "xlm-roberta": "roberta.", "deberta-v2": "deberta."}
_DEBERTA_V3 = {"share_att_key": True, "position_biased_input": False, "norm_rel_ebd": "layer_norm"}


class Encoder:
    """A model's tokenizer and its inference session.

    An `adapter` has weights of its own, and for some of the folder's a low-rank change, `NAME.up @ NAME.down`.
    """

    def __init__(
        self, folder: Path, threads: int, adapter: dict[str, Floats] | None = None, head: tuple[str, str] | None = None
    ) -> None:
        self._adapter = adapter or {}
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        _check_architecture(self.config)
        self._file = _open_weights(folder)
        self._names = set(self._file.keys())
        self._first_position = self.config["pad_token_id"] + 1 if "roberta" in self.config["model_type"] else 0
        self.window: int = min(self.config["max_position_embeddings"] - self._first_position, 512)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_mem_pattern = False  # Lengths vary, so a plan for one input is of no use for the next.
        graph = encoder_graph(self.config, self.weights, head, self._adapter.get("by_feature"))
        # Opening the file anew lets go of the pages that were mapped to make the graph.
        self._file = _open_weights(folder)
        # Most of a multilingual model is its vocabulary, so that stays on disk and rows are read as they are needed.
        self._vocabulary = self._file.get_slice(self._name("embeddings.word_embeddings.weight"))
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        # A large vocabulary takes 300 MB. Read last, it can use the memory that making the session needed.
        del graph
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # A "[SEP]" in a source stays text.

    def weights(self, name: str) -> Floats:
        if name in self._adapter:
            return self._adapter[name]
        stored = np.asarray(self._file.get_tensor(self._name(name)), np.float32)
        if f"{name}.up" in self._adapter:
            return stored + self._adapter[f"{name}.up"] @ self._adapter[f"{name}.down"]
        return stored

    def rows(self, tokens: list[int]) -> Floats:
        return np.concatenate([self._vocabulary[token : token + 1] for token in tokens], dtype=np.float32)

    def __call__(
        self, ids: list[int], wanted: Iterable[int], type_ids: list[int] | None = None, **for_adapter: NDArray[Any]
    ) -> Floats:
        """The last layer's state, or the head's logits, at each wanted position."""
        embedded = self.rows(ids)
        inputs: dict[str, NDArray[Any]] = {"embedded": embedded, "wanted": np.fromiter(wanted, np.int64)}
        inputs |= for_adapter
        if self.config["model_type"] == "deberta-v2":
            buckets, reach = self.config["position_buckets"], self.config["max_position_embeddings"]
            inputs["buckets"], inputs["distances"] = relative_positions(len(embedded), buckets, reach)
        else:
            kinds = self.weights("embeddings.token_type_embeddings.weight")
            embedded += kinds[np.minimum(type_ids or 0, len(kinds) - 1)]
            embedded += self.weights("embeddings.position_embeddings.weight")[self._first_position :][: len(embedded)]
        with turn():
            states: Floats = self._session.run(None, inputs)[0]
        return states

    def _name(self, name: str) -> str:
        return name if name in self._names else _PREFIXES[self.config["model_type"]] + name


def relative_positions(length: int, count: int, reach: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """DeBERTa's position buckets in use, and which of them each pair of tokens falls in. Far ones share a bucket."""
    near = count // 2
    distance = np.arange(1 - length, length)
    far = np.ceil(np.log(np.maximum(abs(distance), near) / near) / np.log((reach - 1) / near) * (near - 1)) + near
    bucket = np.where(abs(distance) <= near, distance, np.sign(distance) * far).astype(np.int64)
    bucket = np.clip(bucket + count, 0, 2 * count - 1)
    at = np.arange(length)
    return np.arange(bucket[0], bucket[-1] + 1), (bucket - bucket[0])[None, at[:, None] - at + length - 1]


def _open_weights(folder: Path) -> Any:
    """The folder's weights file. It is typed as Any, since the library's methods have no types."""
    return safe_open(folder / "model.safetensors", "numpy")


def _check_architecture(config: dict[str, Any]) -> None:
    kind = config.get("model_type")
    unusual_deberta = kind == "deberta-v2" and (not _DEBERTA_V3.items() <= config.items() or "conv_act" in config)
    if kind not in _PREFIXES or config.get("hidden_act") != "gelu" or unusual_deberta:
        raise ValueError(f"it is a {kind} model, and only BERT, RoBERTa, XLM-RoBERTa and DeBERTa-v3 can be run")
