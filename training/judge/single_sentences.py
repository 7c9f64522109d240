"""One claim against one sentence, with no question.

Without these, only the public sets would have that form, and the model would learn their leniency for it.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

from groundscore_core.overlap.records import passages_of
from groundscore_core.overlap.terms import terms_of
from training.judge.contrast import Example
from training.judge.samples import Labelled, LayoutModels, Sample, samples_of

_LEAST_SHARE_STATED = 0.5
_MOST_SHARE_OF_ANOTHER_SENTENCE = 0.34


def single_sentence_samples(
    example: Example, group: str, twins: list[tuple[Labelled, Labelled]], generator: random.Random
) -> Iterator[Sample]:
    """A faithful claim and its twin against the sentence that states it, and the claim against another sentence."""
    for good, bad in generator.sample(twins, len(twins)):
        if good.claim.context or len(good.texts) != 1 or bad.supported is not False:
            continue
        source, terms = example.sources[good.texts[0]], set(terms_of(good.claim.text))
        sentences = [record or source[start:end] for start, end, record in passages_of(source)]
        held = {sentence: terms.intersection(terms_of(sentence)) for sentence in sentences}
        best, *others = sorted(held, key=lambda sentence: -len(held[sentence]))
        is_enough = all(held[other] <= held[best] for other in others)
        if not terms or not is_enough or len(held[best]) < _LEAST_SHARE_STATED * len(terms):
            continue
        unrelated = [other for other in others if len(held[other]) < _MOST_SHARE_OF_ANOTHER_SENTENCE * len(terms)]
        absent = Labelled(good.claim, (0,), False, "absent", None, "wrong_source")
        for sentence, claim in [(best, good), (best, bad), *((other, absent) for other in unrelated[:1])]:
            origin = f"contrast_{example.language}"
            yield from samples_of(origin, group, None, [sentence], [replace(claim, texts=(0,))], LayoutModels())
        return
