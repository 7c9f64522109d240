"""Templates, and the responses made from them."""

import base64
import functools
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from litestar import Response
from markupsafe import Markup

from groundscore_application.access import Permission
from groundscore_core.run_kinds import RUN_KINDS
from groundscore_core.scoring import metric_table
from groundscore_service.console import charts, formats, marked_answer, marking, rankings
from groundscore_service.console.messages import Language, translate
from groundscore_service.console.relaying import relay, relay_place, relay_reason
from groundscore_service.console.tables import with_headings
from groundscore_service.console.visitors import form_token, language_of
from groundscore_service.context import AnyRequest

Html = Response[str]

_HERE = Path(__file__).parent
_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {"Content-Security-Policy": _POLICY, "Referrer-Policy": "same-origin", "Cache-Control": "no-store"}


class _Macros:
    """A file of macros, compiled when a page first uses one."""

    def __init__(self, environment: jinja2.Environment, name: str) -> None:
        self._environment, self._path = environment, f"parts/{name}.html"

    def __getattr__(self, macro: str) -> Any:
        return getattr(self._environment.get_template(self._path).module, macro)


@functools.cache
def templates(language: Language) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(formats.filters(language))
    environment.filters["with_headings"] = with_headings
    environment.tests["web_address"] = formats.is_web_address
    environment.globals.update(
        {
            name: _Macros(environment, name)
            for name in ("ui", "draw", "scores", "compared", "signing", "gating", "timeline", "lists")
        },
        run_kinds=RUN_KINDS,
        t=functools.partial(translate, language),
        relay=functools.partial(relay, language),
        relay_place=functools.partial(relay_place, language),
        relay_reason=functools.partial(relay_reason, language),
        language=language,
        url=formats.with_query,
        asset=_asset_path,
        charts=charts,
        marking=marking,
        metric_table=metric_table,
        marked_answer=marked_answer,
        verdicts=_Macros(environment, "verdicts"),
        rankings=rankings,
    )
    return environment


@functools.cache
def assets() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (_HERE / "static").iterdir()}


@functools.cache
def _asset_path(name: str) -> str:
    return f"/console/static/{name}?v={hashlib.sha256(assets()[name]).hexdigest()[:12]}"


def render(request: AnyRequest, template: str, /, status: int = 200, **values: Any) -> Html:
    caller = request.state.get("caller")
    visit = {
        "me": caller,
        "may": {permission.name.lower(): bool(caller and caller.may(permission)) for permission in Permission},
        "project": request.state.get("project"),
        "alerting": request.state.get("alerting", []),
        "here": f"{request.url.path}?{request.url.query}".rstrip("?") if request.method == "GET" else "/console",
        "token": Markup('<input type="hidden" name="token" value="{}">').format(form_token(request)),
    }
    page = templates(language_of(request)).get_template(template).render(visit | values)
    return Response(page, status_code=status, media_type="text/html", headers=HEADERS)


def render_alone(language: Language, template: str, record_id: str, /, **values: Any) -> str:
    """A page that holds its own styles, and whose policy lets it load or run nothing. Each sheet bears the id."""
    styles = b"".join(assets()[name] for name in ("base.css", "scores.css", "print.css", "vendors.css"))
    styles += b'@page { @bottom-left { content: "%s"; } }' % record_id.encode()
    digest = base64.b64encode(hashlib.sha256(styles).digest()).decode()
    return templates(language).get_template(template).render(values, styles=Markup(styles.decode()), digest=digest)


def go_to(path: str, /, **query: object) -> Html:
    headers = HEADERS | {"Location": formats.with_query(path, **query)}
    return Response("", status_code=303, media_type="text/html", headers=headers)


def attachment(content: str, name: str, media_type: str) -> Response[bytes]:
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Cache-Control": "no-store"}
    return Response(content.encode(), media_type=media_type, headers=headers)
