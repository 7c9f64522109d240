"""The kept statements as a plain outline, for an answer that could not be edited in place."""

from itertools import groupby

from groundscore_core.checking.kept import KeptStatement
from groundscore_core.checking.writer import MarkerWriter
from groundscore_core.reading.layout import AnswerLayout
from groundscore_core.reading.view import Span, plain_text

_STOPS = ".!?。！？;；:：,，"


def write_plainly(layout: AnswerLayout, kept: list[KeptStatement], writer: MarkerWriter) -> str:
    """The outline: a line for each block, under its headings and lead-ins, with markers on each statement."""
    lines: list[str] = []
    written: set[Span] = set()
    for _, group in groupby(kept, key=lambda each: each.placed.block.start):
        first, *rest = group
        above = first.placed.above
        for depth, (span, text) in enumerate(zip(above, first.context, strict=False)):
            # A heading or lead-in that holds statements has already been written, as those statements.
            if span not in written and not layout.statements_in(*span):
                lines.append(_line(depth, text if text.endswith((":", "：", "?", "？")) else f"{text.rstrip(_STOPS)}:"))
            written.add(span)
        label = first.context[len(above) :]
        sentences = [_sentence(layout, each, writer) for each in (first, *rest)]
        lines.append(_line(len(above), " ".join([*label, *sentences]), is_item=first.placed.block.kind != "prose"))
    return "\n".join(lines).strip()


def _line(depth: int, text: str, is_item: bool = False) -> str:
    return f"{'  ' * depth}- {text}" if depth or is_item else f"\n{text}"


def _sentence(layout: AnswerLayout, kept: KeptStatement, writer: MarkerWriter) -> str:
    statement = kept.placed.statement
    text, written = statement.claim, layout.answer[statement.start : statement.end]
    if "`" in written and kept.placed.block.kind != "row":
        # Without its ticks, code could be read as markers or markup.
        view = "".join(
            sign if sign == "`" else seen
            for sign, seen in zip(written, layout.view[statement.start : statement.end], strict=True)
        )
        text = plain_text(written, view, 0, len(written))
    words = text.rstrip(_STOPS)
    markers = writer.markers(kept.sources) if writer.has_example else ""
    return f"{words} {markers}".rstrip() + (text[len(words) :].strip(",，;；") or ".")
