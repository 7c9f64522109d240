"""Finding the clauses of a sentence that refuse, and what the others still assert."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec import Struct

from groundscore_core.reading.asides import is_introductory, normalised
from groundscore_core.reading.blocks import Span
from groundscore_core.reading.refusals.chinese import CHINESE
from groundscore_core.reading.refusals.english import ENGLISH
from groundscore_core.reading.refusals.wording import Wording
from groundscore_core.reading.view import HIDDEN, MARKER

_QUOTATION = re.compile(r""""[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」""")
_REPORTED = re.compile(r"(?:\b(?:said|says|wrote|replied|replies|responds|reads|told \w+)|[说說道称稱示])$")
_CLAUSE_END = re.compile(
    r"(?=[ ,;，；—:：])(?:(?:, |[;，；—]| [-–] |: |：)[\s\x02]*| (?=(?:but|however|although|though) )"
    r"| (?=and (?:i |do(?:es)?(?: not|n['’]t) (?:mention|say|specify|state))))",
    re.IGNORECASE,
)
_CONTRAST = re.compile(
    r"(?:(?:but|however|although|though|yet|nevertheless|that said|except that)\b"
    r"|但是?|不[过過]|然而|可是)[\s,，]*",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?:if|when|unless|where) |如果|若|假如|一旦|[^我是何谁誰]*(?:[时時的]|的[话話])$")
_CONCESSION = re.compile(r"(?:while|although|(?:even )?though) ")
_SEQUEL = re.compile(r"(?:(?:so|and|as(?= none| neither)|sorry|unfortunately|sadly|i'm afraid(?: that)?) )+")
_NEW_SUBJECT = re.compile(r"(?:and |because |since |as )?(?:the|it|they|there|this|these|i|you|we|he|she)\b")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|can|will)\b|^(?:and )?(?:it|they|he|she) ")
_CARRIES_ON = re.compile(
    r"因[为為此]|所以|也|或|以及|包括|[例比]如|更|[请請]|麻[烦煩]|建[议議]|[欢歡]迎|[无無]法|.不[出了]"
)
_LONGEST_CLAUSE = 500


class _Clause(Struct):
    """`text` is `view[start:end]` in lower case, without markers, markup or the punctuation around it."""

    start: int
    end: int
    text: str
    cited: bool


def asserting_parts(view: str, start: int, end: int, is_cited: Callable[[int, int], bool]) -> list[Span] | None:
    """None if the sentence holds no refusal. Otherwise its parts that still assert something, if any."""
    lowered = view[start:end].lower()
    languages = [wording for wording in (ENGLISH, CHINESE) if wording.could_refuse(lowered)]
    if not languages:
        return None
    clauses = _clauses(view, start, end, is_cited)
    refusing = {
        at
        for wording in languages
        for at, clause in enumerate(clauses)
        if wording.could_refuse(clause.text) and _refuses(clause, clauses[0], wording)
    }
    if not refusing:
        return None
    first = min(refusing)
    if first and _REPORTED.search(clauses[first - 1].text):
        return None
    parts: list[Span] = []
    asserting = any(map(_asserts, clauses[:first]))
    conceding = bool(_CONCESSION.match(clauses[first].text))
    for at, clause in enumerate(clauses):
        if at in refusing:
            asserting = False
        elif not asserting and at > first:
            asserting = _turns_to_assert(view[clause.start - 2 : clause.start], clause, conceding)
        if asserting:
            joins_last = parts and parts[-1][1] == clause.start
            parts.append((parts.pop()[0] if joins_last else clause.start, clause.end))
    return [_trimmed(view, *part) for part in parts]


def _clauses(view: str, start: int, end: int, is_cited: Callable[[int, int], bool]) -> list[_Clause]:
    text = _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), view[start:end])
    edges = [0, *(match.end() for match in _CLAUSE_END.finditer(text)), len(text)]
    return [
        _Clause(start + left, start + right, _bare(text[left:right]), is_cited(start + left, start + right))
        for left, right in pairwise(edges)
    ]


def _bare(clause: str) -> str:
    words = normalised(clause[:_LONGEST_CLAUSE]).replace(MARKER, "").replace(HIDDEN, "").split()
    return " ".join(words).strip(" ,;:，；：—–-")


def _refuses(clause: _Clause, opening: _Clause, wording: Wording) -> bool:
    text = clause.text
    for linking_words in (_CONTRAST, _CONCESSION, _SEQUEL):
        if found := linking_words.match(text):
            text = text[found.end() :]
    if _CONDITION.match(text):
        return False
    if clause is not opening and wording.about_sources.match(opening.text) and wording.silent_too.match(text):
        return True
    if clause.cited:
        return bool(wording.sure.search(text)) and not wording.cited_fact.match(text)
    return bool(wording.sure.search(text) or wording.likely.match(text))


def _asserts(clause: _Clause) -> bool:
    text = clause.text
    long_enough = text.count(" ") >= 2 if text.isascii() else len(text) >= 5
    return (clause.cited or long_enough) and not is_introductory(text)


def _turns_to_assert(separator: str, clause: _Clause, conceding: bool) -> bool:
    """Whether a clause after a refusal starts an assertion, rather than going on with what could not be found."""
    text, cited = clause.text, clause.cited
    if _CONTRAST.match(text):
        return True
    if "，" in separator or "；" in separator:
        return cited or not (_CARRIES_ON.match(text) or is_introductory(text))
    if conceding:
        return not text.startswith(("or ", "and ", "such as ")) and text.count(" ") >= 2
    if ";" in separator or not _NEW_SUBJECT.match(text):
        return ";" in separator
    if text.startswith(("because ", "since ", "as ")):
        return cited
    return bool(_VERB.search(text)) or (cited and text.count(" ") >= 3)


def _trimmed(view: str, start: int, end: int) -> Span:
    contrast = _CONTRAST.match(view, start, end)
    start = contrast.end() if contrast else start
    return start, start + len(view[start:end].rstrip(" ,;:，；：—–-"))
