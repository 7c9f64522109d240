"""Samples from the contrast examples. Each answer is read as the product reads it, with and without each mistake."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from groundscore_core.reading.answer import read_answer
from groundscore_core.scoring.case import Claim
from groundscore_schemas.items import Item, Source
from groundscore_schemas.reading import ReadingOptions
from training.judge.contrast import Edit, Example
from training.judge.derived import copied_claim, leading_question, said_again, table_samples, unrelated_claim
from training.judge.samples import Fault, Labelled, LayoutModels, Sample, changed_words, samples_of
from training.judge.single_sentences import single_sentence_samples

# No example of these is trained on. They set the calibration.
HELD_OUT_DOMAINS = frozenset({"hotels", "tax", "astronomy", "gaming"})

_PARTIAL_KINDS = ("hedge", "condition", "added")
_VERSIONS = 3
_ITEMS_SURELY_UNDER_A_HEADING = 3
_ALL_SOURCES_SHARE = 0.3
_WRONG_SOURCE_SHARE = 0.06
_ONE_OF_SEVERAL_SHARE = 0.3
_UNRELATED_SHARE = 0.1
_COPIED_SHARE = 0.08
_LEADING_QUESTION_SHARE = 0.15
_SAID_AGAIN_SHARE = 0.2


@dataclass
class _Mistake:
    """The statements that one edit changes, by position. One that it adds before position n is under -1 - n."""

    changed: dict[int, Labelled]


def contrast_samples(example: Example, group: str, generator: random.Random) -> Iterator[Sample]:
    """A few versions of the answer, which together have each mistake once. About half of their statements are wrong."""
    models, faithful = LayoutModels(), _read(example, example.answer)
    mistakes = [mistake for edit in example.edits if (mistake := _mistake(example, edit, faithful))]
    generator.shuffle(mistakes)
    versions: list[list[_Mistake]] = [[] for _ in range(min(_VERSIONS, len(mistakes) + 1))]
    for mistake in mistakes:
        free = [each for each in versions if all(mistake.changed.keys().isdisjoint(other.changed) for other in each)]
        if free:
            generator.choice(free).append(mistake)
        else:
            versions.append([mistake])
    for version in versions:
        claims = _choose_texts(_with_mistakes(faithful, version), len(example.sources), generator)
        for derive, share in ((unrelated_claim, _UNRELATED_SHARE), (copied_claim, _COPIED_SHARE)):
            if generator.random() < share:
                derived = derive(example, generator)
                if beside := [each.texts for each in claims if derived.texts[0] in each.texts]:
                    derived.texts = beside[0]
                claims.insert(generator.choice((0, len(claims), len(claims))), derived)
        question = example.question
        if claims and generator.random() < _LEADING_QUESTION_SHARE:
            question = leading_question(example, claims, generator)
        if claims and generator.random() < _SAID_AGAIN_SHARE:
            claims = said_again(claims, generator)
        yield from samples_of(f"contrast_{example.language}", group, question, example.sources, claims, models)
    if len(faithful) > 1:
        yield from table_samples(example, group, generator)
    twins = [(faithful[at], bad) for mistake in mistakes for at, bad in mistake.changed.items() if at >= 0]
    yield from single_sentence_samples(example, group, twins, generator)


def _read(example: Example, answer: str) -> list[Labelled]:
    sources = [Source(str(number), text, numbered=True) for number, text in enumerate(example.sources, 1)]
    claims = []
    for statement in read_answer(Item("example", answer, sources), ReadingOptions()).statements:
        cited = tuple(sorted(at for citation in statement.citations for at in citation.sources))
        claims.append(Labelled(Claim(statement.claim, context=statement.context), cited, True))
    return claims


def _mistake(example: Example, edit: Edit, faithful: list[Labelled]) -> _Mistake | None:
    edited = _read(example, example.with_edit(edit))
    fault: Fault = "partial" if edit.kind in _PARTIAL_KINDS else "contradicted"
    if len(edited) == len(faithful) + 1 and edit.start == edit.end:
        known = {each.claim.text for each in faithful}
        at = next((at for at, each in enumerate(edited) if each.claim.text not in known), None)
        if at is None:
            return None
        claim = edited[at].claim
        words = [(len(claim.in_context) - len(claim.text), len(claim.in_context))]
        return _Mistake({-1 - at: Labelled(claim, faithful[max(at - 1, 0)].texts, False, "absent", words, edit.kind)})
    if len(edited) != len(faithful):
        return None
    changed = {}
    for at, (good, bad) in enumerate(zip(faithful, edited, strict=True)):
        if good.claim != bad.claim:
            # A changed heading makes its items false. Any other change above a statement may leave it true.
            is_false = good.claim.text != bad.claim.text or edit.kind == "heading"
            supported = False if is_false and len(changed) < _ITEMS_SURELY_UNDER_A_HEADING else None
            words = changed_words(good.claim.in_context, bad.claim.in_context)
            changed[at] = Labelled(bad.claim, good.texts, supported, fault, words, edit.kind)
    return _Mistake(changed) if changed else None


def _with_mistakes(faithful: list[Labelled], mistakes: list[_Mistake]) -> list[Labelled]:
    changed = {at: claim for mistake in mistakes for at, claim in mistake.changed.items()}
    claims = []
    for at in range(len(faithful) + 1):
        claims += [changed[-1 - at]] if -1 - at in changed else []
        claims += [changed.get(at, each) for each in faithful[at : at + 1]]
    return claims


def _choose_texts(claims: list[Labelled], sources: int, generator: random.Random) -> list[Labelled]:
    """Mostly the cited sources, as in the product. Some get all the sources, a wrong one, or one of several."""
    reads_all = generator.random() < _ALL_SOURCES_SHARE
    chosen = []
    for each in claims:
        others = [at for at in range(sources) if at not in each.texts]
        if reads_all or not each.texts:
            each = replace(each, texts=tuple(range(sources)))
        elif (
            each.supported
            and others
            and len(each.claim.text.encode()) > 40
            and generator.random() < _WRONG_SOURCE_SHARE
        ):
            each = Labelled(each.claim, (generator.choice(others),), False, "absent", None, "wrong_source")
        elif each.supported and len(each.texts) == 2 and generator.random() < _ONE_OF_SEVERAL_SHARE:
            each = Labelled(each.claim, (generator.choice(each.texts),), False, "partial", None, "one_of_several")
        chosen.append(each)
    return chosen
