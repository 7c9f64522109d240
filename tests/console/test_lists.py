"""Searching, sorting, counting and paging, through the API and the console."""

import html
import re
from urllib.parse import urlencode

import pytest

from groundscore_application import listing
from groundscore_application.listing import ListQuery
from groundscore_application.monitors import failures
from groundscore_application.runs import browsing
from groundscore_application.runs.filters import EVERY_ITEM
from groundscore_application.runs.records import get_run
from groundscore_service.console import answer_list
from groundscore_service.openapi import document
from tests.console.reading import links, text_of
from tests.support.service import eventually

SOURCE = "Boats run hourly."
GOOD, INVENTED = "Boats run hourly [1].", "Penguins sell tickets [1]."
SYSTEMS = ["100% Ärger", "a_b", "a\\b", "axb", "客服 bot"]


def item(name, *sentences):
    return {"id": name, "answer": " ".join(sentences), "sources": [SOURCE]}


def get(api, path, **query):
    return api.get(path, params=query).raise_for_status().json()


def ids(page):
    return [each["id"] for each in page["data"]]


def walk(api, path, limit=2, **query):
    """Every id, after checking that paging forwards and backwards gives the same pages, counted rightly."""
    pages = [get(api, path, limit=limit, count=True, **query)]
    while pages[-1]["has_more"]:
        pages.append(get(api, path, limit=limit, count=True, after=ids(pages[-1])[-1], **query))
    found = [each for page in pages for each in ids(page)]
    for number, page in enumerate(pages):
        place = page["total"], page.get("offset", 0), page.get("has_previous", False)
        assert place == (len(found), number * limit, number > 0)
        if number:
            assert get(api, path, limit=limit, count=True, before=ids(page)[0], **query) == pages[number - 1]
    return found


def link(response, rel):
    return html.unescape(re.search(rf'rel="{rel}" href="([^"]*)"', response.text)[1])


@pytest.fixture(scope="module")
def five(service):
    """A project with five runs, each of another system and faithfulness. The last has no score."""
    with service.new_project() as project:
        api = project.client()
        answers = [[GOOD, INVENTED], [GOOD], [INVENTED], [GOOD, "Boats run hourly.", INVENTED], [""]]
        runs = [api.score([item("a", *each)], system=name) for name, each in zip(SYSTEMS, answers, strict=True)]
        yield api, [each["run"]["id"] for each in runs]


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("-created", [4, 3, 2, 1, 0]),
        ("created", [0, 1, 2, 3, 4]),
        ("name", [0, 2, 1, 3, 4]),
        ("faithfulness", [2, 0, 3, 1, 4]),
        ("-faithfulness", [1, 3, 0, 2, 4]),
        ("-citation_precision", [1, 3, 0, 2, 4]),
        ("citation_recall", [2, 3, 0, 1, 4]),
        ("citation_hallucination", [3, 2, 1, 0, 4]),
    ],
)
def test_runs_are_sorted_and_paged_both_ways(five, sort, order):
    api, runs = five
    assert walk(api, "/v1/runs", sort=sort) == [runs[number] for number in order]


@pytest.mark.parametrize(
    ("search", "found"),
    [("%", [0]), ("a_b", [1]), ("\\", [2]), ("a.b", []), ("\0", []), ("äRGER 100", [0]), ("客服", [4]), ("[ß😀", [])],
)
def test_search_text_stays_text(five, search, found):
    api, runs = five
    assert walk(api, "/v1/runs", search=search) == [runs[number] for number in found]


def test_a_short_word_is_not_looked_for_in_ids(five):
    api, runs = five
    assert walk(api, "/v1/runs", search="1") == runs[:1] and walk(api, "/v1/runs", search="run") == []
    assert walk(api, "/v1/runs", search=runs[2][-8:]) == walk(api, "/v1/runs", search=runs[2]) == [runs[2]]


def test_a_request_of_the_released_kind_gets_the_same_reply(five):
    assert get(five[0], "/v1/runs", limit=1).keys() == {"data", "has_more"}


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ({"sort": "id; --"}, "unknown_sort"),
        ({"after": "a", "before": "b"}, "after_and_before"),
        ({"sort": "name", "after": "run_0"}, "unknown_cursor"),
    ],
)
def test_a_bad_query_names_its_cause(five, query, code):
    assert five[0].get("/v1/runs", params=query).json()["code"] == code


def test_counting_stops_and_says_so(five, monkeypatch):
    api, runs = five
    monkeypatch.setattr(listing, "MOST_COUNTED", 2)
    page = get(api, "/v1/runs", count=True, after=runs[1])
    assert (page["total"], page["total_is_partial"], "offset" in page) == (2, True, False)
    assert "More than 2" in text_of(api.get("/console/runs"))


def test_every_sort_and_search_of_every_list_works(hostile):
    last = {name: path.rpartition("/")[2] for name, path in hostile.pages.items()}
    paths = {path: each["get"] for path, each in document()["paths"].items() if "get" in each}
    tried = 0
    for path, operation in paths.items():
        for parameter in (each for each in operation.get("parameters", ()) if each["name"] == "sort"):
            url = path.format(run_id=last["scorecard"], monitor=last["monitor"])
            query = {"system": f"support-bot{hostile.markup}"} if path == "/v1/history" else {}
            for name in re.findall(r"`(\w+)`", parameter["description"].partition(". ")[0]):
                page = get(hostile.admin, url, sort=f"-{name}", count=True, limit=1, **query)
                assert page["total"] >= len(page["data"]), (path, name)
            assert get(hostile.admin, url, search="nowhere\0", **query)["data"] == []
            tried += 1
    assert tried == 17


def test_answers_are_searched_sorted_and_filtered_and_erased_text_is_not_found(api):
    items = [item("a", GOOD), item("b", GOOD, INVENTED), item("c", INVENTED), item("d", GOOD, 'Ärger "50%\\\0" [1].')]
    items += [item("e", GOOD) | {"question": "Do PENGUINS pay?", "tags": {"kind": "fare"}}]
    scored = api.score(items)
    path = f"/v1/runs/{scored['run']['id']}/items"
    assert walk(api, path, sort="-posted") == list("edcba")
    assert walk(api, path, sort="-faults") == list("cbdae")
    assert scored["scorecard"]["worst"]["item_ids"] == ["c"]
    assert walk(api, path, search="penguins") == list("bce")
    assert walk(api, path, 1, search="penguins", finding="failed", sort="-faults") == list("cb")
    assert walk(api, path, search='ärger %\\\0"') == ["d"]
    assert walk(api, path, search="sources") == []
    api.post("/v1/erasures", json={"tags": {"kind": "fare"}}).raise_for_status()
    assert walk(api, path, search="penguins") == list("bc")


def test_a_search_that_runs_out_of_time_goes_on_where_it_stopped(service, project, api, monkeypatch):
    monkeypatch.setattr(browsing, "_SEARCHED_AT_ONCE", 2)
    run_id = api.score([item(str(n), INVENTED if n in (1, 4) else GOOD) for n in range(5)])["run"]["id"]
    db, steps, after = service.backend.db, [], None
    run = service.run(get_run(db, project.id, run_id))
    for _ in range(3):
        query = ListQuery(25, after, search="penguins", count=True)
        found = service.run(browsing.browse_positions(db, run, EVERY_ITEM, query, seconds=0))
        steps.append((found.page.data, found.unsearched, found.page.total))
        after = str(found.stopped_at)
    assert steps == [([1], 3, None), ([], 1, None), ([4], 0, None)]


def test_failing_answers_are_searched_and_paged_both_ways(api, monkeypatch):
    monitor = api.post("/v1/monitors", json={"name": "m", "judge": "rule", "thresholds": {"faithfulness": 0.9}}).json()
    for post in "xy":
        answers = [item(f"{post}{n}", f"Penguins sell {kind} [1].") for n, kind in enumerate(("tea", "maps", "tea"))]
        api.post("/v1/monitors/m/answers", json={"items": [item("good", GOOD), *answers]}).raise_for_status()
    path = "/v1/monitors/m/failures"
    eventually(lambda: len(get(api, path)["data"]) == 6)
    newest_first = walk(api, path)
    assert walk(api, path, 4, sort="posted") == newest_first[::-1]
    assert walk(api, path, 1, search="TEA") == [newest_first[n] for n in (0, 2, 3, 5)]
    page = f"/console/monitors/{monitor['id']}/answers"
    second = api.get(page, params={"after": newest_first[1], "metric": "faithfulness"})
    assert "3–6 of 6" in text_of(second)
    assert "1–2 of 6" in text_of(api.get(link(second, "prev"))) and "metric=faithfulness" in link(second, "prev")
    monkeypatch.setattr(failures, "MOST_READ", 2)
    assert "Only the first 2 failing answers" in text_of(api.get(page, params={"search": "tea"}))


def test_a_pages_links_keep_its_search_and_its_sort(five):
    api, runs = five
    page = api.get("/console/runs", params={"search": "b", "sort": "name", "after": runs[2], "status": "completed"})
    assert re.search(r"\d–\d of \d", text_of(page)) and 'aria-sort="ascending"' in page.text
    assert link(page, "prev") == f"/console/runs?search=b&sort=name&status=completed&before={runs[1]}"
    assert "/console/runs?search=b&sort=-faithfulness&status=completed" in links(page)
    nothing = text_of(api.get("/console/runs", params={"search": "<b>none</b>"}))
    assert "Nothing matches" in nothing and "Upload answers" in nothing


def test_two_lists_on_a_page_leave_each_other_alone(five):
    page = five[0].get(f"/console/history?{urlencode({'search': 'a_b', 'monitors_search': 'x'})}")
    assert "a_b" in text_of(page) and "axb" not in text_of(page)
    assert "/console/history?search=a_b#monitors" in links(page)


@pytest.mark.usefixtures("provider")
def test_spend_is_searched_and_sorted(api):
    for system, count in (("large", 3), ("small", 1)):
        api.score(
            [item(str(n), f"Boats of {system} size {n} run [1].") for n in range(count)],
            "openai:gpt-6-luna",
            system=system,
        )

    def systems(**query):
        return re.findall("large|small", text_of(api.get("/console/spend", params={"by": "run", **query})))

    assert systems() == systems(sort="cost") == ["small", "large"]
    assert systems(sort="-calls") == ["large", "small"]
    assert systems(search="LARGE") == ["large"]


def test_an_erased_name_is_not_found(api):
    run = api.score([item("a", GOOD)])["run"]["id"]
    sample = api.post("/v1/samples", json={"run_id": run, "size": 1, "name": "Märchen"}).json()["id"]
    signoff = api.post("/v1/signoffs", json={"subject": run, "name": "Märchen", "waiver": "A pilot."}).json()["id"]
    for path, record in (("/v1/samples", sample), ("/v1/signoffs", signoff)):
        assert walk(api, path, search="MÄRCHEN") == [record]
        api.post("/v1/erasures", json={"record": record}).raise_for_status()
        assert walk(api, path, search="MÄRCHEN") == []


def test_the_keys_page_points_to_a_revoked_keys_labels(project, api):
    run = api.score([item("a", GOOD, INVENTED)])["run"]["id"]
    sample = api.post("/v1/samples", json={"run_id": run, "size": 1}).json()["id"]
    labels = {"labels": [{"task": 1, "label": "SUPPORTED"}]}
    project.client("reviewer", "old").post(f"/v1/samples/{sample}/labels", json=labels).raise_for_status()
    project.key("reviewer", "new")
    old, new = ids(get(api, "/v1/keys", search="reviewer"))
    assert f"/console/samples/{sample}" not in links(api.get("/console/keys"))
    api.post(f"/console/keys/{old}/revoke")
    assert f"/console/samples/{sample}" in links(api.get("/console/keys"))
    api.post(f"/console/samples/{sample}/transfer", data={"from_key": old, "to_key": new})
    assert f"/console/samples/{sample}" not in links(api.get("/console/keys"))


def test_the_page_of_answers_is_searched_in_stretches_and_paged_both_ways(api, monkeypatch):
    run = api.score([item(f"n{n}", INVENTED if n % 10 == 9 else GOOD) for n in range(30)])["run"]["id"]
    path = f"/console/runs/{run}/answers"
    second = api.get(link(api.get(path, params={"sort": "-faults"}), "next"))
    assert "26–30 of 30" in text_of(second) and "1–25 of 30" in text_of(api.get(link(second, "prev")))
    assert "3 found" in text_of(api.get(path, params={"search": "penguins"}))
    monkeypatch.setattr(answer_list, "SEARCH_SECONDS", 0)
    monkeypatch.setattr(browsing, "_SEARCHED_AT_ONCE", 5)
    unfinished = api.get(path, params={"search": "penguins"})
    assert "25 answers have not been searched" in text_of(unfinished) and "Nothing matches" not in unfinished.text
    assert f'href="{path}?search=penguins&amp;after=4" data-follow' in unfinished.text
    assert f"{path}/29" in links(api.get(path, params={"search": "n29"}))


def test_an_answer_keeps_to_its_list_and_a_listed_citation_opens_its_source(api):
    answers = [[GOOD], ["## Boats\n", GOOD, INVENTED], ["Boats run hourly."], [INVENTED]]
    items = [item(f"n{n}", *each) for n, each in enumerate(answers)]
    path = f"/console/runs/{api.score(items)['run']['id']}/answers"
    listed = api.get(path, params={"sort": "-faults"})
    assert f"{path}/3?sort=-faults" in links(listed) and "Set aside" not in text_of(listed)
    assert f"{path}/3/source?index=0&statement=0&citation=0&sort=-faults#passage" in links(listed)
    assert link(api.get(f"{path}/3?sort=-faults"), "next") == f"{path}/1?sort=-faults"
    searched = api.get(f"{path}/1?search=penguins")
    assert link(searched, "next") == f"{path}/3?search=penguins" and f"{path}?search=penguins" in links(searched)
