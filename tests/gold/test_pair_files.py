import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from groundscore_core.files.sheets import write_csv, write_xlsx
from groundscore_core.gold.pair_files import read_pairs
from groundscore_core.gold.task_sheets import GOES_ON, Sheet, SheetStamp, read_sheet, write_sheet
from groundscore_schemas.common import Label
from groundscore_schemas.errors import Invalid
from groundscore_schemas.items import Source
from groundscore_schemas.messages import texts_of
from groundscore_schemas.samples import ShownTask

NAMES = ["id", "claim", "source", "label"]
ROWS = [
    [7, "退货期限是三十天。", "顾客可以在三十天内退货，\n并获得全额退款。", "SUPPORTED"],
    [8, "Shipping is free, and fast.", '[1] Shipping is "free".', "PARTIAL"],
    [9, "=1+1 is 3", "保修期为两年。", "NOT_SUPPORTED"],
]


def relabelled(*labels):
    return [[*row[:3], label] for row, label in zip(ROWS, labels, strict=True)]


def delimited(names, rows, encoding="utf-8", delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([names, *rows])
    return text.getvalue().encode(encoding)


def jsonl(*records):
    return "\n".join(map(json.dumps, records)).encode()


def read(content, **options):
    return read_pairs(io.BytesIO(content), "gold", **options)


SAVED = {
    "xlsx": lambda: write_xlsx(NAMES, ROWS),
    "excel csv": lambda: delimited(NAMES, ROWS, "utf-8-sig", ";"),
    "unicode text": lambda: delimited(NAMES, ROWS, "utf-16", "\t"),
    "chinese": lambda: delimited(["编号", "陈述", "来源", "标签"], relabelled("支持", "部分支持", "不支持"), "gb18030"),
    "traditional": lambda: delimited(["編號", "陳述", "來源", "標註"], relabelled("支持", "部分支持", "沒有支持")),
    "typed by hand": lambda: delimited(
        ["Our gold set"],
        [
            [],
            [" ID", "Claim ", "Evidence", "Label"],
            *relabelled(" supported", "Partially supported", "Not-supported"),
            [],
        ],
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    clean = read(jsonl(*(dict(zip(NAMES, row, strict=True)) for row in ROWS)))
    assert [(pair.id, pair.text.sources[0].text, pair.label) for pair in clean.pairs] == [
        (str(row[0]), *row[2:]) for row in ROWS
    ]
    assert read(SAVED[form]()).pairs == clean.pairs


def test_optional_columns_and_a_column_mapping():
    names = ["text", "source_1", "source_2", "label", "risk", "tag.team", "hard", "group", "comment"]
    found = read(
        delimited(names, [["A and B", "A", "B", "yes", "high", "web", "是", "q1", "?"]]), columns={"claim": "text"}
    )
    (pair,) = found.pairs
    assert [source.text for source in pair.text.sources] == ["A", "B"]
    assert (pair.id, pair.tags, pair.hard, pair.group) == (None, {"risk": "high", "team": "web"}, True, "q1")
    assert texts_of(found.warnings) == ["Ignored the unknown field 'comment'."]


def test_whole_numbers_may_be_written_with_a_point():
    rows = [["7.0", "a", "b", "1.00E+00", "12.0", "4.0"], ["7.5", "c", "d", "0.0", "12", "4.1"]]
    found = read(delimited([*NAMES, "group", "model"], rows)).pairs
    assert [(pair.id, pair.label, pair.group, pair.tags["model"]) for pair in found] == [
        ("7", Label.SUPPORTED, "12", "4.0"),
        ("7.5", Label.NOT_SUPPORTED, "12", "4.1"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *(
            (delimited(NAMES, relabelled("1", label, "0")), "row 3, column 'label'.*not a label")
            for label in ("maybe", "2", "-1", "0.1", "supported?")
        ),
        (delimited(NAMES, relabelled("1", " ", "0")), "row 3, column 'label'.*blank"),
        (delimited(NAMES, [[1, "claim", " ", "yes"]]), "row 2, column 'source'.*blank"),
        (delimited(NAMES, [ROWS[0], ROWS[0]]), "row 3, column 'id'.*Duplicate id: row 2"),
        (delimited(NAMES[:3], [row[:3] for row in ROWS]), "No column for 'label'"),
        (jsonl({"claim": ["a"], "source": "b", "label": True}), "claim.*Expected text"),
        (jsonl({"claim": "a", "source": [{"url": "https://example.com"}], "label": True}), "source.*text"),
        (delimited(NAMES, []), "no rows"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "x"]), inner),
    max_leaves=4,
)


@settings(max_examples=80, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from([*NAMES, "tags", "hard", "group", "risk", "source_1"]), values, max_size=3))
def test_any_record_is_read_or_clearly_refused(changes):
    try:
        (pair,) = read(jsonl({"claim": "a", "source": "b", "label": "yes", **changes})).pairs
    except Invalid as error:
        assert error.faults
    else:
        assert pair.text.claim.strip() and all(source.text.strip() for source in pair.text.sources)


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_a_labelling_sheet_comes_back_with_its_labels(form):
    sources = [Source("1", "=cmd()" + "long " * 20_000)]
    tasks = [
        ShownTask(n, "claim", sources, None, "answer", 0, 6, label) for n, label in enumerate([Label.PARTIAL, None], 1)
    ]
    stamp = SheetStamp("key_1", 7, "0000abcd")
    sheet = b"".join(write_sheet(Sheet("smp_1", tasks, {}, "Be strict.", stamp), form))
    assert read_sheet(io.BytesIO(sheet), "smp_1", 2) == ({1: Label.PARTIAL}, {stamp})
    with pytest.raises(Invalid, match="another sample's sheet"):
        read_sheet(io.BytesIO(sheet), "smp_2", 2)


def test_a_sheet_that_labels_a_task_twice_is_refused():
    sheet = b"".join(write_csv(["task", "label"], [["1@smp_1", "支持"], ["1@smp_1", "no"]]))
    with pytest.raises(Invalid, match="another label"):
        read_sheet(io.BytesIO(sheet), "smp_1", 1)


@pytest.mark.parametrize("sentence", ["The ferry leaves at noon. ", "渡轮中午开船。", "A line.\n"])
def test_a_long_source_runs_on_in_rows_that_fit_a_screen(sentence):
    source = sentence * 400
    task = ShownTask(1, "claim", [Source("1", source)], None, "answer", 0, 6, None)
    sheet = b"".join(write_sheet(Sheet("smp_1", [task], {}, None, SheetStamp("key_1", 0, "0000abcd")), "xlsx"))
    names, *rows = CalamineWorkbook.from_filelike(io.BytesIO(sheet)).get_sheet_by_index(0).to_python()
    pieces = [row[names.index("source")].removesuffix(GOES_ON) for row in rows]
    assert all(piece.endswith(sentence) for piece in pieces)
    assert "".join(pieces) == source and {row[0] for row in rows} == {"1@smp_1"}
    assert (
        max(len(piece.encode("gbk")) for piece in pieces) <= 18 * 80
        and max(piece.count("\n") for piece in pieces) <= 18
    )
