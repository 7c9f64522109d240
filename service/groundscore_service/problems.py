"""The one place where errors become HTTP responses (RFC 9457)."""

from http import HTTPStatus

import asyncpg
from litestar import Response
from litestar.exceptions import HTTPException, ValidationException

from groundscore_schemas.errors import Fault, GroundscoreError, Overloaded, Problem
from groundscore_service.context import AnyRequest
from groundscore_store import database, queue
from groundscore_store.duties import log_failure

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
    status, detail, faults = _explain(error)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        log_failure(f"Request {request.state.request_id}", error)
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail, request.state.request_id, faults)


def _explain(error: Exception) -> tuple[int, str, list[Fault]]:
    if isinstance(error, GroundscoreError):
        return error.status, error.detail, error.faults
    if isinstance(error, ValidationException):
        listed = error.extra if isinstance(error.extra, list) else []
        faults = [Fault(str(each.get("key", "")), each["message"]) for each in listed]
        return 422, "; ".join(f"{fault.location}: {fault.message}" for fault in faults) or error.detail, faults
    if isinstance(error, HTTPException) and error.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
        return error.status_code, error.detail, []
    if isinstance(error, asyncpg.CharacterNotInRepertoireError):
        return 422, "An id, name or filter holds a NUL character, which only an item's own fields may.", []
    if isinstance(error, (*database.OUTAGES, *queue.OUTAGES)):
        cause = database.why_unavailable(error) or "The database or the queue is unavailable."
        return 503, f"{cause} Try again, with the same Idempotency-Key if any.", []
    return 500, "The service failed. Its log has the details, under this request's id.", []
