"""The interface's words, from a catalogue for each language."""

import functools
import tomllib
from pathlib import Path
from typing import Any, Literal, get_args

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@functools.cache
def read_catalogue(name: str) -> dict[str, Any]:
    """A catalogue is a folder with a file for each job that users do. A section may go on in several files."""
    sections: dict[str, Any] = {}
    for path in sorted((Path(__file__).with_name("catalogues") / name).glob("*.toml")):
        for section, messages in tomllib.loads(path.read_text("utf-8")).items():
            sections.setdefault(section, {}).update(messages)
    return sections


@functools.cache
def catalogue(language: Language) -> dict[str, str | list[str]]:
    """Messages by SECTION.NAME. A list holds a singular and a plural, chosen by `n`."""
    sections = read_catalogue(language)
    return {f"{section}.{name}": text for section, messages in sections.items() for name, text in messages.items()}


def translate(language: Language, key: str, /, **values: object) -> str:
    """Gives plain text, which templates escape together with the values in it."""
    text = catalogue(language)[key]
    if isinstance(text, list):
        singular, plural = text
        text = singular if values["n"] == 1 else plural
    return text.format_map({name: f"{value:,}" if type(value) is int else value for name, value in values.items()})
