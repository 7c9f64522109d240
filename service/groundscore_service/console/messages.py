"""The interface's words, from a catalogue for each language."""

import functools
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from groundscore_core.scoring.metric_table import METRICS

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
# A message, or its singular and plural, which are chosen by `n`.
Wording = str | Sequence[str]


@functools.cache
def read_catalogue(name: str) -> dict[str, Any]:
    """Read the console's words in one language.

    A catalogue is a folder with a file for each job that users do. A section may go on in several files.
    """
    sections: dict[str, Any] = {}
    for path in sorted((Path(__file__).with_name("catalogues") / name).glob("*.toml")):
        for section, messages in tomllib.loads(path.read_text("utf-8")).items():
            sections.setdefault(section, {}).update(messages)
    return sections


@functools.cache
def catalogue(language: Language) -> dict[str, Wording]:
    """Messages by SECTION.NAME, from the language's catalogue and from the table of metrics."""
    sections = read_catalogue(language)
    written = {f"{section}.{name}": text for section, messages in sections.items() for name, text in messages.items()}
    return written | _words_of_metrics(language)


def _words_of_metrics(language: Language) -> dict[str, Wording]:
    found: dict[str, Wording] = {}
    for name, metric in METRICS.items():
        words = metric.chinese if language == "zh" else metric.english
        by_section = {"metric": words.title, "meaning": words.meaning, "counted": words.counted, "axis": words.axis}
        found |= {f"{section}.{name}": text for section, text in by_section.items() if text}
    return found


def translate(language: Language, key: str, /, **values: object) -> str:
    """Translate a message into plain text, which templates escape together with the values in it."""
    text = catalogue(language)[key]
    if not isinstance(text, str):
        singular, plural = text
        text = singular if values["n"] == 1 else plural
    return text.format_map({name: f"{value:,}" if type(value) is int else value for name, value in values.items()})
