"""The questions that a judge is asked about one item, and its answers."""

from typing import Literal

from msgspec import Struct

from groundscore_schemas.common import Label
from groundscore_schemas.messages import Message


class Text(Struct, frozen=True):
    """A text that claims are checked against. Evidence offsets point into `body`."""

    body: str
    title: str | None = None
    kind: Literal["source", "answer", "reference"] = "source"


CONTEXT_JOINT = " > "


class Claim(Struct, frozen=True):
    """A statement's text as a judge reads it, with the headings, lead-in and parent items above it, outermost first.

    This is all that "claim" means in the code, as in the field of that name. Everywhere else the word is "statement".

    The claims of one origin stand in their written order, so each also tells what the next refers to.
    """

    text: str
    origin: Literal["answer", "reference"] = "answer"
    context: tuple[str, ...] = ()

    @property
    def in_context(self) -> str:
        """The claim with its context on one line, as in "Warranty > It does not cover: > Filters"."""
        return CONTEXT_JOINT.join((*self.context, self.text))


class Check(Struct, frozen=True):
    """Do these texts, taken together, support this claim? Both are positions in the case; `texts` is never empty."""

    claim: int
    texts: tuple[int, ...]


class Case(Struct):
    question: str | None
    claims: list[Claim]
    texts: list[Text]
    checks: list[Check]


class Evidence(Struct, frozen=True):
    text: int
    start: int
    end: int


class Verdict(Struct, omit_defaults=True):
    """A judge's answer to one check.

    `probability` is that of SUPPORTED. `votes` are a panel's labels, in the order of its members.
    `contradicted` says that the texts contradict the claim, and don't merely lack it. `unsupported` are the words that
    they don't support, as offsets into the claim's `in_context`.
    """

    label: Label
    evidence: list[Evidence] = []
    probability: float | None = None
    reason: str | None = None
    votes: list[Label] | None = None
    contradicted: bool = False
    unsupported: list[tuple[int, int]] = []


class Judgement(Struct, omit_defaults=True):
    """A judge's answer to a case: one verdict for each check, in order.

    A cascade sets `escalation_chance` and, if the item went to its second judge, the first one's verdicts in `screen`.
    `notes` say how the judge handled the item, such as by narrowing a long source. They hold no user text.
    """

    verdicts: list[Verdict]
    notes: list[Message] = []
    escalation_chance: float | None = None
    screen: list[Verdict] | None = None
    cached: bool = False
