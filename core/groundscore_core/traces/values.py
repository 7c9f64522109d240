"""Finds the question, the prompt, the answer and the documents in the values that spans record."""

from contextlib import suppress
from typing import Any

import msgspec

from groundscore_core.files.layout import fold
from groundscore_core.shapes.documents import has_text_field, read_document
from groundscore_core.shapes.messages import answer_in, is_chat, question_in, read_messages
from groundscore_core.strict_json import check_value_count
from groundscore_core.traces.spans import PromptMessage

# Where pipelines and providers put each thing, in order of preference.
_QUESTIONS = ("question", "query", "user_input", "query_str", "input", "inputs", "messages", "kwargs", "args")
_ANSWERS = (
    *("answer", "generation", "response", "result", "output_text", "output", "outputs", "messages"),
    *("generations", "choices", "message", "text", "content"),
)
_DOCUMENTS = ("documents", "docs", "nodes", "results", "sources", "chunks", "outputs", "output")
_TOOL_CALLS = ("tool_call", "tool_use", "function_call")
_TOOL_RESULTS = ("tool_call_response", "tool_result")
# The endings of the names in a document's metadata that an answer may cite it by.
_CITABLE = ("id", "source", "title", "name", "file", "path")


def parsed(value: Any) -> Any:
    """An attribute's value, decoded if it is JSON, as many are because an attribute cannot always be an object."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        check_value_count(encoded := value.encode())
        with suppress(ValueError, RecursionError):
            return msgspec.json.decode(encoded)
    return value


def question_of(written: Any) -> str | None:
    value = parsed(written)
    if isinstance(value, str):
        return value.strip() or None
    if is_chat(value):
        with suppress(ValueError):
            return question_of(question_in(read_messages(value)))
    if isinstance(value, list):
        return next(filter(None, map(question_of, value)), None)
    return next(filter(None, map(question_of, _under(value, _QUESTIONS))), None)


def answer_of(written: Any) -> str | None:
    """The answer in a value. None if there is no text, or if the text only goes with a call of a tool."""
    value = parsed(written)
    if isinstance(value, str):
        return value
    if isinstance(value, list) and not is_chat(value):
        return answer_of(value[0]) if len(value) == 1 else None
    if isinstance(value, list) or (isinstance(value, dict) and is_chat([value])):
        return _reply(value[-1] if isinstance(value, list) else value)
    return next((answer for answer in map(answer_of, _under(value, _ANSWERS)) if answer is not None), None)


def prompt_of(written: Any) -> list[PromptMessage]:
    """A prompt's messages. Any other value counts as one message, in which documents can still be looked for."""
    value = parsed(written)
    entries = value.get("messages", value) if isinstance(value, dict) else value
    match entries:
        case [[dict(), *_] as conversation]:
            entries = conversation
    if not isinstance(entries, list):
        return [] if value is None else [PromptMessage("user", _as_text(value))]
    return [turn for entry in entries for turn in _turns(entry) if turn.text]


def documents_of(written: Any) -> list[dict[str, Any]]:
    """The documents in a value, with only their text and names. Raises ValueError if it holds no list of them."""
    value = parsed(written)
    if inner := _under(value, _DOCUMENTS):
        return documents_of(inner[0])
    if isinstance(value, str) and value.lstrip().startswith(("{", "[{", '["')):
        raise ValueError("The JSON was cut short.")
    entries = value if isinstance(value, list) else [value] if value else []
    return [_document(entry) for entry in entries]


def _under(value: Any, names: tuple[str, ...]) -> list[Any]:
    return [value[name] for name in names if name in value] if isinstance(value, dict) else []


def _document(entry: Any) -> dict[str, Any]:
    match entry:
        case str():
            return {"text": entry}
        case [dict() as inner, float() | int()]:
            return _document(inner)
        case dict():
            metadata = parsed(entry.get("metadata"))
            metadata = metadata if isinstance(metadata, dict) else {}
        case _:
            raise ValueError("A document is neither text nor an object.")
    source = read_document(entry | {"metadata": metadata} if "metadata" in entry else entry)
    names = {name: each for name, each in metadata.items() if fold(name).endswith(_CITABLE) and _is_name(each)}
    # A document whose text was not recorded must not pass for a record whose text is its metadata.
    text = source.get("text") if has_text_field(entry) else None
    kept = {name: source[name] for name in ("id", "url", "title") if _is_name(source.get(name))}
    if kept.get("title") in names.values():
        del kept["title"]  # Which of its names is its title depends on the answer.
    return kept | {"text": text if isinstance(text, str) else None, "metadata": names}


def _is_name(value: Any) -> bool:
    return type(value) in (str, int) and value != ""


def _reply(message: Any) -> str | None:
    fields = message if isinstance(message, dict) else {}
    if any(map(fields.get, ("tool_calls", "function_call"))) or _parts(fields, _TOOL_CALLS):
        return None
    with suppress(ValueError):
        text = answer_in(read_messages([message]))
        # A model that was asked for JSON may have put its answer in a field.
        return (answer_of(text) if isinstance(parsed(text), dict) else None) or text
    return None


def _turns(entry: Any) -> list[PromptMessage]:
    """An entry of a prompt as messages, with what tools returned, since an agent's documents are there."""
    try:
        (message,) = read_messages([entry])
    except ValueError:
        return [PromptMessage("user", _as_text(entry))]
    fields = entry if isinstance(entry, dict) else {}
    results = [part.get("response", part.get("content")) for part in _parts(fields, _TOOL_RESULTS)]
    if message.role == "tool" and not results:
        results = [next(filter(None, map(fields.get, ("content", "output", "parts", "contents"))), None)]
    return [
        *(PromptMessage("tool", _as_text(result)) for result in results if result),
        PromptMessage(message.role, message.text),
    ]


def _parts(message: dict[str, Any], kinds: tuple[str, ...]) -> list[dict[str, Any]]:
    parts = message.get("parts") or message.get("content")
    listed = parts if isinstance(parts, list) else []
    return [part for part in listed if isinstance(part, dict) and part.get("type") in kinds]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
