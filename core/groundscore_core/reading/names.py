"""Citations by name: a source's id, title or file in brackets, with or without a page or clause."""

import re

from groundscore_core.reading.sources import SourceIndex, Target

SOURCE_WORD = (
    "(?:sources?|documents?|docs?|passages?|ref(?:erence)?s?|context|chunk|citations?|cite|web(?:page)?"
    "|[来來]源|[资資]料(?:[来來]源)?|文[档檔件献獻]|[参參]考(?:[资資]料|文[献獻])?|引用|出[处處]|片段|[网網][页頁])"
)
IN_BRACKETS = re.compile(r"(\[(?=\[))?[\[【［](?P<names>[^\[\]【】［］\n\x01-\x03]{1,600})[\]】］](?(1)\])")
IN_PARENTHESES = re.compile(
    r"[(（](?P<names>(?:[^()（）\n\x01-\x03]|[(（][^()（）\n\x01-\x03]{1,30}[)）]){1,600})[)）]"
)

_LABEL = re.compile(rf"(?:(?:{SOURCE_WORD}|file|依[据據]) ?(?:id)?|id)[:：] ?", re.IGNORECASE)
# "Context: ..." and "Document: ..." also open remarks, so only these show an unknown name to be a citation.
_SURE_LABEL = re.compile(r"(?:sources?|citations?|(?:[资資]料)?[来來]源|出[处處]|依[据據])[:：]", re.IGNORECASE)
_SEE = re.compile(r"see |[参參详詳]?[见見]", re.IGNORECASE)
_SEPARATOR = re.compile(r"([,;，；、|] ?| and )")
_PLACE = (
    r"(?:(?:pp?\.?|pg\.?|pages?|paras?\.?|paragraph|sec(?:tion)?s?\.?|clause|art(?:icle|\.)|ch(?:apter|\.)|slide|table"
    r"|lines?|appendix|annex|§+):? ?(?:\d[\w.()–-]{0,15}|(?<= )(?-i:[IVX]{1,6}|[A-Z])\b)"
    r"|第 ?[\d.一二三四五六七八九十百–-]{1,12} ?[页頁条條章节節款项項段]|#page=\d+)"
)
_PLACES = re.compile(rf"(?:[ :：–—-]{{0,3}}[(（]?(?<![a-z]){_PLACE}[)）]?){{1,4}}$", re.IGNORECASE)
_NUMBERED = re.compile(rf"{SOURCE_WORD} ?#?(\d{{1,9}})", re.IGNORECASE)
_ENDS_CLAUSE = re.compile(r" ?(?:[.,;!?。，；！？\n\[【(（|\x02]|\Z)")
_AFTER_STOP = re.compile(r"[.!?。！？\x02] ?$")
_QUOTES = ' <>《》"“”*'
_MOST_PARTS_OF_A_TITLE = 6


def read_known_names(match: re.Match[str], index: SourceIndex) -> list[Target]:
    """The targets in brackets that name some source. Whatever else they name is hallucinated."""
    inside = match["names"].strip()
    names = split_names(inside, index) if index.has_names else []
    unknown = [name for name in names if not index.named(name)]
    if len(unknown) == len(names):
        return []
    labelled = bool(_LABEL.match(inside))
    if "|" in inside:
        # "Source 1 | hours.pdf | page 2" describes one source in several ways.
        number = _NUMBERED.fullmatch(names[0])
        return [Target(number[1], int(number[1])) if number else Target(next(filter(index.named, names)))]
    only_names = all(map(index.could_be_id, unknown))
    if _is_parenthesis(match) and not (labelled or (only_names and _could_not_be_prose(match, names, index))):
        return []
    index.brackets_with_names.add(match[0][0])
    # After a comma, as in "Fares, Winter timetable", unknown words may as well name a part of the source.
    works = {name for work in re.split("[;；]", inside) for name in split_names(work, index)[:1]}
    return [Target(name) for name in names if name not in unknown or name in works or index.could_be_id(name)]


def read_unknown_names(match: re.Match[str], index: SourceIndex) -> list[Target]:
    """The targets in brackets that name no source, but are written as citations are."""
    inside = match["names"].strip()
    names = split_names(inside, index)
    if not names:
        return []
    like_ids = all(map(index.could_be_id, names))
    if _SURE_LABEL.match(inside) or (like_ids and _LABEL.match(inside)):
        return [Target(name, in_text=True) for name in (names if like_ids else names[:1])]
    as_others_are = match[0][0] in index.brackets_with_names and _stands_apart(match)
    has_place = _has_place(inside)
    if _is_parenthesis(match):
        as_ids_are = has_place and (like_ids or any(_has_place(source.id) for source in index.sources[:3]))
        cites = as_ids_are or (as_others_are and (like_ids or has_place))
    else:
        like_title = index.has_names and not inside[0].islower() and not inside[0].isdigit()
        cites = like_ids or (like_title and (has_place or (as_others_are and not index.mentions(inside))))
    return [Target(name) for name in names] if cites else []


def split_names(inside: str, index: SourceIndex) -> list[str]:
    """The names in a list, without labels and places. A source's name may itself hold commas or a page."""
    if index.named(inside):
        return [inside]
    pieces = _SEPARATOR.split(inside)
    names: list[str] = []
    first = 0
    while first < len(pieces):
        longest = min(len(pieces), first + 2 * _MOST_PARTS_OF_A_TITLE - 1)
        for after in range(longest, first, -2):
            name = _bare_name("".join(pieces[first:after]), index)
            if index.named(name):
                break
        # A number after a name goes on with its pages, as in "pp. 3, 7".
        if name and not (names and name.isdecimal() and not index.named(name)):
            names.append(name)
        first = after + 1
    return names


def _bare_name(written: str, index: SourceIndex) -> str:
    name = written.strip()
    for prefix in (_LABEL, _SEE):
        if not index.named(name) and (found := prefix.match(name)):
            name = name[found.end() :]
    if index.named(name) or index.named(name := name.strip(_QUOTES)):
        return name
    bare = _PLACES.sub("", name).strip(_QUOTES)
    # Where ids hold their pages, a page that none of them has is not one of the pages that they have.
    return name if "#page=" in name and not index.named(bare) else bare


def _is_parenthesis(match: re.Match[str]) -> bool:
    return match[0][0] in "(（"


def _could_not_be_prose(match: re.Match[str], names: list[str], index: SourceIndex) -> bool:
    """Whether names in parentheses can only be a citation.

    Parentheses mostly hold prose, and in "the capital (Paris)" a source's title is part of the statement.
    """
    if any(name.isdecimal() for name in names):
        return False
    if all(map(index.could_be_id, names)) or _has_place(match["names"]) or _SEE.match(match["names"]):
        return True
    return _stands_apart(match) and ("《" in match[0] or all(" " in name or not name.isascii() for name in names))


def _has_place(inside: str) -> bool:
    return bool(_PLACES.search(inside[-60:]))


def _stands_apart(match: re.Match[str]) -> bool:
    """Whether brackets close a clause or follow a full stop, as markers do."""
    before = match.string[max(0, match.start() - 2) : match.start()]
    if not before.strip() or "\n" in before:
        return False
    return bool(_ENDS_CLAUSE.match(match.string, match.end()) or _AFTER_STOP.search(before))
