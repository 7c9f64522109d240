"""Values as people and programs put them into one cell. Each function raises ValueError with the cause."""

import ast
import json
import re
from typing import Any

from groundscore_core.files.json_records import DECODER, check_size
from groundscore_core.files.layout import fold
from groundscore_core.files.sheets import XLSX_CELL_CHARACTERS
from groundscore_schemas.messages import coded

_YES = frozenset({"true", "yes", "y", "t", "1", "是", "真", "对", "需要", "应该"})
_NO = frozenset({"false", "no", "n", "f", "0", "否", "假", "不", "不是", "不需要"})
_STRUCTURE = re.compile(r"""\s*(?:\[\s*(?:\{|["'“‘]|\]\s*$)|\{\s*(?:["'“‘]|\}\s*$))""")
# Python prints NumPy's strings and LangChain's documents as calls.
_PRINTED = re.compile(r"\s*\[(?:np\.str_|Document)\(")
_PYTHON_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s'"]|['"].*""", re.DOTALL)
_PYTHON_CHARACTERS = 2_000_000
_TAG_SIGN = re.compile(r"[=:：]")
_COMMA = re.compile(r"[,，]")
_COMMA_BEFORE_TAG = re.compile(r"[,，](?=\s{0,9}[^\W\d][^=:：,，]{0,200}[=:：])")


def flag(text: str) -> bool:
    word = fold(text.strip().removesuffix(".0")) if "-" not in text else ""
    if word not in _YES and word not in _NO:
        message = coded(
            "expected_true_or_false", "Expected true or false (yes, no, 1, 0, 是, 否), got {found!r}.", found=text[:40]
        )
        raise ValueError(message)
    return word in _YES


def json_string(text: str) -> str | None:
    """The text that a cell holds as a JSON string, if it does."""
    if not (text.startswith('"') and text.endswith('"')):
        return None
    try:
        return str(json.loads(text))
    except ValueError:
        return None


def is_structure(text: str) -> bool:
    return bool(_STRUCTURE.match(text) or _PRINTED.match(text))


def structure(text: str) -> Any:
    """A list or an object, written as JSON or as Python prints it."""
    check_size(text)
    try:
        return DECODER.decode(text)
    except (ValueError, RecursionError):
        pass
    try:
        if len(text) <= _PYTHON_CHARACTERS:
            # The round trip refuses what JSON has no form for, such as bytes and sets.
            return DECODER.decode(json.dumps(_python_value(text.strip())))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    if XLSX_CELL_CHARACTERS - 10 <= len(text) <= XLSX_CELL_CHARACTERS:
        message = coded(
            "list_cut_by_spreadsheet",
            "The spreadsheet cut this list at its limit for a cell. Use JSONL, or a column for each entry.",
        )
        raise ValueError(message)
    message = coded(
        "bad_list_in_cell",
        "The cell starts like a list or an object, but is not valid JSON or Python. Check its quotes.",
    )
    raise ValueError(message)


def _python_value(text: str) -> Any:
    tree = ast.parse(_with_commas(text), mode="eval").body
    if not isinstance(tree, ast.List):
        return ast.literal_eval(tree)
    return [_printed_call(entry) if isinstance(entry, ast.Call) else ast.literal_eval(entry) for entry in tree.elts]


def _printed_call(call: ast.Call) -> Any:
    if len(call.args) == 1:
        return ast.literal_eval(call.args[0])
    return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}


def _with_commas(text: str) -> str:
    """A printed list with its missing commas. NumPy prints `['a' 'b']`, which Python would read as 'ab'."""
    tokens: list[str] = []
    for token in _PYTHON_TOKEN.findall(text):
        if tokens and tokens[-1][-1] in "'\"}" and token[0] in "'\"{":
            tokens.append(",")
        tokens.append(token.replace("\n", "\\n"))
    return "".join(tokens)


def tags(text: str) -> Any:
    """The tags in a cell, written as an object or as `risk=high; type=multi-hop`. A bare word is a tag that is true."""
    if is_structure(text):
        return structure(text)
    entries = [entry.strip() for part in re.split(r"[;；\n]", text) for entry in _at_commas(part) if entry.strip()]
    pairs = [_TAG_SIGN.split(entry, maxsplit=1) for entry in entries]
    return {pair[0].strip(): pair[1].strip() if pair[1:] else True for pair in pairs}


def _at_commas(text: str) -> list[str]:
    """The text split at the commas between tags. One inside a value stays: `customer=Smith, John`."""
    sign = _TAG_SIGN.search(text)
    *words, name = _COMMA.split(text[: sign.start()] if sign else text)
    return [*words, *_COMMA_BEFORE_TAG.split(name + text[sign.start() :] if sign else name)]
