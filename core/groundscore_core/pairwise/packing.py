"""Packing a pair of answers into one item, so that it is stored, hashed, queued and erased as any other.

The item's answer is answer A, its first source is answer B, and the other sources are the evidence. People's preference
is a tag. No other module knows this layout. It must not change: the audit log binds the stored items byte for byte.
"""

from collections.abc import Iterable

from groundscore_core.pairwise.prompt import Pair
from groundscore_schemas.items import Item, Source
from groundscore_schemas.pairwise import Side

_ANSWER_B = "answer_b"
_PEOPLE = "people_prefer"
_SIDES: dict[str, Side] = {"A": "A", "B": "B", "TIE": "TIE"}


def pack_pair(item_id: str, pair: Pair, tags: dict[str, str], people: Side | None = None) -> Item:
    evidence = (Source(f"evidence_{number}", text) for number, text in enumerate(pair.sources, 1))
    tags = shown_tags(tags) | ({_PEOPLE: people} if people else {})
    return Item(item_id, pair.a, [Source(_ANSWER_B, pair.b), *evidence], pair.question, None, pair.reference, tags=tags)


def unpack_pair(item: Item) -> Pair:
    b, *evidence = (source.text or "" for source in item.sources)
    return Pair(item.answer, b, item.question, item.reference, evidence)


def people_prefer(item: Item) -> Side | None:
    return _SIDES.get(item.tags.get(_PEOPLE, ""))


def shown_tags(tags: dict[str, str]) -> dict[str, str]:
    return {tag: value for tag, value in tags.items() if tag != _PEOPLE}


def pack_answers(a: Item, b: Item) -> Item:
    """The pair of two systems' answers to one question.

    Their sources are pooled and sorted, so that none shows whose it was.
    """
    pair = Pair(a.answer, b.answer, a.question or b.question, a.reference or b.reference, _texts(a.sources + b.sources))
    return pack_pair(a.id, pair, b.tags | a.tags)


def _texts(sources: Iterable[Source]) -> list[str]:
    return sorted({source.text for source in sources if source.text})
