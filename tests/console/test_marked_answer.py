"""Answers as formatted Markdown, with verdicts laid over them."""

import cProfile
import gc
import random
import re
from html.parser import HTMLParser

import msgspec
import pytest

from groundscore_core.intake import admit
from groundscore_core.reading.answer import read_answer
from groundscore_schemas.common import Label
from groundscore_schemas.reading import ReadingOptions
from groundscore_schemas.results import CitationResult, StatementResult, UnsupportedWords
from groundscore_service.console.marked_answer import Badge, quoted, unjudged, whole

AUTO = ReadingOptions()
SOURCES = ["One.", {"text": "Two.", "url": "https://example.org/two"}]
OWN_TAGS = re.compile("p|h3|h4|ul|ol|li|blockquote|pre|hr|div|table|tr|th|td|strong|em|del|code|small|a|span|mark")
OWN_ATTRIBUTES = {"class", "tabindex", "value", "href", "title", "rel", "target", "data-statement", "data-verdict"}
SIGNS = [
    *("\n", "\n\n", "\r\n", "\r", " ", " ", "\t", "    ", ". ", "。", "：", "🚢", "\x00", "\\", "&lt;", "$", '"', "•"),
    *("*", "**", "_", "~~", "`", "\n```", "\n```\n", "\n# ", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n---\n", "\n===\n"),
    *("|", "\n|a|b|\n|-|-:|\n|", "|\n|", "[", "]", "](", ")", "![", "]: ", "](https://example.org/)", "<", ">"),
    *("<script>", "<img src=x onerror=y>", "<!--", "</p>", "](javascript:go)", '](https://example.org/"onfocus="go)'),
]


def item_of(answer, **fields):
    return admit([{"answer": answer, "sources": SOURCES, **fields}]).items[0]


def judged(answer, start, end, names=(), unsupported=()):
    citations = [CitationResult(name, None, "ok", Label.SUPPORTED, []) for name in names]
    words = [UnsupportedWords(answer[first:last], first, last) for first, last in unsupported]
    return StatementResult(answer[start:end], start, end, Label.PARTIAL, None, citations, [], None, unsupported=words)


def as_html(parts):
    """A statement's badge is `@`, and a citation's is its index in braces."""
    drawn = [
        ("@" if part.citation is None else f"{{{part.citation}}}") if isinstance(part, Badge) else part
        for part in parts
    ]
    return "".join(drawn)


def shown(answer, unsupported="", **fields):
    """As the reader cuts it, without the elements that wrap statements and what was set aside."""
    item = item_of(answer, **fields)
    reading = read_answer(item, AUTO)
    words = [found.span() for found in re.finditer(re.escape(unsupported), answer)] if unsupported else []
    statements = [
        judged(answer, each.start, each.end, [citation.source_id for citation in each.citations], words)
        for each in reading.statements
    ]
    return re.sub("</?span[^>]*>", "", as_html(whole(item, statements, reading.set_aside, AUTO)))


class Audit(HTMLParser):
    """Fails on a tag that is not ours or not closed in order. Keeps the text, and what of it is marked."""

    def __init__(self, page):
        super().__init__()
        self.open, self.text, self.marked = [], "", ""
        self.feed(page)
        self.close()
        assert self.open == []

    def handle_starttag(self, tag, attrs):
        assert OWN_TAGS.fullmatch(tag) and {name for name, _ in attrs} <= OWN_ATTRIBUTES
        if tag == "a":
            assert "a" not in self.open and dict(attrs)["href"].startswith("https://")
            self.text += f" {dict(attrs)['href']} "
        self.open += [tag] * (tag != "hr")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        assert self.open[-1:] not in (["tr"], ["table"])
        self.text += data
        self.marked += data * ("mark" in self.open)

    def handle_comment(self, data):
        pytest.fail("A comment got through.")


def test_no_text_is_lost_no_tag_gets_through_and_tags_balance():
    rng, template = random.Random(0), item_of("")
    for _ in range(600):
        # Each word is one character that stands nowhere else, so it can be traced.
        words = iter(map(chr, range(0x4E00, 0x4F00)))
        answer = "".join(rng.choice(SIGNS) if rng.random() < 0.65 else next(words) for _ in range(rng.randrange(40)))
        cuts = sorted(rng.choices(range(len(answer) + 1), k=8))
        first, last = sorted(rng.choices(range(len(answer) + 1), k=2))
        statements = [judged(answer, *cuts[at : at + 2], ["9"], [(first, last)]) for at in range(0, 8, 2)]
        item = msgspec.structs.replace(template, answer=answer)
        parts = whole(item, statements, [], ReadingOptions(markers="none"))
        page = Audit(as_html(parts))
        own = re.compile("[\u4e00-\u4eff🚢]").findall
        assert set(own(page.text)) == set(own(answer)), answer
        if "href" not in as_html(parts):
            assert own(page.text) == own(answer) and own(page.marked) == own(answer[first:last]), answer
        badges = [part for part in parts if isinstance(part, Badge)]
        assert len(badges) == len(set(badges)) == 8, answer


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It floats [1], and it sails [2][1].", "<p>@It floats{0}, and it sails{1}.</p>"),
        ("It floats<sup>[1]</sup> (Source 2).", "<p>@It floats{0}{1}.</p>"),
        ("It floats ([Two](https://example.org/two)).", "<p>@It floats{0}.</p>"),
        ("*It costs $9. It* sails [1].", "<p>@<em>It costs $9.</em><em> </em>@<em>It</em> sails{0}.</p>"),
        ("3. **票价：**成人九元[2]。", '<ol><li value="3">@<strong>票价：</strong>成人九元{0}。</li></ol>'),
        ("Bring these [1]:\n- Coats\n- Hats", "<p>Bring these [1]:</p><ul><li>@Coats{0}</li><li>@Hats{0}</li></ul>"),
        ("Use `rows[1]` for it [2].", "<p>@Use <code>rows[1]</code> for it{0}.</p>"),
        ("It is $a *b* c$, or 2*3*4.", "<p>@It is $a *b* c$, or 2*3*4.</p>"),
        ("体积是长*宽*高，或(a+b)*2*(c)。", "<p>@体积是长*宽*高，或(a+b)*2*(c)。</p>"),
        ("请拨138****5678或139****1234。", "<p>@请拨138****5678或139****1234。</p>"),
        ("需要3~5天，最多7~9天。", "<p>@需要3~5天，最多7~9天。</p>"),
        ("It floats [1].\n---", "<p>@It floats{0}.</p><hr>"),
    ],
)
def test_each_citation_is_shown_once_in_formatted_text(answer, expected):
    assert shown(answer) == expected


def test_a_row_keeps_its_cells_and_its_unsupported_words():
    page = shown("| 票 | Fare |\n|---|--:|\n| 🚢 Child [1] | **5** euros | extra |", "5** euros")
    cells = '<td>@🚢 Child{0}</td><td class="num"><strong><mark>5</mark></strong><mark> euros</mark></td>'
    assert cells in page and "extra" in page


def test_a_marker_that_no_span_bears_out_stays_as_it_was_written():
    spans = [{"start": 0, "end": 9, "source_id": "1"}]
    assert shown("It floats [1] well [2].", citations=spans) == "<p>@It floats{0} well [2].</p>"


def test_only_a_link_to_a_web_page_is_a_link():
    assert '<a href="https://example.org/票?a&amp;b"' in as_html(unjudged("[Fares](https://example.org/票?a&b)"))
    for written in (
        "[a](javascript:go)",
        "[a](/console/keys)",
        "![a](https://example.org/a.png)",
        "[1]: https://a.org",
    ):
        assert as_html(unjudged(written)) == f"<p>{written}</p>"


def test_a_quotation_marks_the_occurrence_that_was_unsupported():
    answer = "# Dogs\nDogs pay half, and **cats** pay half [1]."
    second = answer.rindex("half")
    statement = judged(answer, 7, len(answer), ["1"], [(2, 6), (second, second + 4)])
    page = as_html(quoted(statement, 0, "Dogs pay half, and cats pay half.", ["Dogs"]))
    expected = "<mark>Dogs</mark> &gt; @Dogs pay half, and cats pay <mark>half</mark>.{0}"
    assert re.sub("</?span[^>]*>", "", page) == expected


def test_a_quoted_rows_header_is_not_marked_for_its_cell():
    statement = judged("| Team | 5 |", 0, 12, unsupported=[(9, 10)])
    assert "Fee: <mark>5</mark>" in as_html(quoted(statement, 0, "Plan: Team; Fee: 5"))
    assert "<mark>5</mark> users" not in as_html(quoted(statement, 0, "Plan: Team; Fee for 5 users: 5"))


@pytest.mark.parametrize(
    "unit", ["- **渡轮**每小时一班 [1].\n", "|a [1]|b|\n|-|-|\n", "> *a [1] ", "[a](https://a.b) [1] "]
)
def test_the_work_grows_in_step_with_the_answer(unit):
    def calls(length):
        answer = unit * (length // len(unit))
        item = item_of(answer)
        starts = range(0, len(answer), len(unit))
        statements = [judged(answer, at, at + len(unit), ["1"], [(at + 2, at + 7)]) for at in starts]
        gc.disable()  # Python 3.11.2 can crash if it collects garbage while a profiler runs.
        try:
            with cProfile.Profile() as profile:
                whole(item, statements, [], AUTO)
        finally:
            gc.enable()
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(8_000) < 4.2 * calls(2_000)


def test_a_long_row_of_markers_is_drawn_once():
    assert shown(f"It floats {'[1][2]' * 500}.") == "<p>@It floats{0}{1}.</p>"
