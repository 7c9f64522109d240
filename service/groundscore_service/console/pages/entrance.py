"""Signing in and out, the choice of language, and static files."""

import mimetypes

from litestar import Response
from litestar.params import FromPath

from groundscore_application import sessions
from groundscore_application.access import Permission
from groundscore_schemas.errors import NotFound, Unauthenticated
from groundscore_schemas.messages import coded
from groundscore_service.console.messages import LANGUAGES
from groundscore_service.console.rendering import Html, assets, go_to, render
from groundscore_service.console.routing import action, form_of, page, query_of
from groundscore_service.console.visitors import LANGUAGE_COOKIE, SESSION_COOKIE, cookie, own_page
from groundscore_service.context import AnyRequest, Db, Who

_YEAR = 365 * 86_400


@page("/", None)
async def console_root() -> Html:
    return go_to("/console")


@page("/console", Permission.VIEW)
async def console_home(caller: Who) -> Html:
    return go_to("/console/runs" if caller.may(Permission.INSPECT) else "/console/samples")


@page("/console/sign-in", None)
async def console_sign_in_page(request: AnyRequest, db: Db) -> Html:
    if not (link := query_of(request).get("link")):
        return render(request, "sign_in.html", refusal=None, then="/console")
    try:
        return _signed_in(request, await sessions.begin_with_link(db, link), "/console")
    except Unauthenticated:
        return render(request, "sign_in.html", status=401, refusal="link", then="/console")


@action("/console/sign-in", None)
async def console_sign_in(request: AnyRequest, db: Db) -> Html:
    form = form_of(request)
    then = own_page(form.get("then"))
    try:
        return _signed_in(request, await sessions.begin_with_key(db, form.get("key")), then)
    except Unauthenticated:
        return render(request, "sign_in.html", status=401, refusal="key", then=then)


@action("/console/sign-out", Permission.VIEW)
async def console_sign_out(request: AnyRequest, db: Db) -> Html:
    await sessions.end_session(db, request.cookies.get(SESSION_COOKIE, ""))
    response = go_to("/console/sign-in")
    response.set_cookie(cookie(request, SESSION_COOKIE, "", 0))
    return response


@page("/console/language", None)
async def console_language(request: AnyRequest) -> Html:
    query = query_of(request)
    response = go_to(own_page(query.get("then")))
    if query.get("to") in LANGUAGES:
        response.set_cookie(cookie(request, LANGUAGE_COOKIE, query.get("to"), _YEAR))
    return response


@page("/console/static/{name:str}", None)
async def console_static(name: FromPath[str]) -> Response[bytes]:
    if name not in assets():
        raise NotFound(coded("no_static_file", "There is no such file."))
    # Pages ask for each file under a hash of its content.
    headers = {"Cache-Control": f"public, max-age={_YEAR}, immutable"}
    return Response(assets()[name], media_type=mimetypes.guess_type(name)[0], headers=headers)


def _signed_in(request: AnyRequest, secret: str, then: str) -> Html:
    response = go_to(then)
    response.set_cookie(cookie(request, SESSION_COOKIE, secret))
    return response
