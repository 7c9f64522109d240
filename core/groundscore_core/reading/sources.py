"""Finding the source that a marker names."""

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from msgspec import Struct

from groundscore_core.reading.citation_limit import CitationLimit
from groundscore_schemas.items import Source
from groundscore_schemas.reading import Citation

_NUMBER_IN_ID = re.compile(r"(?:(?:doc|document|source|src|ref|id|s|d|来源|文档)[ _:-]?)?([0-9]{1,18})", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"[^\n]*\w\.(?:pdf|txt|md|docx?|xlsx?|pptx?|csv|tsv|html?|json|xml|rtf|rst|epub)(?:#page=\d+)?", re.IGNORECASE
)
_ID_FAMILY = re.compile(r"(?P<hex>(?=[a-f-]*\d)[0-9a-f-]{6,}$)|[^\W\d_]+(?:[-_:#/]|(?= ?\d))")
_WORD_OR_YEAR = re.compile(r"[^\W\d_等]+|\d+")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)
_INTERVAL = re.compile(r"\[(\d{1,9})[,，] ?(\d{1,9})\]")
_OPENING_CHARACTERS = 1_000
_SEARCHED_CHARACTERS = 100_000
_TRACKING = ("utm_", "gclid=", "fbclid=")


# The positions of the sources that something names: none, one, or the chunks that share the name.
Positions = tuple[int, ...]


class Target(Struct, frozen=True):
    """What a marker points at. `first` is the number that its style gives to the first source.

    With `in_text`, a name that is no source's id or title may still be found at the start of a source's text.
    """

    name: str
    number: int | None = None
    first: int = 1
    url: str | None = None
    title: str | None = None
    author: str | None = None
    coauthors: str = ""
    year: str | None = None
    in_text: bool = False


class SourceIndex:
    """An item's sources, as markers name them. `brackets_with_names` are those in which its answer has named one."""

    def __init__(self, sources: Sequence[Source], index_base: int | None) -> None:
        self.sources = sources
        self.index_base = index_base
        self.citation_limit = CitationLimit()
        self.brackets_with_names: set[str] = set()
        self._cited: dict[Target, Citation] = {}
        self._ids: dict[str, Positions] = {}
        for at, source in enumerate(sources):
            if not source.numbered:
                self._ids[source.id] = (*self._ids.get(source.id, ()), at)

    def cite(self, target: Target) -> Citation:
        citation = self._cited.get(target)
        if citation is None:
            positions = self.find(target)
            source_id = self.sources[positions[0]].id if positions else target.name
            citation = self._cited[target] = Citation(source_id, positions, target.url)
        return citation

    def find(self, target: Target) -> Positions:
        named = self._by_name(target)
        if target.url is None:
            return named
        if same_page := self._pages.get(page_key(target.url)):
            # Chunks of one page share its URL. A number or a fragment may choose among them.
            exact = tuple(at for at in same_page if "#" in target.url and self.sources[at].url == target.url)
            return tuple(at for at in named if at in same_page) or exact or same_page
        # Only a source that has a URL of its own can show the marker's URL to be made up.
        return tuple(at for at in named if not self.sources[at].url)

    def named(self, name: str) -> Positions:
        """The sources with this id or, in any letter case, this id, title or file name, with or without its ending."""
        return self._ids.get(name) or self._names.get(name.casefold(), ())

    def holds_interval(self, low: int, high: int) -> bool:
        """Whether a source's own text has `[low, high]`."""
        return (str(low), str(high)) in self._intervals

    def mentions(self, words: str) -> bool:
        """Whether a source's own text has these words, as it has the name of a button."""
        return words in self._first_texts

    def could_be_id(self, name: str) -> bool:
        """Whether a name is written like a file or like the sources' ids, and so is a citation rather than prose."""
        if _FILE_NAME.fullmatch(name) or (name in self._ids and any(map(str.isdigit, name))):
            return True
        return name.count(" ") < 2 and _family(name) in self._families

    @property
    def has_urls(self) -> bool:
        return bool(self._pages)

    @property
    def has_names(self) -> bool:
        return bool(self._names)

    @property
    def has_numbers(self) -> bool:
        return bool(self._numbers)

    def _by_name(self, target: Target) -> Positions:
        if target.author and target.year:
            return self._by_author(target)
        if target.number is None:
            return self.named(target.name) or (self._by_opening(target.name) if target.in_text else ())
        position = target.number - (target.first if self.index_base is None else self.index_base)
        in_range = 0 <= position < len(self.sources)
        if self.index_base is not None:
            return (position,) if in_range else ()
        if target.title and self._is_missing_file(target.title):
            return ()
        if target.name in self._ids:
            return self._ids[target.name]
        if target.title and (titled := self.named(target.title)):
            # Styles that count from 0 number the chunks. A reference list numbers the documents.
            return (position,) if target.first == 0 and position in titled else titled
        if target.name.isdecimal() and target.number in self._numbers:
            return self._numbers[target.number]
        # Where the ids are numbers themselves, a number that is none of them is not a position.
        counts_positions = target.name.isdecimal() and not self._numbers
        return (position,) if in_range and (counts_positions or self.sources[position].numbered) else ()

    def _is_missing_file(self, name: str) -> bool:
        """Whether a name is that of a file which is no source. Only sources with file names can show that."""
        return bool(_FILE_NAME.fullmatch(name)) and self._has_files and not self.named(name.rpartition("/")[2])

    def _by_opening(self, name: str) -> Positions:
        return tuple(at for at, opening in enumerate(self._openings) if name.casefold() in opening)

    def _by_author(self, target: Target) -> Positions:
        """The sources whose id or title holds the author's name, the year and the most co-authors."""
        needed, wanted = self._holding(f"{target.author} {target.year}"), self._holding(target.coauthors)
        coauthors = {at: sum(at in each for each in wanted) for at in set.intersection(*needed)}
        most = max(coauthors.values(), default=0)
        return tuple(sorted(at for at, count in coauthors.items() if count == most))

    def _holding(self, text: str) -> list[set[int]]:
        return [self._words.get(word, set()) for word in _WORD_OR_YEAR.findall(text.casefold())]

    @cached_property
    def _words(self) -> dict[str, set[int]]:
        words: dict[str, set[int]] = {}
        for at, source in enumerate(self.sources):
            for word in _WORD_OR_YEAR.findall(f"{source.id} {source.title or ''}".casefold()):
                words.setdefault(word, set()).add(at)
        return words

    @cached_property
    def _numbers(self) -> dict[int, Positions]:
        return {int(match[1]): at for name, at in self._ids.items() if (match := _NUMBER_IN_ID.fullmatch(name))}

    @cached_property
    def _names(self) -> dict[str, Positions]:
        names: dict[str, Positions] = {}
        for at, source in enumerate(self.sources):
            own = [source.title or "", "" if source.numbered else source.id]
            paths = (path.partition("#")[0].rpartition("/")[2] for path in (*own, source.url or ""))
            files = list(filter(_FILE_NAME.fullmatch, paths))
            stems = (stem for file in files if not (stem := file.rpartition(".")[0]).isdecimal())
            for name in {name.strip().casefold() for name in (*own, *files, *stems)} - {""}:
                names[name] = (*names.get(name, ()), at)
        return names

    @cached_property
    def _has_files(self) -> bool:
        return any(map(_FILE_NAME.fullmatch, self._names))

    @cached_property
    def _openings(self) -> list[str]:
        return [(source.text or "")[:_OPENING_CHARACTERS].casefold() for source in self.sources]

    @cached_property
    def _first_texts(self) -> str:
        share = _SEARCHED_CHARACTERS // max(1, len(self.sources))
        return "\n".join((source.text or "")[:share] for source in self.sources)

    @cached_property
    def _intervals(self) -> set[tuple[str, str]]:
        return {pair for source in self.sources for pair in _INTERVAL.findall(source.text or "")}

    @cached_property
    def _families(self) -> set[str]:
        return {family for name in self._ids if (family := _family(name))}

    @cached_property
    def _pages(self) -> dict[str, Positions]:
        pages: dict[str, Positions] = {}
        for at, source in enumerate(self.sources):
            if url := source.url or (source.id if "://" in source.id else None):
                pages[page_key(url)] = (*pages.get(page_key(url), ()), at)
        return pages


def _family(name: str) -> str | None:
    match = _ID_FAMILY.match(name.casefold())
    return match and (f"hex {len(name)}" if match["hex"] else match[0])


def page_key(url: str) -> str:
    """What two spellings of one address share, whatever tracking parameters a search tool adds."""
    address, _, fragment = _SCHEME.sub("", url.strip()).partition("#")
    address, _, query = address.partition("?")
    host, _, path = address.partition("/")
    parameters = sorted(part for part in query.split("&") if part and not part.startswith(_TRACKING))
    route = fragment if fragment.startswith(("/", "!")) else ""
    return unquote(f"{host.lower()}/{path.rstrip('/')}?{'&'.join(parameters)}#{route}")
