"""An item whose answer or question is given as chat messages."""

import re
from contextlib import suppress
from typing import Any

from groundscore_core.files import cells
from groundscore_core.files.rows import Row
from groundscore_core.shapes.messages import (
    ChatMessage,
    Role,
    answer_in,
    is_chat,
    question_in,
    read_messages,
    read_parts,
)
from groundscore_schemas.messages import coded

_STRUCTURES = (dict, list)
_LIKE_A_CHAT = re.compile(r"""\s*+[\[{][\s\[{(]*+["']""")


def read_chat(row: Row) -> None:
    """Replaces messages with their text. What is neither text nor messages is left for validation to name."""
    if row.tabular:
        for name in ("answer", "question"):
            row.convert(name, _chat_in_cell)
    has_own_turns = isinstance(row.fields.get("question"), _STRUCTURES)
    row.convert("question", _question, _STRUCTURES)

    def answer(value: Any) -> Any:
        if not (messages := _messages(value, "assistant")):
            if isinstance(value, dict):
                message = coded(
                    "response_without_format",
                    "Expected text, got an object. For a provider's own response, name its format.",
                )
                raise ValueError(message)
            return value
        if messages[-1].cites:
            message = coded(
                "citations_without_format",
                "The message holds a provider's citations. Send it as `response`, and name its format.",
            )
            raise ValueError(message)
        if not has_own_turns and isinstance(asked := row.fields.get("question"), str | None):
            row.fields["question"] = question_in(messages, asked)
        row.as_written = {}
        return answer_in(messages)

    row.convert("answer", answer, _STRUCTURES)


def _question(value: Any) -> Any:
    if not (messages := _messages(value, "user")):
        return value
    if not any(message.role == "user" for message in messages):
        raise ValueError(coded("no_user_message", "None of the messages is the user's."))
    return question_in(messages)


def _messages(value: Any, role: Role) -> list[ChatMessage]:
    """Messages, or the content parts of one. Empty if the value is neither."""
    entries = value if isinstance(value, list) else [value]
    objects = [entry for entry in entries if isinstance(entry, dict)]
    if is_chat(value) or any("role" in entry for entry in objects):
        return read_messages(value)
    are_parts = isinstance(value, list) and any("type" in entry and "text" in entry for entry in objects)
    if are_parts and (message := read_parts(value, role)).text:
        return [message]
    return []


def _chat_in_cell(cell: str) -> Any:
    """The messages in a cell, or else the cell as text, however like JSON it looks."""
    if _LIKE_A_CHAT.match(cell):
        with suppress(ValueError):
            if is_chat(value := cells.structure(cell)) and read_messages(value):
                return value
    return cell
