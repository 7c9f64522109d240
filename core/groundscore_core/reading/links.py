"""Telling a link that cites a page from a link that the sentence is about."""

import re

from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.view import trim_url

MARKDOWN_LINK = re.compile(
    r"\[(?<!!\[)(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]{0,100}\]){1,300})\]"
    r"""\(<?(?P<url>(?:[^\s()<>]|\([^\s()]{0,200}\)){1,2000})>?(?: "[^"\n]{0,300}")?\)"""
)
HTML_LINK = re.compile(
    r"""<a [^<>]{0,200}?href=["'](?P<url>[^"'<>]{1,2000})["'][^<>]{0,200}>(?P<words>[^<]{1,300})</a>"""
)
IMAGE = re.compile(r"!\[[^\[\]\n]{0,300}\]\([^()\n]{0,2000}\)")

_CONTEXT = 30
_CITE = "CITE"  # FastGPT writes a source's id as a link to this.
_NUMBER = re.compile(r"[\[【^]*(?:(?:source|doc|ref|citation|[来來]源)[ _:]?)?(\d{1,3})[\]】^]*", re.IGNORECASE)
SOURCE_LABEL = r"(?:\b(?:sources?|via)|[来來]源|出[处處]|[参參]考)[:：] ?"
_LABELLED = re.compile(rf"(?:{SOURCE_LABEL}|references?: )[<\[]?$", re.IGNORECASE)
_ATTRIBUTED = re.compile(r"(?:according to|reported by|\bper|根[据據])(?: the)? ?$", re.IGNORECASE)
_SET_APART = re.compile(r"(?:[(（](?:see )?|[.!?。！？][\"”]?|[)\x02][,;，、]?) ?$")
_NOTHING_FOLLOWS = re.compile(r" ?(?:[)）\[|]|[,;，、] ?\[|[.。]?[ \t]*(?:\n|\Z)| (?:It|The|This|They|There|In|A)\b)")
_SENTENCE_ENDS = re.compile(r" ?(?:[.。\[|\n]|\Z)")
_NEEDS_OBJECT = re.compile(
    r"(?:\b(?:an?|the|this|our|your|its|their|at|in|on|to|of|from|for|with|by|via|and|or|is|are|see|visit|use|using"
    r"|read|check|out|open|click|download|try|contact)|[:：在是见見问問看击擊载載考阅閱到过過录錄开開用的]"
    r"|^[\W\d]*) ?$",
    re.IGNORECASE,
)
_NAMES_A_SOURCE = re.compile(r"sources?|ref|[来來]源|出[处處]", re.IGNORECASE)
_URL_IN_BRACKETS = re.compile(r"[)）\]] ?(?:[.。\n]|\Z)")
_LINE_ENDS = re.compile(r"[ \t]*(?:\n|\Z)")


def read_link(match: re.Match[str], index: SourceIndex) -> list[Target]:
    url, words = match["url"], match["words"]
    on_the_web = url.lower().startswith(("http://", "https://"))
    if number := _NUMBER.fullmatch(words):
        return [Target(number[1], int(number[1]), url=url if on_the_web else None)]
    if url == _CITE:
        return [Target(words)]
    if not on_the_web:
        return [Target(name) for name in (url, words) if index.named(name)][:1]
    target = Target(url, url=url)
    if not index.find(target) and index.find(titled := Target(words, url=url)):
        return [titled]
    if stands_apart(match) or _ATTRIBUTED.search(_before(match)):
        return [target]
    return [target] if index.find(target) and "://" not in words else []


def stands_apart(link: re.Match[str]) -> bool:
    """Whether a link is set beside the sentence, so that its words are no part of the statement."""
    words, before = link["words"], _before(link)
    if link["url"] == _CITE or _NUMBER.fullmatch(words) or _NAMES_A_SOURCE.fullmatch(words) or _LABELLED.search(before):
        return True
    if (
        _SET_APART.search(before)
        and not before.strip(" .").isdecimal()
        and _NOTHING_FOLLOWS.match(link.string, link.end())
    ):
        return True
    if "://" in words or (words[0].islower() and "." not in words):
        return False
    return bool(_SENTENCE_ENDS.match(link.string, link.end())) and not _NEEDS_OBJECT.search(before)


def read_url(match: re.Match[str], index: SourceIndex) -> list[Target]:
    url, before = trim_url(match[0]), _before(match)
    target, end = Target(url, url=url), match.start() + len(url)
    if _LABELLED.search(before) or (before.endswith("[") and match.string.startswith("]", end)):
        return [target]
    if before.endswith(("(", "（")) and index.has_urls:
        after_stop = before[:-1].rstrip().endswith((".", "。"))
        return [target] if after_stop or _URL_IN_BRACKETS.match(match.string, end) else []
    trails_a_sentence = before.rstrip().endswith((".", "。")) and not before.strip(" .").isdecimal()
    return [target] if trails_a_sentence and index.has_urls and _LINE_ENDS.match(match.string, end) else []


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - _CONTEXT) : match.start()].rpartition("\n")[2]
