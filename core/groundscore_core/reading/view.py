"""A view of an answer is a copy of the same length, with all that is not prose overwritten by placeholders.

Each step of reading works on the view, so any offset that it finds is an offset into the answer as posted.

Patterns that run on every answer open with a character or a class of them, and look behind only after it. `re` then
skips ahead to that character, which is several times faster than trying the pattern at each position.
"""

import html
import re
from operator import itemgetter

LITERAL = "\x01"  # Inline code, maths or a URL: part of the statement, but it holds no marker and ends no sentence.
MARKER = "\x02"
HIDDEN = "\x03"  # Markup, code blocks and reasoning: no part of any statement.
HAN = "\u3400-\u9fff"
URL = r"""https?://(?:[^\s<>()\[\]"`|\x00-\x03\u2018-\u201d\u3000-\u303f\uff00-\uffef]|\([^\s()]{0,200}\))+"""
WORD = re.compile(r"[^\W_]")

Span = tuple[int, int]

_URL = re.compile(URL)
_URL_END = re.compile(rf"(?<![/=_#{HAN}-])[{HAN}]")
_HTML_ROW = re.compile(r"<tr\b(?:(?!<tr\b).)*?</tr>", re.DOTALL)
_TAG = re.compile(
    r"<(/?)(a|b|i|u|p|br|hr|em|strong|span|div|ul|ol|li|h[1-6]|table|thead|tbody|tr|td|th|sup|sub|mark|small|cite"
    r"|blockquote|details|summary|img|answer)(?: [\w-]+=[^<>]{0,500})? ?/?>"
)
_TAG_VIEW = {
    **dict.fromkeys(("p", "/p", "div", "/div", "hr", "table", "/table", "blockquote", "/summary"), "\n\n"),
    **{f"h{level}": "\n# " for level in range(1, 7)},
    **{f"/h{level}": "\n" for level in range(1, 7)},
    **dict.fromkeys(("br", "/li"), "\n"),
    **dict.fromkeys(("/td", "/th"), "|"),
    "li": "\n- ",
    "summary": "\n# ",
    "tr": "\n|",
    "sup": "^",
}
_TABLE_LINE = re.compile(r"^ *\|.*<br.*", re.MULTILINE)
_BREAK = re.compile(r"<br ?/?>")
_EMPHASIS = (
    ("**", re.compile(r"(\*\*(?:(?<![0-9A-Za-z]\*\*)|(?![0-9A-Za-z]))\*?)()()")),
    ("*", re.compile(r"(\*)(?<![0-9A-Za-z*]\*)([^\s*][^*\n]*+)(?<! )(\*)")),
    ("_", re.compile(r"(__?+)(?<![^\W_]_)(?<!\w__)([^\s_][^_\n]*+)(?<! )(\1)(?!\w)")),
    ("\\", re.compile(r"(\\)([\[\]()*_#.$`<>!-])()")),
)
_SUGGESTED_QUESTION = re.compile(r"<<([^<>\n]{1,300}[?？])>>")
_NUMBER_WITH_MARKER = re.compile(r"^( *\d{1,2})(\x02+)\.(?= )", re.MULTILINE)

_LITERALS = re.compile("\x01+")
_ATTRIBUTION = re.compile(
    r"(?:^|(?<=[,，]) ?)(?:According to|As (?:stated|noted) in|Per|根[据據]) ?\x02[\x02 ]*[,，]", re.IGNORECASE
)
_MARKER_RUN = re.compile(r"\x02\x02*+(?:[ ,，、;]{1,3}\x02++)*")
_EMPTY_BRACKETS = re.compile(
    r"[(（\[] ?(?:(?i:see|sources?|refs?\.?) |[参參]?[见見]|[来來]源|(?:[参參]考)?(?:[资資]料|文[献獻]))?"
    r"\x02(?:(?:,? and |和)\x02)? ?[)）\]]"
)
_SECOND_STOP = re.compile(r"([.。!?！？]) ?\x02 ?[.。]")
_BETWEEN_WORDS = re.compile(r"\x02(?<=[0-9A-Za-z,;.]\x02)(?=[0-9A-Za-z])")
_ENTITY = re.compile(r"&#?\w{2,8};")


def trim_url(url: str) -> str:
    """A URL in running text, without the punctuation or the Chinese words that follow it with no space."""
    words = _URL_END.search(url)
    return url[: words.start() if words else None].rstrip(".,;:!?*'")


def hide_markup(view: str) -> str:
    """The last view, made once the markers are found. HTML becomes the Markdown that means the same."""
    if "://" in view:
        view = _URL.sub(lambda url: LITERAL * (length := len(trim_url(url[0]))) + url[0][length:], view)
    if "<" in view:
        view = _SUGGESTED_QUESTION.sub(r"\n\n\1\n\n", view)
        view = _TABLE_LINE.sub(lambda row: _BREAK.sub(lambda tag: " " * len(tag[0]), row[0]), view)
        view = _HTML_ROW.sub(lambda row: row[0].replace("\n", " "), view)
        view = _TAG.sub(lambda tag: _TAG_VIEW.get(tag[1] + tag[2], "").ljust(len(tag[0]), HIDDEN), view)
    for sign, pattern in _EMPHASIS:
        if sign in view:
            view = pattern.sub(lambda match: HIDDEN * len(match[1]) + match[2] + HIDDEN * len(match[3]), view)
    if "1\x02" in view:
        view = _NUMBER_WITH_MARKER.sub(lambda number: HIDDEN * len(number[1]) + number[2] + HIDDEN, view)
    return view


def plain_text(answer: str, view: str, start: int, end: int) -> str:
    """A stretch of the answer as a judge should read it: one line, with no markers or markup."""
    text = view[start:end]
    if LITERAL in text:
        text = _LITERALS.sub(lambda run: answer[start + run.start() : start + run.end()], text)
    text = " ".join(text.replace(HIDDEN, "").split())
    if MARKER in text:
        text = _without_markers(text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip()


def _without_markers(text: str) -> str:
    before, _, after = text.partition(MARKER)
    # Most sentences have their markers at the end, and need no more than this.
    if after.lstrip(MARKER + " ") in (".", "。") and before.rstrip()[-1:].isalnum():
        return before.rstrip() + after[-1]
    text = _MARKER_RUN.sub(MARKER, text)
    if text.index(MARKER) == len(text) - 1:
        return before
    text = _SECOND_STOP.sub(itemgetter(1), _EMPTY_BRACKETS.sub(MARKER, _ATTRIBUTION.sub("", text)))
    return _BETWEEN_WORDS.sub(" ", text).replace(" " + MARKER, "").replace(MARKER, "")
