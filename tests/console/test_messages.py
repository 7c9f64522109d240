"""The catalogues, held to each other and to the source."""

import ast
import functools
import re
from pathlib import Path
from typing import get_args

import pytest

from groundscore_core.decisions.wording import CAUSES
from groundscore_core.files.encodings import encoding_warnings
from groundscore_core.files.rows import Row
from groundscore_core.gold import probes
from groundscore_core.intake import FIELD_REQUIRED
from groundscore_schemas import fits, gates, meta, monitors, reading, results, runs, trust
from groundscore_schemas.common import Label
from groundscore_schemas.messages import Message, uncoded
from groundscore_service import console
from groundscore_service.codes import templates
from groundscore_service.console.messages import catalogue, read_catalogue
from groundscore_service.console.relaying import chinese_by_code, relay, relay_reason

CONSOLE = Path(console.__file__).parent
ROOT = Path(__file__).parents[2]
RELAYED = read_catalogue("zh-relayed")


def fields(message):
    return set(re.findall(r"{(\w+)[!:}]", str(message)))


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
        "finding": results.Finding,
        "diagnosis": results.Diagnosis,
        "set_aside": set(get_args(reading.SetAsideReason)) - {"markup"},
        "trust": (*get_args(trust.TrustCode), *get_args(trust.TrustStatus)),
        "probe": get_args(meta.ProbeKind),
        "fit": [name + part for name in get_args(fits.FitOutcome) for part in ("", "_advice")],
        "gate": gates.Condition,
        "reason": get_args(gates.RuleCode),
        "cause": get_args(gates.CauseCode),
        "state": (
            *Label,
            *runs.RunStatus,
            *get_args(fits.FitStatus),
            *get_args(gates.Outcome),
            *get_args(monitors.Status),
        ),
    }
    used |= {f"{section}.{name}" for section, names in named.items() for name in names}
    assert {
        key for key in used - catalogue("en").keys() if not key.endswith((".html", ".css", ".js", ".exported"))
    } == set()


def test_a_gates_causes_ask_only_for_values_that_it_records():
    assert [code for code, text in CAUSES.items() if not fields(catalogue("en")[f"cause.{code}"]) <= fields(text)] == []


@functools.cache
def source_nodes():
    trees = (ast.parse(path.read_text("utf-8")) for path in ROOT.glob("*/groundscore_*/**/*.py"))
    return [node for tree in trees for node in ast.walk(tree)]


def test_every_relayed_reason_is_still_said_by_the_source():
    """When this fails, a reason was reworded: reword its entry in zh-relayed.toml too.

    Stored results keep a judge's reasons, so move the entry of a reason that was released to `earlier_reasons`.
    """
    said = {node.value for node in source_nodes() if isinstance(node, ast.Constant)}
    said.add(f"It needs {probes.LEAST_PAIRS} judged pairs.")
    assert (RELAYED["reasons"] | RELAYED["probes"]).keys() - said == set()


def test_every_code_has_chinese_with_the_same_values_and_no_chinese_is_left_over():
    assert {code: fields(chinese) for code, chinese in chinese_by_code().items()} == {
        code: fields(english) for code, english in templates().items()
    }


def test_every_type_of_event_has_a_name():
    calls = [node for node in source_nodes() if isinstance(node, ast.Call)]
    recorded = [call.args[2] for call in calls if getattr(call.func, "id", None) == "record_event"]
    types = {kind.value for kind in recorded if isinstance(kind, ast.Constant)}
    assert len(types) > 30
    assert types - read_catalogue("en")["event"].keys() == set()


def test_a_message_is_translated_by_its_code_whatever_its_english():
    message = Message("role_not_allowed", "Any words.", {"role": "reviewer", "roles": ["admin", "auditor"]})
    assert relay("zh", message) == "当前密钥的角色是标注员。此操作需要以下角色之一：管理员、审计员。"
    assert relay("en", message) == "Any words."


def test_inner_messages_notes_and_places_are_translated_and_users_words_are_not():
    row = Row("row 12", {}, {"answer": "row 1 {0}"}, tabular=True, advice=tuple(encoding_warnings("cp1252")))
    chinese = relay("zh", row.invalid("answer", FIELD_REQUIRED).message)
    assert chinese.startswith("第 12 行，列 'row 1 {0}'：此字段必填。该文件按 cp1252 编码读取。")


@pytest.mark.parametrize("message", [uncoded("The run has not ended."), Message("unknown_field", "Ignored 'a'.")])
def test_what_an_earlier_release_stored_stays_in_english(message):
    assert relay("zh", message) == message.text


def test_only_a_built_in_judges_reason_is_translated():
    assert relay_reason("zh", "The text contradicts the statement.") == "来源与陈述矛盾。"
    assert relay_reason("zh", "See row 3. The run has not ended.") == "See row 3. The run has not ended."


@pytest.mark.parametrize(
    "stored",
    [
        "The passage contradicts the statement.",
        "The closest sentence has most of the statement's words, but does not state it.",
    ],
)
def test_a_reason_that_an_earlier_release_stored_is_still_translated(stored):
    assert not re.search("[a-z]", relay_reason("zh", stored))
