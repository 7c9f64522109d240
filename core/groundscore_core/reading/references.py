"""Reference lists: they hold no statements, but may be the only map from a marker's number to a source."""

import re
from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from groundscore_core.reading.blocks import Line
from groundscore_core.reading.markers import Marker
from groundscore_core.reading.names import split_names
from groundscore_core.reading.sentence_roles import LIKELIER
from groundscore_core.reading.sources import SourceIndex, Target
from groundscore_core.reading.view import HAN, HIDDEN, MARKER, URL, WORD, Span, trim_url
from groundscore_core.roles.classifier import SecondOpinions, classify
from groundscore_core.roles.tokens import TITLE_SIGN
from groundscore_schemas.reading import MarkerStyle, SetAside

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
_BIBLIOGRAPHIC = re.compile(r"^\W*[A-Z][a-z]+, [A-Z]\. |\((?:19|20)\d\d\)|, (?:19|20)\d\d\.|\[[A-Z/]{1,5}\]")
_CITED_SENTENCE = re.compile(rf"(?:(?:[^\s\x02]+ ){{3}}[^\s\x02]+|[{HAN}]{{7}})[ .。]{{0,2}}\x02[\x02 .。]*$")
_AROUND_TITLE = ' \t:：.。-–—*_《》"“”'
_LONGEST_ENTRY = 2000
_LONGEST_NAME = 80
_BY_NAME = ("auto", "id")


class ReferenceLine(Struct):
    """A list's title or entry, or a line such as "Sources: fares.pdf", which `cites` the text above it.

    `label` is the marker that opens an entry. `unlabelled` holds the URLs and names that no marker stands for.
    """

    line: Line
    is_title: bool = False
    label: Marker | None = None
    unlabelled: list[Marker] = []
    cites: Span | None = None

    @property
    def span(self) -> Span:
        return self.line.start - len(self.line.prefix), self.line.end


class References(Struct):
    """What an answer's reference lists say, and the `lines` that they take up.

    `entries` maps a marker's name to its entry. `closing_markers` lie over the text that a closing line cites.
    """

    entries: dict[str, Target] = {}
    closing_markers: list[Marker] = []
    lines: list[ReferenceLine] = []

    @property
    def unlabelled(self) -> list[Marker]:
        return [marker for line in self.lines for marker in line.unlabelled]

    @property
    def set_aside(self) -> list[SetAside]:
        return [SetAside(None, *line.span, "reference_list") for line in self.lines]

    def complete(self, targets: list[Target]) -> list[Target]:
        """The targets, each with the URL and title that its entry gives."""
        return list(map(self._completed, targets)) if self.entries else targets

    def _completed(self, target: Target) -> Target:
        entry = self.entries.get(target.name)
        if entry is None or target.url:
            return target
        return replace(target, url=entry.url, title=entry.title or target.title)


def take_references(
    answer: str, lines: list[Line], markers: list[Marker], index: SourceIndex, style: MarkerStyle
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
        rest = line.text[title.end() :] if title else ""
        named = _named_sources(rest if title else line.text, index) if (title or in_list) and style in _BY_NAME else []
        listed = ReferenceLine(line, is_title=bool(title and not rest))
        if listed.is_title:
            in_list = all(_is_entry(answer, entry, index) for entry in lines[at + 1 : at + 2])
        elif title and (named or _is_inline_list(rest, bool(body) and line is lines[-1], index)):
            in_list = True
            listed.unlabelled = _placed(answer, line, named) or _loose_urls(answer, line, None, index)
            if body and body[-1] is lines[at - 1] and MARKER not in body[-1].text:
                only_markers = [] if WORD.search(rest) else own
                closing = [Marker(0, 0, named)] if named else only_markers
                if closing:
                    listed.cites = _text_above(body)
                    references.closing_markers += (Marker(*listed.cites, marker.targets) for marker in closing)
        else:
            if in_list:
                in_list = _is_entry(answer, line, index)
            elif label and WORD.search(answer, label.end, line.end):
                in_list = _opens_untitled_list(answer, line, label, cited, index)
            if in_list:
                _record(references, answer, line, label)
                listed.label, listed.unlabelled = label, _loose_urls(answer, line, label, index)
                if index.has_names and not label:
                    listed.unlabelled += _placed(answer, line, named)
        if in_list:
            references.lines.append(listed)
        else:
            body.append(line)
            cited.update(target.name for marker in own if marker is not label for target in marker.targets)
    return body, references


def _named_sources(text: str, index: SourceIndex) -> list[Target]:
    """The sources that a line names, if it holds nothing but their names, ids or files."""
    names = split_names(_title(text), index) if len(text) <= _LONGEST_ENTRY and MARKER not in text else []
    return list(map(Target, names)) if all(index.named(name) or index.could_be_id(name) for name in names) else []


def _text_above(body: list[Line]) -> Span:
    """What a line such as "Source: [2]" cites: the sentence above it, or the whole of an uncited list or table."""
    last = first = len(body) - 1
    while first >= 0 and (body[first].prefix or "|" in body[first].text) and _is_uncited_item(body[first]):
        first -= 1
    start = body[last].end - 1 if first == last else body[first + 1].start
    return start, body[last].end


def _is_uncited_item(line: Line) -> bool:
    return MARKER not in line.text and not line.is_heading


def _is_inline_list(rest: str, closes_answer: bool, index: SourceIndex) -> bool:
    """Whether what follows "Sources:" on its line lists sources."""
    if closes_answer and len(rest) <= _LONGEST_NAME and MARKER not in rest and not rest.endswith((".", "。")):
        return not _asserts(rest, index)
    return not WORD.search(rest) or rest.startswith(MARKER)


def _opens_untitled_list(answer: str, line: Line, label: Marker, cited: set[str], index: SourceIndex) -> bool:
    if _DEFINITION.match(line.text):
        return True
    if label.targets[0].name not in cited:
        return False
    has_url = bool(_URL.search(answer, label.end, line.end))
    return has_url or (line.after_gap and not (_is_sentence(line) and _asserts(line.text, index)))


def _is_entry(answer: str, line: Line, index: SourceIndex) -> bool:
    if line.is_heading or len(line.text) > _LONGEST_ENTRY:
        return False
    if line.text.lstrip(HIDDEN).startswith(MARKER) or index.named(_title(line.text)):
        return True
    has_url = bool(_URL.search(answer, line.start, line.end))
    # "Sources" may also head a section on the sources of a river, or of vitamin C.
    if not has_url and _CITED_SENTENCE.search(line.text[-200:]):
        return False
    is_sentence = _is_sentence(line)
    runs_on = line.indent and not (line.after_gap or line.prefix)
    if is_sentence and not (has_url or runs_on) and _asserts(line.text, index):
        return False
    if line.prefix or runs_on or _BIBLIOGRAPHIC.search(line.text):
        return True
    return not is_sentence and (has_url or not line.after_gap)


def _is_sentence(line: Line) -> bool:
    return line.text.rstrip(MARKER + HIDDEN + " ").endswith((".", "。", "!", "！", "?", "？", ":", "："))


def _asserts(text: str, index: SourceIndex) -> bool:
    """Whether words that stand where a source's name might are a statement instead. A name reads as a heading."""
    words = _title(text)[:_LONGEST_ENTRY]
    if _BIBLIOGRAPHIC.search(text) or _URL.search(text) or any(map(index.named, split_names(words, index))):
        return False
    if text.startswith(MARKER) and words[:1].islower() and " " in words:
        return True  # The marker before it is its subject: "[1] lists three exceptions".
    [quick] = classify([TITLE_SIGN + words])
    return SecondOpinions().reconsider(TITLE_SIGN + words, quick, LIKELIER, has_clauses=False).claim > LIKELIER


def _title(text: str) -> str:
    return text.replace(MARKER, "").replace(HIDDEN, "").strip(_AROUND_TITLE)


def _record(references: References, answer: str, line: Line, label: Marker | None) -> None:
    """Note the URL and the title that an entry gives for its marker."""
    found = _URL.search(answer, line.start, line.end)
    url = trim_url(found[0]) if found else None
    number = _LIST_NUMBER.search(line.prefix)
    if label and (label.targets[0].url is None or label.targets[0].number is not None):
        name = label.targets[0].name
    else:
        name = number[0] if number else url or ""
    # The numbers of an ordinary list need not be the markers', so only a URL or an explicit label rebinds one.
    references.entries.setdefault(name, Target(name, url=url, title=_title(line.text) if label else None))


def _loose_urls(answer: str, line: Line, label: Marker | None, index: SourceIndex) -> list[Marker]:
    """The URLs of a line, but for those that are markers and the first after a label, which the label stands for."""
    found = list(_URL.finditer(answer, line.start, line.end)) if index.has_urls else []
    return [
        Marker(match.start(), match.start() + len(url), [Target(url, url=url)])
        for match in (found[1:] if label else found)
        if line.text[match.start() - line.start] != MARKER
        for url in [trim_url(match[0])]
    ]


def _placed(answer: str, line: Line, names: list[Target]) -> list[Marker]:
    """Where these names stand in their line. A name that markup interrupts is taken to fill the line."""
    starts = (answer.find(target.name, line.start, line.end) for target in names)
    return [
        Marker(start, start + len(target.name), [target]) if start >= 0 else Marker(line.start, line.end, [target])
        for start, target in zip(starts, names, strict=True)
    ]
