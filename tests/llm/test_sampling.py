import pytest

from groundscore_core.llm.sampling import by_size
from groundscore_schemas.items import Item


@pytest.mark.slow
def test_a_batch_that_repeats_a_pattern_shows_each_of_its_kinds():
    items = [Item(str(n), ["It is red.", "It is old."][n % 2], []) for n in range(2_000)]
    specimens = by_size(items)
    assert sum(each.stands_for for each in specimens) == 2_000 and len(specimens) == 200
    assert 800 < sum(each.stands_for for each in specimens if "red" in each.item.answer) < 1_200
