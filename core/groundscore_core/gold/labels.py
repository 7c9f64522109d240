"""Labels as people type them."""

import re

from groundscore_core.files.layout import fold
from groundscore_core.files.rows import Row
from groundscore_schemas.common import Label
from groundscore_schemas.messages import coded

_SPELLINGS = {
    Label.SUPPORTED: "supported support supports fullysupported fullsupport full complete entailment entailed "
    "yes y true t 1 s 支持 完全支持 全部支持 有支持 是",
    Label.PARTIAL: "partial partially partiallysupported partialsupported partialsupport partlysupported partly p "
    "部分支持 部分",
    Label.NOT_SUPPORTED: "notsupported notsupport unsupported nosupport doesnotsupport contradiction contradicted "
    "contradicts refuted refutes irrelevant no n false f 0 ns "
    "不支持 未支持 无支持 無支持 没有支持 沒有支持 矛盾 无关 無關 否",
}
_LABELS = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}
LABEL_NAMES = ("gold_label", "human_label", "verdict", "标签", "标注", "標註", "标注结果", "人工标注", "判定")
# `fold` drops punctuation, which would turn -1 into 1, and "supported?" into a label.
_DOUBTFUL = re.compile(r"^[-−!~.]|[?？]")
# As a spreadsheet may write 1 or 0: `1.00`, `1E+00`.
_NO_FRACTION = re.compile(r"(?<=[01])(?:\.0+)?(?:[eE]\+0+)?$")


def label_in(row: Row) -> Label | None:
    """The row's `label`, or None where it is blank."""
    text = row.text("label")
    if text is None:
        return None
    text = text.strip()
    label = None if _DOUBTFUL.search(text) else _LABELS.get(fold(_NO_FRACTION.sub("", text)))
    if label is None:
        message = coded(
            "unknown_label",
            "{found!r} is not a label. Use SUPPORTED, PARTIAL or NOT_SUPPORTED (支持, 部分支持 or 不支持).",
            found=text[:40],
        )
        raise row.invalid("label", message)
    return label
