"""Text as the terms that overlap is counted in: word stems, numbers and pairs of Chinese characters."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain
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
    | {month[:3]: month for month in _MONTHS}
    | {"sept": "september", "%": "percent", "$": "dollar", "€": "euro", "£": "pound", "km": "kilometre"}
    | {"kg": "kilogram", "won": "win", "began": "begin", "built": "build", "made": "make", "led": "lead"}
    | {"wrote": "write", "written": "write", "sold": "sell", "bought": "buy", "took": "take", "held": "hold"}
    | {"died": "death", "became": "become", "gave": "give", "given": "give", "paid": "pay", "children": "child"}
)
_STEM_LENGTH = 6
_SUFFIX = re.compile(r"(?<=...)(?:i?e[sd]|ings?|i?ly|(?<![su])s|[ey])$")
_WORD = re.compile(
    rf"({DIGITS})(?:st|nd|rd|th|s\b)?|([a-z]+ty-(?:{'|'.join(list(NUMBER_WORDS)[1:9])}|one)\b|[^\W\d_]+|[%$€£])"
)
_CONTRACTED_NOT = re.compile(r"(?:ca|wo)?n['’]t\b")
_ACCENT = re.compile(r"[\u0300-\u036f\u00ad\u200b]")
_HAN_RUN = re.compile(r"([\u3040-\u30ff\u3400-\u9fff]+)")
_HAN_PUNCTUATION = re.compile("[，。、；：！？（）《》“”【】]")
_HAN_NOT = re.compile(r"不(?![仅但同断少过错久论管])|没有?|未(?!来)|无(?![论线锡数])|并非|禁止")


def terms_of(text: str) -> list[str]:
    """The terms in their written order, without function words."""
    if text.isascii() or not _HAN_RUN.search(text):
        return _spaced_terms(text)
    text = unicodedata.normalize("NFKC", _HAN_PUNCTUATION.sub(" ", text))
    terms: list[str] = []
    for at, run in enumerate(_HAN_RUN.split(with_arabic_numerals(text))):
        if at % 2:
            terms += map(add, run, run[1:]) if len(run) > 1 else run
        elif run.strip():
            terms += _spaced_terms(run)
    if _HAN_NOT.search(text):
        terms.append(NOT)
    return terms


def is_han(term: str) -> bool:
    return "\u3040" <= term[0] <= "\u9fff"


def _spaced_terms(text: str) -> list[str]:
    terms = list(chain.from_iterable(map(_chunk_terms, text.split())))
    return terms if SCALES.keys().isdisjoint(terms) else join_scales(terms)


@lru_cache(maxsize=1 << 16)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    plain = _CONTRACTED_NOT.sub(" not", _ACCENT.sub("", unicodedata.normalize("NFKD", chunk)).casefold())
    return tuple(
        from_digits(digits) if digits else _stem(word)
        for digits, word in _WORD.findall(plain)
        if word not in _FUNCTION_WORDS
    )


def _stem(word: str) -> str:
    if word in SCALES:
        return word
    return NUMBER_WORDS.get(word) or _SUFFIX.sub("", _SAME_AS.get(word, word))[:_STEM_LENGTH]
