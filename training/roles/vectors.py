"""The role classifier's vocabulary, with a starting vector for each token from a multilingual sentence encoder."""

from collections import Counter
from collections.abc import Iterable

import torch
from transformers import AutoModel, AutoTokenizer

from groundscore_core.builtin_judges import EMBEDDING_MODEL
from groundscore_core.roles.tokens import SPECIAL_TOKENS, tokens_of

WIDTH = 96

_SIZE = 20_000
_BATCH = 128


def vocabulary_of(sentences: Iterable[str], other_text: Iterable[str]) -> list[str]:
    """The tokens that the sentences repeat, and then the commonest of the other text."""
    counts = Counter(token for text in other_text for token in set(tokens_of(text)))
    for token, count in Counter(token for sentence in sentences for token in tokens_of(sentence)).items():
        counts[token] += 20 * count
    tokens = [token for token, _ in counts.most_common() if not token.isdigit() and token.isprintable()]
    return [*SPECIAL_TOKENS, "0", *tokens[:_SIZE]]


@torch.no_grad()
def starting_vectors(vocabulary: list[str]) -> torch.Tensor:
    """Each token is encoded alone, so that a word that no example holds lies near its synonyms (as in Model2Vec)."""
    name, _, revision = EMBEDDING_MODEL.partition("@")
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    encoder = AutoModel.from_pretrained(name, revision=revision, dtype=torch.bfloat16)
    means = []
    for first in range(0, len(vocabulary), _BATCH):
        batch = tokenizer(vocabulary[first : first + _BATCH], padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        means.append((encoder(**batch).last_hidden_state.float() * mask).sum(1) / mask.sum(1))
    centred = torch.cat(means)
    centred -= centred.mean(0)
    principal, sizes, _ = torch.linalg.svd(centred, full_matrices=False)
    return torch.nn.functional.normalize(principal[:, :WIDTH] * sizes[:WIDTH].sqrt(), dim=1) * WIDTH**0.5 / 2
