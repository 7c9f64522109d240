"""JSON that is small on the wire and would be huge in memory."""

import io
import json
import tracemalloc

import pytest

from groundscore_core.files.batch import read_batch
from groundscore_core.intake import admit
from groundscore_schemas import limits
from groundscore_schemas.errors import Invalid, TooLarge


@pytest.mark.parametrize(
    ("opening", "entry", "closing", "format"),
    [
        (b'{"answer": "", "sources": [', b"{ },", b"{}]}", None),
        (b'{"answer": "", "sources": [], "tags": {', b'"\\\\":0,', b'"":0}}', None),
        (b'{"output": [', b"[],", b"[]]}", "openai"),
    ],
)
def test_an_item_of_too_many_values_is_refused_before_it_is_built(opening, entry, closing, format):
    item = opening + entry * limits.ITEM_VALUES + closing
    tracemalloc.start()
    with pytest.raises(Invalid, match="1,000,000 JSON values"):
        admit([item], response_format=format)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(item)


def test_json_inside_a_source_is_only_text():
    source = '{"a": [1, 2], "b": "\\\\"}, ' * 30_000
    (item,) = admit([json.dumps({"answer": "", "sources": [source] * 8}).encode()]).items
    assert item.sources[7].text == source


def test_a_file_of_millions_of_strings_is_refused():
    with pytest.raises(TooLarge, match="Save it as JSONL"):
        list(read_batch(io.BytesIO(b"[" + b'"",' * 4_000_000 + b'""]'), "rows.json"))
