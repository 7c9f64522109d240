"""What must be known of a language to find refusals in it.

A refusal is about the speaker or the sources ("I can't find", "the documents don't say"), never about the subject.
"""

import re
from collections.abc import Callable

from msgspec import Struct


class Wording(Struct, frozen=True):
    """Each pattern reads one clause, in lower case and without its markers."""

    # A cheap test that every refusal passes, so that most sentences need no closer look.
    could_refuse: Callable[[str], bool]
    # Refuses even beside a marker, since models cite the sources that they searched in vain.
    sure: re.Pattern[str]
    # Could also be a fact from a source, so it refuses only where nothing is cited. It opens the clause.
    likely: re.Pattern[str]
    # Overrules `sure` beside a marker: "The knowledge base does not include old pages [1]" is about a product.
    cited_fact: re.Pattern[str]
    # In "The documents cover the ferry, but don't give the depth", the first clause and the one that leans on it.
    about_sources: re.Pattern[str]
    silent_too: re.Pattern[str]


def any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))
