"""Finding the clauses of a sentence that refuse, and what the others still assert."""

import re
from collections.abc import Callable
from itertools import pairwise

from groundscore_core.reading import refusal_phrases as phrases
from groundscore_core.reading.asides import is_introductory, normalised
from groundscore_core.reading.blocks import Span
from groundscore_core.reading.view import HIDDEN, MARKER

_QUOTATION = re.compile(r""""[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」""")
_REPORTED = re.compile(r"(?:\b(?:said|says|wrote|replied|replies|responds|reads|told \w+)|[说說道称稱示])$")
_CLAUSE_END = re.compile(
    r"(?:, |[;，；—]| [-–] |: |：)[\s\x02]*| (?=(?:but|however|although|though) )"
    r"| (?=and (?:i |do(?:es)?(?: not|n['’]t) (?:mention|say|specify|state)))",
    re.IGNORECASE,
)
_CONTRAST = re.compile(
    r"(?:(?:but|however|although|though|yet|nevertheless|that said|except that)\b"
    r"|但是?|不[过過]|然而|可是)[\s,，]*",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"(?:if|when|unless|where) |如果|若|假如|一旦|[^我是何谁誰]*(?:[时時的]|的[话話])$")
_CONCESSION = re.compile(r"(?:while|although|(?:even )?though) ")
_NEW_SUBJECT = re.compile(r"(?:and |because |since |as )?(?:the|it|they|there|this|these|i|you|we|he|she)\b")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|can|will)\b|^(?:and )?(?:it|they|he|she) ")
_CARRIES_ON = re.compile(r"因[为為此]|所以|也|或|以及|包括|[例比]如|更|[请請]|建[议議]|[欢歡]迎|[无無]法")
_LONGEST_CLAUSE = 500


def asserting_parts(view: str, start: int, end: int, is_cited: Callable[[int, int], bool]) -> list[Span] | None:
    """None if the sentence holds no refusal. Otherwise its parts that still assert something, if any."""
    text = view[start:end]
    lowered = text.lower()
    if not (phrases.NEGATION.search(lowered) and phrases.TOPIC.search(lowered)):
        return None
    text = _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), text)
    edges = [0, *(match.end() for match in _CLAUSE_END.finditer(text)), len(text)]
    clauses = [(start + left, start + right, _bare(text[left:right])) for left, right in pairwise(edges)]
    about_sources = len(clauses) > 1 and bool(phrases.ABOUT_SOURCES.match(clauses[0][2]))
    refusing = [_refuses(clause, is_cited(left, right), about_sources) for left, right, clause in clauses]
    if not any(refusing):
        return None
    first = refusing.index(True)
    if first and _REPORTED.search(clauses[first - 1][2]):
        return None
    parts: list[Span] = []
    asserting = any(_asserts(clause, is_cited(left, right)) for left, right, clause in clauses[:first])
    conceding = bool(_CONCESSION.match(clauses[first][2]))
    for (left, right, clause), refuses in zip(clauses, refusing, strict=True):
        if refuses:
            asserting = False
        elif not asserting and left > clauses[first][0]:
            asserting = _turns_to_assert(view[left - 2 : left], clause, conceding, is_cited(left, right))
        if asserting:
            parts.append((parts.pop()[0] if parts and parts[-1][1] == left else left, right))
    return [_trimmed(view, left, right) for left, right in parts]


def _bare(clause: str) -> str:
    words = normalised(clause[:_LONGEST_CLAUSE]).replace(MARKER, "").replace(HIDDEN, "").split()
    return " ".join(words).strip(" ,;:，；：—–-")


def _refuses(clause: str, cited: bool, about_sources: bool) -> bool:
    if not phrases.NEGATION.search(clause):
        return False
    if linking := _CONTRAST.match(clause) or _CONCESSION.match(clause):
        clause = clause[linking.end() :]
    if _CONDITION.match(clause):
        return False
    if about_sources and phrases.SILENT_TOO.match(clause):
        return True
    if cited and phrases.CITED_FACT.match(clause):
        return False
    if phrases.SURE.search(clause) or (not clause.isascii() and phrases.ZH_SURE.search(clause)):
        return True
    return not cited and bool(phrases.LIKELY.match(clause))


def _asserts(clause: str, cited: bool) -> bool:
    long_enough = clause.count(" ") >= 2 if clause.isascii() else len(clause) >= 5
    return (cited or long_enough) and not is_introductory(clause)


def _turns_to_assert(separator: str, clause: str, conceding: bool, cited: bool) -> bool:
    """Whether a clause after a refusal starts an assertion, rather than going on with what could not be found."""
    if _CONTRAST.match(clause):
        return True
    if "，" in separator or "；" in separator:
        return cited or not (_CARRIES_ON.match(clause) or is_introductory(clause))
    if conceding:
        return not clause.startswith(("or ", "and ", "such as ")) and clause.count(" ") >= 2
    if ";" in separator or not _NEW_SUBJECT.match(clause):
        return ";" in separator
    if clause.startswith(("because ", "since ", "as ")):
        return cited
    return bool(_VERB.search(clause)) or (cited and clause.count(" ") >= 3)


def _trimmed(view: str, start: int, end: int) -> Span:
    contrast = _CONTRAST.match(view, start, end)
    start = contrast.end() if contrast else start
    return start, start + len(view[start:end].rstrip(" ,;:，；：—–-"))
