"""A source's passages: its sentences, or its records with each value beside its name.

A judge that reads "| Team | $49 | 15 |" alone cannot tell which figure is the price, so it is given
"Plan: Team; Price: $49; Seats: 15". Evidence still points at the row as it was written.
"""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from groundscore_core.overlap.sentences import sentence_spans

_LINE = re.compile(r".+")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?<=[:\s])\[\]|[{}\[\]]|[^\s,:{}\[\]"]+')
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_ID_FIELD = re.compile(r"(?:\w+ )?(?:id|uuid|key|index|no): ", re.IGNORECASE)
_COLUMN_NAME = re.compile(r"(?:[^\W\d]|[#%]|(?:19|20)\d\d\b).{0,59}")
# The end of a sentence, a comma that groups thousands, or a clause's worth of Chinese.
_NOT_IN_A_HEADER = re.compile(r"(?:\w{4}\.|[!?。！？;；:：])\s*$|\d,\d{3}(?!\d)|[\u3400-\u9fff]{11}")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_LONGEST_ROW = 600
_LONGEST_VALUE = 120
_LONGEST_NAME = 60
_FIELDS_A_PASSAGE = 8
_DEEPEST_NAMES = 3
_LITERALS = {"true": "yes", "false": "no", "null": "unknown", "[]": "none"}


class PassageSpan(NamedTuple):
    """A sentence or a record at `body[start:end]`. `text` is how to read it, or None for as it was written."""

    start: int
    end: int
    text: str | None = None


def passages_of(body: str) -> Iterator[PassageSpan]:
    if body.lstrip()[:1] in ("{", "[") and (_is_json(body) or all(map(_is_json, filter(str.strip, body.split("\n"))))):
        return _JsonReader(body).passages()
    if "|" in body and "-" in body:
        return _with_tables(body)
    return _delimited(body) if "\n" in body else _sentences(body, 0, len(body))


def _sentences(body: str, start: int, end: int) -> Iterator[PassageSpan]:
    return (PassageSpan(start + first, start + last) for first, last in sentence_spans(body[start:end]))


def _row(body: str, line: re.Match[str], names: list[str], values: list[str]) -> Iterator[PassageSpan]:
    if len(line[0]) > _LONGEST_ROW:
        return _sentences(body, *line.span())
    names = [name.strip()[:_LONGEST_NAME] for name in names] + [""] * len(values)
    cells = ((name, value.strip()) for name, value in zip(names, values, strict=False))
    text = "; ".join(f"{name}: {value}" if name else value for name, value in cells if value)
    return iter([PassageSpan(line.start(), line.start() + len(line[0].rstrip()), text + ".")] if text else [])


def _with_tables(body: str) -> Iterator[PassageSpan]:
    lines, done, at = list(_LINE.finditer(body)), 0, 0
    while at + 2 < len(lines):
        header, rule = lines[at], lines[at + 1][0]
        at += 1
        if "|" in header[0] and "-" in rule and not rule.strip("-|: \r"):
            yield from _sentences(body, done, header.start())
            names, done, at = _cells(header[0]), header.start(), at + 1
            while at < len(lines) and "|" in lines[at][0] and lines[at].start() == lines[at - 1].end() + 1:
                yield from _row(body, lines[at], names, _cells(lines[at][0]))
                done, at = lines[at].end(), at + 1
    yield from _sentences(body, done, len(body))


def _cells(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|").removesuffix("|"))
    return [cell.replace("\\|", "|") for cell in cells]


def _delimited(body: str) -> Iterator[PassageSpan]:
    """The passages of a text with tables of comma- or tab-separated rows, and perhaps titles and notes."""
    names: list[str] = []
    separator, done = ",", 0
    for line, following in pairwise([*_LINE.finditer(body), None]):
        assert line is not None
        after_gap = body.count("\n", done, line.start()) > 1 if names else True
        if after_gap and following and (header := _header(line, following)):
            yield from _sentences(body, done, line.start())
            (names, separator), done = header, line.end()
        elif names and len(values := _fields(line[0], separator)) == len(names):
            yield from _row(body, line, names, values)
            done = line.end()
        elif line[0].strip():
            names = []
    yield from _sentences(body, done, len(body))


def _header(line: re.Match[str], following: re.Match[str]) -> tuple[list[str], str] | None:
    """The columns' names and what separates them, if the line is made of names and the next has as many fields."""
    separator = "\t" if "\t" in line[0] else ","
    if separator not in line[0] or _NOT_IN_A_HEADER.search(line[0][:_LONGEST_ROW]):
        return None
    names = _fields(line[0], separator)
    are_names = len(names) > 1 and all(map(_COLUMN_NAME.fullmatch, filter(None, names))) and not names[0][:1].isdigit()
    return (names, separator) if are_names and len(_fields(following[0], separator)) == len(names) else None


def _fields(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.replace("\r", "")], delimiter=separator), []) if len(line) <= _LONGEST_ROW else []


def _is_json(body: str) -> bool:
    try:
        json.loads(body, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


class _Container:
    """An object or array that is being read. `subject` is an object's first field after its ids."""

    def __init__(self, name: str, is_object: bool) -> None:
        self.name, self.is_object = name, is_object
        self.key: str | None = None
        self.subject = ""


class _JsonReader:
    """Turns JSON into passages.

    An object's short fields go together, under the names above it. A long text is cut into its sentences.
    """

    def __init__(self, body: str) -> None:
        self._body = body
        self._open: list[_Container] = []
        self._fields: list[PassageSpan] = []
        self._key_start = 0

    def passages(self) -> Iterator[PassageSpan]:
        for token in _JSON_TOKEN.finditer(self._body):
            inner = self._open[-1] if self._open else None
            if token[0] in ("{", "["):
                yield from self._flush()
                self._open.append(_Container(inner.key or "" if inner else "", token[0] == "{"))
                if inner:
                    inner.key = None
            elif token[0] in ("}", "]"):
                yield from self._flush()
                self._open.pop()
            elif inner and inner.is_object and inner.key is None:
                inner.key, self._key_start = _decoded(token[0]).replace("_", " ")[:_LONGEST_NAME], token.start()
            elif inner:
                yield from self._value(inner, token)

    def _value(self, inner: _Container, token: re.Match[str]) -> Iterator[PassageSpan]:
        name, inner.key = f"{inner.key}: " if inner.key else "", None
        value = _decoded(token[0])
        if len(value) > _LONGEST_VALUE and token[0].startswith('"'):
            yield from self._flush()
            places = _places(token)
            for start, end in sentence_spans(value):
                yield PassageSpan(places[start], places[end], name + value[start:end])
                name = ""
            return
        self._fields.append(PassageSpan(self._key_start if name else token.start(), token.end(), name + value))
        if len(self._fields) == _FIELDS_A_PASSAGE:
            yield from self._flush()

    def _flush(self) -> Iterator[PassageSpan]:
        if not self._fields:
            return
        fields, self._fields, inner = self._fields, [], self._open[-1]
        near = self._open[-_DEEPEST_NAMES:]
        # The outermost object is what the whole source is about, and needs no repeating.
        above = [part for each in near for part in (each.name, "" if each is self._open[0] else each.subject) if part]
        text = "; ".join(field.text or "" for field in fields)
        yield PassageSpan(fields[0].start, fields[-1].end, f"{', '.join(above)} - {text}." if above else f"{text}.")
        if inner.is_object and not inner.subject:
            named = (field.text for field in fields if field.text and not _ID_FIELD.match(field.text))
            inner.subject = next(named, fields[0].text or "")[:_LONGEST_NAME]


def _places(string: re.Match[str]) -> Sequence[int]:
    """Where each character of a JSON string is written, escaped or not, and then where the string ends."""
    if "\\" not in string[0]:
        return range(string.start() + 1, string.end())
    return [each.start() for each in _JSON_CHARACTER.finditer(string.string, string.start() + 1, string.end())]


def _decoded(token: str) -> str:
    if not token.startswith('"'):
        return _LITERALS.get(token, token)
    text: str = json.loads(token, strict=False)
    return text.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair.
