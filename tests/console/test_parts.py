import json
import zipfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from groundscore_schemas.common import Span
from groundscore_service.console import charts, formats, marking


@given(st.text(), st.lists(st.builds(Span, st.integers(0, 30), st.integers(0, 30)), max_size=5))
def test_marking_keeps_the_text_and_marks_exactly_the_ranges(text, ranges):
    pieces = list(marking.pieces(text, ranges))
    assert "".join(piece for piece, _ in pieces) == text
    marked = [index is not None for piece, index in pieces for _ in piece]
    assert marked == [any(each.start <= at < each.end for each in ranges) for at in range(len(text))]


@given(st.lists(st.floats(0, 1), max_size=10))
def test_a_scale_covers_its_rates_and_stays_within_them(rates):
    scale = charts.scale(rates)
    assert 0 <= scale.low < scale.high <= 1 and 3 <= len(scale.ticks) <= 7
    assert all(scale.low - 1e-6 <= rate <= scale.high + 1e-6 for rate in rates)


def test_an_earlier_standard_guideline_is_shown_in_one_language_and_a_users_own_whole():
    with zipfile.ZipFile(Path(__file__).parents[1] / "audit/stored/bundle-1.zip") as bundle:
        records = [json.loads(line) for line in bundle.read("records.jsonl").splitlines()]
    earlier = next(record["texts"]["guideline_digest"]["body"] for record in records if record["table"] == "samples")
    assert formats.guideline("zh", earlier).startswith("来源文本")
    assert formats.guideline("zh", f"{earlier}Be strict.") == f"{earlier}Be strict."
