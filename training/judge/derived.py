"""Claims whose labels follow from how they were made, for what the written examples have too little of."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from groundscore_core.overlap.records import passages_of
from groundscore_core.scoring.case import Claim
from training.judge.contrast import Example
from training.judge.samples import Labelled, LayoutModels, Sample, samples_of
from training.roles.sentences import EXAMPLES as ROLE_EXAMPLES
from training.roles.sentences import written_sentences

Row = dict[str, str]

_FIELD = re.compile(r"([^:;]{1,30}): ([^;]{1,40})(?:; |\.$)")
_QUESTIONS = {"en": "What is the {column} for {name}?", "zh": "{name}的{column}是什么？"}
_ECHOES = {
    "en": ("Is it true that {}?", "I was told this: {}. Can you check?", "{}, right?", "Why is it that {}?"),
    "zh": ("听说{}，是真的吗？", "{}，对吗？", "为什么{}？"),
}
_COLONS = {"en": ": ", "zh": "："}
_CLAIMS_A_TABLE = 4
_LONGEST_REPLY = 25


def unrelated_claim(example: Example, generator: random.Random) -> Labelled:
    """A claim about something else altogether, often a short one."""
    text = min(generator.sample(_other_claims(example.language), 2), key=len)
    texts = (generator.randrange(len(example.sources)),)
    return Labelled(Claim(text), texts, False, "absent", [(0, len(text))], "unrelated")


def copied_claim(example: Example, generator: random.Random) -> Labelled:
    source = generator.randrange(len(example.sources))
    body = example.sources[source]
    start, end, record = generator.choice(list(passages_of(body)))
    return Labelled(Claim(record or body[start:end]), (source,), True, kind="copied")


def leading_question(example: Example, claims: list[Labelled], generator: random.Random) -> str:
    """A question that takes one of the claims for granted, true or not. That proves nothing."""
    # A short claim may be a reply, which needs the question that it was written for.
    if any(len(each.claim.text.encode()) < _LONGEST_REPLY and not each.claim.context for each in claims):
        return example.question
    assumed = generator.choice(claims).claim.text.rstrip(".。")
    return f"{example.question} {generator.choice(_ECHOES[example.language]).format(assumed)}"


def said_again(claims: list[Labelled], generator: random.Random) -> list[Labelled]:
    """With one of the claims twice, which proves nothing either."""
    at = generator.randrange(len(claims))
    return [*claims[: at + 1], replace(claims[at]), *claims[at + 1 :]]


def table_samples(example: Example, group: str, generator: random.Random) -> Iterator[Sample]:
    """A table's values under a heading or in reply to a question, some of them taken from another row."""
    origin, language = f"contrast_{example.language}", example.language
    for source in example.sources:
        if not (cells := list(_cells(_rows(source)))):
            continue
        claims = []
        for name, column, right, wrong in sorted(generator.sample(cells, min(len(cells), _CLAIMS_A_TABLE))):
            supported = generator.random() < 0.5
            claim = Claim(f"{column}{_COLONS[language]}{right if supported else wrong}", context=(name,))
            words = [(len(claim.in_context) - len(wrong), len(claim.in_context))]
            words = [] if supported else words
            claims.append(Labelled(claim, (0,), supported, "contradicted", words, "table_row"))
        yield from samples_of(origin, group, example.question, [source], claims, LayoutModels())

        name, column, right, wrong = generator.choice(cells)
        supported = generator.random() < 0.5
        words = [] if supported else [(0, len(wrong))]
        reply = Labelled(Claim(right if supported else wrong), (0,), supported, "contradicted", words, "table_reply")
        question = _QUESTIONS[language].format(name=name, column=column.lower())
        yield from samples_of(origin, group, question, [source], [reply], LayoutModels())


def _rows(source: str) -> list[Row]:
    """Those records of a source that have the same fields as its first, and a first value of their own."""
    rows = [dict(_FIELD.findall(passage.text)) for passage in passages_of(source) if passage.text]
    rows = [row for row in rows if len(row) > 1 and row.keys() == rows[0].keys()]
    return rows if len({next(iter(row.values())) for row in rows}) == len(rows) else []


def _cells(rows: list[Row]) -> Iterator[tuple[str, str, str, str]]:
    """A row's name, a column, its value there, and another row's."""
    for row, other in zip(rows, rows[1:] + rows[:1], strict=True):
        (_, name), *fields = row.items()
        for column, value in fields:
            if value not in other[column] and other[column] not in value:
                yield name, column.strip(), value, other[column]


@cache
def _other_claims(language: str) -> list[str]:
    written = (each for path in sorted(ROLE_EXAMPLES.glob(f"{language}-*.txt")) for each in written_sentences(path))
    # A very short one, such as "Yes." or "It is free.", could be true of anything.
    return [text for text, role in written if role == "claim" and text[0] != "#" and len(text.encode()) > 18]
