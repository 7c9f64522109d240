"""What the `local` judge needs of its models."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, Protocol


class EntailmentPrompt(NamedTuple):
    """One pass of a model: some statements, in their written order, to be read against one passage.

    `source_terms` are those of the statements' terms that the sources hold, whether or not the passage does.
    `assistants_numbers` are those that the question holds only in the assistant's earlier turns.
    """

    passage: str
    question: str
    statements: tuple[str, ...]
    source_terms: tuple[str, ...] = ()
    assistants_numbers: tuple[str, ...] = ()


class Token(NamedTuple):
    """A token of a statement, by its offsets, and the log-odds that the passage does not support it."""

    start: int
    end: int
    unsupported: float


class Inference(NamedTuple):
    """What a model found of one statement. `supported` is log-odds.

    `partial` and `contradicted` are chances, given that it is not supported. The rest is the chance that the passage
    says nothing of it.
    """

    supported: float
    partial: float
    contradicted: float
    tokens: list[Token]


class Model(Hashable, Protocol):
    """A model that says whether a passage supports statements."""

    def count_tokens(self, text: str) -> int: ...

    def infer(self, prompt: EntailmentPrompt) -> list[Inference]:
        """One inference for each statement."""


class Models(Protocol):
    """The models that one case is judged with."""

    def model(self, *, english: bool) -> Model: ...

    def run(self, passes: Sequence[Callable[[], list[Inference]]]) -> list[list[Inference]]:
        """The result of each pass. They don't depend on each other, and so may be run at the same time."""

    def similarities(self, claim: str, sentences: Sequence[str]) -> list[float]:
        """How near each sentence is in meaning, in any language, up to 1."""
