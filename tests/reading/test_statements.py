import pytest

from groundscore_schemas.items import Source
from tests.reading.helpers import cited, claims, read

FACT = "It floats [1]."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Who met Prof. Lee at St. Ives.", "J. K. Rowling was there."],
        ["It weighs approx. 5 kg, e.g. Model No. 4 in Fig. 2.", "It is grey."],
        ["He lives in the U.S. [1].", "The U.S. Army is large."],
        ["It is made by Acme Inc. [1]", "Sales rose."],
        ["It opens at 7 a.m.[1]", "Buses run from 6 a.m. Monday to Friday."],
        ["It sells pens, ink, etc. at cost.", "Smith et al. (2020) agree."],
        ['It is 5" wide.', 'The lid is 6" wide.'],
        ['She said "Stop. Go back."', "Then she left."],
        ['It reads "Why? [1]"', "Nobody knows [2]."],
        ["It is version 2.4.1.", "3 bugs remain.", "iPhones run it."],
        ["It uses Node.js and example.com.", "It is fast!", "It is small."],
        ["The steps are: 1. Open it, 2. Fill it.", "It boils."],
        ["Yes. The kettle is steel.", "It boils."],
        ["It floats.[1]", "It is red[2].", "It is old."],
        ["票价3.5元！", "每天开放；周一除外。", "有Wi-Fi。"],
        ["他说：“门开了。进来吧。”", "大家都进去了。"],
        ["“门开了！”他说。", "《为什么？》很畅销。"],
        ["It opens Mon.-Fri. from nine [1]…", "It is free."],
        ["公園很大.", "門票免費!", "It opens at six."],
    ],
)
def test_sentences(sentences):
    answer = (" " if sentences[0].isascii() else "").join(sentences)
    assert [answer[statement.start : statement.end] for statement in read(answer).statements] == sentences


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (
            "1. It floats [1]\n2) It is **red** [2]\n   - It is _old_",
            {"It floats": "1", "It is red": "2", "It is old": "2"},
        ),
        ("1、周一闭馆[1]\n2、学生免费\n（3）有三个展厅[3]", {"周一闭馆": "1", "学生免费": "", "有三个展厅": "3"}),
        ("Tips:• Rest[1]• Drink water[2]", {"Rest": "1", "Drink water": "2"}),
        ("- Paris\n- **Rome**\n- Oslo", {"Paris": "", "Rome": "", "Oslo": ""}),
        ("- **Size:** two litres [1]", {"Size: two litres": "1"}),
        ("1. **Hours**\n   - It opens at nine [1]", {"It opens at nine": "1"}),
        ("The ferry goes to\nMount Orvane and\nback [1].", {"The ferry goes to Mount Orvane and back.": "1"}),
        ("It floats [1]\r\nIt is red [2]\r\n", {"It floats": "1", "It is red": "2"}),
        ("It floats.\n[1]\n\nIt is red.\n\nSource: [2]", {"It floats.": "1", "It is red.": "2"}),
        ("[1] It floats.\n\n[2] It is red.", {"It floats.": "1", "It is red.": "2"}),
        ("According to [2], it floats.", {"it floats.": "2"}),
        ("Do this:\n\n1[1]. Open it [2].\n2. Fill it.", {"Do this:": "1", "Open it.": "2", "Fill it.": ""}),
        ("> It floats [1].\n\n    It is red [2].", {"It floats.": "1", "It is red.": "2"}),
        ("It is red [2].\n---\nIt floats [1].", {"It is red.": "2", "It floats.": "1"}),
        ("<p>It floats [1]</p><ul><li>Tom &amp; Jo [2]</li></ul>", {"It floats": "1", "Tom & Jo": "2"}),
        ("It is 10<sup>3</sup> or 2*3*4 in a_b_c [1].", {"It is 10^3 or 2*3*4 in a_b_c.": "1"}),
        ("Call `a.b(*c)` first [1].", {"Call a.b(*c) first.": "1"}),
        ("## It holds two litres [2]\nIt floats.", {"It holds two litres": "2", "It floats.": "2"}),
        ("**It holds two litres.**\n\nIt floats.", {"It holds two litres.": "", "It floats.": ""}),
        ("Paris", {"Paris": ""}),
        ("The law is:\n$$E = mc^2$$ [1]", {"$$E = mc^2$$": "1"}),
        ("Run this:\n```\nls\n```\n[1]", {"Run this:": "1"}),
        (
            "| Ticket | Price |\n|---|---|\n| Adult | $30. Cash [2] |\n| Child | |",
            {"Ticket: Adult; Price: $30. Cash": "2", "Ticket: Child": ""},
        ),
        (
            "票种 | 价格[1]\n--|--\n成人 | 30元\n儿童 | 15元[2]",
            {"票种: 成人; 价格: 30元": "1", "票种: 儿童; 价格: 15元": "2 1"},
        ),
        ("| | A |\n|-|-|\n| Size | 2<br>litres [1] |", {"Size; A: 2 litres": "1"}),
        ("<table><tr><th>Ticket</th></tr>\n<tr>\n<td>Adult [1]</td>\n</tr></table>", {"Ticket: Adult": "1"}),
        (
            "## Sources\n- Oranges are rich in it [1].\n- Kale has some.",
            {"Oranges are rich in it.": "1", "Kale has some.": ""},
        ),
        ("## Sources\nThe river rises in the hills.", {"The river rises in the hills.": ""}),
    ],
)
def test_layout(answer, expected):
    reading = read(answer)
    assert list(zip(claims(reading), cited(reading), strict=True)) == list(expected.items())


@pytest.mark.parametrize(
    "text",
    [
        "# Hours",
        "**Opening hours**",
        "Opening hours\n=====",
        "一、开放时间",
        "<think>I don't know [7].</think>",
        "Let me see [7].\n</think>",
        "```py\nx = a[7]\n```",
        "~~~\n[7]\n```\n~~~",
        "Run:\n\n    x = a[7]\n    print(x)",
        "$$\nx = [7]\n$$",
        "\\[ x = [7] \\]",
        "---",
        "&nbsp;",
        "Hello! Great question.",
        "Sure, I'd be happy to help!",
        "Here are the steps:",
        "Here is what I found.",
        "Based on the sources, the kettle has these features:",
        "Let's look at the details.",
        "I hope this helps! Let me know if you have any other questions.",
        "If you need more, feel free to ask.",
        "Would you like to know more?",
        "您好！感谢您的提问。",
        "好的，以下是相关信息：",
        "根据资料，主要特点如下：",
        "希望這些資訊對您有幫助！如有其他問題，請隨時告訴我。",
        "还有其他问题吗？",
    ],
)
def test_text_that_asserts_nothing(text):
    reading = read(f"{text}\n\n{FACT}")
    assert (claims(reading), reading.stray, reading.refusal) == (["It floats."], [], None)


@pytest.mark.parametrize(
    "text",
    [
        "Sure, the kettle is steel.",
        "Thanks to its steel body, it lasts.",
        "Hello Kitty was created in Japan.",
        "In summary, the kettle is safe.",
        "The library opened in 1902, and offers:",
        "The library was founded in 1902 and has these rooms:",
        "Tickets cost $30 at two desks:",
        "Here is the catch: it leaks.",
        "Below is a cellar that floods each spring.",
        "If you are late, the ferry leaves without you.",
        "Please contact the desk to renew.",
        "Feel free to bring a dog.",
        "博物馆每周一闭馆，其他须知如下：",
        "当然，门票是免费的。",
        "大楼下面是一个地下车库。",
        "如果下雨，公园会关闭。",
    ],
)
def test_assertions_that_look_like_asides(text):
    assert claims(read(f"{text}\n\n{FACT}")) == [text, "It floats."]


@pytest.mark.parametrize(
    "ending",
    [
        "References\n[1] Smith, J. Boats that float. Harbour Press.\n[2] Fares",
        "### Sources:\n1. Timetable\n2. Fares and rules.",
        "**References**\n\nSmith, J. (2020). Boats.",
        "Sources: [1] Timetable, [2] Fares",
        "Sources: [1], [2]",
        "---\n[1] Timetable\n[2] Fares",
        '[1]: https://example.com/a "Timetable"',
        "[^1]: A leaflet. It is free.",
        "參考資料：\n【1】《開放時間》",
        "## 参考文献\n1. 张三. 渡轮史[M]. 2020.",
        "资料来源：\n- 官网\n- 年鉴",
        "来源：渡轮公司官网",
        "[^1]: A leaflet\n    that runs on.",
        "<think>Cut off at [7]",
    ],
)
def test_endings_that_hold_no_statement(ending):
    reading = read(f"{FACT}\n\n{ending}")
    assert (cited(reading), reading.stray) == (["1"], [])


def test_prose_after_a_reference_list_is_read():
    assert cited(read(f"{FACT}\n\nSources:\n- [1] Timetable\n\nIt is red.")) == ["1", ""]


def test_a_reference_list_maps_numbers_to_sources():
    sources = [Source("a", url="https://example.com/a"), Source("b", url="https://example.com/b", title="Fares")]
    answer = "A [1]. B [2]. C [3].\n\nSources:\n1. B https://example.com/b\n2. [X](https://example.com/x)\n[3] Fares"
    reading = read(answer, sources)
    assert (cited(reading), reading.stray) == (["b", "?2", "b"], [])
    assert reading.statements[1].citations[0].url == "https://example.com/x"


def test_a_missing_source_counts_once_wherever_it_stands():
    reading = read("It floats [8]. I can't find the price [7][1].\n\nReferences:\n[8] Boats\n[9] Ships")
    assert (cited(reading), [citation.source_id for citation in reading.stray]) == (["?8"], ["7", "9"])


def test_paragraph_scope():
    answer = "One. Two [1]. Three. Four. [2] Five.\n\nSix.\n- Seven [3]"
    assert cited(read(answer)) == ["", "1", "", "2", "", "", "3"]
    assert cited(read(answer, scope="paragraph")) == ["1", "1", "2", "2", "", "", "3"]


def test_paragraph_scope_covers_a_list():
    answer = "1. Open the lid.\n\n2. Fill the tank.\n3. Press the red button. [2]\n\nIt boils.\n- Steam rises [1]"
    assert cited(read(answer, scope="paragraph")) == ["2", "2", "2", "", "1"]


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((3, 6), ["2", "", ""]),
        ((0, 21), ["2", "2", ""]),
        ((9, 21), ["", "2", ""]),
        ((10, 10), ["2", "", ""]),
        ((11, 11), ["2", "", ""]),
        ((9, 10), ["2", "", ""]),
        ((0, 0), ["2", "", ""]),
        ((23, 23), ["", "", "2"]),
        ((99, 120), ["", "", "2"]),
    ],
)
def test_spans(span, expected):
    assert cited(read("It floats. It is red.\n\n它很旧。", spans=[(*span, "2")])) == expected


def test_spans_replace_markers():
    reading = read("It floats. ([Boats](https://example.com/a)) It is red [3].", spans=[(11, 43, "1"), (44, 46, "x")])
    assert (cited(reading), claims(reading)) == (["1", "?x"], ["It floats.", "It is red."])
