import re

import sentencex

from groundscore_schemas.items import Item
from groundscore_schemas.reading import Citation, Reading, ReadingOptions, Statement

_MARKER = re.compile(r" ?\[(\d{1,3})\]")


def read_answer(item: Item, options: ReadingOptions) -> Reading:
    positions = {source.id: position for position, source in enumerate(item.sources)}
    blanked = _MARKER.sub(lambda marker: " " * len(marker[0]), item.answer)
    statements = []
    for sentence in sentencex.get_sentence_boundaries("en", blanked):
        start = sentence["start_index"]
        text = item.answer[start : sentence["end_index"]].rstrip()
        end = start + len(text)
        spans = [span.source_id for span in item.citations or () if span.start < end and span.end > start]
        cited = [Citation(name, positions.get(name)) for name in dict.fromkeys(spans or _MARKER.findall(text))]
        if claim := _MARKER.sub("", text).strip():
            statements.append(Statement(start, end, claim, cited))
    return Reading(statements)
