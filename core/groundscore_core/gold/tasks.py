"""The judgements that an answer needs from people, and the answer as they judged it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from groundscore_schemas.common import Label
from groundscore_schemas.results import CitationResult, ItemResult, StatementResult
from groundscore_schemas.samples import Task

_Sources = tuple[int, ...]


def tasks_of(result: ItemResult, readable: Sequence[int]) -> list[Task]:
    """An answer's tasks: each statement against each citation, those together, and all the sources with text.

    A citation of several chunks is one task. The list is the same whatever labels the judge gave, so it gives none
    away.
    """
    tasks = []
    for at, statement in enumerate(result.statements):
        groups = dict.fromkeys([*_each_cited(statement, readable), _all_cited(statement, readable), tuple(readable)])
        tasks += [Task(result.position, at, sources) for sources in groups if sources]
    return tasks


def narrower_tasks(tasks: Sequence[Task]) -> dict[int, list[int]]:
    """Each task's narrower tasks, by number: those that put the same statement to only some of its sources."""
    found = {}
    for _, numbered in groupby(enumerate(tasks, 1), lambda each: (each[1].position, each[1].statement)):
        sources = {number: set(task.sources) for number, task in numbered}
        for number, whole in sources.items():
            if parts := [other for other, part in sources.items() if part < whole]:
                found[number] = parts
    return found


def implied(narrower: Mapping[int, Sequence[int]], labels: Mapping[int, Label]) -> dict[int, int]:
    """The tasks that these labels make SUPPORTED, each with the task that does so.

    What some of the sources state, they state together too. `relabel` counts by the same rule, so not asking these
    tasks changes no score.
    """
    supported = {task for task, label in labels.items() if label == Label.SUPPORTED}
    return {task: min(parts) for task, some in narrower.items() if (parts := supported.intersection(some))}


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
    """Each citation's readable sources, in the order of the sources and not of the markers."""
    return sorted(filter(None, (_sources_of(citation, readable) for citation in statement.citations)))


def _all_cited(statement: StatementResult, readable: Sequence[int]) -> _Sources:
    return tuple(sorted({source for sources in _each_cited(statement, readable) for source in sources}))
