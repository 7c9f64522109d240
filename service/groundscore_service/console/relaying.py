"""Translating what the API says in English: its messages by their codes, and the built-in judges' reasons."""

import functools
import re

from groundscore_core.decisions.conclusion import NAMED_METRICS
from groundscore_core.scoring.metric_table import METRICS
from groundscore_schemas.messages import Message, Value
from groundscore_service.console.messages import Language, catalogue, read_catalogue, translate

# A place in a file, as `Row.where` writes it. What follows "column" or "field" is the user's own name for it.
_PLACE = re.compile(r"(row|line|item) (\d+)(?:, (column|field) (.+))?", re.DOTALL)
_PLACE_VALUES = ("location", "earlier")
# The values that hold keys of a section of the console's catalogue.
_SECTIONS = {"status": "state", "trust": "state", "role": "role", "roles": "role"}


@functools.cache
def chinese_by_code() -> dict[str, str]:
    """The Chinese of each code, from the catalogue and, for the names of metrics, from their table."""
    written: dict[str, str] = read_catalogue("zh-relayed")["codes"]
    return written | {message.code: METRICS[name].chinese.title for name, message in NAMED_METRICS.items()}


def relay(language: Language, message: Message | str) -> str:
    """A message of the service in the reader's language.

    A string is shown as it is: it is the console's own, or was stored before messages had codes.
    """
    if language == "en" or isinstance(message, str):
        return str(message)
    wording = chinese_by_code().get(message.code)
    if wording is None:
        return message.text
    try:
        text = wording.format_map({name: _in_chinese(name, value) for name, value in message.values.items()})
    except KeyError:
        return message.text  # An earlier release stored it with other values.
    return text + "".join(relay(language, note) for note in message.notes)


def relay_place(language: Language, location: str) -> str:
    if language == "en" or not (found := _PLACE.fullmatch(location)):
        return location
    kind, number, part, name = found.groups()
    words: dict[str, str] = read_catalogue("zh-relayed")["places"]
    return words[kind].format(number=number) + (words[part].format(name=name) if part else "")


def relay_reason(language: Language, reason: str) -> str:
    """A verdict's reason in the reader's language.

    A built-in judge's or a probe's reason is sealed as text, and is translated whole. An LLM's stays as written.
    """
    relayed = read_catalogue("zh-relayed")
    reasons: dict[str, str] = relayed["reasons"] | relayed["earlier_reasons"] | relayed["probes"]
    return reasons.get(reason, reason) if language == "zh" else reason


def _in_chinese(name: str, value: Value) -> Value:
    if isinstance(value, Message):
        return relay("zh", value)
    if isinstance(value, list):
        return "、".join(str(_in_chinese(name, each)) for each in value)
    if name in _PLACE_VALUES:
        return relay_place("zh", str(value))
    key = f"{_SECTIONS.get(name)}.{value}"
    return translate("zh", key) if key in catalogue("zh") else value
