"""What the `local` judge needs of its models."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Inference(NamedTuple):
    """The model's chances for the whole hypothesis, and its log-odds of entailment at each of its tokens.

    The model was trained to classify its first token only. The same classifier, read at the hypothesis's own tokens,
    is graded where that one is all or nothing, and shows which words lack support. Tokens are placed by an offset.
    """

    entailment: float
    contradiction: float
    by_token: list[tuple[int, float]]


class Nli(Protocol):
    @property
    def window(self) -> int:
        """How many tokens a premise and a hypothesis may have together."""

    def count_tokens(self, text: str) -> int: ...

    def infer(self, premise: str, hypothesis: str) -> Inference: ...


class Models(Protocol):
    def nli(self, *, english: bool) -> Nli: ...

    def similarities(self, claim: str, sentences: Sequence[str]) -> list[float]:
        """How near each sentence is in meaning, in any language, up to 1."""
