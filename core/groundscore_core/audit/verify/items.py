"""Checking a run's items and results against the roots in its events."""

from array import array
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec import UNSET

from groundscore_core.audit.merkle import RootBuilder
from groundscore_core.audit.verify.report import UNREADABLE, Report
from groundscore_core.audit.verify.rounds import RoundResult, Rounds
from groundscore_core.intake import question_key
from groundscore_core.leaves import item_leaf, result_leaf, text_digest
from groundscore_core.scoring.tally import ORIGINAL_COUNTS, Tally, tally
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import ItemLine, ResultLine, Sealed
from groundscore_schemas.results import ItemResult


class _Asked(msgspec.Struct):
    question: str | None = None


_decode_asked = msgspec.json.Decoder(_Asked).decode
_decode_result = msgspec.json.Decoder(ItemResult).decode
_decode_tags = msgspec.json.Decoder(dict[str, str]).decode


class ItemRange(msgspec.Struct):
    """The items that one request added to a run, with the root that its event sealed."""

    first: int
    count: int
    root: str


class Revision(msgspec.Struct):
    """A revision of a scorecard, as its event sealed it."""

    revision: int
    round: int
    results_root: str
    sha256: str


@dataclass
class SealedRun:
    """What the events say of a run."""

    id: str
    parts: list[ItemRange] = field(default_factory=list)
    revisions: dict[int, Revision] = field(default_factory=dict)
    round: int = 1

    def learn(self, event: Event) -> None:
        if event.type == "run.items_added":
            self.parts.append(msgspec.convert(event.data, ItemRange))
        elif event.type == "scorecard.revised":
            self.revisions[event.data["revision"]] = msgspec.convert(event.data, Revision)
        elif event.type == "run.retried":
            self.round = max(self.round, event.data["round"])

    @property
    def size(self) -> int:
        return sum(part.count for part in self.parts)


class ItemCheck:
    """Takes a run's items in order, and feeds their results to each round that has a scorecard."""

    def __init__(
        self, report: Report, run: SealedRun, rounds: Rounds, erased: Collection[int], with_text: bool
    ) -> None:
        self._report, self._run, self._rounds = report, run, rounds
        self._erased, self._with_text = erased, with_text
        self._size, self._next = run.size, 0
        self._ends = {part.first + part.count: part for part in run.parts if part.count}
        self._starts = {part.first for part in run.parts}
        self._leaves = RootBuilder()

    def add(self, item: ItemLine) -> None:
        if item.position >= self._size:
            self._fail(item, f"was added: the log gives the run {self._size:,} items")
        elif item.position < self._next:
            self._fail(item, "is out of order or repeated")
        else:
            self._report_missing_before(item.position)
            self._next = item.position + 1
            self._check_place(item)
            self._check_contents(item)

    def finish(self) -> None:
        self._report_missing_before(self._size)

    def _report_missing_before(self, position: int) -> None:
        """Report the items before this position that never came."""
        if position > self._next:
            span = f"item at position {self._next} was"
            if position > self._next + 1:
                span = f"items at positions {self._next} to {position - 1} were"
            self._report.fail(f"in run {self._run.id}, the {span} removed or moved")

    def _check_place(self, item: ItemLine) -> None:
        if item.position in self._starts:
            self._leaves = RootBuilder()
        self._leaves.add(item_leaf(item.position, item.id.encode(), bytes(item.tags), bytes.fromhex(item.digest)))
        part = self._ends.get(self._next)
        if part and self._leaves.root().hex() != part.root:
            span = f"positions {part.first} to {item.position}"
            self._report.fail(f"in run {self._run.id}, the items at {span} are not those that were posted")

    def _check_contents(self, item: ItemLine) -> None:
        self._report.counts["items"] += 1
        self._report.counts["erased items"] += item.position in self._erased
        intact = self._check_text(item, "text (question, answer or sources)", item.text, item.digest)
        if intact and item.question_key is not UNSET and item.question_key != _key_of(intact):
            self._fail(item, "is paired with other answers by a key that does not follow from its question")
        try:
            tags = _decode_tags(item.tags)
            results = [self._checked_result(item, tags, line) for line in item.results]
        except (*UNREADABLE, ArithmeticError):
            self._fail(item, "has tags or labels that cannot be read")
        else:
            self._rounds.add(item.position, item.id, tags, results)

    def _checked_result(self, item: ItemLine, tags: Mapping[str, str], line: ResultLine) -> RoundResult:
        labels = bytes(line.labels)
        leaf = result_leaf(item.position, line.round, labels, bytes.fromhex(line.digest))
        result = _decode_result(labels)
        counts = tally(result)
        if leaf.hex() != line.leaf:
            self._fail(item, "has labels that were changed")
        elif not 1 <= line.round <= self._run.round:
            self._fail(item, f"has a result from round {line.round}, which never took place")
        elif (result.id, result.tags) != (item.id, tags):
            self._fail(item, f"was moved or changed: it was judged as item {result.id!r}, with the tags {result.tags}")
        elif line.tally is not None and not _is_stored_form(line.tally, counts):
            self._fail(item, "has stored counts that do not follow from its labels")
        self._report.counts["results" if line.round in self._rounds.by_number else "unsealed results"] += 1
        self._check_text(item, "verdicts (labels, statements or reasons)", line.text, line.digest)
        return RoundResult(line.round, leaf, result, counts)

    def _check_text(self, item: ItemLine, what: str, text: Sealed | None, digest: str) -> Sealed | None:
        """Check a text against its digest, and return it if it is there and intact."""
        if text is None:
            if self._with_text and item.position not in self._erased:
                self._fail(item, f"has lost its {what}, and no erasure accounts for it")
        elif item.position in self._erased:
            self._fail(item, f"was erased, and still has its {what}")
        elif text_digest(bytes.fromhex(text.salt), bytes(text.body)).hex() == digest:
            self._report.counts["texts"] += 1
            return text
        else:
            self._fail(item, f"has had its {what} changed")
        return None

    def _fail(self, item: ItemLine, problem: str) -> None:
        self._report.fail(f"in run {self._run.id}, item {item.id!r} (position {item.position}) {problem}")


def _key_of(text: Sealed) -> bytes | None:
    return question_key(_decode_asked(text.body).question)


def _is_stored_form(stored: list[float], counts: Tally) -> bool:
    """Whether a stored tally has these counts. It is in single precision, and lacks fields that were added since."""
    exact = list(msgspec.structs.astuple(counts))[: max(len(stored), ORIGINAL_COUNTS)]
    return stored == exact or array("f", stored + [0] * (len(exact) - len(stored))) == array("f", exact)
