"""Joins the sources that a response names with the text that the caller supplied for them."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from groundscore_core.reading.sources import page_key
from groundscore_core.responses.draft import ResponseSource
from groundscore_schemas.items import PostedSource
from groundscore_schemas.messages import coded


def with_supplied(
    found: Sequence[ResponseSource], given: Sequence[PostedSource | str]
) -> tuple[list[dict[str, Any]], list[str]]:
    """The item's sources, and the id that each found one took. A supplied source that matches none is kept, uncited."""
    supplied = [PostedSource(text=source) if isinstance(source, str) else source for source in given]
    matches = _match(found, supplied)
    extras = [at for at in range(len(supplied)) if at not in matches.values()]
    nameless = [at for at in extras if supplied[at].id is None and not supplied[at].url and not supplied[at].title]
    if nameless and all(source.position is None for source in found):
        message = coded(
            "source_without_name",
            "Source {number} needs an id, url or title, to tell which cited source it is.",
            number=nameless[0] + 1,
        )
        raise ValueError(message)

    pairs = [(source, supplied[matches[at]] if at in matches else PostedSource()) for at, source in enumerate(found)]
    pairs += [(ResponseSource(position=at), supplied[at]) for at in extras]
    ids = _ids(pairs)
    # Where the response names an id that several supplied chunks share, it cites them all.
    named = {
        str(own.id): id
        for id, (source, own) in zip(ids, pairs, strict=True)
        if own.id is not None and str(own.id) in (source.id, source.title)
    }
    ids[len(found) :] = [named.get(str(supplied[at].id), id) for at, id in zip(extras, ids[len(found) :], strict=True)]
    sources: list[dict[str, Any]] = []
    for id, (source, own) in zip(ids, pairs, strict=True):
        passages = "\n\n".join(source.passages)
        text = (passages or own.text) if source.whole else (own.text or passages)
        fields = {"id": id, "text": text, "url": source.url or own.url, "title": source.title or own.title}
        clipped = own.clipped if text == own.text else bool(text) and not source.whole
        sources.append({name: value for name, value in (fields | {"clipped": clipped}).items() if value})
    if all(id.isdecimal() for id in ids):
        sources.sort(key=lambda source: (len(source["id"]), source["id"]))
    return sources, ids[: len(found)]


def _match(found: Sequence[ResponseSource], supplied: Sequence[PostedSource]) -> dict[int, int]:
    """The position of the supplied source for each found one: by URL, id or title, or else by position."""
    by_url = {page_key(source.url): at for at, source in enumerate(supplied) if source.url}
    by_id = {str(source.id): at for at, source in enumerate(supplied) if source.id is not None}
    found_titles, titles = [source.title for source in found], [source.title for source in supplied]
    matches: dict[int, int] = {}
    for at, source in enumerate(found):
        if source.url and page_key(source.url) in by_url:
            matches[at] = by_url[page_key(source.url)]
        elif source.id in by_id and not (source.url and supplied[by_id[source.id]].url):
            matches[at] = by_id[source.id]
        elif source.title and found_titles.count(source.title) == 1:
            if titles.count(source.title) == 1:
                matches[at] = titles.index(source.title)
            elif source.title in by_id:
                matches[at] = by_id[source.title]
    unclaimed = set(range(len(supplied))) - set(matches.values())
    for at, source in enumerate(found):
        if at not in matches and source.position in unclaimed and not (source.url and supplied[source.position].url):
            matches[at] = source.position
    return matches


def _ids(pairs: Sequence[tuple[ResponseSource, PostedSource]]) -> list[str]:
    """Each source's id: the provider's, else the caller's, else its position from 1, else the next free number."""
    ids: dict[int, str] = {}
    taken: set[str] = set()
    choices = [(source.id, own.id, None if source.position is None else source.position + 1) for source, own in pairs]
    for rank in range(3):
        for at, choice in enumerate(choices):
            if at not in ids and choice[rank] is not None and str(choice[rank]) not in taken:
                ids[at] = str(choice[rank])
                taken.add(ids[at])
    free = (str(number) for number in count(1) if str(number) not in taken)
    return [ids[at] if at in ids else next(free) for at in range(len(pairs))]
