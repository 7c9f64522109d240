"""Uploading in a browser, where things go wrong: a file is mended, a reply is lost, a budget runs out."""

import os
import re

from playwright.sync_api import expect

from tests.console import ferries
from tests.console.test_journeys import click, spreadsheet
from tests.console.test_pages import serious_findings

_DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "Harbour.csv"));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def upload_page(visit, api):
    page = visit(api.key)
    page.goto("/console/upload")
    page.get_by_label("Judge").select_option("rule")
    return page


def test_a_file_mended_in_place_is_asked_for_again_and_keeps_its_choices(visit, api, tmp_path):
    page = upload_page(visit, api)
    (file := tmp_path / "a.csv").write_text("<i>Reply</i>,sources\nIt floats [1].,#REF!\n")
    page.locator("[type=file]").set_input_files(file)
    page.locator("[aria-invalid]").select_option(label="<i>Reply</i>")
    expect(page.get_by_role("alert")).to_contain_text("row 2, column 'sources'")
    assert serious_findings(page) == []

    file.write_text("<i>Reply</i>,sources\nIt floats [1].,It floats.\n")
    os.utime(file, (0, file.stat().st_mtime + 5))
    click(page, "Check the file")
    expect(page.get_by_role("alert")).to_contain_text("saved again or moved since you chose it")
    page.locator("[type=file]").set_input_files(file)
    expect(page.locator("#preview dd").first).to_have_text("1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_dropped_file_whose_reply_is_lost_is_scored_once(visit, api):
    page = upload_page(visit, api)
    page.evaluate(_DROP, "answer,sources\nIt floats [1].,It floats.\n")
    expect(page.locator("#preview dd").first).to_have_text("1")
    page.evaluate("""() => {
        const send = fetch;
        window.fetch = async (...request) => {
            window.fetch = send;
            await send(...request);
            throw new TypeError("The reply was lost.");
        };
    }""")
    click(page, "Score the file")
    expect(page.get_by_role("alert")).to_contain_text("will not be scored twice")
    click(page, "Score the file")
    page.wait_for_url("**/console/runs/*")
    (run,) = api.get("/v1/runs").json()["data"]
    assert page.url.endswith(run["id"]) and run["system"] == "Harbour"


def test_a_paid_run_is_estimated_paused_resumed_retried_and_cancelled(visit, api, provider, tmp_path):
    page = visit(api.key)

    def score_with_no_budget(count):
        page.goto("/console/upload")
        page.get_by_label("Or a provider’s model").fill("openai:gpt-6-luna")
        page.get_by_text("More options").click()
        page.get_by_label("Budget in US dollars").fill("0")
        page.locator("[type=file]").set_input_files(spreadsheet(tmp_path / f"{count}.xlsx", ferries.answers(count, 0)))
        expect(page.locator("#estimate")).to_contain_text(re.compile(r"Cost\s*\$0\.0*[1-9]\d*\s*Calls\s*3"))
        click(page, "Score the file")
        expect(page.get_by_role("button", name="Resume")).to_be_visible()
        expect(page.locator("#live")).to_contain_text("reached its budget")
        return page.url.rpartition("/")[2]

    run = score_with_no_budget(3)
    assert provider.calls == 0
    provider.refuse = lambda body: "Cedar" in str(body) and (400, {"error": {"message": "Not now."}})
    page.get_by_label("Budget in US dollars").fill("1")
    click(page, "Resume")
    expect(page.get_by_text("these scores cover 2 of 3 answers")).to_be_visible()

    provider.refuse = lambda body: None
    retry = page.get_by_role("button", name="Retry the unjudged")
    retry.click()
    expect(retry).to_have_count(0)
    expect(page.locator("[data-trust]")).to_be_visible()
    assert api.wait(run)["counts"]["scored"] == 3

    # The first three are in the verdict cache by now.
    calls, run = provider.calls, score_with_no_budget(6)
    page.once("dialog", lambda asked: asked.accept())
    click(page, "Cancel the run")
    expect(page.locator(".head")).to_contain_text("Cancelled")
    assert (api.wait(run)["status"], provider.calls) == ("cancelled", calls)


def test_an_example_answer_is_tried_in_one_click_on_a_phone(visit, api):
    page = visit(api.key, viewport={"width": 360, "height": 740})
    click(page, "Try an answer")
    page.get_by_label("Judge").select_option("rule")
    click(page, "Add a source")
    page.get_by_label("Source 3").fill("Bicycles go on the lower deck.")
    click(page, "Show me an example")
    expect(page.locator("[data-outcome=fail]")).to_be_in_viewport()
    expect(page.locator(".excerpt mark").first).to_have_text("The ferry leaves every forty minutes.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360 and serious_findings(page) == []
