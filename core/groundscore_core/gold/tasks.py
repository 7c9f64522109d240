"""The judgements that an answer needs from people, and the answer as they judged it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult
from groundscore_schemas.samples import Task

_Sources = tuple[int, ...]


def tasks_of(result: ItemResult, readable: Sequence[int]) -> list[Task]:
    """Each statement against each of its citations, those together, and all the sources with text.

    A citation of several chunks is one task. The list is the same whatever labels the judge gave, so it gives none
    away.
    """
    tasks = []
    for at, statement in enumerate(result.statements):
        groups = dict.fromkeys([*_each_cited(statement, readable), _all_cited(statement, readable), tuple(readable)])
        tasks += [Task(result.position, at, sources) for sources in groups if sources]
    return tasks


def relabel(result: ItemResult, readable: Sequence[int], labels: Mapping[Task, Label]) -> ItemResult:
    """The result with people's labels in place of the judge's, for the same metric code to count."""

    def relabelled(at: int, statement: StatementResult) -> StatementResult:
        def label(sources: _Sources) -> Label:
            return labels[Task(result.position, at, sources)] if sources else Label.NOT_SUPPORTED

        cited = _all_cited(statement, readable)
        # As for a judge: what some of the sources state, they state together too.
        is_supported = Label.SUPPORTED in map(label, (cited, *_each_cited(statement, readable)))
        return replace(
            statement,
            faithfulness=Label.SUPPORTED if is_supported else label(tuple(readable)),
            citation_support=Label.SUPPORTED if is_supported else label(cited),
            citations=[
                replace(citation, label=label(sources)) if (sources := _sources_of(citation, readable)) else citation
                for citation in statement.citations
            ],
        )

    statements = [relabelled(at, statement) for at, statement in enumerate(result.statements)]
    return replace(result, statements=statements, escalation=None)


def _sources_of(citation: CitationResult, readable: Sequence[int]) -> _Sources:
    return tuple(sorted(source for source in citation.positions if source in readable))


def _each_cited(statement: StatementResult, readable: Sequence[int]) -> list[_Sources]:
    """In the order of the sources, not of the markers."""
    return sorted(filter(None, (_sources_of(citation, readable) for citation in statement.citations)))


def _all_cited(statement: StatementResult, readable: Sequence[int]) -> _Sources:
    return tuple(sorted({source for sources in _each_cited(statement, readable) for source in sources}))
