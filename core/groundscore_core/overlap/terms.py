"""Text as the terms that overlap is counted in: word stems, numbers and pairs of Chinese characters."""

import re
import unicodedata
from itertools import pairwise, starmap
from operator import add

from groundscore_core.overlap.numbers import (
    DIGITS,
    NUMBER_WORDS,
    SCALES,
    from_digits,
    join_scales,
    with_arabic_numerals,
)

NOT = "not"

_FUNCTION_WORDS = frozenset(
    """a about according additionally also although am an and another any are as at be because been being both but by
    can could did do does during each etc for from furthermore had has have having he her here hers him his how however
    i if in include included includes including into is it its itself just like may me might moreover much my of often
    on one onto or other our overall s shall she should so some such than that the their theirs them then there
    therefore these they this those though through thus to too upon us very via was we well were what when where
    whereas whether which while who whom whose why will with within would yes yet you your""".split()  # noqa: SIM905
)
_MONTHS = "january february march april june july august september october november december".split()  # noqa: SIM905
_SAME_AS = (
    dict.fromkeys(["no", "never", "cannot", "neither", "nor", "none", "without"], NOT)
    | {"meter": "metre", "meters": "metre", "kilometer": "kilometre", "liter": "litre", "liters": "litre"}
    | {month[:3]: month for month in _MONTHS}
    | {"sept": "september", "%": "percent", "$": "dollar", "€": "euro", "£": "pound", "km": "kilometre"}
    | {"kg": "kilogram", "won": "win", "began": "begin", "built": "build", "made": "make", "led": "lead"}
    | {"wrote": "write", "written": "write", "sold": "sell", "bought": "buy", "took": "take", "held": "hold"}
    | {"died": "death", "became": "become", "gave": "give", "given": "give", "paid": "pay", "children": "child"}
)
_SCALE_WORDS = frozenset(SCALES)
_STEM_LENGTH = 6
_MOST_CHUNKS = 100_000
_LONGEST_CHUNK = 40
_SUFFIX = re.compile(r"(?<=...)(?:i?e[sd]|ings?|i?ly|(?<![su])s|[ey])$")
_WORD = re.compile(
    rf"({DIGITS})(?:st|nd|rd|th|s\b)?|([a-z]+ty-(?:{'|'.join(list(NUMBER_WORDS)[1:9])}|one)\b|_[0-9]+|[^\W\d_]+|[%$€£])"
)
# COVID-19 counts nothing.
_NUMBERED_NAME = re.compile(r"^(\W*(?!mid|age|top|under|over|pre|post)[a-z]{2,}+)-?([0-9]+)")
_CONTRACTED_NOT = re.compile(r"(?:ca|wo)?n['’]t\b")
_ACCENT = re.compile(r"[\u0300-\u036f\u00ad\u200b]")
_HAN_RUN = re.compile(r"([\u3040-\u30ff\u3400-\u9fff]+)")
_WIDE_DIGIT = re.compile("[０-９]")
HAN_NOT = re.compile(r"不(?![仅但同断少过错久论管到足超])|没有?|未(?!来)|无(?![论线锡数])|并非|禁止")


def terms_of(text: str) -> list[str]:
    """The terms in their written order, without function words."""
    if text.isascii():
        return _spaced_terms(text.lower())  # So that "The" and "the" share a place among the chunks.
    if not _HAN_RUN.search(text):
        return _spaced_terms(text)
    if _WIDE_DIGIT.search(text):
        text = unicodedata.normalize("NFKC", text)
    terms: list[str] = []
    for at, run in enumerate(_HAN_RUN.split(HAN_NOT.sub(" not ", with_arabic_numerals(text)))):
        if at % 2:
            terms += starmap(add, pairwise(run)) if len(run) > 1 else run
        elif run not in "，。":
            terms += _spaced_terms(run)
    return terms


def is_han(term: str) -> bool:
    return "\u3040" <= term[0] <= "\u9fff"


def _spaced_terms(text: str) -> list[str]:
    terms = " ".join(map(_CHUNKS.__getitem__, text.split())).split()
    return terms if _SCALE_WORDS.isdisjoint(terms) else join_scales(terms)


class _Chunks(dict[str, str]):
    """A cache from what stands between two spaces to its terms, joined by spaces.

    Looking words up is most of the `rule` judge's time, and a dict does it twice as fast as lru_cache.
    """

    def __missing__(self, chunk: str) -> str:
        terms = _chunk_terms(chunk)
        if len(self) > _MOST_CHUNKS:
            self.clear()
        if len(chunk) < _LONGEST_CHUNK:
            self[chunk] = terms
        return terms


_CHUNKS = _Chunks()


def _chunk_terms(chunk: str) -> str:
    if chunk.isascii() and (word := chunk.rstrip(".,").lower()).isalpha():
        return "" if word in _FUNCTION_WORDS else _stem(word)
    plain = _CONTRACTED_NOT.sub(" not", _ACCENT.sub("", unicodedata.normalize("NFKD", chunk)).casefold())
    plain = _NUMBERED_NAME.sub(r"\1 _\2", plain)
    return " ".join(
        from_digits(digits) if digits else _stem(word)
        for digits, word in _WORD.findall(plain)
        if word not in _FUNCTION_WORDS
    )


def _stem(word: str) -> str:
    if word in SCALES or word[0] == "_":
        return word
    return NUMBER_WORDS.get(word) or _SUFFIX.sub("", _SAME_AS.get(word, word))[:_STEM_LENGTH]
