from groundscore_core.pairwise.packing import pack_pair, people_prefer, shown_tags, unpack_pair
from groundscore_core.pairwise.prompt import Pair
from groundscore_schemas.items import Item, Source


def test_a_pair_is_packed_as_earlier_releases_stored_it():
    pair = Pair("Hourly.", "Often.", "How often?", "Every hour.", ["It runs hourly."])
    sources = [Source("answer_b", "Often."), Source("evidence_1", "It runs hourly.")]
    tags = {"topic": "ferries", "people_prefer": "B"}
    stored = Item("p1", "Hourly.", sources, "How often?", reference="Every hour.", tags=tags)

    assert pack_pair("p1", pair, {"topic": "ferries"}, "B") == stored
    assert (unpack_pair(stored), people_prefer(stored), shown_tags(tags)) == (pair, "B", {"topic": "ferries"})
