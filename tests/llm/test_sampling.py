import pytest

from groundscore_core.llm.sampling import sample_by_size
from groundscore_schemas.items import Item


@pytest.mark.slow
def test_a_batch_that_repeats_a_pattern_shows_each_of_its_kinds():
    items = [Item(str(n), ["It is red.", "It is old."][n % 2], []) for n in range(2_000)]
    sample = sample_by_size(items)
    assert sum(each.stands_for for each in sample) == 2_000 and len(sample) == 200
    assert 800 < sum(each.stands_for for each in sample if "red" in each.item.answer) < 1_200
