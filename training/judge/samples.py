"""Labelled claims as training samples: the product's own passes, with a label for each statement in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache
from typing import Literal

from msgspec import Struct
from tokenizers import Tokenizer

from groundscore_core.builtin_judges import EMBEDDING_MODEL, ENGLISH_MODEL, MULTILINGUAL_MODEL
from groundscore_core.entailment.inference import EntailmentPrompt, Inference, Model
from groundscore_core.entailment.prompts import ClaimPart, PromptWriter, Texts
from groundscore_core.scoring.case import Case, Claim, Text
from groundscore_workers.models.case_models import CaseModels
from groundscore_workers.models.files import obtain

Fault = Literal["partial", "contradicted", "absent"]
Span = tuple[int, int]

_WORD = re.compile(r"[^\W_\u3400-\u9fff]+|\S")


class Target(Struct):
    """What the model should say of the statement at `position`.

    `fault` and `words` are None where the data doesn't say what is wrong, or where. An empty span among the words
    marks a place where some were left out.
    """

    position: int
    supported: bool
    fault: Fault | None
    words: list[Span] | None
    kind: str


class Sample(Struct):
    """`origin` names the data set, and `group` the answer that the statements are from."""

    origin: str
    group: str
    english: bool
    prompt: EntailmentPrompt
    targets: list[Target]


@dataclass
class Labelled:
    """A claim and the texts to read it against. `words` are offsets into its `in_context`."""

    claim: Claim
    texts: Texts
    supported: bool | None
    fault: Fault | None = None
    words: list[Span] | None = field(default_factory=list)
    kind: str = ""


class _Counter:
    """Laying out passes needs only a model's tokenizer."""

    def __init__(self, model: str) -> None:
        self._tokenizer = tokenizer_of(model)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False))

    def infer(self, prompt: EntailmentPrompt) -> list[Inference]:
        raise NotImplementedError


class LayoutModels(CaseModels):
    def __init__(self) -> None:
        super().__init__({"embedding_model": EMBEDDING_MODEL})

    def model(self, *, english: bool) -> Model:
        return _counter(ENGLISH_MODEL if english else MULTILINGUAL_MODEL)


_counter = cache(_Counter)


@cache
def tokenizer_of(model: str) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(obtain(model) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def samples_of(
    origin: str, group: str, question: str | None, sources: Sequence[str], claims: list[Labelled], models: LayoutModels
) -> Iterator[Sample]:
    """A claim whose `supported` is None is there only to be referred to."""
    writer = PromptWriter(Case(question, [each.claim for each in claims], list(map(Text, sources)), []), models)
    for texts in dict.fromkeys(each.texts for each in claims if each.supported is not None):
        asked = [at for at, each in enumerate(claims) if each.texts == texts and each.supported is not None]
        for english, prompt, parts in writer.passes(asked, texts):
            whole = [(position, part) for position, part in parts if len(writer.parts[part.claim]) == 1]
            if targets := [_target(position, part, claims[part.claim]) for position, part in whole]:
                yield Sample(origin, group, english, prompt, targets)


def changed_words(good: str, bad: str) -> list[Span]:
    """Where `bad` differs from `good`."""
    right, wrong = _WORD.findall(good), list(_WORD.finditer(bad))
    spans = []
    matcher = SequenceMatcher(None, right, [word[0] for word in wrong], autojunk=False)
    for change, _, _, first, after in matcher.get_opcodes():
        if change == "delete":
            spans.append((len(bad), len(bad)))
        elif change != "equal":
            spans.append((wrong[first].start(), wrong[after - 1].end()))
    return [span for span in spans if span[0] < span[1]] or spans[:1]


def _target(position: int, part: ClaimPart, labelled: Labelled) -> Target:
    words = labelled.words
    if words:
        shown = [(max(0, start - part.own_shift), end - part.own_shift) for start, end in words if end > part.own_shift]
        words = shown or None
    return Target(position, bool(labelled.supported), labelled.fault, words, labelled.kind)
