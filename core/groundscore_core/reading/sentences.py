"""Cutting a block into sentences. A marker after the stop stays with the sentence before it."""

import re
import string
from bisect import bisect_right

import sentencex

from groundscore_core.reading.view import HAN, HIDDEN, MARKER, Span

# A marker before one of these is its sentence's subject: "It is free. [3] says that it has a cafe."
SAYS = (
    r"(?:also )?(?:says|states|notes|reports|shows|found|mentions|suggests|adds)\b"
    r"|中?(?:指出|提到(?!.{0,8}[，,]))|(?:[显顯]示|表明)[，：]"
)
_STOP = re.compile(
    r"""(?P<stop>[.!?。！？…｡．।॥؟۔](?<!．(?=\d))[.!?。！？…]*+)(?P<closers>["'”’」』)）\x03]*+)"""
    r"(?P<markers>(?:[\s,，、\x03\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]{0,5}"
    rf"(?!\x02++ ?(?:{SAYS}))\x02[\x02\x03]*+)+[.。]?(?:[”」)）\x03]|\"(?!\w))*)?(?P<space>\s*+)"
)
_QUOTED = re.compile(
    r"""“[^“”]{1,400}”|"(?<![\w.]")[^"]{1,400}"|「[^「」]{1,400}」|《[^《》]{1,200}》|\([^()]{1,400}\)|（[^（）]{1,400}）"""
)
_QUOTE_SIGNS = ("“", '"', "「", "《", "(", "（")
_WORD_CHARACTERS = string.ascii_letters + string.digits + "."
_NEXT_WORD = re.compile(r"""[\x03"“'‘(]*+([A-Za-z0-9]{0,20})""")
_HAN = re.compile(f"[{HAN}]")
_SPEECH_TAG = re.compile(rf"[{HAN}]{{1,6}}[说說道问問][。，]|的")
_BARE_REPLY = re.compile(
    r"\x03*(?:yes|no|correct|wrong|right|true|false|是的?|不是|不|对|對|可以|不可以|不能|能)\x03*", re.IGNORECASE
)
_ORDINAL = re.compile(r"(?:^(?:Step )?|[:;：；] ?|(?P<after_comma>[,，] ?(?:and )?))(?P<number>\d{1,2})$")
_TITLES = frozenset(
    "Dr Mr Mrs Ms Prof Mt Gen Sen Rep Gov Rev Lt Col Sgt Capt Ft e.g i.e E.g I.e vs v cf viz approx Approx".split()  # noqa: SIM905
)
_BEFORE_A_NUMBER = frozenset(
    "no nos fig figs eq vol p pp ch sec art ca c est ext tel ver rs para max min al".split()  # noqa: SIM905
)
_SHORT_FORMS = frozenset(
    "etc inc ltd co corp dept jr sr oz lb lbs ft in sq tbsp tsp incl excl esp avg govt "  # noqa: SIM905
    "sec min mins hr hrs wk wks mo mos yr yrs".split()
)
_LONGEST_STEP = 400
_AFTER_A_TIME = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|[A-Z]{1,3}T|UTC|Eastern|Pacific|Central")


def split_sentences(view: str, start: int, end: int) -> list[Span]:
    text = view[start:end]
    sentences: list[Span] = []
    quoted: list[tuple[int, int]] | None = None
    opening = 0
    for stop in _STOP.finditer(text):
        marked = bool(stop["markers"]) or text.endswith(MARKER, 0, stop.start())
        if stop.end() == len(text) or not _ends_sentence(text, opening, stop, marked):
            continue
        if not marked:
            if quoted is None:
                quoted = _quotation_edges(text)
            is_in_quotation = bisect_right(quoted, (stop.end("closers"), 0)) % 2
            if is_in_quotation:
                continue
        sentences.append((start + opening, start + stop.start("space")))
        opening = stop.end()
    sentences.append((start + opening, end))
    return sentences


def end_of_bare_reply(view: str, start: int, end: int) -> int | None:
    """Where "Yes." ends, in a sentence that it has been joined to."""
    stop = _STOP.search(view, start, end)
    return stop.end() if stop and stop.end() < end and _BARE_REPLY.fullmatch(view, start, stop.start()) else None


def _quotation_edges(text: str) -> list[tuple[int, int]]:
    """Where quotations open and close, in order. At one offset, a close sorts before an opening."""
    if not any(sign in text for sign in _QUOTE_SIGNS):
        return []
    return [edge for quotation in _QUOTED.finditer(text) for edge in ((quotation.start(), 1), (quotation.end(), 0))]


def _ends_sentence(text: str, opening: int, stop: re.Match[str], marked: bool) -> bool:
    at, sign, following = stop.start(), stop["stop"], text[stop.end()]
    if following in ",;:，；、":
        return False
    # "Yes." stays with the sentence that explains it, whose marker stands for both.
    if at - opening < 10 and _BARE_REPLY.fullmatch(text, opening, at):
        return bool(stop["markers"])
    if sign.endswith("…"):
        return marked and not following.islower()
    if not sign.isascii():
        return bool(stop["markers"]) or not (stop["closers"].strip(HIDDEN) and _SPEECH_TAG.match(text, stop.end()))
    if not (stop["space"] or stop["markers"]):
        previous = text[at - 1 : at]
        if _HAN.match(following):
            return sign != "." or not (previous.isascii() and previous.isalnum())
        return (previous == MARKER or bool(_HAN.match(previous))) and following.isupper()
    if marked and not following.islower():
        return True
    return _ends_english_sentence(text[max(opening, at - 24) : at], stop, text)


def _ends_english_sentence(before: str, stop: re.Match[str], text: str) -> bool:
    following = _NEXT_WORD.match(text, stop.end())
    assert following is not None
    word, next_word = before[len(before.rstrip(_WORD_CHARACTERS)) :], following[1]
    goes_on = next_word.islower()
    if stop["stop"] != "." or stop["closers"].strip(HIDDEN):
        return not goes_on and not stop["stop"].startswith(".!")
    if word in _TITLES or _numbers_a_step(before, text, stop.start()):
        return False
    if next_word[:1].isdigit() and word.lower() in _BEFORE_A_NUMBER:
        return False
    if (goes_on or text[stop.end()] == "(") and ("." in word or word.lower() in _SHORT_FORMS):
        return False
    if goes_on and word.istitle() and len(word) <= 4:
        return False
    if word.lower() in ("a.m", "p.m"):
        return not _AFTER_A_TIME.fullmatch(next_word)
    if not word or not next_word or word[-1].isdigit():
        return True
    # What is left turns on the long list of abbreviations. sentencex sees only these words, since on a whole
    # answer it pairs inch marks as quotes and takes quadratic time over Chinese.
    return len(sentencex.segment("en", f"a {word}. {next_word} b")) > 1


def _numbers_a_step(before: str, text: str, at: int) -> bool:
    """Whether a full stop is that of a list's number, as in "do this: 1. Open it, 2. Fill it"."""
    ordinal = _ORDINAL.search(before) if before[-1:].isdigit() else None
    if ordinal is None:
        return False
    number = int(ordinal["number"])
    if ordinal.start() == 0 and not ordinal["after_comma"]:
        return True
    if number == 1:
        return " 2. " in text[at : at + _LONGEST_STEP]
    return f" {number - 1}. " in text[max(0, at - _LONGEST_STEP) : at]
