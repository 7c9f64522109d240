"""Repairing an answer. Whatever is written is read again, and stands only if it reads as the kept statements."""

import re

from msgspec.structs import replace

from groundscore_core.checking.citations import mend_citations
from groundscore_core.checking.editing import apply_edits
from groundscore_core.checking.kept import KeptStatement, choose_kept
from groundscore_core.checking.plain import write_plainly
from groundscore_core.checking.removal import remove_statements
from groundscore_core.checking.writer import MarkerWriter
from groundscore_core.reading.answer import lay_out_answer
from groundscore_core.reading.layout import AnswerLayout
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.reading import Reading, Statement
from groundscore_schemas.results import StatementResult

_NO_WORD = re.compile(r"[\W_]+")
_MOST_PLAIN_TRIES = 3


def repair(item: Item, layout: AnswerLayout, results: list[StatementResult]) -> str:
    """The answer edited in place or, failing that, its kept statements written out plainly."""
    kept, writer = choose_kept(layout, results), MarkerWriter(layout)
    # The spans of the answer as posted don't fit another text, and are the caller's to mend.
    mending = [] if item.citations else mend_citations(layout, kept, writer)
    edited = apply_edits(layout, [*remove_statements(layout, kept), *mending])
    wanted = list(kept.values())
    if _reads_as(_read(item, layout, edited), wanted):
        return edited
    for _ in range(_MOST_PLAIN_TRIES):
        plain = write_plainly(layout, wanted, writer)
        reading = _read(item, layout, plain)
        if _reads_as(reading, wanted):
            return plain
        wanted = _read_rightly(reading, wanted) if reading else []
    return ""


def _read(item: Item, original: AnswerLayout, text: str) -> Reading | None:
    try:
        reading = lay_out_answer(
            replace(item, answer=text, citations=None), original.options, original.opinions
        ).reading
    except TooLarge:
        return None
    return Reading([replace(each, citations=[]) for each in reading.statements]) if item.citations else reading


def _reads_as(reading: Reading | None, wanted: list[KeptStatement]) -> bool:
    if reading is None or reading.stray or len(reading.statements) != len(wanted):
        return False
    return all(map(_is_same, reading.statements, wanted))


def _is_same(statement: Statement, kept: KeptStatement) -> bool:
    """Whether a statement was read back as the one that was kept.

    It has the same words in the same context, and cites either nothing or exactly the sources that it needs.
    """
    cited = statement.citations
    cites_rightly = all(map(kept.may_cite, cited)) and not (cited and kept.lacks(cited))
    return cites_rightly and _words(*statement.context, statement.claim) == _words_of(kept)


def _read_rightly(reading: Reading, wanted: list[KeptStatement]) -> list[KeptStatement]:
    """The wanted statements that were read back rightly.

    That leaves out those under a line of context which was itself read as a statement.
    """
    found = {_words(*each.context, each.claim): each for each in reading.statements}
    known = set(map(_words_of, wanted))
    unwanted = {_words(each.claim) for words, each in found.items() if words not in known}
    return [
        kept
        for kept in wanted
        if (statement := found.get(_words_of(kept))) and _is_same(statement, kept)
        if unwanted.isdisjoint(map(_words, kept.context))
    ]


def _words_of(kept: KeptStatement) -> str:
    return _words(*kept.context, kept.placed.statement.claim)


def _words(*texts: str) -> str:
    return _NO_WORD.sub("", "".join(texts)).casefold()
