"""An OTLP/HTTP receiver, which feeds monitors the answers in traces."""

import msgspec
from google.rpc.status_pb2 import Status
from litestar import Response, post
from litestar.exceptions import HTTPException
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from groundscore_core.traces import otlp
from groundscore_schemas.errors import UnsupportedMedia
from groundscore_schemas.messages import coded
from groundscore_schemas.traces import OtlpError, TraceExport, TraceReceipt
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Who
from groundscore_service.problems import problem_response
from groundscore_store.access import Permission
from groundscore_store.threads import off_loop
from groundscore_store.traces.receiving import read_export, receive

_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_READERS = {_JSON: otlp.read_json, _PROTOBUF: otlp.read_protobuf}
_ERRORS = dict.fromkeys((400, 401, 403, 404, 413, 415, 429, 503), OtlpError)
_EXAMPLE = {
    "resourceSpans": [
        {
            "resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "support-bot"}}]},
            "scopeSpans": [{"spans": [{"traceId": "5b8efff798038103d269b633813fc60c", "spanId": "eee19b7ec3c1b174"}]}],
        }
    ]
}


def _error_response(request: AnyRequest, error: Exception) -> Response[bytes]:
    """OTLP asks for a google.rpc.Status in the request's own encoding, where other routes give a problem."""
    problem = problem_response(request, error)
    if request.content_type[0].lower() == _PROTOBUF:
        media_type, body = _PROTOBUF, Status(message=problem.content.detail).SerializeToString()
    else:
        media_type, body = _JSON, msgspec.json.encode(OtlpError(problem.content.detail))
    return Response(body, status_code=problem.status_code, media_type=media_type, headers=problem.headers)


@post(
    "/v1/traces",
    status_code=200,
    exception_handlers={Exception: _error_response, HTTPException: _error_response},
    opt=needs(Permission.SUBMIT, body=TraceExport, example=_EXAMPLE, responses={200: TraceReceipt, **_ERRORS}),
)
async def export_traces(request: AnyRequest, services: App, caller: Who) -> Response[bytes]:
    """Send traces to monitors.

    This is OTLP/HTTP, so the body may also be `application/x-protobuf`, and is then answered in that. A trace goes to
    the monitor named by its `service.name`. Spans may come late, twice and in any order.
    """
    media_type = request.content_type[0].lower()
    if media_type not in _READERS:
        message = coded(
            "unsupported_content_type",
            "Send OTLP with the Content-Type {protobuf} or {json}.",
            protobuf=_PROTOBUF,
            json=_JSON,
        )
        raise UnsupportedMedia(message)
    body = await read_body(request)
    export = await off_loop(len(body), lambda: read_export(_READERS[media_type](body)))
    receipt = await receive(services.db, services.settings, caller, export)
    return Response(
        _protobuf(receipt) if media_type == _PROTOBUF else msgspec.json.encode(receipt), media_type=media_type
    )


def _protobuf(receipt: TraceReceipt) -> bytes:
    response = ExportTraceServiceResponse()
    if receipt.partial_success:
        response.partial_success.rejected_spans = int(receipt.partial_success.rejected_spans)
        response.partial_success.error_message = receipt.partial_success.error_message
    return bytes(response.SerializeToString())
