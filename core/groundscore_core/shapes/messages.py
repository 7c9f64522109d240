"""Chat messages as providers, frameworks and traces write them. Each function raises ValueError with the cause."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from groundscore_core.shapes.envelopes import unwrap
from groundscore_schemas.messages import coded

Role = Literal["user", "assistant", "system", "tool"]

# fmt: off
_ROLES: dict[str, Role] = {
    "user": "user", "human": "user",
    "assistant": "assistant", "ai": "assistant", "model": "assistant", "chatbot": "assistant", "bot": "assistant",
    "system": "system", "developer": "system",
    "tool": "tool", "function": "tool",
}
# fmt: on
_CONTENT = ("content", "contents", "parts", "blocks", "text")
_THINKING = ("thinking", "reasoning", "reasoning_text", "summary_text")
# The entries of OpenAI's Responses that stand among messages and have no role.
_STEPS = ("reasoning", "_call", "_call_output")
# Judges read only so much of a question, and its last turn must not be crowded out.
_EARLIER_TURNS = 6
_TURN_CHARACTERS = 500
_EARLIER = re.compile(r"\A(?:(?:User|Assistant): .*\n)+User: ")
_ASSISTANTS_TURN = re.compile(r"^Assistant: .*\n", re.MULTILINE)


class ChatMessage(NamedTuple):
    """One message of a conversation.

    `has_more` says that `text` leaves out images, thinking or tool calls, and `cites` that it has a provider's
    citations.
    """

    role: Role
    text: str
    has_more: bool = False
    cites: bool = False


def read_messages(value: Any) -> list[ChatMessage]:
    """Read one message, a list of them, or an object that holds the list as `messages`."""
    return [_message(entry) for entry in _entries(value)]


def is_chat(value: Any) -> bool:
    """Whether a value is meant as messages, to judge by the first."""
    with suppress(ValueError):
        return any(_role_and_fields(entry) for entry in _entries(value)[:1])
    return False


def read_parts(parts: list[Any], role: Role) -> ChatMessage:
    """Read one message whose content is a list of parts."""
    pieces: list[str] = []
    gap, has_more, cites = "", False, False
    for written in parts:
        part = (unwrap(written, "message_content") or written) if isinstance(written, dict) else {"text": written}
        kind = part.get("type") or part.get("block_type")
        text = part.get("text", part.get("content") if kind == "text" else part.get("refusal"))
        if text is None or kind in _THINKING or part.get("thought"):
            gap, has_more = "\n\n", True
            continue
        if not isinstance(text, str):
            raise ValueError(coded("bad_text_part", "A text part of the message holds no string."))
        pieces += [gap if pieces else "", text]
        # A model's text is cut into parts at its citations, even inside a sentence.
        gap = "" if role == "assistant" else "\n"
        cites = cites or bool(part.get("citations") or part.get("annotations"))
    return ChatMessage(role, "".join(pieces), has_more, cites)


def answer_in(messages: Sequence[ChatMessage]) -> str:
    """The text of the last message, which must be the assistant's."""
    if not messages:
        raise ValueError(coded("no_messages", "The last message must be the assistant's answer, but it is missing."))
    if messages[-1].role != "assistant":
        message = coded(
            "last_message_not_answer",
            "The last message must be the assistant's answer, but it is the {speaker}'s.",
            speaker=messages[-1].role,
        )
        raise ValueError(message)
    if messages[-1].has_more and not messages[-1].text.strip():
        message = coded(
            "last_message_without_text",
            "The last message has no text, only a tool call or other parts. Send the final answer.",
        )
        raise ValueError(message)
    return messages[-1].text


def question_in(messages: Sequence[ChatMessage], asked: str | None = None) -> str | None:
    """The user's last message, or `asked` in its place, below the turns before it. None if there is neither."""
    turns = [each for each in messages if each.role in ("user", "assistant") and each.text.strip()]
    last = max((at for at, turn in enumerate(turns) if turn.role == "user"), default=None)
    if last is None:
        return asked
    question = asked or turns[last].text
    earlier = [f"{turn.role.capitalize()}: {_shortened(turn.text)}" for turn in turns[:last][-_EARLIER_TURNS:]]
    return "\n".join([*earlier, f"User: {question}"]) if earlier else question


def last_turn(question: str) -> str:
    """A question without the earlier turns that `question_in` put above it."""
    return _EARLIER.sub("", question)


def users_turns(question: str) -> str:
    """What the user said. A figure that the assistant gave earlier is no more proved than its answer is now."""
    return _ASSISTANTS_TURN.sub("", question)


def _shortened(text: str) -> str:
    line = " ".join(text[:_TURN_CHARACTERS].split())
    return f"{line}…" if len(text) > _TURN_CHARACTERS else line


def _entries(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.get("messages", [value])
    match value:
        # LangChain's callbacks give a batch of one conversation.
        case [[dict(), *_] as conversation]:
            return list(conversation)
    return value if isinstance(value, list) else [value]


def _role_and_fields(entry: Any) -> tuple[Role, dict[str, Any]]:
    match entry:
        case [str() as role, content]:
            entry = {"role": role, "content": content}
    if not isinstance(entry, dict):
        message = coded("expected_chat_message", "Expected a chat message, which is an object with a role and content.")
        raise ValueError(message)
    fields = entry if "role" in entry else unwrap(entry, "message") or unwrap(entry, "data") or entry
    name = fields.get("role") or fields.get("type") or entry.get("type")
    if name == "constructor" and isinstance(path := entry.get("id"), list) and path:
        name = path[-1]
    if not isinstance(name, str):
        raise ValueError(coded("message_without_role", "A message has no role."))
    if name.endswith(_STEPS):
        return "tool", {"content": None}
    # LangChain names some by their class, such as `AIMessageChunk`.
    known = _ROLES.get(name.lower().removesuffix("chunk").removesuffix("message"))
    if known is None:
        message = coded(
            "unknown_message_role",
            "A message has the role {found!r}. Expected user, assistant, system or tool.",
            found=name[:40],
        )
        raise ValueError(message)
    return known, fields


def _message(entry: Any) -> ChatMessage:
    role, fields = _role_and_fields(entry)
    if role == "tool":
        return ChatMessage(role, "")
    extra = fields.get("additional_kwargs")
    fields = (extra if isinstance(extra, dict) else {}) | fields
    has_more = bool(fields.get("tool_calls") or fields.get("function_call") or fields.get("audio"))
    if not has_more and fields.keys().isdisjoint((*_CONTENT, "refusal")):
        raise ValueError(coded("message_without_content", "A message of the {speaker} has no content.", speaker=role))
    content: Any = next((fields[name] for name in (*_CONTENT, "refusal") if fields.get(name) not in (None, "")), [])
    if isinstance(content, dict) and content.keys().isdisjoint(("type", "text")):
        raise ValueError(
            coded("bad_message_content", "A message's content is an object. Expected text, or a list of parts.")
        )
    message = read_parts(content if isinstance(content, list) else [content], role)
    return ChatMessage(
        role, message.text, has_more or message.has_more, message.cites or bool(fields.get("annotations"))
    )
