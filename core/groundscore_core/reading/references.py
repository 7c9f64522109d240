"""Reference lists: they hold no statements, but may be the only map from a marker's number to a source."""

import re
from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from groundscore_core.reading.blocks import Line
from groundscore_core.reading.markers import Marker
from groundscore_core.reading.sentences import SAYS
from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.view import HAN, HIDDEN, MARKER, URL, WORD, trim_url

_TITLE = re.compile(
    r"[\W_]{0,12}(?:references?(?: list)?|sources?(?: (?:used|cited|consulted))?|citations?|cited sources|bibliography"
    r"|works cited|footnotes|further reading|learn more"
    r"|(?:[参參]考|引用|[资資]料|信息|[资資][讯訊]|[数數][据據])(?:[资資]料|文[献獻档檔件]|[来來]源|[链鏈連][接结結])?(?<![资資]料)"
    r"|(?:[参參]考|引用)[资資]料|[来來]源|出[处處]|[脚腳][注註])(?<!信息)(?<![数數][据據])"
    r"[\x03 】\]]*(?:[:：]|$)[\x03 ]*",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"\x02+:")
_URL = re.compile(URL)
_LIST_NUMBER = re.compile(r"\d+")
_YEAR = re.compile(r"\((?:19|20)\d\d\)|, (?:19|20)\d\d\.|\[[A-Z/]{1,5}\]")
_CITED_SENTENCE = re.compile(rf"(?:(?:[^\s\x02]+ ){{3}}[^\s\x02]+|[{HAN}]{{7}})[ .。]{{0,2}}\x02[\x02 .。]*$")
_SAYS = re.compile(SAYS)
_AROUND_TITLE = ' \t:：.。-–—*_《》"“”'
_LONGEST_ENTRY = 2000
_LONGEST_NAME = 80


class References(Struct):
    """`entries` maps a marker's name to its entry. `unlabelled` holds the URLs of entries without a marker."""

    entries: dict[str, Target] = {}
    unlabelled: list[Target] = []

    def complete(self, targets: list[Target]) -> list[Target]:
        """The targets, each with the URL and title that its entry gives."""
        return list(map(self._completed, targets)) if self.entries else targets

    def _completed(self, target: Target) -> Target:
        entry = self.entries.get(target.name)
        if entry is None or target.url:
            return target
        return replace(target, url=entry.url, title=entry.title or target.title)


def take_references(
    answer: str, lines: list[Line], markers: list[Marker], index: SourceIndex
) -> tuple[list[Line], References]:
    """The lines that are left once reference lists and footnote definitions are taken out, and what those say."""
    references = References()
    body: list[Line] = []
    starts = [marker.start for marker in markers]
    cited: set[str] = set()
    in_list = False
    for at, line in enumerate(lines):
        own = markers[bisect_left(starts, line.start) : bisect_left(starts, line.end)]
        label = own[0] if own and line.text.lstrip(HIDDEN).startswith(MARKER) else None
        title = _TITLE.match(line.text)
        if title and title.end() == len(line.text):
            following = lines[at + 1 : at + 2]
            if in_list := all(_is_entry(answer, entry, index) for entry in following):
                continue
        elif title and _is_inline_list(line.text[title.end() :], bool(body) and line is lines[-1], index):
            if body and MARKER not in body[-1].text and not WORD.search(line.text, title.end()):
                # "Source: [2]" under text with no marker of its own is that text's citation.
                for marker in own:
                    marker.start, marker.end = body[-1].end - 1, body[-1].end
            in_list = True
            continue
        elif in_list:
            in_list = _is_entry(answer, line, index)
        elif label and WORD.search(answer, label.end, line.end):
            in_list = _opens_untitled_list(answer, line, label, cited)
        if in_list:
            _record(references, answer, line, label, index)
        else:
            body.append(line)
            cited.update(target.name for marker in own if marker is not label for target in marker.targets)
    return body, references


def _is_inline_list(rest: str, closes_answer: bool, index: SourceIndex) -> bool:
    """Whether what follows "Sources:" on its line lists sources."""
    if closes_answer and len(rest) <= _LONGEST_NAME and MARKER not in rest and not rest.endswith((".", "。")):
        return True
    return not WORD.search(rest) or rest.startswith(MARKER) or index.named(_title(rest)) is not None


def _opens_untitled_list(answer: str, line: Line, label: Marker, cited: set[str]) -> bool:
    if _DEFINITION.match(line.text):
        return True
    is_subject = _SAYS.match(line.text.lstrip(MARKER + " "))
    repeats = label.targets[0].name in cited and not is_subject
    has_url = bool(_URL.search(answer, label.end, line.end))
    return repeats and (has_url or line.after_gap)


def _is_entry(answer: str, line: Line, index: SourceIndex) -> bool:
    if line.is_heading or len(line.text) > _LONGEST_ENTRY:
        return False
    if line.text.lstrip(HIDDEN).startswith(MARKER) or index.named(_title(line.text)) is not None:
        return True
    has_url = bool(_URL.search(answer, line.start, line.end))
    # "Sources" may also head a section on the sources of a river, or of vitamin C.
    if not has_url and _CITED_SENTENCE.search(line.text[-200:]):
        return False
    is_sentence = line.text.rstrip(MARKER + HIDDEN + " ").endswith((".", "。", "!", "！", "?", "？", ":", "："))
    return bool(line.prefix or (line.indent and not line.after_gap) or _YEAR.search(line.text)) or (
        not is_sentence and (has_url or not line.after_gap)
    )


def _title(text: str) -> str:
    return text.replace(MARKER, "").replace(HIDDEN, "").strip(_AROUND_TITLE)


def _record(references: References, answer: str, line: Line, label: Marker | None, index: SourceIndex) -> None:
    found = _URL.search(answer, line.start, line.end)
    url = trim_url(found[0]) if found else None
    number = _LIST_NUMBER.search(line.prefix)
    if label and (label.targets[0].url is None or label.targets[0].number is not None):
        name = label.targets[0].name
    else:
        name = number[0] if number else url or ""
    # The numbers of an ordinary list need not be the markers', so only a URL or an explicit label rebinds one.
    references.entries.setdefault(name, Target(name, url=url, title=_title(line.text) if label else None))
    if url and index.has_urls and MARKER not in line.text:
        references.unlabelled.append(Target(url, url=url))
