"""A run's answers, and the evidence for each statement."""

import asyncio
from typing import Annotated, TypeAlias

from litestar.params import FromPath, QueryParameter

from groundscore_application.access import Permission
from groundscore_application.database import Pool
from groundscore_application.runs.browsing import ORDERS
from groundscore_application.runs.filters import ItemFilter
from groundscore_application.runs.items import position_of
from groundscore_application.runs.records import get_run
from groundscore_core.strict_json import convert, decode
from groundscore_schemas.errors import NotFound
from groundscore_schemas.messages import coded
from groundscore_schemas.runs import Run
from groundscore_schemas.scorecards import ItemDetail
from groundscore_service.console.answer_list import answer_after, answer_list
from groundscore_service.console.formats import compact
from groundscore_service.console.marking import evidence_in, focus_on, with_the_rest
from groundscore_service.console.rendering import Html, go_to, render
from groundscore_service.console.reports import item_details
from groundscore_service.console.routing import page, query_of
from groundscore_service.context import AnyRequest, Db, Who

Index: TypeAlias = Annotated[int, QueryParameter(ge=0, lt=2**31)]
Choice: TypeAlias = Annotated[int | None, QueryParameter(ge=0)]


@page("/console/runs/{run_id:str}/answers", Permission.INSPECT)
async def console_answers(request: AnyRequest, db: Db, caller: Who, run_id: FromPath[str]) -> Html:
    run, only = await get_run(db, caller.project_id, run_id), _filter(request)
    if item_id := query_of(request).get("id"):
        return go_to(f"/console/runs/{run.id}/answers/{await position_of(db, run.id, item_id)}")
    return render(request, "answers.html", only=_list_parameters(request), **await answer_list(request, db, run, only))


@page("/console/runs/{run_id:str}/answers/{position:int}", Permission.INSPECT)
async def console_evidence(
    request: AnyRequest,
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    position: FromPath[int],
    statement: Choice = None,
    citation: Choice = None,
) -> Html:
    run, only = await get_run(db, caller.project_id, run_id), _filter(request)
    detail = await _answer(request, db, run, position)
    return await asyncio.to_thread(
        render,
        request,
        "evidence.html",
        run=run,
        item=detail.item,
        result=detail.result,
        focus=focus_on(detail.result, statement, citation, only.finding),
        following=await answer_after(request, db, run, only, position),
        only=_list_parameters(request),
    )


@page("/console/runs/{run_id:str}/answers/{position:int}/source", Permission.INSPECT)
async def console_source(
    request: AnyRequest,
    db: Db,
    caller: Who,
    run_id: FromPath[str],
    position: FromPath[int],
    index: Index = 0,
    statement: Choice = None,
    citation: Choice = None,
) -> Html:
    """A whole source. The evidence of the chosen statement or citation is highlighted, or else all that it holds."""
    run = await get_run(db, caller.project_id, run_id)
    detail = await _answer(request, db, run, position)
    if detail.item is None or index >= len(detail.item.sources):
        raise NotFound(coded("no_source", "There is no such source, or its text was erased."))
    result = detail.result
    every = evidence_in(result.statements, index)
    focus = None if statement is None else focus_on(result, statement, citation, None)
    chosen = sorted(focus.passages.get(index, []), key=lambda span: span.start) if focus else every
    return render(
        request,
        "source.html",
        run=run,
        result=result,
        source=detail.item.sources[index],
        focus=focus,
        chosen=chosen,
        ranges=with_the_rest(chosen, every) if focus else every,
        only=_list_parameters(request),
    )


async def _answer(request: AnyRequest, db: Pool, run: Run, position: int) -> ItemDetail:
    if not 0 <= position < run.counts.items:
        raise NotFound(coded("no_answer", "This run has no answer with that number."))
    (detail,) = await item_details(db, run, [position])
    return detail


def _filter(request: AnyRequest) -> ItemFilter:
    """The filter that was asked for. Tags travel as a JSON object, since a name or a value may hold `=`."""
    query = query_of(request)
    chosen = {"finding": query.get("finding") or None, "tags": decode((query.get("tags") or "{}").encode(), object)}
    return convert(chosen, ItemFilter)


def _list_parameters(request: AnyRequest) -> dict[str, object]:
    """What an answer's links pass on, so that Next and the way back keep to the list that it was opened from."""
    only, query = _filter(request), query_of(request)
    return {
        "finding": only.finding,
        "tags": compact(only.tags) if only.tags else None,
        "search": query.get("search"),
        "sort": "" if query.get("sort") == ORDERS.default else query.get("sort"),
    }
