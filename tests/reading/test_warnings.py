import pytest

from groundscore_core.reading.warnings import reading_warnings
from groundscore_schemas.items import CitedSpan, Item, Source
from groundscore_schemas.reading import ReadingOptions
from tests.reading.helpers import THREE, named


@pytest.mark.parametrize(
    ("item", "options", "cause"),
    [
        (Item("a", "It floats [1].", THREE), {"markers": "azure"}, 'Set markers to "auto"'),
        (Item("a", "I don't know.", THREE), {}, "blank or refuse"),
        (Item("a", "It floats [Lee 2020].", THREE), {}, "bracketed text"),
        (Item("a", "It floats (Lee, 2020).", THREE), {}, "an author and a year"),
        (Item("a", "The ferry (2) floats.", THREE), {}, "numbers in parentheses"),
        (Item("a", "It floats.", THREE), {}, "beside the text"),
    ],
)
def test_no_citations(item, options, cause):
    [warning] = reading_warnings(1, 0, 0, [item], ReadingOptions(**options))
    assert cause in warning.text


@pytest.mark.parametrize(
    ("item", "options", "cause"),
    [
        (Item("a", "It floats [1].", []), {}, "have no sources"),
        (Item("a", "It floats [0].", THREE), {}, "Set index_base to 0"),
        (Item("a", "It floats [1][2].", named("48", "12")), {}, "Set index_base to 1"),
        (Item("a", "It floats [48].", named("48")), {"index_base": 1}, "Leave index_base unset"),
        (Item("a", "It floats [1](https://example.com/a).", [Source("1", url="https://example.com/b")]), {}, "`url`"),
        (Item("a", "It floats [a.pdf].", THREE), {}, "ids that the sources lack"),
        (Item("a", "It floats.", THREE, citations=[CitedSpan(0, 9, "x")]), {}, "`source_id`"),
        (Item("a", "It floats [17].", THREE), {}, "run past the sources"),
    ],
)
def test_mostly_unknown_citations(item, options, cause):
    [warning] = reading_warnings(1, 10, 9, [item], ReadingOptions(**options))
    assert warning.text.startswith("9 of 10 citations")
    assert cause in warning.text


def test_markers_left_unread_in_part_of_a_run():
    sample = [Item("a", "It floats [1].", THREE), Item("b", "The ferry floats (2).", THREE)]
    [warning] = reading_warnings(2, 1, 0, sample, ReadingOptions())
    assert warning.text.startswith("Many answers cite nothing, but hold numbers in parentheses")
    assert reading_warnings(1, 1, 0, sample[:1], ReadingOptions()) == []


def test_a_run_that_reads_well_gets_no_warning():
    assert reading_warnings(5, 10, 5, [], ReadingOptions()) == []
    assert reading_warnings(5, 0, 0, [], ReadingOptions(markers="none")) == []
