"""Finding the source that a marker names."""

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from msgspec import Struct

from groundscore_core.reading.allowance import Allowance
from groundscore_schemas.items import Source
from groundscore_schemas.reading import Citation

_NUMBER_IN_ID = re.compile(r"(?:(?:doc|document|source|src|ref|id|s|d|来源|文档)[ _:-]?)?([0-9]{1,18})", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"[^\n]*\w\.(?:pdf|txt|md|docx?|xlsx?|pptx?|csv|tsv|html?|json|xml|rtf|rst|epub)", re.IGNORECASE
)
_ID_FAMILY = re.compile(r"(?P<hex>(?=[a-f-]*\d)[0-9a-f-]{6,}$)|[^\W\d_]+(?:[-_:#/]|(?= ?\d))")
_WORD_OR_YEAR = re.compile(r"[^\W\d_等]+|\d+")
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)
_TRACKING = ("utm_", "gclid=", "fbclid=")


class Target(Struct, frozen=True):
    """What a marker points at. `first` is the number that its style gives to the first source."""

    name: str
    number: int | None = None
    first: int = 1
    url: str | None = None
    title: str | None = None
    author: str | None = None
    coauthors: str = ""
    year: str | None = None


class SourceIndex:
    def __init__(self, sources: Sequence[Source], index_base: int | None) -> None:
        self.sources = sources
        self.index_base = index_base
        self.allowance = Allowance()
        self._cited: dict[Target, Citation] = {}
        self._ids = {source.id: at for at, source in enumerate(sources) if not source.numbered}

    def cite(self, target: Target) -> Citation:
        citation = self._cited.get(target)
        if citation is None:
            position = self.find(target)
            source_id = target.name if position is None else self.sources[position].id
            citation = self._cited[target] = Citation(source_id, position, target.url)
        return citation

    def find(self, target: Target) -> int | None:
        named = self._by_name(target)
        if target.url is None:
            return named
        if same_page := self._pages.get(page_key(target.url)):
            # Chunks of one page share its URL, so the number or the fragment chooses among them.
            exact = (at for at in same_page if self.sources[at].url == target.url)
            return named if named in same_page else next(exact, same_page[0])
        # Only a source that has a URL of its own can show the marker's URL to be made up.
        return named if named is not None and not self.sources[named].url else None

    def named(self, name: str) -> int | None:
        """The source with this id or, in any letter case, this id, title or file name."""
        if name in self._ids:
            return self._ids[name]
        positions = self._names.get(name.casefold())
        return positions[0] if positions else None

    def could_be_id(self, name: str) -> bool:
        """Whether a name that no source has is written like their ids, and so is a citation rather than prose."""
        if _FILE_NAME.fullmatch(name):
            return True
        return name.count(" ") < 2 and _family(name) in self._families

    @property
    def has_urls(self) -> bool:
        return bool(self._pages)

    def _by_name(self, target: Target) -> int | None:
        if target.author and target.year:
            return self._by_author(target)
        if target.number is None:
            return self.named(target.name)
        position = target.number - (target.first if self.index_base is None else self.index_base)
        in_range = 0 <= position < len(self.sources)
        if self.index_base is not None:
            return position if in_range else None
        if target.name in self._ids:
            return self._ids[target.name]
        if target.title and len(titled := self._names.get(target.title.casefold(), [])) == 1:
            return titled[0]
        if target.name.isdecimal() and target.number in self._numbers:
            return self._numbers[target.number]
        if not in_range:
            return None
        # Where the ids are numbers themselves, a number that is none of them is not a position.
        counts_positions = target.name.isdecimal() and not self._numbers
        return position if counts_positions or self.sources[position].numbered else None

    def _by_author(self, target: Target) -> int | None:
        """Of the sources whose id or title holds the author's name and the year, the first with most co-authors."""
        needed, wanted = self._holding(f"{target.author} {target.year}"), self._holding(target.coauthors)
        return min(set.intersection(*needed), key=lambda at: (-sum(at in each for each in wanted), at), default=None)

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
    def _numbers(self) -> dict[int, int]:
        return {int(match[1]): at for name, at in self._ids.items() if (match := _NUMBER_IN_ID.fullmatch(name))}

    @cached_property
    def _names(self) -> dict[str, list[int]]:
        names: dict[str, list[int]] = {}
        for at, source in enumerate(self.sources):
            own = [source.title or "", "" if source.numbered else source.id]
            files = [path.rpartition("/")[2] for path in (*own, source.url or "")]
            for name in {name.strip().casefold() for name in (*own, *filter(_FILE_NAME.fullmatch, files)) if name}:
                names.setdefault(name, []).append(at)
        return names

    @cached_property
    def _families(self) -> set[str]:
        return {family for name in self._ids if (family := _family(name))}

    @cached_property
    def _pages(self) -> dict[str, list[int]]:
        pages: dict[str, list[int]] = {}
        for at, source in enumerate(self.sources):
            if url := source.url or (source.id if "://" in source.id else None):
                pages.setdefault(page_key(url), []).append(at)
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
