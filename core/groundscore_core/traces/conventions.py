"""Reads a span under OpenInference, OpenTelemetry GenAI, OpenLLMetry or Langfuse, and keeps only what scoring needs."""

import re
from collections.abc import Callable
from typing import Any

from groundscore_core.intake import tags_as_text
from groundscore_core.traces.spans import Step, StepKind, TraceSpan
from groundscore_core.traces.values import answer_of, documents_of, parsed, prompt_of, question_of
from groundscore_schemas.errors import Invalid

Attributes = dict[str, Any]
# A span's kind, and the values of its input and its output.
SpanContent = tuple[StepKind, Any, Any]

_TAG = "groundscore.tag."
_HIDDEN = "__REDACTED__"
_ENVIRONMENT = re.compile(r"[\w-]{1,40}")
_MODEL_OPERATIONS = ("chat", "text_completion", "completion", "generate_content")


def monitor_of(span: TraceSpan) -> str:
    return str(span.resource.get("groundscore.monitor") or span.resource.get("service.name") or "")


def step_of(span: TraceSpan) -> Step | None:
    """What scoring needs of a span, or None if it needs nothing."""
    attributes = {name: value for name, value in span.attributes.items() if value != _HIDDEN}
    is_root = span.is_root or attributes.get("langfuse.internal.is_app_root") is True
    step = Step(span.span_id, "other", span.start, is_root, span.failed, tags=_tags(attributes))
    content = next(filter(None, (read(attributes, is_root) for read in _CONVENTIONS)), None)
    if content is None:
        return step if is_root or step.tags else None
    step.kind, sent, returned = content
    step.tags = _tags(span.resource) | step.tags
    environment = attributes.get("langfuse.environment") or span.resource.get("langfuse.environment")
    step.environment = environment if isinstance(environment, str) and _ENVIRONMENT.fullmatch(environment) else None
    try:
        _fill(step, sent, returned, attributes)
    except (ValueError, RecursionError, Invalid):
        step.unreadable = step.kind != "pipeline"
    return step


def is_bare(step: Step) -> bool:
    """Whether a step says no more than that its trace has ended."""
    return step.kind == "other" and not step.tags


def _fill(step: Step, sent: Any, returned: Any, attributes: Attributes) -> None:
    if step.kind == "pipeline":
        step.question, step.answer = question_of(sent), _whole_answer(returned)
    elif step.kind == "model":
        instructions = parsed(attributes.get("gen_ai.system_instructions"))
        system = prompt_of([{"role": "system", "content": instructions}] if instructions else [])
        step.prompt, step.answer = system + prompt_of(sent), _whole_answer(returned)
        # LangChain's usual names for the variables of a prompt.
        context = attributes.get("gen_ai.prompt.variable.context")
        step.context = context if isinstance(context, str) else None
        step.question = question_of(attributes.get("gen_ai.prompt.variable.question"))
    else:
        step.question, step.documents = question_of(sent), documents_of(returned)


def _whole_answer(value: Any) -> str | None:
    """The answer in a value. Raises ValueError for JSON that was cut short, which must not be scored as text."""
    if isinstance(read := parsed(value), str) and read.startswith(('{"', '[{"')):
        raise ValueError("The JSON was cut short.")
    return answer_of(read)


def _openinference(attributes: Attributes, is_root: bool) -> SpanContent | None:
    sent, returned = attributes.get("input.value"), attributes.get("output.value")
    match attributes.get("openinference.span.kind"):
        case "RETRIEVER":
            return "retrieval", sent, _listed(attributes, "retrieval.documents", "document") or returned
        case "RERANKER":
            return "reranking", None, _listed(attributes, "reranker.output_documents", "document")
        case "LLM":
            prompt = _messages(attributes, "llm.input_messages", "message") or attributes.get("llm.prompts") or sent
            return "model", prompt, _messages(attributes, "llm.output_messages", "message", "assistant") or returned
        case kind if kind == "AGENT" or (is_root and (kind or sent or returned)):
            return "pipeline", sent, returned
    return None


def _openllmetry(attributes: Attributes, is_root: bool) -> SpanContent | None:
    """Read an OpenLLMetry span. Its model calls follow the GenAI conventions, except in earlier releases."""
    sent, returned = attributes.get("traceloop.entity.input"), attributes.get("traceloop.entity.output")
    if attributes.get("gen_ai.operation.name") == "vector_db_retrieve":
        return "retrieval", sent, returned
    if prompt := _messages(attributes, "gen_ai.prompt"):
        return "model", prompt, _messages(attributes, "gen_ai.completion", role="assistant")
    if attributes.get("traceloop.span.kind") == "workflow" or (is_root and (sent or returned)):
        return "pipeline", sent, returned
    return None


def _langfuse(attributes: Attributes, is_root: bool) -> SpanContent | None:
    sent, returned = attributes.get("langfuse.observation.input"), attributes.get("langfuse.observation.output")
    is_outermost = is_root or attributes.get("langfuse.observation.metadata.is_langchain_root") in (True, "true")
    match attributes.get("langfuse.observation.type"):
        case "retriever":
            return "retrieval", sent, returned
        case "generation" if sent or returned:
            return "model", sent, returned
        case kind if is_outermost and (kind or sent or returned):
            return "pipeline", sent, returned
    return None


def _gen_ai(attributes: Attributes, _: bool) -> SpanContent | None:
    sent, returned = attributes.get("gen_ai.input.messages"), attributes.get("gen_ai.output.messages")
    match attributes.get("gen_ai.operation.name"):
        case "retrieval":
            # Recording the documents is optional, and the prompt may still show them.
            documents = attributes.get("gen_ai.retrieval.documents", [{}])
            return "retrieval", attributes.get("gen_ai.retrieval.query.text"), documents
        case "invoke_workflow" | "invoke_agent":
            return "pipeline", sent, returned
        case operation if operation in _MODEL_OPERATIONS or (operation is None and returned):
            return "model", sent, returned
    return None


_CONVENTIONS: tuple[Callable[[Attributes, bool], SpanContent | None], ...] = (
    _openinference,
    _openllmetry,
    _langfuse,
    _gen_ai,
)


def _listed(attributes: Attributes, prefix: str, holder: str = "") -> list[Attributes]:
    """The list of objects that was flattened into attributes named PREFIX.N.HOLDER.FIELD."""
    entries: dict[int, Attributes] = {}
    start = f"{prefix}."
    for name, value in attributes.items():
        if name.startswith(start):
            index, _, field = name.removeprefix(start).partition(".")
            if index.isdecimal() and len(index) < 10:
                entries.setdefault(int(index), {})[field.removeprefix(f"{holder}.")] = value
    return [entries[index] for index in sorted(entries)]


def _messages(attributes: Attributes, prefix: str, holder: str = "", role: str = "user") -> list[Attributes]:
    return [
        {
            "role": entry.get("role") or role,
            "content": entry.get("content") or _listed(entry, "contents", "message_content"),
            "tool_calls": any(name.startswith(("tool_calls.", "function_call")) for name in entry),
        }
        for entry in _listed(attributes, prefix, holder)
    ]


def _tags(attributes: Attributes) -> dict[str, str]:
    tagged = {name.removeprefix(_TAG): value for name, value in attributes.items() if name.startswith(_TAG)}
    return tags_as_text({name: value for name, value in tagged.items() if name and isinstance(value, str | int)})
