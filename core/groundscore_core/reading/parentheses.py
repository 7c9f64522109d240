"""Citations in plain parentheses, `(2)` and `(Lee, 2020)`, whose forms prose uses too."""

import re

from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.view import HAN

_CONTEXT = 60

NUMBERS = re.compile(r"[(（](?P<ids>\d{1,2}(?: ?[,，、–-] ?\d{1,2}){0,19})[)）]")
_MORE_NUMBERS = r"(?:[ ,]{0,2}[(（][\d,， ]{1,20}[)）]){0,20}"
_BEFORE_A_PAUSE = re.compile(rf"{_MORE_NUMBERS}(?:[.,;:!?](?!\w)|[。，；！？]| *(?:\n|\Z| ?\|))")
_AFTER_A_STOP = re.compile(r"[.!?。！？](?: ?[(（][\d,， ]+[)）])* ?$")
# "Equation (2)" and "f(2)" are numbers of something else, and "(2)" at the start of a line is a bullet.
_NUMBERS_SOMETHING = re.compile(
    r"(?:\b(?:(?:equation|eq\.|formula|(?:sub)?(?:clause|section|paragraph)|item|step|point|option|case|condition|rule"
    r"|figure|table|example)s?|see|and|or) "
    r"|[0-9A-Za-z]|公式|[见見]式|方程|[第图圖和与與或]|步[骤驟]|(?:^|\n)[-*> ]*)(?:[(（]\w{1,2}[)）],? ?)*$",
    re.IGNORECASE,
)

_NAME = rf"[A-ZÀ-Þ][^\W\d_{HAN}]*(?:['’-][^\W\d_]+)?"
_AUTHORS = (
    rf"(?P<author>(?:(?:van|von|de|der|da|di) )*{_NAME}(?: {_NAME}){{0,4}}|[{HAN}]{{2,10}}?)"
    rf"(?P<others> et al\.?|等人?|(?:(?:,? (?:&|and)|,) {_NAME}|[、和与與][{HAN}]{{2,4}}){{1,5}})?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d[a-z]?)(?:[,:] ?pp?\. ?[\d–-]+)?"
AUTHOR_YEARS = re.compile(r"[(（\[](?P<works>[^()（）\[\]\n]{0,300}(?:19|20)\d\d[^()（）\[\]\n]{0,20})[)）\]]")
_WORK = re.compile(rf" ?(?:see (?:also )?|e\.g\.,? |[参參]?[见見])?{_AUTHORS}(?P<comma>[,，])? ?{_YEAR}")
_YEAR_ALONE = re.compile(_YEAR)
_NAMED_IN_PROSE = re.compile(rf"\b{_AUTHORS} ?$")
_DATE_WORDS = re.compile(
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|(?:Nov|Dec)(?:ember)?|Spring|Summer|Autumn|Fall|Winter"
)


def stands_as_marker(numbers: re.Match[str]) -> bool:
    before = _before(numbers)
    set_apart = _BEFORE_A_PAUSE.match(numbers.string, numbers.end()) or _AFTER_A_STOP.search(before)
    return bool(set_apart) and not _NUMBERS_SOMETHING.search(before)


def authors_cite(view: str, index: SourceIndex) -> bool:
    # A year alone proves nothing: "Inception (2010)" may be a source's title.
    works = (match for match in AUTHOR_YEARS.finditer(view) if not _YEAR_ALONE.fullmatch(match["works"]))
    targets = (target for match in works for target in read_author_years(match, index))
    return any(index.find(target) for target in targets)


def read_author_years(match: re.Match[str], index: SourceIndex) -> list[Target]:
    if year := _YEAR_ALONE.fullmatch(match["works"]):
        # "Lee (2020) found" is written like "Paris (2020) was", so it cites only a source that is there.
        named = _NAMED_IN_PROSE.search(_before(match))
        target = named and Target(match[0], author=named["author"].rpartition(" ")[2], year=year["year"])
        return [target] if target and index.find(target) else []
    targets = []
    for part in re.split("[;；]", match["works"]):
        work = _WORK.fullmatch(part)
        if not work or _DATE_WORDS.fullmatch(work["author"]):
            return []
        target = Target(part.strip(), author=work["author"], coauthors=work["others"] or "", year=work["year"])
        # With neither a comma nor co-authors, "(Tokyo 2020)" may as well name an event.
        if not (work["comma"] or work["others"] or index.find(target)):
            return []
        targets.append(target)
    return targets


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _CONTEXT) : match.start()]
