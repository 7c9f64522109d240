"""Small traces, shaped as each instrumentation package writes them."""

import base64
import json
import uuid

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

QUESTION = "When does the ferry leave?"
FERRY, FARE = TEXTS = ["The marmot ferry leaves every hour.", 'A ticket costs 12 euros.\nThe "family rule" 适用.']
ANSWER = "The marmot ferry leaves every hour [1]. Dogs need a passport [2]."
ROOT, SEARCH, MODEL = "00000000000000a1", "00000000000000b2", "00000000000000c3"


def numbered(texts):
    return "Cite like [1].\n\n" + "\n\n".join(f"[{number}] {text}" for number, text in enumerate(texts, 1))


def langchain_documents(texts):
    return [{"id": None, "metadata": {"secret": "walrus"}, "page_content": text, "type": "Document"} for text in texts]


def parts(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def openinference(texts, prompt, answer):
    search = {"openinference.span.kind": "RETRIEVER", "input.value": QUESTION}
    for at, text in enumerate(texts):
        search[f"retrieval.documents.{at}.document.content"] = text
        search[f"retrieval.documents.{at}.document.metadata"] = '{"secret": "walrus"}'
    model = {"openinference.span.kind": "LLM", "llm.invocation_parameters": '{"user": "walrus"}'}
    for name, role, text in (
        ("input_messages.0", "system", prompt),
        ("input_messages.1", "user", QUESTION),
        ("output_messages.0", "assistant", answer),
    ):
        model |= {f"llm.{name}.message.role": role, f"llm.{name}.message.content": text}
    return search, model, {"openinference.span.kind": "CHAIN", "input.value": QUESTION, "output.value": answer}


def gen_ai(texts, prompt, answer):
    documents = json.dumps([{"id": None, "score": None} for _ in texts])
    model = {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps([parts("system", prompt), parts("user", QUESTION)]),
        "gen_ai.output.messages": json.dumps([parts("assistant", answer) | {"finish_reason": "stop"}]),
    }
    search = {"gen_ai.retrieval.query.text": QUESTION, "gen_ai.retrieval.documents": documents}
    return search | {"gen_ai.operation.name": "retrieval"}, model, {"gen_ai.operation.name": "invoke_workflow"}


def openllmetry(texts, prompt, answer):
    def entity(kind, operation, given, returned):
        values = {"traceloop.entity.input": json.dumps(given), "traceloop.entity.output": json.dumps(returned)}
        return values | {"traceloop.span.kind": kind, "gen_ai.operation.name": operation}

    model = gen_ai(texts, prompt, answer)[1] | {
        "gen_ai.system_instructions": json.dumps([{"type": "text", "content": prompt}]),
        "gen_ai.input.messages": json.dumps([parts("user", QUESTION)]),
    }
    return (
        entity("task", "vector_db_retrieve", {"query": QUESTION}, {"documents": langchain_documents(texts)}),
        model,
        entity("workflow", "invoke_agent", {"inputs": QUESTION, "kwargs": {"name": "chain"}}, {"outputs": answer}),
    )


def langfuse(texts, prompt, answer):
    def observation(kind, given, returned):
        values = {"type": kind, "input": given, "output": returned}
        return {f"langfuse.observation.{name}": each for name, each in values.items()} | {"langfuse.environment": "eu"}

    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": QUESTION}]
    return (
        observation("retriever", QUESTION, json.dumps(langchain_documents(texts))),
        observation("generation", json.dumps(messages), json.dumps({"role": "assistant", "content": answer})),
        observation("chain", QUESTION, answer),
    )


CONVENTIONS = (openinference, gen_ai, openllmetry, langfuse)


def any_value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(each) for each in value]}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    name = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}.get(type(value))
    return {name: str(value) if name == "intValue" else value} if name else {}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def span(trace_id, span_id, start, attributes):
    parent = {} if span_id == ROOT else {"parentSpanId": ROOT}
    ids = {"traceId": trace_id, "spanId": span_id, **parent}
    return ids | {"name": "step", "kind": 1, "startTimeUnixNano": str(start), "attributes": pairs(attributes)}


def trace(convention=openinference, texts=TEXTS, prompt=None, answer=ANSWER, tags=None):
    """The spans of the search, the model call and the root, which is the order in which they end."""
    search, model, root = convention(texts, numbered(texts) if prompt is None else prompt, answer)
    trace_id, tagged = uuid.uuid4().hex, {f"groundscore.tag.{name}": value for name, value in (tags or {}).items()}
    return [span(trace_id, SEARCH, 2, search | tagged), span(trace_id, MODEL, 3, model), span(trace_id, ROOT, 1, root)]


def export(spans, service="bot"):
    resource = {"attributes": pairs({"service.name": service})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"scope": {"name": "test"}, "spans": spans}]}]}


def protobuf(request):
    """OTLP's JSON has its ids in hex, where protobuf's own has base64."""
    request = json.loads(json.dumps(request))
    for each in (span for group in request["resourceSpans"] for span in group["scopeSpans"][0]["spans"]):
        for name in each.keys() & {"traceId", "spanId", "parentSpanId"}:
            each[name] = base64.b64encode(bytes.fromhex(each[name])).decode()
    return ParseDict(request, ExportTraceServiceRequest()).SerializeToString()
