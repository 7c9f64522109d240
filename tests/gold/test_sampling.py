from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundscore_core.gold.sampling import draw
from groundscore_schemas.errors import Invalid

POPULATION = {position: ("high" if position < 8 else "low",) for position in range(80)}


def test_a_seed_repeats_its_sample():
    assert draw(POPULATION, 10, seed=1) == draw(POPULATION, 10, seed=1) != draw(POPULATION, 10, seed=2)


def test_items_are_drawn_as_often_as_their_probability_says():
    assert set(draw(POPULATION, 11, seed=0).values()) == {2 / 8, 9 / 72}
    drawn = Counter(position for seed in range(1000) for position in draw(POPULATION, 11, seed))
    assert all(drawn[at] / 1000 == pytest.approx(0.25 if at < 8 else 0.125, abs=0.045) for at in POPULATION)


def test_too_many_strata_are_refused_with_the_size_that_would_do():
    with pytest.raises(Invalid, match="makes 40"):
        draw({position: (str(position // 4),) for position in range(80)}, 10, seed=0)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=60), st.integers(6, 40), st.integers(1, 40))
def test_an_extension_draws_new_items_and_keeps_the_weights_whole(strata, size, more):
    population = {position: (value,) for position, value in enumerate(strata)}
    first = draw(population, size, seed=0)
    second = draw(population, more, seed=1, taken=first)
    assert sum(1 / probability for probability in first.values()) == pytest.approx(len(strata))
    assert not first.keys() & second.keys()
    assert len(first) + len(second) == min(size + more, len(strata))
    labelled = Counter(strata[position] for position in [*first, *second])
    assert all(chance == labelled[strata[at]] / strata.count(strata[at]) for at, chance in second.items())
