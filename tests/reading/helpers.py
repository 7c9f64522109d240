from groundscore_core.reading.answer import read_answer
from groundscore_schemas.items import CitedSpan, Item, Source
from groundscore_schemas.reading import ReadingOptions

THREE = [Source(str(number), "Some text.", numbered=True) for number in (1, 2, 3)]


def named(*ids):
    return [Source(name, "Some text.") for name in ids]


def read(answer, sources=THREE, spans=None, abstained=None, **options):
    citations = spans and [CitedSpan(*span) for span in spans]
    return read_answer(Item("a", answer, sources, citations=citations, abstained=abstained), ReadingOptions(**options))


def cited(reading):
    """Each statement's source ids, with a ? before those of no source."""
    return [
        " ".join(("" if citation.sources else "?") + citation.source_id for citation in statement.citations)
        for statement in reading.statements
    ]


def claims(reading):
    return [statement.claim for statement in reading.statements]


def in_context(reading):
    return [" > ".join((*statement.context, statement.claim)) for statement in reading.statements]


def reasons(reading):
    return [part.reason for part in reading.set_aside if part.reason != "markup"]
