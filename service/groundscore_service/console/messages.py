"""The interface's words, from a catalogue for each language."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_FOLDER = Path(__file__).with_name("catalogues")


@functools.cache
def catalogue(language: Language) -> dict[str, Any]:
    """Messages by SECTION.NAME. A list holds a singular and a plural, chosen by `n`."""
    sections = tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))
    return {f"{section}.{name}": text for section, messages in sections.items() for name, text in messages.items()}


def translate(language: Language, key: str, /, **values: object) -> str:
    """Gives plain text, which templates escape together with the values in it."""
    text = catalogue(language)[key]
    if isinstance(text, list):
        text = text[values["n"] != 1]
    return str(text).format_map({name: f"{value:,}" if type(value) is int else value for name, value in values.items()})


def relay(language: Language, message: str) -> str:
    """An error or a warning in the API's own words, with the sentences that the catalogue knows translated."""
    for pattern, wording in _relayed(language):
        for found in reversed(list(pattern.finditer(message))):
            message = message[: found.start()] + wording.format_map(found.groupdict()) + message[found.end() :]
    return message


@functools.cache
def relayed_sentences(language: Language) -> dict[str, str]:
    return {} if language == "en" else tomllib.loads((_FOLDER / f"{language}-relayed.toml").read_text("utf-8"))


@functools.cache
def _relayed(language: Language) -> list[tuple[re.Pattern[str], str]]:
    def group(field: re.Match[str]) -> str:
        return rf"(?P<{field[1]}>\d[\d,]*)" if field[1].startswith("n") else rf"(?P<{field[1]}>.{{1,300}}?)"

    return [
        (re.compile(re.sub(r"\\{(\w+)\\}", group, re.escape(english))), wording)
        for english, wording in relayed_sentences(language).items()
    ]
