"""Saying why a run's citations look misread, so that a wrong setting is not taken for a bad system."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from groundscore_core.reading import parentheses
from groundscore_core.reading.answer import read_answer
from groundscore_schemas.errors import TooLarge
from groundscore_schemas.items import Item
from groundscore_schemas.messages import Message, coded
from groundscore_schemas.reading import Citation, Reading, ReadingOptions

_SAMPLE_CHARACTERS = 100_000
_BASES: tuple[Literal[0, 1] | None, ...] = (None, 1, 0)
_UNREAD = {
    re.compile(r"[(（\[][^\W\d][^()（）\[\]\n]{0,60}(?:[,，]|et al\.?) ?(?:19|20)\d\d[a-z]?[)）\];；,]"): (
        coded(
            "unknown_author_and_year",
            "an author and a year that no source has. If they cite, put both in each source's id or title.",
        )
    ),
    parentheses.NUMBERS: coded(
        "numbers_in_parentheses", 'numbers in parentheses. If they cite, set markers to "parenthesis".'
    ),
    re.compile(r"[\[【](?![\d, ]+[\]】])[^\[\]【】\n]{1,40}[\]】]|\{+\w{0,12}:? ?\d{1,3}\}+|<\w{0,12}\d{1,3}>"): (
        coded(
            "unknown_bracketed_text",
            "bracketed text that is no known marker and no source's id. If it cites, give each source that text as its "
            "id, or post `citations` as spans.",
        )
    ),
}


def reading_warnings(
    answers: int, citations: int, unknown: int, sample: Sequence[Item], options: ReadingOptions
) -> list[Message]:
    """A warning, if a run's citations look misread. It quotes nothing from answers or sources.

    `unknown` is how many of the run's `citations` point at no source.
    """
    warnings, few = [], _affordable(sample)
    if answers and not citations and options.markers != "none":
        warnings.append(
            coded("no_citations", "No citation was found in any answer. {cause}", cause=_why_none(few, options))
        )
    elif unknown * 2 > citations:
        warnings.append(
            coded(
                "citations_of_no_source",
                "{count} of {citations} citations point at no source. {cause}",
                count=unknown,
                citations=citations,
                cause=_why_unknown(few, options),
            )
        )
    elif options.markers == "auto" and (unread := _unread_markers(few, options)):
        warnings.append(coded("unread_markers", "Many answers cite nothing, but hold {found}", found=unread))
    return warnings


def _affordable(sample: Sequence[Item]) -> list[Item]:
    items, characters = [], 0
    for item in sample:
        if characters >= _SAMPLE_CHARACTERS:
            break
        items.append(item)
        characters += len(item.answer)
    return items


def _reading(item: Item, options: ReadingOptions) -> Reading:
    try:
        return read_answer(item, options)
    except TooLarge:
        # The item's own result says so, and it must not keep the run from its scorecard.
        return Reading([])


def _citations(item: Item, options: ReadingOptions) -> list[Citation]:
    return _reading(item, options).citations()


def _unread_markers(sample: list[Item], options: ReadingOptions) -> Message | None:
    """What might be markers, if over a quarter of the answers hold it and were read as citing nothing."""
    for pattern, description in _UNREAD.items():
        holding = [item for item in sample if pattern.search(item.answer)]
        if len(holding) * 4 > len(sample) and sum(not _citations(item, options) for item in holding) * 4 > len(sample):
            return description
    return None


def _why_none(sample: list[Item], options: ReadingOptions) -> Message:
    if options.markers != "auto" and any(_citations(item, replace(options, markers="auto")) for item in sample):
        return coded(
            "other_marker_style",
            'The answers have markers, but not in the style "{markers}". Set markers to "auto".',
            markers=options.markers,
        )
    if sample and not any(_reading(item, options).statements for item in sample):
        return coded("nothing_to_cite", "The answers are blank or refuse, so there was nothing to cite.")
    if unread := _unread_markers(sample, options):
        return coded("possible_markers", "Many answers hold {found}", found=unread)
    return coded(
        "no_markers",
        "If the system returns its citations beside the text, post them as `citations` or name the provider's format. "
        "If it cites nothing, only faithfulness is meaningful.",
    )


def _why_unknown(sample: list[Item], options: ReadingOptions) -> Message:
    missing = [(item, citation) for item in sample for citation in _citations(item, options) if not citation.sources]

    def mostly(count: int) -> bool:
        return count * 2 > len(missing)

    if mostly(sum(not item.sources for item, _ in missing)):
        return coded(
            "items_without_sources",
            "Their items have no sources. Check that the sources were posted, or their column mapped.",
        )
    if mostly(sum(bool(item.citations) for item, _ in missing)):
        return coded(
            "unknown_span_sources",
            'The `source_id` of their spans is no source\'s id. Sources without an id are numbered from "1".',
        )
    if mostly(sum(citation.url is not None for _, citation in missing)):
        return coded(
            "unknown_cited_urls", "They cite URLs that no source has. Check that each source carries its `url`."
        )
    left = {base: _count_unknown(sample, replace(options, index_base=base)) for base in _BASES}
    best = min(_BASES, key=left.__getitem__)
    if mostly(len(missing) - left[best]):
        if best is None:
            return coded(
                "index_base_hides_ids",
                "They match the sources' own ids, which index_base overrides. Leave index_base unset.",
            )
        return coded(
            "wrong_index_base",
            "They fit as positions in the list of sources, counted from {base}. Set index_base to {base}.",
            base=best,
        )
    if mostly(sum(not citation.source_id.isdecimal() for _, citation in missing)):
        return coded(
            "unknown_cited_ids",
            "They name ids that the sources lack. Give each source the id that the answers use for it.",
        )
    return coded(
        "numbers_past_sources",
        "Their numbers run past the sources. Check that every retrieved source was posted, under its own number.",
    )


def _count_unknown(sample: list[Item], options: ReadingOptions) -> int:
    return sum(not citation.sources for item in sample for citation in _citations(item, options))
