"""Translating what the API says in English: its errors, its warnings and the built-in judges' reasons."""

import functools
import re

from groundscore_service.console.messages import Language, catalogue, read_catalogue

_FIELD = re.compile(r"\\{(\w+)\\}")
# Quoted text is the user's own: a column's header, say, or an id.
_QUOTED = r"(?<!\w)'[^']*'"
_STOP_AFTER_CHINESE = re.compile(r"(?<=[\u4e00-\u9fff）])\.(?= |$)")
_SPACE_AFTER_STOP = re.compile(r"(?<=。) ")


def relay(language: Language, message: str) -> str:
    """The message, with each sentence that the catalogue knows translated."""
    if language == "en":
        return message
    for pattern, wording in _sentences():
        message = pattern.sub(functools.partial(_reword, wording), message)
    return _SPACE_AFTER_STOP.sub("", _STOP_AFTER_CHINESE.sub("。", message))


def relay_reason(language: Language, reason: str) -> str:
    """A built-in judge's reason is translated whole. An LLM's is evidence, and stays as it was written."""
    relayed = read_catalogue("zh-relayed")
    reasons: dict[str, str] = relayed["reasons"] | relayed["earlier_reasons"]
    return reasons.get(reason, reason) if language == "zh" else reason


def _reword(wording: str, found: re.Match[str]) -> str:
    if found["quoted"]:
        return found[0]
    return wording.format_map({name: _value(name, text) for name, text in found.groupdict("").items()})


def _value(field: str, text: str) -> str:
    """A field that is named after a section of the catalogue, such as `role`, holds a list of its keys."""
    words = [catalogue("zh").get(f"{field}.{key}") for key in text.split(", ")]
    return "、".join(map(str, words)) if all(words) else text


@functools.cache
def _sentences() -> list[tuple[re.Pattern[str], str]]:
    relayed = read_catalogue("zh-relayed")
    sentences: dict[str, str] = relayed["sentences"] | relayed["earlier_sentences"]
    return [(_pattern(english), chinese) for english, chinese in sentences.items()]


def _pattern(english: str) -> re.Pattern[str]:
    def group(field: re.Match[str]) -> str:
        is_number = re.fullmatch(r"n\d?", field[1])
        return rf"(?P<{field[1]}>\d+(?:,\d{{3}})*)" if is_number else rf"(?P<{field[1]}>.{{1,500}}?)"

    # "row {n}" must not be found in a name such as "Sparrow 2" or "Front row 2 beta".
    before = r"(?<![A-Za-z])" if english[0].isalpha() else ""
    after = r"(?!\d| [a-z])" if english.endswith("{n}") else ""
    return re.compile(f"(?P<quoted>{_QUOTED})|{before}{_FIELD.sub(group, re.escape(english))}{after}")
