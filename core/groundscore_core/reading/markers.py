"""Finding the markers in a view."""

import re
from functools import partial

from msgspec import Struct

from groundscore_core.reading import links
from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.styles import STYLES, Style
from groundscore_core.reading.view import HIDDEN, MARKER, trim_url
from groundscore_schemas.reading import MarkerStyle

_TASK_BOX = re.compile(r"\[(?:(?<=[-*+.] \[)[ xX✓]\](?= )|cite_start\])")
_RAISED = r"<sup>[\x02, ]++</sup>|\^\x02+\^?"
_IN_PARENTHESES = rf"[(（](?:{links.SOURCE_LABEL}|see |via )?\x02[\x02,;，、 ]*+[)）]"
_LABELLED_AFTER_STOP = rf"(?:(?<=[.!?] )|(?<=[。！？])){links.SOURCE_LABEL}\x02+"
_AROUND_MARKERS = re.compile(rf"{_RAISED}|{_IN_PARENTHESES}|{_LABELLED_AFTER_STOP}|\\\x02+", re.IGNORECASE)
_AROUND_SIGNS = ("<sup>", "\\\x02", "^\x02", "\x02)", "\x02）", ": \x02", "：\x02")
_RANGE_OF_MARKERS = re.compile(r"\[(\d{1,3})\]([-–~])\[(\d{1,3})\]")


class Marker(Struct):
    start: int
    end: int
    targets: list[Target]


def find_markers(view: str, index: SourceIndex, chosen: MarkerStyle) -> tuple[str, list[Marker]]:
    """The view with its markers overwritten, and the markers in order."""
    markers: list[Marker] = []
    if "[" in view:
        view = _TASK_BOX.sub(_hidden, links.IMAGE.sub(_hidden, view) if "![" in view else view)
        view = _RANGE_OF_MARKERS.sub(r"[\1 \2 \3]", view)
    for style in STYLES:
        if any(map(view.__contains__, style.signs)) and _is_tried(style, chosen, view, index, bool(markers)):
            view = style.pattern.sub(partial(_take, style, index, markers), view)
    if "](" in view:
        view = links.MARKDOWN_LINK.sub(lambda link: _keep_words(link, HIDDEN), view)
    if markers and any(map(view.__contains__, _AROUND_SIGNS)):
        view = _AROUND_MARKERS.sub(lambda around: MARKER * len(around[0]), view)
    markers.sort(key=lambda marker: marker.start)
    return view, markers


def _is_tried(style: Style, chosen: MarkerStyle, view: str, index: SourceIndex, found_others: bool) -> bool:
    if chosen != "auto":
        return chosen == style.name
    return style.only_if is None or (not found_others and style.only_if(view, index))


def _take(style: Style, index: SourceIndex, markers: list[Marker], match: re.Match[str]) -> str:
    targets = style.read(match, index)
    if not targets:
        return _keep_words(match, HIDDEN) if style.read is links.read_link else match[0]
    start, end = match.span()
    if style.read is links.read_link and not links.stands_apart(match):
        markers.append(Marker(match.end("words"), end, targets))
        return _keep_words(match, MARKER)
    length = len(trim_url(match[0])) if style.read is links.read_url else end - start
    markers.append(Marker(start, start + length, targets))
    return MARKER * length + match[0][length:]


def _keep_words(link: re.Match[str], filler: str) -> str:
    return (HIDDEN * (link.start("words") - link.start()) + link["words"]).ljust(len(link[0]), filler)


def _hidden(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])
