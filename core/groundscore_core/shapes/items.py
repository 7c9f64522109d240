"""The names and forms that an item's fields come in, turned into those of PostedItem."""

import re
from collections.abc import Mapping
from dataclasses import replace

from groundscore_core.files import cells
from groundscore_core.files.layout import FileLayout, fold
from groundscore_core.files.line_breaks import keep_spans_in_place
from groundscore_core.files.rows import Row
from groundscore_core.files.sources import SOURCE_COLUMN, as_object, read_sources, sources_in, take_numbered_columns
from groundscore_core.files.tags import TAG_COLUMN, take_tags
from groundscore_core.shapes.chats import read_chat
from groundscore_schemas.messages import coded

_WHOLE_NUMBER = re.compile(r"[0-9]+\.0")
_NOTE = re.compile(r"\s|^(?:total|sum|合计|总计)?\W*$|^(?:注|备注|说明)", re.IGNORECASE)
_MARKDOWN_TABLE = re.compile(r"\| ?:?---")

# fmt: off
ITEMS = FileLayout(
    aliases={
        "answer": ("response", "actual_output", "generated_answer", "model_answer", "system_answer", "prediction",
                   "回答", "答案", "回复", "模型回答", "系统回答", "生成答案", "AI回答", "模型输出"),
        "sources": ("contexts", "retrieved_contexts", "retrieval_context", "docs", "documents", "passages", "chunks",
                    "来源", "上下文", "参考资料", "检索内容", "检索结果", "引用来源", "文档", "召回内容"),
        "id": (),
        "question": ("user_input", "问题", "用户问题", "用户提问", "提问"),
        "reference": ("ground_truth", "expected_output", "reference_answer", "expected_answer", "gold_answer",
                      "参考答案", "标准答案"),
        "source_ids": ("retrieved_context_ids", "context_ids"),
        "citations": (),
        "should_abstain": ("应拒答", "是否应拒答", "应该拒答"),
        "abstained": ("已拒答", "是否已拒答", "实际拒答"),
        "tags": ("标签",),
    },
    fallbacks={
        "answer": ("output", "answers", "completion"),
        "sources": ("source", "context", "ctxs", "source_documents", "source_text", "资料"),
        "id": ("item_id", "编号", "序号"),
        "question": ("input", "query", "questions"),
        "reference": ("ground_truths",),
    },
    last_resorts={"answer": ("messages",)},
    required=("answer", "sources"),
    families={"sources": SOURCE_COLUMN, "tags": TAG_COLUMN},
)
# fmt: on

RESPONSES = replace(
    ITEMS,
    aliases={"response": ("响应", "原始响应")}
    | {name: aliases for name, aliases in ITEMS.aliases.items() if name not in ("answer", "citations")},
    fallbacks={name: aliases for name, aliases in ITEMS.fallbacks.items() if name != "answer"},
    last_resorts={},
    required=(),
)
_TEXTS = ("question", "answer", "response", "reference", "sources")
_NATIVE = frozenset(ITEMS.aliases) - {"source_ids"}


def shape_answer(row: Row, mapped: Mapping[str, str]) -> Row:
    """Bring a row that holds an answer into the shape of PostedItem."""
    _decode_json_cells(row)
    sources = fold(row.columns.get("sources", ""))
    output = next((name for name, column in row.columns.items() if fold(column) == "output"), None)
    if output and sources == "docs" and "answer" in row.fields:
        _adapt_alce(row, output, mapped)
    elif output not in (None, "answer", *mapped) and sources != "sources" and "answer" not in mapped:
        message = coded(
            "ambiguous_answer", "This or 'output' could be the answer. Choose which column to read, or rename one."
        )
        raise row.invalid("answer", message)
    if sources == "retrievalcontext":
        row.convert("sources", _deepeval_passages)
    shape_fields(row)
    keep_spans_in_place(row)
    is_bare = row.tabular and not any(row.fields.get(name) for name in ("answer", "sources", "question"))
    if is_bare and _NOTE.search(row.fields.get("id", " ")):
        # Scored, it would count as one more empty answer.
        message = coded(
            "row_without_item", "The row has no answer, sources or question. If it is a note or a total, remove it."
        )
        raise row.invalid("answer", message)
    return row


def shape_response(row: Row) -> Row:
    """Bring a row that holds a provider's response into shape. A bare response keeps its own field names."""
    if "response" not in row.fields and not row.tabular:
        return Row(
            row.location, {row.columns[name]: value for name, value in row.fields.items()}, encoding=row.encoding
        )
    _decode_json_cells(row)
    shape_fields(row)
    row.convert("response", cells.structure)
    return row


def _decode_json_cells(row: Row) -> None:
    """Decode cells that hold JSON strings, as tracing tools export them.

    One cell in quotes, with no escape in it, is just a quotation.
    """
    if not row.tabular:
        return
    texts = {name: cells.json_string(row.fields[name]) for name in _TEXTS if name in row.fields}
    decoded = {name: text for name, text in texts.items() if text is not None}
    if len(decoded) > 1 or any("\\" in row.fields[name] for name in decoded):
        row.fields.update(decoded)


def _adapt_alce(row: Row, output: str, mapped: Mapping[str, str]) -> None:
    """Read a row of ALCE, where `output` is the answer, `answer` the reference, and `[1]` the first of `docs`."""
    if output != "answer" and "answer" not in mapped:
        reference = row.fields["answer"]
        row.fields["answer"] = row.fields.pop(output)
        row.fields.setdefault("reference", reference)
        row.columns = {"reference": row.columns["answer"], **row.columns, "answer": row.columns[output]}
    row.convert("sources", sources_in)
    if isinstance(docs := row.fields["sources"], list):
        row.fields["sources"] = [{key: as_object(doc).get(key) for key in ("title", "text", "url")} for doc in docs]


def _deepeval_passages(text: str) -> str | list[str]:
    """The passages in a text, which DeepEval joins with bars."""
    is_joined = "|" in text and not cells.is_structure(text) and not _MARKDOWN_TABLE.search(text)
    return text.split("|") if is_joined else text


def shape_fields(row: Row) -> None:
    """Reads the values of whichever fields the row has."""
    fields = row.fields
    if row.tabular:
        for name in [name for name in ITEMS.aliases if name in fields and name not in ITEMS.required]:
            fields[name] = fields[name].strip() or None
    read_chat(row)
    fields["tags"] = take_tags(row) or None
    row.convert("should_abstain", cells.flag)
    row.convert("abstained", cells.flag)
    row.convert("citations", cells.structure)
    if isinstance(fields.get("reference"), list) and all(isinstance(part, str) for part in fields["reference"]):
        fields["reference"] = "\n\n".join(fields["reference"]) or None
    if (row.tabular or isinstance(fields.get("id"), float)) and _WHOLE_NUMBER.fullmatch(str(fields.get("id"))):
        fields["id"] = str(fields["id"]).removesuffix(".0")
    read_sources(row)
    if not fields.keys() <= _NATIVE:
        _gather_sources(row)
    row.fields = {name: value for name, value in fields.items() if value is not None or name in ITEMS.required}


def _gather_sources(row: Row) -> None:
    fields = row.fields
    if (numbered := take_numbered_columns(row)) is not None:
        if numbered and fields.get("sources"):
            message = coded(
                "sources_given_twice", "The sources are given both here and in numbered columns. Keep one form."
            )
            raise row.invalid("sources", message)
        fields["sources"] = fields.get("sources") or numbered
    row.convert("source_ids", cells.structure)
    if (ids := fields.pop("source_ids", None)) and isinstance(sources := fields.get("sources"), list):
        if not isinstance(ids, list) or len(ids) != len(sources):
            message = coded(
                "wrong_source_id_count", "Expected a list of {count} ids, one for each source.", count=len(sources)
            )
            raise row.invalid("source_ids", message)
        fields["sources"] = [{**as_object(source), "id": id} for source, id in zip(sources, ids, strict=True)]
