from typing import get_args

import msgspec
import pytest

from groundscore_core.reading.styles import STYLES
from groundscore_schemas.items import Source
from groundscore_schemas.reading import MarkerStyle, ReadingOptions
from tests.reading.helpers import cited, claims, named, read

PAGES = [
    Source("1", "Text.", "https://example.com/times", "Timetable", numbered=True),
    Source("2", "Text.", "https://example.org/fares_(2024)", "Fares", numbered=True),
    Source("3", "Text.", "https://example.org/a.pdf", "Lee (李明), 2020: Ferries", numbered=True),
]
MARKERS = {
    "bracket": {
        "[2]": "2",
        "[1][3]": "1 3",
        "[1] [3]": "1 3",
        "[1], [3]": "1 3",
        "[1]、[3]": "1 3",
        "[1, 3]": "1 3",
        "[1，3]": "1 3",
        "[1; 3]": "1 3",
        "[1-3]": "1 2 3",
        "[1–2, 3]": "1 2 3",
        "[1]-[3]": "1 2 3",
        "[2-4]": "2 3 ?4",
        "[2][2]": "2",
        "[[2]]": "2",
        "\\[2\\]": "2",
        "**[2]**": "2",
        "([1], [2])": "1 2",
        "[2, p. 14]": "2",
        "【1】【2】": "1 2",
        "【1、2】": "1 2",
        "［２］": "2",
        "<sup>[2]</sup>": "2",
        "<sup>[1][2]</sup>": "1 2",
        "^[2]^": "2",
        "[12]": "?12",
        "[0]": "?0",
        "[1, 6]": "1 ?6",
        "[1-99999]": "?1-99999",
    },
    "footnote": {"[^2]": "2", "[^1^][^3^]": "1 3", "[^9]": "?9"},
    "superscript": {"²": "2", "¹,³": "1 3", "¹⁻³": "1 2 3", "¹²": "?12", "⁽²⁾": "2", "<sup>1, 2</sup>": "1 2"},
    "azure": {"[doc2]": "2", "[doc1, doc3]": "1 3", "[doc9]": "?9"},
    "ragflow": {"[ID:0]": "1", "[ID: 2]": "3", "##0$$ ##1$$": "1 2", "[ID:3]": "?3"},
    "deepseek": {"[citation:3]": "3", "[citation: 1,2]": "1 2"},
    "qwen": {"[ref_1][ref_2]": "1 2"},
    "assistants": {"【4:1†source】": "2", "【4:0†a.pdf】": "3", "【2†L10-L12】": "2", "【4:7†source】": "?4:7"},
    "chatgpt": {"\ue200cite\ue202turn0search0\ue202turn0search2\ue201": "1 3"},
    "graphrag": {"[Data: Sources (1, 3, +more); Reports (7)]": "1 3 ?7"},
    "source": {
        "{{source:2}}": "2",
        "(Source 2)": "2",
        "(Sources 1 and 3)": "1 3",
        "[Source 1, Source 2]": "1 2",
        "(source: 9)": "?9",
        "[Document 2]": "2",
        "（来源2）": "2",
        "【資料1】": "1",
        "[cite: 1, 2]": "1 2",
        "[S2]": "2",
        "[S1, S3][D2]": "1 3 2",
        "[S4]": "?4",
    },
    "id": {"[a.pdf]": "3", "[Fares]": "2", "(Source: Timetable)": "1", "[a.pdf, p. 3]": "3", "[b.pdf]": "?b.pdf"},
    "link": {
        "[1](https://example.com/times)": "1",
        "[[1]](https://example.org/fares_(2024))": "2",
        "[1](https://example.com/invented)": "?1",
        "[2](#note-2)": "2",
        "([Times](http://www.example.com/times/?utm_source=x#top))": "1",
        "([A](https://example.com/times), [B](https://example.org/a.pdf))": "1 3",
        "([Pets](https://example.com/pets))": "?https://example.com/pets",
        '<a href="https://example.com/times">[1]</a>': "1",
        "(Source: https://example.com/times)": "1",
        "(https://example.com/times)": "1",
    },
    "author_year": {
        "(Lee, 2020)": "3",
        "[Lee et al. 2020]": "3",
        "(see Lee & Wu, 2020, p. 4; Ng, 2019)": "3 ?Ng, 2019",
        "（李明等，2020）": "3",
    },
    "parenthesis": {"(2)": "2", "（1，3）": "1 3", "(1)(7)": "1 ?7", "(1-3)": "1 2 3"},
}
FORMS = [(style, marker, ids) for style, forms in MARKERS.items() for marker, ids in forms.items()]
PLACES = {
    "The ferry has a cafe {}. It runs all year.": ["The ferry has a cafe.", "It runs all year."],
    "The ferry has a cafe.{} It runs all year.": ["The ferry has a cafe.", "It runs all year."],
    "The ferry has a cafe. {}\nIt runs all year.": ["The ferry has a cafe.", "It runs all year."],
    "渡轮上有咖啡厅{}。全年运营。": ["渡轮上有咖啡厅。", "全年运营。"],
    "渡輪上有咖啡廳。{}全年營運。": ["渡輪上有咖啡廳。", "全年營運。"],
}


@pytest.mark.parametrize(("style", "marker", "ids"), FORMS)
def test_a_marker_cites_its_own_sentence_and_is_no_part_of_the_claim(style, marker, ids):
    for template, expected in PLACES.items():
        for markers in {style} if style == "parenthesis" else {"auto", style}:
            reading = read(template.format(marker), PAGES, markers=markers)
            assert (cited(reading), claims(reading)) == ([ids, ""], expected), template


def test_every_style_can_be_chosen_and_is_tested():
    assert {style.name for style in STYLES} == set(get_args(MarkerStyle)) - {"auto", "none"} == set(MARKERS)


def test_an_unknown_style_is_refused():
    with pytest.raises(msgspec.ValidationError, match="markers"):
        msgspec.convert({"markers": "harvard"}, ReadingOptions)


def test_a_chosen_style_is_the_only_one_read():
    assert cited(read("It floats [1] [doc2].", markers="azure")) == ["2"]
    assert cited(read("It floats [1] [doc2].", markers="none")) == [""]


@pytest.mark.parametrize(
    "sentence",
    [
        "Use `arr[0]` or ``a[`2`]`` here",
        "Use <code>rows[2]</code> here",
        "Read arr[0] and my_list[2] first",
        "Set total[2] = 5 first",
        "Read names[0] before the rest",
        "Read cells[0][2] before the rest",
        "The value of matrix[1][2] is zero",
        "For example, grid[2][3] and board[i][2] differ",
        "Then userList[2] is read",
        "其中matrix[1][2]表示第二行",
        "The sum $x[2] + y[3]$ is small",
        "The sum \\(a[2]\\) and $$b_[3] = 1$$ are small",
        "It lies in [0, 1] at all times",
        "It takes the interval [1, 3] as given",
        "It returns [4, 5, 6] at once",
        "The matrix [[1, 2], [3, 4]] is square",
        "The result is [1, 2, 3] after sorting",
        "Book at [https://example.com/book](https://example.com/book)",
        "The survey [2023] and the plan [2019-2021] agree",
        "He [sic] said [the mayor] left [...] early [citation needed] today",
        "The room has 12 m² and 30 m³ of air",
        "It grows as x² or 10³ or (a+b)² or 10⁻³ does",
        "It holds ¹⁴C and Ca²⁺ ions",
        "Clause (2) names the file (notes.txt) there",
        "The map is at https://example.com/times?a=2 today",
        "See the [pets page](https://example.com/pets) for more",
        "The photo ![2](https://example.com/p.png) is old",
        "【注意】取值范围为[1, 3]的整数",
        "分数在[0, 100]之间",
        "面积为20m²，容积为5米³左右",
        "《年鉴》[2023]有记载",
        "用`a[2]`读取",
    ],
)
def test_lookalikes_are_not_citations(sentence):
    reading = read(f"{sentence} [1].", PAGES)
    assert (cited(reading), reading.stray) == (["1"], [])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It costs $5 [1] and the other $10 [2].", ["1 2"]),
        ("售价$5[1]，运费$3[2]。", ["1 2"]),
        ("It is rated $$ [1]. The other is rated $$ [2].", ["1", "2"]),
        ("It comes in a wide range [1, 2].", ["1 2"]),
        ("They keep their shape [1, 2]. Both sit in the array [2, 3].", ["1 2", "2 3"]),
        ("It opened in 1990². It is 5 m[1] long.", ["2", "1"]),
        ("Cells sit in the extracellular matrix[1][2] of a tissue. It feeds the grid[3].", ["1 2", "3"]),
        ("The iPhone[1] and macOS[2] differ.", ["1 2"]),
        ("A stray ` tick [1]. It floats [2].", ["1", "2"]),
        ("The <think> tag opens a block [1].", ["1"]),
        ("The map is at https://example.com/map[1]. It is free [2].", ["1", "2"]),
        ("地图的网址是https://example.com/map。地图免费[2]。", ["", "2"]),
    ],
)
def test_real_markers_survive_beside_lookalikes(answer, expected):
    assert cited(read(answer)) == expected


@pytest.mark.parametrize(
    ("ids", "markers", "expected"),
    [
        (("0", "1"), "[0][1][2]", "0 1 ?2"),
        (("7", "3"), "[3][1]", "3 ?1"),
        (("2023", "x"), "[2023]", "2023"),
        (("doc2", "doc1"), "[doc1][doc3]", "doc1 ?3"),
        (("a.pdf", "b.pdf"), "[2] (a.pdf)", "b.pdf a.pdf"),
        (("kb-hours", "kb-fees"), "[kb-fees; kb-hours][kb-pets] [sic]", "kb-fees kb-hours ?kb-pets"),
        (("9f3a1c7e", "04be77d2"), "[<04be77d2>][deadbe01]", "04be77d2 ?deadbe01"),
        (("S1", "D1", "S2"), "[S1, D1][S2][S4]", "S1 D1 S2 ?S4"),
        (("S01", "D001", "S1-2"), "[S01][D001][S1-2]", "S01 D001 S1-2"),
        (("Lee 2020", "Lee and Kim 2020"), "(Lee & Kim, 2020)", "Lee and Kim 2020"),
        (("lee2020ferries", "Wu_2021.pdf"), "(Wu 2021; Lee, 2020)", "Wu_2021.pdf lee2020ferries"),
        (("1-2", "1-3"), "[1-3]", "1-3"),
        (
            ("turn0search3", "turn0news1"),
            "\ue200cite\ue202turn0news1\ue202turn0search0\ue201",
            "turn0news1 ?turn0search0",
        ),
        (("4:0", "4:1"), "【4:1†source】【5:0†source】", "4:1 ?5:0"),
        (("说明书.pdf", "x"), "【说明书.pdf】", "说明书.pdf"),
    ],
)
def test_markers_resolve_to_the_sources_own_ids(ids, markers, expected):
    assert cited(read(f"It floats {markers}.", named(*ids))) == [expected]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It floats (1), and has a cafe (2). It is red. (3) It is old (9).", ["1 2", "3", "?9"]),
        ("Bring (1) a ticket and (2) two (2) photos (3).", ["3"]),
        ("It opened in 2020 (1). 它采用订阅模式（2）。", ["1", "2"]),
        ("Bring (1) a ticket, (2) a photo and (3) a pen.", [""]),
        ("It follows from equation (2). Section 4(1) bans it.", ["", ""]),
        ("(1) Open it.\n(2) Fill it.", ["", ""]),
        ("需要：（1）门票；（2）照片。费用按式（3）计算。", ["", ""]),
    ],
)
def test_numbers_in_parentheses_cite_only_on_request(answer, expected):
    assert cited(read(answer, PAGES, markers="parenthesis")) == expected
    assert not any(cited(read(answer, PAGES)))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It floats (Lee, 2020). Lee (2020) says so. It opened in Paris (2020).", ["3", "3", ""]),
        ("It floats (Lee, 2020). It is red (May, 2020) and old (Tokyo 2020).", ["3", ""]),
        ("It is in Ferries (2020).", [""]),
        ("It is red (Ng, 2019).", [""]),
    ],
)
def test_authors_and_years_cite_only_where_one_plainly_does(answer, expected):
    assert cited(read(answer, PAGES)) == expected


def test_a_zero_beside_a_word_cites_where_sources_count_from_zero():
    assert cited(read("The ferry[0] has a cafe.", named("0", "1"))) == ["0"]


def test_index_base_makes_numbers_positions():
    assert cited(read("It floats [0][3].", index_base=0)) == ["1 ?3"]
    assert cited(read("It floats [1].", named("48", "12"), index_base=1)) == ["48"]


def test_a_link_in_the_sentence_keeps_its_words():
    reading = read("The [timetable](https://example.com/times) lists six boats.", PAGES)
    assert (cited(reading), claims(reading)) == (["1"], ["The timetable lists six boats."])


@pytest.mark.parametrize(
    "answer", ["It floats {}. It is red.", "It floats. {} It is red.", "It floats. {}\nIt is red."]
)
def test_a_link_set_beside_the_sentence_loses_its_words(answer):
    reading = read(answer.format("[Pets](https://example.com/pets)"), PAGES)
    assert (cited(reading), claims(reading)) == (["?https://example.com/pets", ""], ["It floats.", "It is red."])


def test_the_number_chooses_among_chunks_of_one_page():
    chunks = [Source(name, "Text.", "https://example.com/a") for name in "12"]
    assert cited(read("It floats [2](https://example.com/a).", chunks)) == ["2"]


def test_a_numbered_link_keeps_its_url_where_the_source_has_none():
    [citation] = read("It floats [2](https://example.com/a).").statements[0].citations
    assert (citation.sources, citation.url) == ((1,), "https://example.com/a")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is free^1^. It is 2^3^ wide <cite>2</cite>. It is red [web:3].", ["1", "2", "3"]),
        ("It is free (Source 3: Fares). 国发〔2021〕5号文件规定免费〔2〕。", ["3", "2"]),
        ("According to Source 2, it is free. According to Document 9, it is not. 根据资料1，它很大。", ["2", "", "1"]),
        ("It is free [1]. [3] says that it floats. 公园免费。[2]指出园内有温室。", ["1", "3", "", "2"]),
        ("公園六點開門[1]．門票3．5元[2]．\n\n【參考來源】\n1. 《遊園須知》", ["1", "2"]),
        ("按下按钮⑤，即可开机[2]。推荐使用easyExcel[1]。", ["2", "1"]),
        ("It is on bioRxiv[1]. Cells are embedded in matrix[1][2]. Connect pin [D7] to it [3].", ["1", "1 2", "3"]),
        (r"Install to C:\n8n\data [1]. Chunks are split on \n\n by default [2].", ["1", "2"]),
        (r"It is tall [1].\n\nIt is red [2]\n- It is in C:\new [3]", ["1", "2", "3"]),
        ("It cost $3 a yr. earlier [1].", ["1"]),
        ("It is free! 😀[3] It returns the list [1, 2] to you.", ["3", ""]),
    ],
)
def test_markers_in_less_usual_places(answer, expected):
    assert cited(read(answer)) == expected


@pytest.mark.parametrize(
    ("answer", "claim"),
    [
        ("However, according to [2], it is free.", "However, it is free."),
        ("It is old (sources [1] and [2]).", "It is old."),
        ("It is old [1] .", "It is old."),
        ("它很美（参考资料[3]）。", "它很美。"),
    ],
)
def test_words_that_only_introduce_a_marker_go_with_it(answer, claim):
    assert claims(read(answer)) == [claim]
