"""Reading a judge's reply. One that does not answer exactly what was asked is refused whole.

That is one with a missing or extra verdict, two labels for one check, or evidence that was not shown. For up to 40
checks, the next attempts use a longer schema with a required field for each. Any name for the same texts is accepted,
such as `B+A` for `A+B`, and a quotation that is not in the statement or its context is dropped.
"""

import re

import msgspec

from groundscore_core.llm.layout import CasePart
from groundscore_core.llm.prompt import LABELS, ReplyLabel
from groundscore_core.llm.quoted_words import find_words
from groundscore_core.scoring.case import Case, Verdict
from groundscore_schemas.common import Label

_REASON_CHARACTERS = 500
_MEANINGS: dict[ReplyLabel, Label] = {
    "supported": Label.SUPPORTED,
    "partial": Label.PARTIAL,
    "unsupported": Label.NOT_SUPPORTED,
    "contradicted": Label.NOT_SUPPORTED,
}
_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class _Entry(msgspec.Struct):
    id: int
    evidence: list[int] = []
    reason: str | None = None
    words: list[str] | str | None = None
    supported: list[str] = []
    partial: list[str] = []
    unsupported: list[str] = []
    contradicted: list[str] = []


class _Reply(msgspec.Struct):
    statements: list[_Entry] | None = None


class _ExactEntry(msgspec.Struct):
    evidence: list[int]
    checks: dict[str, ReplyLabel]
    reason: str | None = None
    words: list[str] | str | None = None

    def as_entry(self, key: str) -> _Entry:
        named = ([name for name, given in self.checks.items() if given == label] for label in LABELS)
        return _Entry(int(key.removeprefix("statement_")), self.evidence, self.reason, self.words, *named)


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


def read_verdicts(case: Case, part: CasePart, content: str) -> dict[int, Verdict]:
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
        labels = _labels(case, part, entry)
        for at, label in labels.items():
            inside = [sentence for sentence in evidence if sentence.text in case.checks[at].texts]
            why = None if label == "supported" else reason
            verdicts[at] = Verdict(_MEANINGS[label], inside, reason=why, contradicted=label == "contradicted")
        first = next(iter(part.checks[entry.id].values()))
        if entry.words and labels[first] != "supported":
            quoted = [entry.words] if isinstance(entry.words, str) else entry.words
            verdicts[first].unsupported = find_words(case.claims[entry.id - 1], quoted)
    return verdicts


def _labels(case: Case, part: CasePart, entry: _Entry) -> dict[int, ReplyLabel]:
    """An entry's labels, by the position of their check. `contradicted` overrules `unsupported` on the same one."""
    by_name = part.checks[entry.id]
    by_texts = {frozenset(case.checks[at].texts): at for at in by_name.values()}
    labels: dict[int, ReplyLabel] = {}
    for label in LABELS:
        for name in getattr(entry, label):
            at = by_name[name] if name in by_name else by_texts.get(part.names.texts_named(name))
            if at is None:
                raise ValueError("The reply has a verdict that was not asked for")
            if _MEANINGS[labels.get(at, label)] is not _MEANINGS[label]:
                raise ValueError("The reply has two labels for one check")
            labels[at] = label
    if len(labels) < len(by_name):
        raise ValueError("The reply lacks a verdict")
    return labels
