"""The judgements that an answer needs from people, and the answer as they judged it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from groundscore_schemas.common import Label
from groundscore_schemas.results import ItemResult, StatementResult
from groundscore_schemas.samples import Task

GUIDELINE = """\
Does the source text support the claim? Judge by the text alone, not by what you know to be true.
SUPPORTED: the text states all of the claim. Other wording is fine.
PARTIAL: it states some of the claim, or the claim follows only with outside reasoning.
NOT_SUPPORTED: it states none of the claim, or contradicts it. A wrong number, name, date or negation contradicts it.
Take several sources together. Use the question and the answer only to see what the claim refers to.

来源文本是否支持该陈述？只依据文本判断，不依据你已知的事实。
支持（SUPPORTED）：文本说明了陈述的全部内容，措辞可以不同。
部分支持（PARTIAL）：文本只说明了一部分，或须借助文本以外的推理才能得出。
不支持（NOT_SUPPORTED）：文本完全没有说明，或与之矛盾。数字、名称、日期或否定有误即为矛盾。
有多个来源时，合在一起看。问题和回答只用于理解陈述的所指。
"""


def tasks_of(result: ItemResult, readable: Sequence[int]) -> list[Task]:
    """Each statement against each source that it cites, those together, and all the sources with text.

    The list is the same whatever labels the judge gave, so it gives none away.
    """
    tasks = []
    for at, statement in enumerate(result.statements):
        cited = _cited(statement, readable)
        groups = dict.fromkeys([*((source,) for source in cited), cited, tuple(readable)])
        tasks += [Task(result.position, at, sources) for sources in groups if sources]
    return tasks


def relabel(result: ItemResult, readable: Sequence[int], labels: Mapping[Task, Label]) -> ItemResult:
    """The result with people's labels in place of the judge's, for the same metric code to count."""

    def label(at: int, sources: tuple[int, ...]) -> Label:
        return labels[Task(result.position, at, sources)] if sources else Label.NOT_SUPPORTED

    def together(at: int, sources: tuple[int, ...], cited: tuple[int, ...]) -> Label:
        # As for a judge: what some of the sources state, they state together too.
        parts = [label(at, part) for part in (cited, *((source,) for source in cited))]
        return Label.SUPPORTED if Label.SUPPORTED in parts else label(at, sources)

    citing = [_cited(statement, readable) for statement in result.statements]
    statements = [
        replace(
            statement,
            faithfulness=together(at, tuple(readable), cited),
            citation_support=together(at, cited, cited),
            citations=[
                replace(citation, label=label(at, (citation.source,)))
                if citation.source is not None and citation.source in readable
                else citation
                for citation in statement.citations
            ],
        )
        for at, (statement, cited) in enumerate(zip(result.statements, citing, strict=True))
    ]
    return replace(result, statements=statements, escalation=None)


def _cited(statement: StatementResult, readable: Sequence[int]) -> tuple[int, ...]:
    cited = {citation.source for citation in statement.citations}
    return tuple(source for source in readable if source in cited)
