"""Keeping citation spans on their words when an answer's cell holds CR LF."""

from typing import Any

from groundscore_core.files.rows import Row


def keep_spans_in_place(row: Row) -> None:
    """Give a row's answer the line breaks that its citation spans were counted with.

    Spans count the answer as it is written, unless they fit it only with each CR LF as one character.

    That happens when Git or an editor has converted the file's line ends, and with them those inside its cells.
    """
    written, spans = row.as_written.get("answer"), row.fields.get("citations")
    if written is None or not isinstance(spans, list) or not spans:
        return
    edges = [span.get(edge) for span in spans if isinstance(span, dict) for edge in ("start", "end")]
    if _fit(edges, written) or not _fit(edges, row.fields["answer"]):
        row.fields["answer"] = written


def _fit(edges: list[Any], text: str) -> bool:
    return all(isinstance(at, int) and at <= len(text) and not _cuts(text[max(at - 1, 0) : at + 1]) for at in edges)


def _cuts(neighbours: str) -> bool:
    return neighbours == "\r\n" or (len(neighbours) == 2 and neighbours.isalnum())
