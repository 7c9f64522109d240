"""Which documents a model was shown, and under which numbers. Its citations mean those, not the retriever's order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from groundscore_core.traces.spans import Step
from groundscore_schemas.items import PostedSource

# A number that opens a line and names a passage: [1], 【1】, Source 1, Document [1], <doc id="1">.
_NAMING = r"""
    [\[【]\^?(?:(?:source|doc(?:ument)?|来源|文档)[ _]?)?(\d{1,4})[\]】]
    | (?:source|doc(?:ument)?|passage|context|chunk|id|来源|文档|资料)[ ]?(?:id)?[ :#\[]{0,3}(\d{1,4})(?!\d)\]?
    | <\w+[ ](?:id|index)=["']?(\d{1,4})\b[^>\n]{0,500}>
"""
_OPENING = r"^[ \t#*>-]{0,8}"
_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
_HEADING = re.compile(rf"{_OPENING}(?:{_NAMING})[*:：]{{0,3}}", _FLAGS)
# "1." also numbers instructions, so it counts only in front of a text that is known to be a document.
_LABEL = re.compile(rf"{_OPENING}(?:{_NAMING}|\(?(?P<bare>\d{{1,4}})[.):](?!\d))", _FLAGS)
_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|([nrt])|(["'\\]))""")
_SPACE = re.compile(r"\s+")
_CLOSING_TAG = re.compile(r"</\w+>")
_LABEL_REACH = 500
_OPENING_CHARACTERS = 80
_MOST_REPEATS = 8


class _Place(NamedTuple):
    start: int
    end: int
    document: PostedSource


def shown_sources(call: Step, documents: Sequence[PostedSource], question: str | None) -> list[PostedSource]:
    """The sources of a model call's answer. Empty if its prompt does not show them."""
    passages = [each for text in _given(call) for each in _numbered_passages(text, question, len(documents))]
    if sources := _find_documents(call, documents):
        # A numbered passage may have been reworded on its way into the prompt.
        numbers = {source.id for source in sources}
        if all(isinstance(number, int) for number in numbers) and _are_one_series(passages, sources):
            sources += [passage for passage in passages if passage.id not in numbers]
    return sources or passages or _context(call, documents)


def _are_one_series(passages: Sequence[PostedSource], documents: Sequence[PostedSource]) -> bool:
    """Whether the numbered passages are these documents, and not those of an example in the instructions."""
    texts = {passage.id: passage.text or "" for passage in passages}
    return any(count_quoted([texts.get(document.id, "")], [document])[0] for document in documents)


def count_quoted(texts: Sequence[str], documents: Sequence[PostedSource]) -> list[int]:
    """How many of the documents each text quotes."""
    openings = [_flat(each.text)[:_OPENING_CHARACTERS] for each in documents if each.text]
    return [sum(opening in text for opening in openings) for text in map(_flat, texts)]


def _given(call: Step) -> list[str]:
    """The texts that a model was given, without its own earlier messages, which are no evidence."""
    return [turn.text for turn in call.prompt if turn.role != "assistant"]


def _find_documents(call: Step, documents: Sequence[PostedSource]) -> list[PostedSource]:
    prompt = _plain("\n".join(_given(call)))
    places = _places(prompt.replace("\n", " "), documents)
    ends = [0, *(place.end for place in places)]
    labels = [_label(prompt, end, place.start) for end, place in zip(ends, places, strict=False)]
    found = {id(place.document): place.document for place in places}
    labelled = [(label, place.document) for label, place in zip(labels, places, strict=True) if label is not None]
    if found.keys() == {id(document) for _, document in labelled}:
        return list({(label, id(each)): replace(each, id=label) for label, each in labelled}.values())
    # Ids that the model never saw cannot be what it cites, and would be mistaken for numbers.
    around = " ".join(prompt[end:start] for end, start in zip(ends, [*(at.start for at in places), None], strict=True))
    saw_ids = all(each.id is not None and _has_word(around, str(each.id)) for each in found.values())
    return [each if saw_ids else replace(each, id=None) for each in found.values()]


def _places(prompt: str, documents: Sequence[PostedSource]) -> list[_Place]:
    """Where the documents stand. Longer ones choose first, as one can hold another. A shortened one is found last."""
    places: list[_Place] = []
    taken = bytearray(len(prompt))
    missing = sorted(((_flat(each.text), each) for each in documents if each.text), key=lambda pair: -len(pair[0]))
    for length in (None, _OPENING_CHARACTERS):
        for text, document in missing:
            wanted, end = text[:length], 0
            for _ in range(_MOST_REPEATS):
                if not wanted or (start := prompt.find(wanted, end)) < 0:
                    break
                end = start + len(wanted)
                if taken.find(1, start, end) < 0:
                    taken[start:end] = b"\1" * len(wanted)
                    places.append(_Place(start, end, document))
        placed = {id(place.document) for place in places}
        missing = [pair for pair in missing if id(pair[1]) not in placed]
    return sorted(places, key=lambda place: place.start)


def _label(prompt: str, after: int, before: int) -> int | None:
    labels = list(_LABEL.finditer(prompt, max(after, before - _LABEL_REACH), before))
    if not labels:
        return None
    ends_a_list = len(labels) > 1 and labels[-1]["bare"] and labels[-2]["bare"]
    return None if ends_a_list and "\n" in prompt[labels[-1].end() : before] else _number(labels[-1])


def _numbered_passages(text: str, question: str | None, retrieved: int) -> list[PostedSource]:
    """The longest series of headings that count up. A passage's own list of references does not continue it."""
    series: dict[tuple[int | None, int], list[re.Match[str]]] = {}
    for heading in _HEADING.finditer(text):
        style, number = heading.lastindex, _number(heading)
        longer = series.pop((style, number), [])
        longer.append(heading)
        if len(longer) >= len(series.get((style, number + 1), ())):
            series[style, number + 1] = longer
    headings = max(series.values(), key=len, default=[])
    if not headings or len(headings) < min(2, retrieved):
        return []
    end = len(text)
    if question and (asked := text.rfind(question, headings[-1].end())) >= 0:
        line = text.rfind("\n", headings[-1].end(), asked)
        end = line if line >= 0 else end
    ends = [*(heading.start() for heading in headings[1:]), end]
    texts = (_without_closing_tag(text[heading.end() : end]) for heading, end in zip(headings, ends, strict=True))
    return [PostedSource(_number(heading), text) for heading, text in zip(headings, texts, strict=True) if text]


def _context(call: Step, documents: Sequence[PostedSource]) -> list[PostedSource]:
    if not call.context or not call.context.strip():
        return []
    paragraphs = call.context.strip().split("\n\n")
    return [PostedSource(text=text) for text in (paragraphs if len(paragraphs) == len(documents) else [call.context])]


def _number(label: re.Match[str]) -> int:
    return int(label[label.lastindex or 0])


def _has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _without_closing_tag(text: str) -> str:
    head, bracket, tail = text.strip().rpartition("<")
    return head.strip() if _CLOSING_TAG.fullmatch(bracket + tail) else text.strip()


def _plain(text: str) -> str:
    """A text without the differences that come of indenting it, or of printing it as JSON or as a Python list."""
    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[3] or "\n", text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON writes an emoji as two halves.
    return _SPACE.sub(lambda found: "\n" if "\n" in found[0] else " ", text).strip()


def _flat(text: str) -> str:
    return _plain(text).replace("\n", " ")
