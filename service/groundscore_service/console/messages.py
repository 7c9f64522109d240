"""The interface's words, from a catalogue for each language."""

import functools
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
