"""What the `local` judge needs of its models."""

from typing import NamedTuple, Protocol


class Inference(NamedTuple):
    entailment: float
    contradiction: float


class Nli(Protocol):
    @property
    def window(self) -> int:
        """How many tokens a premise and a hypothesis may have together."""

    def count_tokens(self, text: str) -> int: ...

    def infer(self, premise: str, hypothesis: str) -> Inference: ...
