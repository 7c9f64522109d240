"""An OTLP/HTTP receiver, which feeds monitors the answers in traces."""

import msgspec
from google.rpc.status_pb2 import Status
from litestar import Response, post
from litestar.exceptions import HTTPException
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from groundscore_application.access import Permission
from groundscore_application.threads import off_loop
from groundscore_application.traces.receiving import read_export, receive
from groundscore_core.traces import otlp
from groundscore_schemas.errors import UnsupportedMedia
from groundscore_schemas.messages import coded
from groundscore_schemas.traces import OtlpError, TraceExport, TraceReceipt
from groundscore_service.auth import needs
from groundscore_service.bodies import read_body
from groundscore_service.context import AnyRequest, App, Who
from groundscore_service.problems import problem_response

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

    An item's id is its trace's. Its answer is the model call whose reply the pipeline returned. If that is not
    recorded, it is the last reply after retrieval, passing over tool calls, calls that were not shown the documents,
    and calls that grade an earlier reply. Failing that, it is the pipeline's output. The question is the pipeline's
    input, the user's last message or the retriever's query, in that order.

    The sources are the retrieved documents in that call's prompt, in the prompt's order and under its numbers, followed
    by the results of an agent's other tools. If the prompt shows none, they are the reranker's or else the retriever's.
    A document counts whole even if the prompt shows only its start. The GenAI package records no document text, so its
    sources are the prompt's numbered passages, its variable `context` or the results of tools. Messages in log events
    are not read. To score answers that were made from no documents, post them to the monitor with `sources: []`.

    A trace is scored once, and its id is remembered for 7 days. An unusable trace is counted at once, but a late span
    can complete it for `GROUNDSCORE_TRACE_WAIT_SECONDS`. A root span that follows no convention is dropped if it comes
    first, so health checks store nothing. Set `groundscore.monitor` in every service that takes part in a trace. Only
    questions, documents, prompts and replies wait in the database. They are deleted when the trace is joined or given
    up, even under a legal hold, and a backup includes them.

    The reply is 200 with a `partial_success` for spans that had no monitor or no valid ids, and 404 if no span had a
    monitor. It is 400 or 415 if the body is not OTLP. It is 413 over 64 MB, 20,000 spans or 2,000,000 values, or if a
    span in protobuf is over 16 MB. After 429 or 503, retry. Errors are a `google.rpc.Status`, as OTLP asks.

    A monitor's `scores_to` get `faithfulness`, `citation_precision`, `citation_recall` and `citation_hallucination` on
    the span that wrote the answer: as span annotations in Phoenix, numeric scores in Langfuse, and
    `gen_ai.evaluation.result` log events in OTLP. Except in Langfuse, each is also labelled `pass` or `fail`. A metric
    with nothing to count is not sent. Scores are retried as webhooks are, and a repeat adds nothing new. A 400, 410 or
    422, or Langfuse's 207, ends the tries, and OTLP is retried only after 429, 502, 503 and 504. Removing a destination
    drops what is pending.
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
