from collections.abc import Sequence

from groundscore_schemas.items import Item
from groundscore_schemas.reading import ReadingOptions


def reading_warnings(
    answers: int, citations: int, unknown: int, sample: Sequence[Item], options: ReadingOptions
) -> list[str]:
    if answers and not citations:
        return ["No citation was found in any answer."]
    if unknown * 2 > citations:
        return [f"{unknown} of {citations} citations point at no source."]
    return []
