"""Listing every part of an answer that is no statement."""

from groundscore_core.reading.view import WORD
from groundscore_schemas.reading import SetAside, SetAsideReason, Statement


def complete_set_aside(answer: str, statements: list[Statement], parts: list[SetAside]) -> list[SetAside]:
    """The parts in order and with their text. What lies between them and the statements is listed as markup.

    That is tags, images, the numbers of lists and lone markers. A statement whose marker stands after a code block
    spans the block, which is then not listed as well.
    """
    taken: list[tuple[int, int, SetAsideReason | None]] = [(each.start, each.end, None) for each in statements]
    taken += [(part.start, part.end, part.reason) for part in parts]
    complete: list[SetAside] = []
    done = 0
    for start, end, reason in [*sorted(taken, key=lambda span: span[0]), (len(answer), len(answer), None)]:
        if done < start:
            _add(complete, answer, done, start, "markup")
        if reason:
            _add(complete, answer, max(start, done), end, reason)
        done = max(done, end)
    for part in complete:
        part.text = answer[part.start : part.end]
    return complete


def _add(parts: list[SetAside], answer: str, start: int, end: int, reason: SetAsideReason) -> None:
    if not WORD.search(answer, start, end):
        return
    text = answer[start:end]
    start, end = end - len(text.lstrip()), start + len(text.rstrip())
    if parts and parts[-1].reason == reason == "reference_list" and not WORD.search(answer, parts[-1].end, start):
        parts[-1].end = end
    else:
        parts.append(SetAside(None, start, end, reason))
