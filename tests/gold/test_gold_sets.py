from tests.gold.support import import_gold, ok, pairs


def test_versions_and_what_they_changed(api):
    gold = [{**pair, "hard": at < 2} for at, pair in enumerate(pairs(5))]
    first = import_gold(api, "客服 v1.2", gold, guideline="Be strict.")
    assert (first["number"], first["contents"]["hard_share"], first["age_days"], first["uses"]) == (1, 0.4, 0, 0)
    assert import_gold(api, "客服 v1.2", gold, guideline="Be strict.") == first
    assert import_gold(api, "copy", gold, guideline="Be strict.")["content_hash"] == first["content_hash"]

    edited = [gold[1], {**gold[2], "label": "PARTIAL"}, {**gold[3], "id": "renamed"}, *pairs(1, first=9)]
    second = import_gold(api, "客服 v1.2", edited, guideline="Be fair.")
    assert ok(api.get("/v1/gold-versions/客服 v1.2/diff")) == {
        "before": first["id"],
        "after": second["id"],
        "added": ["p9"],
        "removed": ["p0", "p4"],
        "removed_hard": ["p0"],
        "changed_labels": [{"id": "p2", "before": "SUPPORTED", "after": "PARTIAL"}],
        "unchanged": 2,
        "guideline_changed": True,
    }
    assert ok(api.get("/v1/gold-versions/客服 v1.2@1")) == first


def test_appending_keeps_the_pairs_and_who_labelled_them(api):
    import_gold(api, "support", pairs(3), labelled_by="model")
    grown = import_gold(api, "support", pairs(3, first=2), append=True)
    assert (grown["contents"]["pairs"], grown["labelled_by"]) == (5, "model")
    clash = {"name": "support", "pairs": [{**pairs(1)[0], "claim": "Another."}], "append": True}
    assert "'p0' with other text" in api.post("/v1/gold-versions", json=clash).json()["detail"]
    page = ok(api.get("/v1/gold-versions/support/pairs?limit=2&after=p1"))
    assert ([pair["id"] for pair in page["data"]], page["has_more"]) == (["p2", "p3"], True)


def test_pairs_without_ids_can_be_appended(api):
    def listed():
        return [(pair["id"], pair["label"][0]) for pair in ok(api.get("/v1/gold-versions/support/pairs"))["data"]]

    first, second, third, fourth = ({**pair, "id": None} for pair in pairs(4, first=1))
    import_gold(api, "support", [first, second])
    more = [third, {**first, "label": "PARTIAL"}, {**fourth, "id": 3}]
    grown = import_gold(api, "support", more, append=True)
    assert listed() == [("1", "P"), ("2", "S"), ("4", "S"), ("3", "S")]
    assert import_gold(api, "support", more, append=True) == grown


def test_any_text_comes_back_unchanged(api):
    odd = "a\x00b 🙂 <script>"
    import_gold(api, "odd", [{"id": odd, "claim": odd, "source": odd, "label": "PARTIAL", "tags": {odd: odd}}])
    (pair,) = ok(api.get("/v1/gold-versions/odd/pairs"))["data"]
    assert (pair["id"], pair["tags"], pair["text"]) == (odd, {odd: odd}, {"claim": odd, "sources": [{"text": odd}]})


def test_bad_pairs_are_all_named_and_nothing_is_stored(api):
    good = pairs(1)[0]
    bad = [good, good, {**good, "label": "maybe"}, {**good, "source": []}, 7]
    response = api.post("/v1/gold-versions", json={"name": "support", "pairs": bad})
    places = [fault["location"] for fault in response.json()["errors"]]
    assert (response.status_code, places) == (422, ["pairs[1].id", "pairs[2].label", "pairs[3].source", "pairs[4]"])
    for name in ("a/b", "a@1", "..", "a\0"):
        assert "cannot name" in api.post("/v1/gold-versions", json={"name": name, "pairs": [good]}).json()["detail"]
    assert api.post("/v1/gold-versions", json={"name": "empty", "pairs": []}).status_code == 422
    assert ok(api.get("/v1/gold-sets"))["data"] == []


def test_endless_lists_are_refused_before_they_are_built(api):
    endless = [0] * 1_100_000
    assert api.post("/v1/gold-versions", json={"name": "wide", "pairs": endless}).status_code == 413
    wide = {"name": "wide", "pairs": [{**pairs(1)[0], "source": endless}]}
    assert "JSON values" in api.post("/v1/gold-versions", json=wide).json()["detail"]


def test_gold_stays_in_its_project(service, api):
    version = import_gold(api, "support", pairs(3))["id"]
    evaluation = ok(api.post("/v1/meta-evaluations", json={"gold": version, "judge": "rule"}))["id"]
    with service.new_project() as other:
        stranger = other.client()
        paths = [f"/v1/gold-versions/{version}{part}" for part in ("", "/pairs", "/diff", "/ranking")]
        for path in [*paths, "/v1/gold-sets/support", f"/v1/meta-evaluations/{evaluation}/report"]:
            assert stranger.get(path).status_code == 404
        assert stranger.post("/v1/meta-evaluations", json={"gold": version, "judge": "rule"}).status_code == 404


def test_odd_parameters_are_the_callers_error(api):
    import_gold(api, "support", pairs(1))
    for path in (
        "/v1/gold-sets?after=%00",
        "/v1/gold-sets/%00",
        "/v1/gold-versions/support@99999999999",
        "/v1/gold-versions/support/pairs?after=nope",
        "/v1/gold-versions/support/diff",
        "/v1/samples?run_id=%00",
        "/v1/samples/x/correction?width=nan",
        "/v1/meta-evaluations?gold_set=%00",
    ):
        assert 400 <= api.get(path).status_code < 500, path
    assert api.post("/v1/meta-evaluations", json={"gold": "\0"}).status_code == 404


def test_a_new_version_keeps_the_guideline_unless_it_brings_its_own(api):
    import_gold(api, "support", pairs(3), guideline="Be strict.")
    assert import_gold(api, "support", pairs(3))["number"] == 1
    assert import_gold(api, "support", pairs(4))["guideline"] == "Be strict."
    assert import_gold(api, "support", pairs(4), guideline="Be fair.")["number"] == 3
