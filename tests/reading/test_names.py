import pytest

from groundscore_core.language import language_of
from groundscore_core.reading.numbering import settle_numbering
from groundscore_schemas.items import Item, Source
from groundscore_schemas.reading import ReadingOptions
from tests.reading.helpers import THREE, cited, claims, named, read

TITLED = [
    Source("1", "Text.", title="Fares, Passes and Refunds", numbered=True),
    Source("2", "Text.", title="hours.pdf", numbered=True),
    Source("3", "Text.", title="Paris", numbered=True),
    Source("4", "Text.", title="hours.pdf", numbered=True),
]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It floats [Fares, Passes and Refunds, Section 2.1].", ["1"]),
        ("It floats (Fares, Passes and Refunds).", ["1"]),
        (
            "It floats [Paris, Getting there]. It is red [hours - page 3]. It is old (Paris, Appendix B).",
            ["3", "2", "3"],
        ),
        ("It floats [Paris; Catering Guide].", ["3 ?Catering Guide"]),
        ("It floats [Catering Guide, p. 3].", ["?Catering Guide"]),
        ("It floats [Paris]. To book, click [Text].", ["3", ""]),
        ("It floats (see hours.pdf, pp. 3, 7; Paris, page 2).", ["2 3"]),
        ("It floats [Paris]. It has a cafe [Catering Guide]. It is old [sic].", ["3", "?Catering Guide", ""]),
        ("It floats (hours.pdf). It has a cafe (menu.pdf).", ["2", "?menu.pdf"]),
        ("It floats (Source: Catering Guide, p. 2).", ["?Catering Guide"]),
        ("It floats [1].\n\nSources:\n- hours.pdf", ["1"]),
    ],
)
def test_names_in_brackets(answer, expected):
    reading = read(answer, TITLED)
    assert (cited(reading), claims(reading)[0], reading.stray) == (expected, "It floats.", [])


def test_a_title_that_is_part_of_the_sentence_stays_in_the_claim():
    assert claims(read("It sails to the capital (Paris).", TITLED)) == ["It sails to the capital (Paris)."]


def test_a_name_that_chunks_share_is_one_citation_of_them_all():
    [statement] = read("It floats [hours.pdf].", TITLED).statements
    assert [citation.sources for citation in statement.citations] == [(1, 3)]


def test_a_source_that_names_itself_in_its_text_can_be_cited_by_that_name():
    sources = [
        Source("1", "Fares. Adults pay $30.", numbered=True),
        Source("2", "Owner Guide. It floats.", numbered=True),
    ]
    assert cited(read("It floats (Source: Owner Guide).", sources)) == ["2"]


def base(answers, sources=THREE, **options):
    items = [Item(str(at), answer, sources) for at, answer in enumerate(answers)]
    settled, warnings = settle_numbering(items, ReadingOptions(**options))
    assert bool(warnings) == (settled != ReadingOptions(**options))
    return settled.index_base


def test_a_batch_counts_from_zero_only_where_that_is_plain():
    from_zero = ["It floats [0].", "It is red [0][2].", "It is old [1]."]
    assert base(from_zero) == 0
    assert base(from_zero, index_base=1) == 1
    assert base(from_zero, named("0", "1", "2")) is None
    assert base([*from_zero, "It is big [3]."]) is None
    assert base(from_zero[:1]) is None
    assert base([*from_zero, *["It is old [1]."] * 20]) is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("El ferry sale cada hora.", "other"),
        ("Das Museum ist in Berlin, was viele nicht wissen.", "other"),
        ("東京は日本の首都です。", "other"),
        ("Buku Harry Potter and the Goblet of Fire diterbitkan pada tahun 2000 di Inggris.", "other"),
        ("De roman The Girl with the Dragon Tattoo and Other Stories is in 2005 verschenen en werd vertaald.", "other"),
        ("The ferry leaves hourly.", "en"),
        ("You board the ferry with your ticket.", "en"),
        ("Plan: Starter; Price/month: $12; Seats: 3", "en"),
        ("Porto", "en"),
        ("", "en"),
        ("使用 Kubernetes Operator 部署 Redis 集群", "zh"),
    ],
)
def test_languages(text, language):
    assert language_of(text) == language
