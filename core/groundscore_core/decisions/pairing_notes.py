"""Tells the reader of a gate decision or a comparison how its runs' answers were paired."""

from collections.abc import Iterator
from typing import Literal

from groundscore_core.decisions.pairing import Matching
from groundscore_schemas.comparisons import Pairing
from groundscore_schemas.messages import Message, coded, texts_of


def describe_pairing(matching: Matching) -> Pairing:
    if not matching.paired:
        note = _why_unpaired(matching)
        return Pairing("unpaired", 0, [note.text], [note])
    questions, by_id = matching.whole[0].size, matching.paired_by_id()
    method: Literal["question", "id", "mixed"] = "question"
    if by_id:
        method = "id" if by_id == questions else "mixed"
    notes = list(_notes(matching, by_id))
    return Pairing(method, questions, texts_of(notes), notes)


def _why_unpaired(matching: Matching) -> Message:
    if len(matching.sides) > 2:
        return coded(
            "no_question_in_every_run", "No question is in every run, so each run's figures are on its own questions."
        )
    return coded(
        "compared_unpaired",
        "The runs share no question or id, so they are compared as separate samples, which is less exact.",
    )


def _notes(matching: Matching, paired_by_id: int) -> Iterator[Message]:
    if paired_by_id and matching.pair_by == "question":
        yield coded(
            "paired_by_id",
            "Answers with no question, or an erased one, were paired by id: {count:,}.",
            count=paired_by_id,
        )
    if any(len(answers.rows) > answers.size for answers in matching.whole):
        yield coded(
            "repeated_questions",
            "Some questions have several answers, which count as one. Distinct questions: {count:,}.",
            count=matching.whole[0].size,
        )
    for index, side in enumerate(matching.sides):
        if unscored := matching.unscored(index):
            yield coded(
                "questions_left_out",
                "Questions not compared, because {run} has no scored answer to them: {count:,}.",
                run=side.run.name,
                count=unscored,
            )
