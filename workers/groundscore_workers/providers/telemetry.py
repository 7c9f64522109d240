"""Spans and metrics of provider calls, named as OpenTelemetry's GenAI conventions do. They hold no user text."""

from opentelemetry import metrics, trace

from groundscore_application.spend.records import Call

_CONVENTIONAL_NAMES = {"azure": "azure.ai.openai", "gemini": "gcp.gemini"}

tracer = trace.get_tracer("groundscore.providers")
_meter = metrics.get_meter("groundscore.providers")
_duration = _meter.create_histogram("gen_ai.client.operation.duration", "s", "How long each attempt took.")
_tokens = _meter.create_histogram("gen_ai.client.token.usage", "{token}", "The tokens of each attempt.")
_spend = _meter.create_counter("groundscore.provider.spend", "USD", "What attempts with a known price cost.")


def observe(span: trace.Span, operation: str, profile: str, model: str, call: Call) -> None:
    labels = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": _CONVENTIONAL_NAMES.get(profile, profile),
        "gen_ai.request.model": model,
        "gen_ai.response.model": call.model,
        "groundscore.provider": call.provider,
    }
    if call.outcome != "ok":
        labels["error.type"] = call.outcome
        span.set_status(trace.StatusCode.ERROR)
    span.set_attributes(labels)
    _duration.record(call.milliseconds / 1000, labels)
    if call.usage:
        for kind, tokens in (("input", call.usage.input), ("output", call.usage.output)):
            span.set_attribute(f"gen_ai.usage.{kind}_tokens", tokens)
            _tokens.record(tokens, labels | {"gen_ai.token.type": kind})
    if call.usd:
        _spend.add(float(call.usd), labels)
