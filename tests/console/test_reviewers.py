"""Two reviewers on one sample at the same time, each in a browser."""

from playwright.sync_api import expect

from tests.console.keyboard import choose, take_time

ANSWER = "The ferry leaves at noon [1]. Dogs travel free [1]. Tea is served [1]."


def test_two_reviewers_label_and_settle_at_once(visit, project, api):
    run = api.score([{"answer": ANSWER, "sources": ["The ferry leaves at noon. " * 400]}])["run"]
    sample = api.post("/v1/samples", json={"run_id": run["id"]}).json()["id"]
    ana, bo = (visit(project.key("reviewer", name)) for name in ("Ana", "Bo"))
    for page in (ana, bo):
        page.goto(f"/console/samples/{sample}/label")

    ana.keyboard.press("PageDown")
    assert ana.locator(".passages").evaluate("source => source.scrollTop") > 0
    choose(ana, "1")
    ana.keyboard.press("1")  # The second half of a double press, just after the next pair has appeared.
    for key in "222":
        choose(bo, key)
    expect(ana.locator("#claim")).to_contain_text("Dogs")
    with ana.expect_navigation():
        ana.keyboard.press("s")
    for claim in ("Tea", "Dogs"):
        expect(ana.locator("#claim")).to_contain_text(claim)
        choose(ana, "3")
    for page in (ana, bo):
        take_time(page)
        page.get_by_role("button", name="Hand in my labels").click()
        page.locator("[data-step]").wait_for()

    for page, claim in ((ana, "ferry"), (bo, "Dogs")):
        page.goto(f"/console/samples/{sample}/disputes")
        expect(page.locator("#claim")).to_contain_text(claim)
    choose(ana, "1")
    choose(bo, "3")
    # Only one dispute is left, so both have it.
    for page in (ana, bo):
        expect(page.locator("#claim")).to_contain_text("Tea")
    choose(ana, "3")
    bo.get_by_label("Note").fill("It hints at tea.")
    bo.locator("#claim").focus()
    choose(bo, "2")
    expect(bo.get_by_role("alert")).to_contain_text("Ana has just settled this as “Not supported”")
    expect(bo.get_by_label("Note")).to_have_value("It hints at tea.")

    def last_ruling():
        return api.get(f"/v1/samples/{sample}/disputes").json()["data"][-1]["settlement"]

    assert last_ruling()["label"] == "NOT_SUPPORTED"
    choose(bo, "2")
    assert (last_ruling()["label"], last_ruling()["note"]) == ("PARTIAL", "It hints at tea.")
