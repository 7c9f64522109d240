"""What pages hold, read without a browser."""

import re

import pytest

from groundscore_service.openapi import document
from tests.console import ferries
from tests.console.reading import CHINESE, links, text_of
from tests.support.mock_provider import MockProvider


@pytest.mark.parametrize("role", ["submitter", "reviewer", "auditor"])
def test_a_role_is_offered_only_pages_that_it_may_open(hostile, role):
    client = hostile.project.client(role)
    pages = [client.get(path) for path in hostile.pages.values()]
    assert {page.status_code for page in pages} <= {200, 403}
    offered = {link for page in pages if page.status_code == 200 for link in links(page)}
    # One link of each kind is enough.
    for link in {re.sub(r"_\w{23}|\d+|\?.*", "", link): link for link in sorted(offered)}.values():
        assert client.get(link).status_code in (200, 303), link


def test_a_reviewer_sees_no_verdict_on_an_answer(hostile):
    reviewer = hostile.project.client("reviewer")
    assert ferries.INVENTED in hostile.admin.get(hostile.pages["scorecard"]).text
    assert ferries.INVENTED not in text_of(reviewer.get(hostile.pages["scorecard"]))
    for name, verdict in (("evaluation", "The worst misses"), ("gate", ferries.INVENTED)):
        assert verdict in text_of(hostile.admin.get(hostile.pages[name]))
        page = reviewer.get(hostile.pages[name])
        assert page.status_code == 200 and verdict not in text_of(page)
    assert {reviewer.get(hostile.pages[name]).status_code for name in ("answers", "evidence")} == {403}


def test_a_sign_off_says_when_the_scorecard_has_changed_since(hostile):
    shown = text_of(hostile.admin.get(f"{hostile.pages['scorecard']}/report"))
    assert "does not cover revision" in shown
    assert "Links were not checked." in shown


def test_another_projects_pages_are_not_found(hostile, api):
    with_ids = [path for path in hostile.pages.values() if path.count("/") > 2 and "/audit/" not in path]
    assert {api.get(path).status_code for path in with_ids} == {404}


@pytest.mark.parametrize(
    "path",
    [
        "{answers}?finding=nothing",
        "{answers}?tags=[1]",
        "{answers}?tags=%7B",
        "{answers}?after=-1",
        "/console/runs?sort=nothing",
        "/console/runs?status=lost",
        "{failing}?before=nothing",
        "{answers}?id=%00",
        "{answers}/99999999999999",
        "{source}?index=2",
        "/console/spend?since=yesterday",
        "/console/audit?first_day=0000-01-01",
        "/console/audit?actor=%00",
        "/console/history/system",
        "/console/nowhere",
    ],
)
def test_a_bad_address_gets_a_page_that_says_so(hostile, path):
    response = hostile.admin.get(path.format_map(hostile.pages))
    assert 400 <= response.status_code < 500
    assert 'role="alert"' in response.text


def test_the_filter_leads_to_the_failure(api):
    scored = api.score(list(ferries.answers(60, 0.5)))
    run = scored["run"]["id"]
    wanted = api.get(f"/v1/runs/{run}/items?finding=hallucinated_citation&tag=risk=low").json()["data"]
    only = {"finding": "hallucinated_citation", "tags": '{"risk":"low"}'}
    listed = links(api.get(f"/console/runs/{run}/answers", params=only))
    found = sorted(link for link in listed if re.search(r"/answers/\d+\?finding", link))
    assert sorted(map(int, re.findall(r"/(\d+)\?finding", " ".join(found)))) == [item["position"] for item in wanted]
    assert "By source 7 alone No such source" in text_of(api.get(found[0]))


def test_a_list_quotes_the_statement_that_was_filtered_for(api):
    sources = ["The ferry leaves at noon.", {"url": "https://example.org/fares"}]
    answer = "Champagne is served on deck [1]. The ferry leaves at noon [4]. Dogs travel free [2][5]."
    path = f"/console/runs/{api.score([{'question': 'When?', 'answer': answer, 'sources': sources}])['run']['id']}"
    assert "3 of 3 statements at fault" in text_of(api.get(path))
    hallucinated = text_of(api.get(f"{path}/answers?finding=hallucinated_citation"))
    assert "No such source The ferry leaves at noon. 4" in hallucinated and "Champagne" not in hallucinated
    assert "Dogs travel free" in text_of(api.get(f"{path}/answers?finding=unchecked_citation"))


def test_a_whole_source_shows_the_evidence_of_every_statement(api):
    facts = ["The ferry leaves at noon.", "An adult ticket costs nine euros."]
    source = f"{facts[0]}\n\n{'Gulls follow boats. ' * 200}\n\n{facts[1]}"
    run = api.score([{"answer": " ".join(f"{fact[:-1]} [1]." for fact in facts), "sources": [source]}])["run"]["id"]
    (link,) = [link for link in links(api.get(f"/console/runs/{run}/answers/0")) if "/source?index=0#" in link]
    assert re.findall("<mark.*?>(.*?)</mark>", api.get(link).text) == facts


def test_the_trail_leads_to_each_record_that_has_a_page(hostile):
    pages = [hostile.admin.get("/console/audit")]
    while following := [link for link in links(pages[-1]) if "after=" in link and "/language" not in link]:
        pages.append(hostile.admin.get(following[0]))
    records = {link for page in pages for link in links(page) if re.fullmatch(r"/console/\w+/\w+_\w+", link)}
    assert len({link.split("/")[2] for link in records}) == 7
    assert [link for link in records if hostile.admin.get(link).status_code != 200] == []


def test_erased_text_is_gone_and_said_to_be(api):
    run = api.score(list(ferries.answers(1, 1)))["run"]["id"]
    sample = api.post("/v1/samples", json={"run_id": run, "size": 1}).json()["id"]
    api.post("/v1/erasures", json={"record": run}).raise_for_status()
    for path in ("", "/answers", "/answers/0", "/report"):
        shown = text_of(api.get(f"/console/runs/{run}{path}"))
        assert "was erased" in shown and "Alder" not in shown and ferries.INVENTED not in shown
    assert "Alder" not in text_of(api.get(f"/console/samples/{sample}/label"))


def test_answers_with_nothing_to_score_have_pages(api):
    items = [{"answer": "", "sources": []}, {"answer": "I don't know.", "sources": [], "should_abstain": True}]
    first, second = (api.score(items, system="mute")["run"]["id"] for _ in range(2))
    assert "Nothing to measure" in text_of(api.get(f"/console/runs/{first}"))
    assert "no judged statements" in text_of(api.get(f"/console/runs/{first}/answers/1"))
    assert "Faithfulness" in text_of(api.get("/console/history/system?name=mute"))
    compared = api.post("/console/vendors", data={"runs": [first, second]}, follow_redirects=True)
    assert "What could not be checked" in text_of(compared)


@pytest.fixture
def provider(monkeypatch):
    with MockProvider() as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield


@pytest.mark.usefixtures("provider")
def test_a_paid_judge_is_estimated_paused_resumed_and_billed(api):
    rows = "answer,sources\n" + "".join(f"{item['answer']},{item['sources'][0]}\n" for item in ferries.answers(3, 0))
    form = {"data": {"judge": "rule", "model": "openai:gpt-6-luna", "budget_usd": "0"}, "files": {"file": rows}}
    assert re.search(r"Cost \$0\.0*[1-9]\d* Calls 3", text_of(api.post("/console/upload/preview", **form)))
    path = api.post("/console/upload", **form).headers["location"]
    run = path.rpartition("/")[2]
    api.wait(run)
    assert "reached its budget" in text_of(api.get(path))
    assert "已达到预算（$0.00）：已花费或预留 $0.00，下一步还需" in text_of(api.get(path, headers=CHINESE))
    assert api.get(f"{path}/report").status_code == 409
    api.post(f"{path}/resume", data={"budget_usd": "1"})
    api.wait(run)
    for by in ("day", "run", "judge"):
        assert re.search(r"Cost \$0\.0*[1-9]\d* Calls 3", text_of(api.get("/console/spend", params={"by": by})))
    assert "of $20.00" in text_of(api.post("/console/spend/budget", data={"monthly_usd": "20"}, follow_redirects=True))


@pytest.mark.usefixtures("provider")
def test_judges_are_ranked_on_imported_pairs(api):
    pairs = "claim,source,label\nDogs travel free.,Dogs pay.,NOT_SUPPORTED\nCats pay.,Cats pay.,SUPPORTED\n"
    made = api.post("/console/gold", data={"name": "pets"}, files={"file": pairs}, follow_redirects=True)
    assert "pets v1" in text_of(made)
    for judge in ("rule", "openai:gpt-6-luna"):
        path = api.post(f"{made.url.path}/measure", data={"judge": judge}).headers["location"]
        api.get(f"/v1/meta-evaluations/{path.rpartition('/')[2]}", headers={"Prefer": "wait=100"})
        assert "2 distinct pairs" in text_of(api.get(path))
    ranked = api.get(made.url.path)
    assert ranked.text.count('class="point"') == 2
    assert re.search(r"gpt-6-luna Unvalidated [^$]*\$0\.0*[1-9]", text_of(ranked))


def test_a_sample_can_be_labelled_in_a_spreadsheet(api):
    run = api.score(list(ferries.answers(1, 0)))["run"]["id"]
    path = api.post(f"/console/runs/{run}/sample", data={"size": "1"}).headers["location"]
    sheet = api.get(f"{path}/sheet").content
    assert "column is empty" in text_of(api.post(f"{path}/sheet", files={"file": sheet}), 422)


def test_the_report_command_compares_several_runs(project, api, tmp_path):
    runs = [api.score(list(ferries.answers(5, faults)))["run"]["id"] for faults in (0, 1)]
    assert project.cli("report", *runs, "--language", "zh", "-o", tmp_path / "a.html").exit_code == 0
    assert "供应商报告" in (tmp_path / "a.html").read_text("utf-8")
    assert project.cli("report", "run_none", "-o", tmp_path / "b.html").exit_code == 2
    assert not (tmp_path / "b.html").exists()


def test_the_reference_is_public_and_whole(client):
    page = client.get("/docs").text
    anchors = set(re.findall(r' id="([^"]+)"', page))
    assert {each["operationId"] for path in document()["paths"].values() for each in path.values()} <= anchors
    assert set(re.findall(r'href="#([^"]+)"', page)) <= anchors


def test_an_upload_can_ask_for_numbers_in_parentheses(api):
    file = {"file": ("answers.csv", b"answer,source_1\nThe ferry floats (1).,The ferry floats.\n")}
    for markers, citations in (("auto", 0), ("parenthesis", 1)):
        page = api.post("/console/upload", files=file, data={"judge": "rule", "markers": markers})
        run = api.wait(page.headers["location"].rpartition("/")[2])["id"]
        assert api.get(f"/v1/runs/{run}/scorecard").json()["counts"]["citations"] == citations
