"""A bundle's summary: one page, without scripts, for a person to read."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape

import msgspec

from groundscore_core.audit.rows import decode_row
from groundscore_core.scoring.metric_table import MAIN_METRICS
from groundscore_schemas.audit import Event
from groundscore_schemas.bundles import Manifest, RecordLine, ScorecardLine
from groundscore_schemas.common import Metric
from groundscore_schemas.scorecards import Scorecard
from groundscore_schemas.trust import Measurement

Row = Sequence[object]

_ROUTINE = ("calls.recorded", "run.items_added", "sample.labelled")
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>groundscore evidence bundle</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body{font:15px/1.5 system-ui,sans-serif;margin:2em auto;max-width:80em;padding:0 1em}
table{border-collapse:collapse}td,th{border:1px solid #bbb;padding:.3em .6em;text-align:left;vertical-align:top}
pre{white-space:pre-wrap;overflow-wrap:anywhere}</style>
<h1>Evidence bundle</h1>
<p>Rely on this page only after <code>groundscore audit verify BUNDLE.zip --key KEYFILE</code> has passed, with a key
that you got apart from the bundle. That shows the records to be unchanged and the figures to follow from the labels.
It does not show that a label is right. Figures are given with their 95% intervals.</p>"""
_VERDICTS = {"accept": "accepts the run", "reject": "rejects the run", None: "not stated"}
_SCORES = [metric.english.title for metric in MAIN_METRICS.values()]
_CORRECTED = [metric.english.title for metric in MAIN_METRICS.values() if metric.corrected_field]


class Summary:
    """Gathers what the page needs from the lines on their way into the bundle."""

    def __init__(self, runs: Collection[str]) -> None:
        self._runs = set(runs)
        self._scores: dict[str, Row] = {}
        self._trust: dict[str, Row] = {}
        self._corrected: dict[str, Row] = {}
        self._measurements: list[Row] = []
        self._signoffs: list[RecordLine] = []

    def watch_scorecards(self, lines: Iterable[ScorecardLine]) -> Iterator[ScorecardLine]:
        for line in lines:
            with suppress(ValueError):  # A damaged record still goes in, for the verifier to name.
                self._note_scorecard(msgspec.json.decode(line.scorecard, type=Scorecard))
            yield line

    def watch_records(self, lines: Iterable[RecordLine]) -> Iterator[RecordLine]:
        for line in lines:
            if line.hash and line.table == "signoffs":
                self._signoffs.append(line)
            elif line.hash and line.table == "meta_results":
                self._measurements.append(_measurement(line))
            yield line

    def render(self, manifest: Manifest, events: Sequence[Event], checkpoint: str, names: Mapping[str, str]) -> str:
        """The page, as HTML. `names` are those of the actors' keys."""
        scope = manifest.scope
        period = f"from {scope.since or 'its first run'} until {scope.until or 'the export'}"
        facts = [
            ("Covers", f"run {scope.run}" if scope.run else f"system {scope.system}, {period}"),
            ("Project", manifest.project),
            ("Exported", f"{manifest.created_at:%Y-%m-%d %H:%M:%S} UTC, by {manifest.software}"),
            ("Users' text", "included, unless erased" if scope.text else "left out"),
            (
                "Other systems' scores and answers, and comparisons with them",
                "included" if scope.other_systems else "left out",
            ),
        ]
        created = {event.subject: event for event in events if event.type == "run.created"}
        runs = {run: (run, _when(created[run]) if run in created else "", *row) for run, row in self._scores.items()}
        run_columns = ("Run", "Created (UTC)", "Revision", "Judge", "Trust", "Items scored", *_SCORES)
        erased = Counter[str]()
        for event in events:
            if event.type == "text.erased":
                erased[event.subject] += event.data["items"]
        decisions = [
            (
                _when(event),
                event.subject,
                event.data.get("run"),
                event.data.get("decision"),
                ", ".join(event.data.get("waived", ())),
            )
            for event in events
            if event.type == "gate.decided"
        ]
        trail = [(_when(e), _who(e.actor, names), e.type, e.subject) for e in events if e.type not in _ROUTINE]
        verdicts = {e.id: e.data.get("verdict") for e in events if e.type == "signoff.recorded"}
        signoffs = [_signoff(line, verdicts.get(line.event), names) for line in self._signoffs]
        sections = [
            _table("This bundle", (), facts),
            _table("Scores", run_columns, [row for run, row in runs.items() if run in self._runs]),
            _table("Scores corrected by a labelled sample", ("Run", "Answers", *_CORRECTED), self._corrected.values()),
            _table("Trust in the judge", ("Run", "Judge version", "Status", "Why"), self._trust.values()),
            _table("Meta-evaluations", ("Id", "Gold set", "Labelled by", "Pairs", "F1", "Kappa"), self._measurements),
            _table("Sign-offs", ("Time (UTC)", "Name", "Key", "Of", "Verdict", "Waiver", "Note"), signoffs),
            _table("Gate decisions", ("Time (UTC)", "Id", "Run", "Decision", "Waived"), decisions),
            _table("History: other runs", run_columns, [row for run, row in runs.items() if run not in self._runs]),
            _table("Erased text", ("Run or record", "Items whose text was erased"), erased.items()),
            _table("Trail, without batches of items, calls and labels", ("Time (UTC)", "Actor", "Type", "Of"), trail),
        ]
        return "\n".join([_HEAD, *sections, f"<h2>Checkpoint</h2><pre>{escape(checkpoint)}</pre></html>\n"])

    def _note_scorecard(self, card: Scorecard) -> None:
        run, trust = card.run_id, card.trust
        scored = f"{card.counts.scored:,} of {card.counts.items:,}" + ("" if card.complete else " (incomplete)")
        rates = [_rate(figure) for metric in MAIN_METRICS.values() if (figure := metric.read(card))]
        self._scores[run] = (card.revision, card.judge, trust.status, scored, *rates)
        if run in self._runs:
            self._trust[run] = (run, card.judge_version_id, trust.status, trust.reason)
            self._corrected.pop(run, None)
            if fixed := card.corrected:
                rates = [_rate(figure) for metric in MAIN_METRICS.values() if (figure := metric.read_corrected(card))]
                self._corrected[run] = (run, fixed.labelled_answers, *rates)


def _who(actor: str, names: Mapping[str, str]) -> str:
    return f"{names[actor]} ({actor})" if actor in names else actor


def _signoff(line: RecordLine, verdict: str | None, names: Mapping[str, str]) -> Row:
    row = decode_row(bytes(line.row))

    def words(column: str) -> str:
        text = line.texts.get(column)
        return "" if row[column] is None else "(left out)" if text is None else text.body or "(erased)"

    of = f"revision {row['revision']} of the scorecard of {row['subject']}" if row["revision"] else row["subject"]
    waiver = row["waiver_digest"] and f"Signed although the judge's status was {row['trust']}: {words('waiver_digest')}"
    when = row["created_at"][:19].replace("T", " ")
    key = _who(row["created_by"], names)
    return when, words("name_digest"), key, of, _VERDICTS.get(verdict), waiver, words("note_digest")


def _measurement(line: RecordLine) -> Row:
    found = msgspec.convert(decode_row(bytes(line.row))["measurement"], Measurement)
    gold = f"{found.gold_set}@{found.gold_version}"
    return found.meta_evaluation_id, gold, found.labelled_by, found.pairs, _rate(found.f1), _rate(found.kappa)


def _rate(metric: Metric) -> str:
    if metric.value is None:
        return "nothing to measure"
    return f"{metric.value:.3f}" + ("" if metric.low is None else f" ({metric.low:.3f} to {metric.high:.3f})")


def _when(event: Event) -> str:
    return f"{event.at:%Y-%m-%d %H:%M:%S}"


def _table(title: str, columns: Row, rows: Iterable[Row]) -> str:
    def cells(tag: str, row: Row) -> str:
        return (
            "<tr>" + "".join(f"<{tag}>{escape(str('' if cell is None else cell))}</{tag}>" for cell in row) + "</tr>\n"
        )

    body = "".join(cells("td", row) for row in rows)
    return f"<h2>{title}</h2>\n" + (f"<table>\n{cells('th', columns)}{body}</table>" if body else "<p>None.</p>")
