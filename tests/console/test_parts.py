import re
from pathlib import Path
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from groundscore_core.decisions.sides import METRIC_NAMES
from groundscore_schemas import gates, meta, monitors, results, runs, trust
from groundscore_schemas.common import Label, Span
from groundscore_service import console
from groundscore_service.console import charts, marking
from groundscore_service.console.messages import catalogue, relay, relayed_sentences

CONSOLE = Path(console.__file__).parent


def fields(message):
    return set(re.findall(r"{(\w+)}", str(message)))


def test_both_catalogues_have_the_same_messages_and_fields():
    assert {key: fields(text) for key, text in catalogue("en").items()} == {
        key: fields(text) for key, text in catalogue("zh").items()
    }


def test_every_message_in_use_is_in_the_catalogue():
    sections = "|".join({key.partition(".")[0] for key in catalogue("en")})
    sources = [path.read_text("utf-8") for kind in ("html", "py") for path in CONSOLE.rglob(f"*.{kind}")]
    used = set(re.findall(rf"""["']#?((?:{sections})\.\w*[^\W_])["']""", "".join(sources)))
    assert len(used) > 300
    named = {
        "metric": METRIC_NAMES,
        "finding": results.Finding,
        "diagnosis": results.Diagnosis,
        "trust": (*get_args(trust.TrustCode), *get_args(trust.TrustStatus)),
        "probe": get_args(meta.ProbeKind),
        "gate": gates.Condition,
        "state": (*Label, *runs.RunStatus, *get_args(gates.Outcome), *get_args(monitors.Status)),
    }
    used |= {f"{section}.{name}" for section, names in named.items() for name in names}
    assert {key for key in used - catalogue("en").keys() if not key.endswith((".html", ".exported"))} == set()


def test_the_apis_sentences_are_translated_with_their_values():
    assert relay("zh", "3 of 1,200 citations point at no source. New words.") == (
        "1,200 处引用中有 3 处指向不存在的来源。 New words."
    )
    assert relay("zh", "There is no run '{0}' in this project.") == "本项目中没有评测 '{0}'。"
    assert all(fields(chinese) <= fields(english) for english, chinese in relayed_sentences("zh").items())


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
