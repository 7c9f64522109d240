"""The one place where errors become HTTP responses (RFC 9457)."""

from http import HTTPStatus

import asyncpg
from litestar import Response
from litestar.exceptions import HTTPException, ValidationException

from groundscore_application import database
from groundscore_application.error_logging import log_failure
from groundscore_application.scheduling import queue
from groundscore_core.strict_json import bad_value
from groundscore_schemas.errors import Fault, GroundscoreError, Overloaded, Problem
from groundscore_schemas.messages import Message, coded
from groundscore_service.context import AnyRequest

MEDIA_TYPE = "application/problem+json"


def problem_response(request: AnyRequest, error: Exception) -> Response[Problem]:
    problem = problem_of(request, error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if problem.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    if problem.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        headers["Retry-After"] = str(error.retry_after if isinstance(error, Overloaded) else 1)
    return Response(problem, status_code=problem.status, media_type=MEDIA_TYPE, headers=headers)


def problem_of(request: AnyRequest, error: Exception) -> Problem:
    status, message, faults = _explain(error)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        log_failure(f"Request {request.state.request_id}", error)
    title, request_id = HTTPStatus(status).phrase, request.state.request_id
    return Problem("about:blank", title, status, message.text, request_id, faults, message.code, message.values)


def _explain(error: Exception) -> tuple[int, Message, list[Fault]]:
    if isinstance(error, GroundscoreError):
        return error.status, error.message, error.faults
    if isinstance(error, ValidationException):
        listed = error.extra if isinstance(error.extra, list) else []
        faults = [Fault.of(str(each.get("key", "")), bad_value(each["message"])) for each in listed]
        detail = "; ".join(f"{fault.location}: {fault.message}" for fault in faults) or error.detail
        return 422, coded("bad_parameter", "{cause}", cause=detail), faults
    if isinstance(error, HTTPException) and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        return error.status_code, _refused_by_framework(error), []
    if isinstance(error, asyncpg.CharacterNotInRepertoireError):
        message = coded(
            "nul_in_name", "An id, name or filter holds a NUL character, which only an item's own fields may."
        )
        return 422, message, []
    if isinstance(error, (*database.OUTAGES, *queue.OUTAGES)):
        cause = database.why_unavailable(error) or coded(
            "database_or_queue_unavailable", "The database or the queue is unavailable."
        )
        return 503, coded("unavailable", "{cause} Try again, with the same Idempotency-Key if any.", cause=cause), []
    return 500, coded("internal_error", "The service failed. Its log has the details, under this request's id."), []


def _refused_by_framework(error: HTTPException) -> Message:
    if error.status_code == HTTPStatus.NOT_FOUND:
        return coded("no_route", "Not Found")
    if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        return coded("method_not_allowed", "Method Not Allowed")
    return coded("http_error", "{cause}", cause=error.detail)
