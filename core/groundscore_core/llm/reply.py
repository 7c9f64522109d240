"""Reading a judge's reply. One that does not answer exactly what was asked is refused whole."""

import re
from functools import lru_cache
from typing import Literal

import msgspec

from groundscore_core.llm.layout import Part
from groundscore_core.llm.prompt import LABELS
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

_REASON_CHARACTERS = 500
_LABELS = tuple(Label)
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class _Entry(msgspec.Struct):
    id: int
    evidence: list[int] = []
    supported: list[str] = []
    partial: list[str] = []
    unsupported: list[str] = []
    reason: str | None = None


class _Reply(msgspec.Struct):
    statements: list[_Entry] | None = None


class _ExactEntry(msgspec.Struct):
    evidence: list[int]
    checks: dict[str, Literal["supported", "partial", "unsupported"]]
    reason: str | None = None

    def as_entry(self, key: str) -> _Entry:
        supported, partial, unsupported = (
            [name for name, given in self.checks.items() if given == label] for label in LABELS
        )
        return _Entry(int(key.removeprefix("statement_")), self.evidence, supported, partial, unsupported, self.reason)


_DECODER = msgspec.json.Decoder(_Reply)
_EXACT_DECODER = msgspec.json.Decoder(dict[str, _ExactEntry])


def unwrap(content: str) -> str:
    """Drop the reasoning block and code fence of servers that enforce no schema.

    JSON is never searched for inside other text, where it could be a quotation from a source.
    """
    content = content.strip()
    if content.startswith("<think>"):
        content = content.rpartition("</think>")[2].strip()
    return fenced[1] if (fenced := _FENCE.fullmatch(content)) else content


def read_verdicts(case: Case, part: Part, content: str) -> dict[int, Verdict]:
    """The verdicts by the position of their check. Raises ValueError."""
    entries = _DECODER.decode(content).statements
    if entries is None:
        entries = [entry.as_entry(key) for key, entry in _EXACT_DECODER.decode(content).items()]
    if sorted(entry.id for entry in entries) != sorted(part.checks):
        raise ValueError("The reply's statements are not those asked about")
    verdicts: dict[int, Verdict] = {}
    for entry in entries:
        if not all(1 <= number <= len(part.sentences) for number in entry.evidence):
            raise ValueError("The reply's evidence names a sentence that was not shown")
        evidence = [part.sentences[number - 1] for number in sorted(set(entry.evidence))]
        reason = (entry.reason or "").strip()[:_REASON_CHARACTERS] or None
        unanswered = {_plain(name): at for name, at in part.checks[entry.id].items()}
        for label, names in zip(_LABELS, (entry.supported, entry.partial, entry.unsupported), strict=True):
            for name in names:
                at = unanswered.pop(_plain(name), None)
                if at is None:
                    raise ValueError("The reply has a verdict that was not asked for, or two for one check")
                texts = case.checks[at].texts
                inside = [sentence for sentence in evidence if sentence.text in texts]
                verdicts[at] = Verdict(label, inside, reason=None if label is Label.SUPPORTED else reason)
        if unanswered:
            raise ValueError("The reply lacks a verdict")
    return verdicts


@lru_cache(maxsize=256)
def _plain(name: str) -> frozenset[str]:
    return frozenset(name.lower().replace(" ", "").split("+"))
