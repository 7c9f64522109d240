"""Trying one pasted answer, by the inline check."""

import asyncio
from collections.abc import Iterator
from typing import Any, NamedTuple

from groundscore_application.access import Permission
from groundscore_application.checks.checking import check_answer
from groundscore_application.runs.numbering import reading_for
from groundscore_core.files.rows import Row
from groundscore_core.intake import Batch, admit
from groundscore_core.shapes.items import shape_fields
from groundscore_schemas import limits
from groundscore_schemas.checks import CheckOptions
from groundscore_schemas.common import Span
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import Item, Source
from groundscore_schemas.messages import coded
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.results import StatementResult
from groundscore_service.console.judge_choice import chosen_judge, judge_choice
from groundscore_service.console.rendering import Html, render
from groundscore_service.console.routing import Form, action, form_of, page
from groundscore_service.context import AnyRequest, App, Db, Who

_SOURCE_BOXES = 2
# The characters shown on each side of the evidence.
_AROUND = 90


class Excerpt(NamedTuple):
    """A stretch of a source. `evidence` are ranges of `text`, the first of which begins at `start` in the whole."""

    position: int
    start: int
    text: str
    evidence: list[Span]


@page("/console/try", Permission.SUBMIT)
async def console_try_page(request: AnyRequest, db: Db, caller: Who) -> Html:
    return render(request, "try.html", judges=await judge_choice(db, caller), pasted=_pasted(Form({})), result=None)


@action("/console/try", Permission.SUBMIT)
async def console_try(request: AnyRequest, services: App, caller: Who) -> Html:
    form = form_of(request)
    pasted, options = _pasted(form), form.to(CheckOptions, judge=chosen_judge(form), monitor=None)
    batch = await asyncio.to_thread(_batch, pasted)
    result = await check_answer(services, services.check_sender, caller, options, batch)
    (item,) = batch.items
    return await asyncio.to_thread(
        render,
        request,
        "try.html",
        judges=await judge_choice(services.db, caller),
        pasted=pasted,
        result=result,
        item=item,
        reading=(await reading_for([item], options.reading or ReadingOptions()))[0],
        excerpts=[list(_excerpts(item, statement)) for statement in result.statements],
    )


def _pasted(form: Form) -> dict[str, str]:
    """The form's boxes. A blank source keeps its place, so that `[3]` still means the third."""
    last = max((n for n in range(1, limits.ITEM_SOURCES + 1) if form.get(f"source_{n}")), default=0)
    names = ["question", "answer", *(f"source_{n}" for n in range(1, max(last, _SOURCE_BOXES) + 1))]
    return {name: form.get(name).replace("\r\n", "\n") for name in names}


def _batch(pasted: dict[str, str]) -> Batch:
    """The pasted answer as a batch of one.

    It is read as a spreadsheet's row is, so the first box alone may hold all the sources, numbered or as JSON.
    """
    if not pasted["answer"]:
        raise Invalid(coded("no_answer_pasted", "Paste an answer to check."))
    fields: dict[str, Any] = dict(pasted)
    if not any(text for name, text in pasted.items() if name not in ("question", "answer", "source_1")):
        fields["sources"] = fields.pop("source_1")
    row = Row("", fields, tabular=True)
    shape_fields(row)
    batch = admit([row.fields], locate=lambda _, path: row.where(path))
    batch.warnings += row.warnings
    return batch


def _excerpts(item: Item, statement: StatementResult) -> Iterator[Excerpt]:
    spans = {(span.source, span.start, span.end) for span in statement.evidence}
    for citation in statement.citations:
        if citation.source is not None:
            spans |= {(citation.source, span.start, span.end) for span in citation.evidence}
    neighbours: list[tuple[int, list[Span]]] = []
    for position, start, end in sorted(spans):
        if not neighbours or neighbours[-1][0] != position or start > neighbours[-1][1][-1].end + 2 * _AROUND:
            neighbours.append((position, []))
        neighbours[-1][1].append(Span(start, end))
    return (_excerpt(position, item.sources[position], group) for position, group in neighbours)


def _excerpt(position: int, source: Source, spans: list[Span]) -> Excerpt:
    whole, first, last = source.text or "", max(0, spans[0].start - _AROUND), max(each.end for each in spans) + _AROUND
    before, after = "…" * (first > 0), "…" * (last < len(whole))
    shift = len(before) - first
    evidence = [Span(each.start + shift, each.end + shift) for each in spans]
    return Excerpt(position, spans[0].start, before + whole[first:last] + after, evidence)
