import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundscore_core.overlap.rule import judge_by_overlap
from groundscore_core.overlap.sentences import sentence_spans
from groundscore_core.overlap.terms import terms_of
from groundscore_core.scoring.case import Case, Check, Claim, Text

PIECES = [
    *"0159.,%$ \n。，！一两十百万亿点零〇年个不a_é²½٣",
    "百分之",
    "hundred ",
    "million ",
    "over ",
    "约",
    "twenty-one ",
]
AWKWARD = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join)


def verdict(claim, *sources, title=None):
    texts = [Text(source, title) for source in sources]
    return judge_by_overlap(Case(None, [Claim(claim)], texts, [Check(0, tuple(range(len(texts))))]))[0]


def in_chinese(number):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= size:
            high, low = divmod(number, size)
            return in_chinese(high) + name + ("零" if 0 < low < size // 10 else "") + (in_chinese(low) if low else "")
    return "零一二三四五六七八九"[number]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("3.5 million", "3,500,000"),
        ("twenty-four", "24"),
        ("two hundred and fifty", "250.0"),
        ("1.2亿", "12000万"),
        ("百分之三十五点五", "35.5%"),
        ("二〇二〇年", "２０２０年"),
        ("三万五", "35,000"),
        ("isn't opened", "is not opening"),
        ("Café", "cafe\u0301"),
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(first, second):
    assert terms_of(first) == terms_of(second) != []


@pytest.mark.parametrize("text", ["四川", "十分重要", "一些人", "COVID-19", "one of them"])
def test_what_counts_nothing_is_no_number(text):
    assert not any(term[0].isdigit() for term in terms_of(text))


@given(st.integers(2, 10**11))
def test_chinese_numerals_are_read_as_their_value(number):
    assert terms_of(f"{in_chinese(number)}人")[0] == str(number)


@given(st.lists(AWKWARD | st.just("word " * 100) | st.just("字" * 200), max_size=5).map("".join))
def test_sentences_are_short_in_order_and_lose_nothing(text):
    spans = list(sentence_spans(text))
    bounds = [bound for span in spans for bound in span]
    assert bounds == sorted(bounds)
    assert all(0 < end - start <= 400 for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u3000"])
def test_an_unusual_space_before_a_full_stop_does_not_crash_the_splitter(space):
    assert verdict("The dam opened in 1961.", f"Ask J. K{space}. The dam opened in 1961.").label == "SUPPORTED"


@given(AWKWARD, AWKWARD)
def test_any_text_gets_a_verdict_whose_probability_agrees_with_its_label(claim, source):
    result = verdict(claim, source + claim[::2])
    assert (result.probability >= 0.5) == (result.label == "SUPPORTED")


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The hall has 460 seats.", "The hall has 640 seats."),
        ("The barn has five doors.", "The barn has three doors and five windows."),
        ("The trail is 8 miles long.", "The trail is 8 kilometres long."),
        ("More than 900 runners finished.", "Only 640 runners finished."),
        ("果园里种了七百棵苹果树。", "果园里种了七千棵苹果树。"),
        ("The sauce contains nuts.", "The sauce contains no nuts."),
        ("本店不接受信用卡。", "本店接受信用卡。"),
    ],
)
def test_a_changed_number_unit_or_negation_overrules_overlap(claim, source):
    result = verdict(claim, source)
    assert result.label == "NOT_SUPPORTED"
    assert result.reason
    assert result.evidence
    assert verdict(source, source).label == "SUPPORTED"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Nearly 500 people attended the fair.", "493 people attended the fair."),
        ("The flood reached over 200 homes.", "The flood reached 936 homes."),
        ("The city has 1.2 million residents.", "The city has 1,234,567 residents."),
        ("全村共有居民约2000人。", "全村共有居民1980人。"),
    ],
)
def test_a_rounded_or_bounded_number_is_no_conflict(claim, source):
    assert verdict(claim, source).label == "SUPPORTED"


def test_evidence_is_the_sentence_of_the_text_that_supports():
    sources = ["The dam is popular with anglers.", "😀 Rain fell. The Avel dam is 90 metres high. Boats are banned."]
    [evidence] = verdict("The Avel dam is 90 metres high.", *sources).evidence
    assert sources[evidence.text][evidence.start : evidence.end] == "The Avel dam is 90 metres high."


def test_texts_can_support_together_what_none_does_alone():
    claim = "The Avel dam was finished in 1961 and stands 90 metres high."
    sources = ["The Avel dam was finished in 1961.", "The Avel dam stands 90 metres high."]
    assert [verdict(claim, source).label for source in sources] == ["PARTIAL", "PARTIAL"]
    together = verdict(claim, *sources)
    assert (together.label, {evidence.text for evidence in together.evidence}) == ("SUPPORTED", {0, 1})


def test_a_title_counts_as_context():
    claim, source = "The Kestrel Mark Five weighs 2 kg.", "It weighs 2 kg."
    assert verdict(claim, source).label != "SUPPORTED"
    assert verdict(claim, source, title="Kestrel Mark Five").label == "SUPPORTED"


@pytest.mark.parametrize("source", ["Bees make honey from nectar.", "The dam is old.", " ", "。"])
def test_an_unrelated_or_blank_text_supports_nothing(source):
    assert verdict("The Avel dam generates power for the valley.", source).label == "NOT_SUPPORTED"


def test_a_long_source_takes_a_few_times_its_own_size_and_its_end_is_read_like_its_start():
    filler = "Rain fell on every wide green field beside those old stone farms during late autumn storms. " * 12_000
    tracemalloc.start()
    result = verdict("The hall has 460 seats.", filler + "The hall has 640 seats.")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * len(filler)
    assert (result.label, result.evidence[0].start) == ("NOT_SUPPORTED", len(filler))
    assert "different number" in result.reason


def test_a_clause_that_the_text_lacks_makes_a_statement_partial():
    source = "The old stone bridge over the river carries buses and trams."
    assert verdict(f"{source[:-1]}, and anglers love fishing there.", source).label == "PARTIAL"
