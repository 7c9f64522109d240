"""Checking rows against the events that bind them, and their texts against their digests."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

import msgspec

from groundscore_core.audit.merkle import leaf_hash
from groundscore_core.audit.rows import decode_row, describe_row, holds_digest, origins_mark, root_of_rows
from groundscore_core.audit.verify.report import UNREADABLE, Report, describe_event
from groundscore_core.leaves import text_digest
from groundscore_schemas.audit import BoundRows, Event
from groundscore_schemas.bundles import RecordLine, TextLine


def bindings_of(event: Event) -> list[BoundRows]:
    return msgspec.convert(event.data.get("rows", []), list[BoundRows])


class RecordCheck:
    """Checks rows against the events that sealed them.

    Give it the events, then their rows. Afterwards `kept` has the sound rows of the tables named in `keep`.

    A missing text is remembered until its erasure is met, so with erasures first it takes least memory.
    """

    def __init__(
        self, report: Report, with_text: bool, keep: Iterable[str], whole_runs: Collection[str] | None
    ) -> None:
        self._report = report
        self._whole_runs = whole_runs
        self._with_text = with_text
        self._expected: dict[tuple[str, int], tuple[str, BoundRows]] = {}
        self._absent: list[tuple[str, list[tuple[str, int]]]] = []
        self.kept: dict[str, list[bytes]] = {table: [] for table in keep}
        self.erased: dict[str, set[int]] = defaultdict(set)

    def expect(self, event: Event) -> None:
        for number, bound in enumerate(bindings_of(event)):
            if bound.count:
                self._expected[event.id, number] = (describe_event(event), bound)

    def check(self, lines: Iterable[RecordLine]) -> None:
        for key, group in groupby(lines, lambda line: (line.event, line.binding)):
            if key in self._expected:
                self._check_binding(*self._expected.pop(key), group)
            else:
                first = next(group)
                self._report.fail(f"{describe_row(first.table, bytes(first.row))} belongs to no event in the log")
        for event, bound in self._expected.values():
            self._report.fail(f"the {bound.table} records of {event} were removed")
        for record, origins in self._absent:
            if not self._counted_as_erased(origins):
                self._report.fail(f"the text of {record} is gone, and no erasure accounts for it")

    def _check_binding(self, event: str, bound: BoundRows, lines: Iterable[RecordLine]) -> None:
        hashes, rows, named = [], [], False
        text_columns = [column for column in bound.columns if holds_digest(column)]
        for line in lines:
            row = bytes(line.row)
            hashes.append(leaf_hash(row))
            if hashes[-1].hex() != line.hash or line.table != bound.table:
                self._report.fail(f"{describe_row(bound.table, row)} was changed or added after {event}")
                named = True
            elif text_columns and self._with_text:
                self._check_texts(line, text_columns)
            if bound.table in self.kept or bound.table == "erased_items":
                rows.append(row)
        if root_of_rows(hashes).hex() == bound.root:
            self._report.counts["records"] += len(hashes)
            self._keep(bound.table, rows)
        elif len(hashes) != bound.count:
            if bound.table == "gold_pairs" and not named:
                self._name_removed_pairs(bound, rows)
            self._report.fail(f"{event} logged {bound.count:,} {bound.table} records, and there are {len(hashes):,}")
        elif not named:
            self._report.fail(f"the {bound.table} records of {event} were changed")

    def _name_removed_pairs(self, bound: BoundRows, rows: list[bytes]) -> None:
        """Report each removed gold pair by its place and the pair before it, since its id went with it."""
        try:
            ids = {row["position"]: row["pair_id"] for row in map(decode_row, rows)}
        except (*UNREADABLE, KeyError, TypeError):
            return
        for position in range(bound.count):
            if position not in ids:
                after = f", after the pair {ids[position - 1]!r}," if position - 1 in ids else ""
                version = bound.match["version_id"]
                self._report.fail(f"in gold version {version}, the pair at position {position}{after} was removed")

    def _keep(self, table: str, rows: list[bytes]) -> None:
        if table == "erased_items":
            for row in map(decode_row, rows):
                self.erased[row["origin"]].add(row["position"])
        elif rows:
            self.kept[table] += rows

    def _check_texts(self, line: RecordLine, columns: list[str]) -> None:
        try:
            row = msgspec.json.decode(line.row, type=dict[str, object])
        except UNREADABLE:
            return  # Then it is not the row that was sealed, which its root will show.
        for column in columns:
            if row.get(column) is None:
                continue
            text = line.texts.get(column, TextLine([]))
            body = text.base64 if text.body is None else text.body.encode()
            mark = origins_mark(text.origins).hex()
            if body is None or text.salt is None:
                origins = text.origins if str(row[column]).endswith(mark) else []
                if text.withheld and line.table == "gold_pairs" and self._are_other_runs(origins):
                    self._report.counts["withheld texts"] += 1
                elif not self._counted_as_erased(origins):
                    self._absent.append((describe_row(line.table, bytes(line.row)), origins))
            elif text_digest(bytes.fromhex(text.salt), body).hex() + mark == row[column]:
                self._report.counts["texts"] += 1
            else:
                self._report.fail(f"the text of {describe_row(line.table, bytes(line.row))} was changed")

    def _are_other_runs(self, origins: list[tuple[str, int]]) -> bool:
        if self._whole_runs is None or not origins:
            return False
        return all(origin.startswith("run_") and origin not in self._whole_runs for origin, _ in origins)

    def _counted_as_erased(self, origins: list[tuple[str, int]]) -> bool:
        erased = any(position in self.erased.get(origin, ()) for origin, position in origins)
        self._report.counts["erased texts"] += erased
        return erased
