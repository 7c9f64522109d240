"""Azure OpenAI On Your Data. The answer's own `[docN]` markers count from 1 into `context.citations`."""

from typing import Any

from msgspec import Struct, convert

from groundscore_core.responses.draft import ItemDraft, ResponseSource, first_choice, web_address


class _Citation(Struct):
    content: str
    title: str | None = None
    url: str | None = None
    filepath: str | None = None


class _Context(Struct):
    citations: list[_Citation] = []


class _Message(Struct):
    context: _Context
    content: str = ""


class _Choice(Struct):
    message: _Message


class _Response(Struct):
    choices: list[_Choice]


def read(response: Any) -> ItemDraft:
    message, draft = first_choice(convert(response, _Response).choices).message, ItemDraft()
    draft.write(message.content)
    for at, chunk in enumerate(message.context.citations):
        found = ResponseSource(f"doc{at + 1}", at, web_address(chunk.url), chunk.title or chunk.filepath, whole=True)
        draft.add(at, found, chunk.content)
    return draft
