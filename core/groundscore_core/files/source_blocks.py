"""Several sources written one after another in one text, each after its number or its name."""

import re
import unicodedata

_LABEL = r"(?:source|doc(?:ument)?|passage|context|chunk|[来來]源|文[档檔]|(?:[参參]考)?[资資]料|片段)"
_NUMBER = r"([0-9]{1,3})"
_BULLET_OR_HEADING = r"(?:(?:[-*•]|#{1,6}) )?"
_BOLD = r"(?:\*\*)?"
_LINE_START = r"^[ \t]*"
_SENTENCE_START = rf"(?:{_LINE_START}|(?<=[.!?;|。！？；])[ \t]{{0,9}})"
_BRACKETED = rf"{_BULLET_OR_HEADING}[\[【](?:{_LABEL}[ _]?|\^)?{_NUMBER}[\]】][ \t:：]*"
_LABELLED = rf"{_BULLET_OR_HEADING}{_BOLD}{_LABEL}[ _]?#?{_NUMBER}{_BOLD} ?[:：](?:\*\*(?=\s))?[ \t]*"
_BARE = rf"[(（]?{_NUMBER}(?:[)）、]|[.．:：](?![0-9])| [-–] )[ \t]*"
_TITLED = rf"{_LINE_START}{_BULLET_OR_HEADING}{_LABEL}[ _]?{_NUMBER}(?:[ \t]*\n| [-–] )"
_CIRCLED = r"([①-⑳])"
# A line such as "Sources:" above the first number.
_HEADING = re.compile(rf"\A{_LABEL}s?[:：]\s*", re.IGNORECASE)


def _marks(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.MULTILINE) for pattern in patterns]


# These can only be the numbers of sources.
_CLEAR = _marks(_SENTENCE_START + _BRACKETED, _SENTENCE_START + _LABELLED)
_CLEAR_WITH_GAPS = _marks(_LINE_START + _BRACKETED, _LINE_START + _LABELLED)
# These could also be a list, or footnotes, inside one source.
_DOUBTFUL = _marks(_LINE_START + _BARE, _SENTENCE_START + _BARE, _BRACKETED, _TITLED, _CIRCLED)
_FILE = r"[^\s:：][^\n:：]{0,200}?\.(?:pdf|txt|md|docx?|xlsx?|pptx?|csv|html?|json|png|jpe?g)(?:#[^\s:：]{1,40})?"
_NAMED = re.compile(rf"^({_FILE}|https?://\S{{1,2000}}?)(?::\s|：)", re.IGNORECASE | re.MULTILINE)


def numbered_blocks(text: str) -> dict[int, str]:
    """Passages after `[1]` or `Source 1:`. Empty if the text is not written so."""
    for mark in _CLEAR:
        if _is_series(blocks := _by_number(mark, text)):
            return blocks
    return next(filter(None, (_by_number(mark, text) for mark in _CLEAR_WITH_GAPS)), {})


def listed_blocks(text: str) -> dict[int, str]:
    """Passages after `1.`, `(1)` and the like, which only the answer can show to be several sources."""
    return next(filter(_is_series, (_by_number(mark, text) for mark in _DOUBTFUL)), {})


def named_blocks(text: str) -> list[tuple[str, str]]:
    """Passages that each begin a line with a file name or a URL, and a colon."""
    if not _NAMED.match(text):
        return []
    _, *rest = _NAMED.split(text)
    return list(zip(rest[::2], map(str.strip, rest[1::2]), strict=True))


def _by_number(mark: re.Pattern[str], text: str) -> dict[int, str]:
    text = _HEADING.sub("", text)
    if not mark.match(text):
        return {}
    _, *rest = mark.split(text)
    numbers = [int(unicodedata.normalize("NFKC", number)) for number in rest[::2]]
    return dict(zip(numbers, rest[1::2], strict=True)) if numbers == sorted(set(numbers)) else {}


def _is_series(blocks: dict[int, str]) -> bool:
    is_unbroken = len(blocks) > 1 and max(blocks) - min(blocks) == len(blocks) - 1
    return is_unbroken and all(body.strip() for body in blocks.values())
