"""The request that gives an answer's scores to each kind of destination. Sending one twice adds nothing new."""

import uuid
from collections.abc import Callable
from typing import Literal, NamedTuple

import msgspec
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue

from groundscore_core.traces.scores import TraceScores

DestinationKind = Literal["otel", "phoenix", "langfuse"]


class ScoreFormat(NamedTuple):
    """How one kind of destination takes scores.

    `final` has the statuses after which the same request must not be sent again.
    """

    path: str
    content_type: str
    encode: Callable[[TraceScores], bytes]
    final: frozenset[int]


def _evaluation_events(sent: TraceScores) -> bytes:
    request = ExportLogsServiceRequest()
    logs = request.resource_logs.add()
    logs.resource.attributes.extend(_attributes({"service.name": "groundscore"}))
    scope = logs.scope_logs.add()
    scope.scope.name = "groundscore"
    for score in sent.scores:
        attributes: dict[str, str | float] = {
            "gen_ai.evaluation.name": score.name,
            "gen_ai.evaluation.score.value": score.value,
            "gen_ai.evaluation.score.label": score.label,
            "gen_ai.evaluation.explanation": score.explanation,
            "log.record.uid": _score_id(sent, score.name),
            **{f"groundscore.{name}": value for name, value in _origin(sent).items()},
        }
        scope.log_records.add(
            event_name="gen_ai.evaluation.result",
            time_unix_nano=round(sent.at.timestamp() * 1e6) * 1_000,
            trace_id=bytes.fromhex(sent.trace_id),
            span_id=bytes.fromhex(sent.span_id),
            attributes=_attributes(attributes),
        )
    return bytes(request.SerializeToString())


def _phoenix_annotations(sent: TraceScores) -> bytes:
    annotations = [
        {
            "span_id": sent.span_id,
            "name": score.name,
            "annotator_kind": "LLM" if sent.judged_by_llm else "CODE",
            "result": {"label": score.label, "score": score.value, "explanation": score.explanation},
            "metadata": _origin(sent),
            "identifier": f"groundscore:{sent.monitor}",
        }
        for score in sent.scores
    ]
    return msgspec.json.encode({"data": annotations})


def _langfuse_scores(sent: TraceScores) -> bytes:
    scores = [
        {
            "id": _score_id(sent, score.name),
            "timestamp": sent.at,
            "traceId": sent.trace_id,
            "observationId": sent.span_id,
            "name": score.name,
            "value": score.value,
            "dataType": "NUMERIC",
            "comment": score.explanation,
            "metadata": _origin(sent),
            **({"environment": sent.environment} if sent.environment else {}),
        }
        for score in sent.scores
    ]
    return msgspec.json.encode(scores)


def _origin(sent: TraceScores) -> dict[str, str]:
    return {"monitor": sent.monitor, "run": sent.run_id, "judge_version": sent.judge_version_id}


def _score_id(sent: TraceScores, name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{sent.run_id}/{sent.trace_id}/{name}"))


def _attributes(values: dict[str, str | float]) -> list[KeyValue]:
    return [
        KeyValue(key=key, value=AnyValue(string_value=each) if isinstance(each, str) else AnyValue(double_value=each))
        for key, each in values.items()
    ]


_JSON = "application/json"
FORMATS: dict[DestinationKind, ScoreFormat] = {
    # OTLP lists the statuses that may be retried.
    "otel": ScoreFormat(
        "/v1/logs", "application/x-protobuf", _evaluation_events, frozenset(range(600)) - {429, 502, 503, 504}
    ),
    # With `sync`, Phoenix answers 404 while it lacks the span. Without, it would accept the scores and drop them.
    "phoenix": ScoreFormat("/v1/span_annotations?sync=true", _JSON, _phoenix_annotations, frozenset({400, 410, 422})),
    "langfuse": ScoreFormat("/api/public/scores", _JSON, _langfuse_scores, frozenset({207, 400, 410, 422})),
}
