from http import HTTPStatus
from typing import Any

from litestar import Response

from groundscore_service.console.rendering import render
from groundscore_service.context import AnyRequest
from groundscore_service.problems import problem_response


def error_response(request: AnyRequest, error: Exception) -> Response[Any]:
    """The API's problem or, on the console's paths, a page that says the same."""
    response = problem_response(request, error)
    if not f"{request.url.path}/".startswith("/console/"):
        return response
    problem = response.content
    if problem.status == HTTPStatus.UNAUTHORIZED:
        shown = render(request, "sign_in.html", status=problem.status, refusal=None, then=None)
    else:
        shown = render(request, "problem.html", status=problem.status, problem=problem)
    shown.headers.update(response.headers)
    return shown
