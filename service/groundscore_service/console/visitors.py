"""Who is visiting the console, in which language, and whether a form is their own."""

import hashlib
import hmac
import re

from litestar.datastructures import Cookie

from groundscore_application.access import Caller
from groundscore_application.backend import Backend
from groundscore_application.keys import get_project
from groundscore_application.monitors.records import alerting_monitors
from groundscore_application.sessions import caller_of
from groundscore_schemas.errors import Forbidden
from groundscore_schemas.messages import coded
from groundscore_service.auth import Incoming, bearer
from groundscore_service.console.messages import Language

SESSION_COOKIE = "groundscore_session"
LANGUAGE_COOKIE = "groundscore_language"

_KNOWN_LANGUAGE = re.compile(r"(?:^|,)\s*(en|zh)\b", re.IGNORECASE)
_OWN_PAGE = re.compile(r"/(?:console|docs)(?:[/?][!-~]*)?")


async def visitor(connection: Incoming, backend: Backend) -> Caller:
    """Identify the caller by the session's cookie or, for a script, by a key sent as to the API."""
    if _sends_key(connection):
        caller = await bearer(connection, backend)
    else:
        caller = await caller_of(backend.db, connection.cookies.get(SESSION_COOKIE, ""))
    connection.state.project = await get_project(backend.db, caller.project_id)
    connection.state.alerting = await alerting_monitors(backend.db, caller.project_id)
    return caller


def language_of(connection: Incoming) -> Language:
    wanted = f"{connection.cookies.get(LANGUAGE_COOKIE, '')},{connection.headers.get('accept-language', '')}"
    found = _KNOWN_LANGUAGE.search(wanted)
    return "zh" if found and found[1].lower() == "zh" else "en"


def form_token(connection: Incoming) -> str:
    """The token that a form must carry. Only this session's pages know it, and it doesn't reveal the session."""
    return hmac.new(connection.cookies.get(SESSION_COOKIE, "").encode(), b"form", hashlib.sha256).hexdigest()


def check_origin(connection: Incoming) -> None:
    """Refuse a form from another origin.

    This also guards the sign-in form, which has no session to make a token from.
    """
    headers = connection.headers
    if site := headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    else:
        # Browsers send that header only over HTTPS or to localhost.
        is_own = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not is_own:
        raise Forbidden(coded("foreign_form", "This form was sent from another site, so it was refused."))


def check_token(connection: Incoming, token: str) -> None:
    # A browser never adds a bearer key by itself, so another site cannot borrow one.
    if not _sends_key(connection) and not hmac.compare_digest(token.encode(), form_token(connection).encode()):
        raise Forbidden(coded("stale_form", "This form is from an earlier session. Reload the page, and try again."))


def cookie(connection: Incoming, name: str, value: str, seconds: int | None = None) -> Cookie:
    is_https = "https" in (connection.url.scheme, connection.headers.get("x-forwarded-proto"))
    return Cookie(name, value=value, max_age=seconds, httponly=True, samesite="lax", secure=is_https)


def own_page(path: str | None) -> str:
    """Where to go next, if that is one of our pages."""
    return path if path and _OWN_PAGE.fullmatch(path) else "/console"


def _sends_key(connection: Incoming) -> bool:
    return connection.headers.get("authorization", "").lower().startswith("bearer ")
