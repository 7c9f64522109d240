"""What people who don't write code come to do, from start to finish in a browser."""

import re

import xlsxwriter
from playwright.sync_api import expect

from tests.console import ferries
from tests.console.keyboard import choose, take_time

expect.set_options(timeout=30_000)


def click(page, name):
    page.get_by_role("link", name=name, exact=True).or_(page.get_by_role("button", name=name, exact=True)).click()


def download(page, name, target):
    with page.expect_download() as started:
        click(page, name)
    started.value.save_as(target)
    return target


def spreadsheet(path, items):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Question", "Answer", "Source 1", "Source 2", "Tag: risk"])
        for row, item in enumerate(items, 1):
            sheet.write_row(row, 0, [item["question"], item["answer"], *item["sources"], item["tags"]["risk"]])
    return path


def test_an_analyst_compares_two_vendors_spreadsheets(visit, project, api, tmp_path):
    page = visit(project.key("submitter"))
    expect(page.get_by_role("heading", name="Start with a file of answers")).to_be_visible()
    for earlier, (vendor, faults) in enumerate({"Harbour": 0.05, "Lighthouse": 0.6}.items()):
        click(page, "Upload answers")
        page.get_by_label("Judge").select_option("rule")
        page.get_by_label("System or vendor").fill(vendor)
        page.locator("[type=file]").set_input_files(spreadsheet(tmp_path / "a.xlsx", ferries.answers(40, faults)))
        expect(page.locator("#preview dd").first).to_have_text("40")
        expect(page.locator("#estimate")).to_contain_text("calls no provider")
        assert len(api.get("/v1/runs").json()["data"]) == earlier
        click(page, "Score the file")
        expect(page.locator("[data-trust=unvalidated]")).to_be_visible()
        click(page, "Compare")
    expect(page.get_by_label("Lighthouse")).to_be_checked()
    page.get_by_label("Harbour").check()
    click(page, "Compare")

    expect(page.locator("#summary")).to_contain_text("Harbour did best: it is clearly ahead of its rival")
    faithfulness = page.locator("[data-metric=faithfulness]")
    expect(faithfulness).to_contain_text(re.compile(r"Lighthouse.*−\d+\.\d\s+\(.*\)\s+clear", re.DOTALL))
    report = api.get(f"/v1/vendor-reports/{page.url.rpartition('/')[2]}").json()
    shown = [f"{vendor['faithfulness']['value']:.1%}" for vendor in report["vendors"]]
    assert [vendor["name"] for vendor in report["vendors"]] == ["Harbour", "Lighthouse"]
    expect(faithfulness.locator("strong")).to_have_text(shown)
    page.goto(download(page, "Download the report", tmp_path / "vendors.html").as_uri())
    expect(faithfulness.locator("strong")).to_have_text(shown)


def test_a_refused_file_names_its_fault_and_keeps_the_form(visit, project, tmp_path):
    page = visit(project.key("submitter"), locale="zh-CN")
    click(page, "上传回答")
    page.get_by_label("系统或供应商").fill("客服机器人")
    (tmp_path / "a.csv").write_text("机器人说,来源\n渡轮每小时一班[1]。,渡轮每小时一班。\n", "utf-8")
    page.locator("[type=file]").set_input_files(tmp_path / "a.csv")
    expect(page.get_by_role("alert")).to_contain_text("请在下方选择")
    page.locator("[aria-invalid]").select_option(label="机器人说")
    expect(page.locator("#preview")).to_contain_text("渡轮每小时一班")
    expect(page.get_by_label("系统或供应商")).to_have_value("客服机器人")


def label_by_keyboard(page, slip=False):
    """Gives the true label of each pair, but for the first if `slip`."""
    click(page, "Start labelling")
    page.wait_for_url("**/label")
    choose(page, "2")
    page.keyboard.press("u")
    expect(page.locator("progress")).to_have_attribute("value", "0")
    if slip:
        choose(page, "2")
    while shown := page.evaluate("[...document.querySelectorAll('#claim, .passages')].map(part => part.innerText)"):
        claim, sources = shown
        choose(page, "1" if ferries.supports(sources, claim) else "3")
    take_time(page)
    click(page, "Hand in my labels")
    expect(page.get_by_role("heading", name="Annotators")).to_be_visible()


def test_two_reviewers_labels_validate_the_judge_and_correct_the_scores(visit, project, api):
    run = api.score(list(ferries.answers(60, 0.4)), system="Harbour")["run"]
    admin, keys = visit(api.key), []
    click(admin, "Keys")
    for name in ("First reviewer", "Second reviewer"):
        admin.get_by_label("Who or what").fill(name)
        admin.get_by_role("radio", name="Reviewer").check()
        click(admin, "Create the key")
        expect(admin.get_by_text(f"The key for {name}")).to_be_visible()
        keys.append(admin.locator("#secret").inner_text())
    for step in ("Runs", "Harbour", "Validate the judge"):
        click(admin, step)
    admin.get_by_label("Answers to draw").fill("20")
    admin.get_by_label("risk").check()
    click(admin, "Draw the sample")
    expect(admin.get_by_text("Nobody has begun.")).to_be_visible()

    label_by_keyboard(visit(keys[0]))
    second = visit(keys[1])
    label_by_keyboard(second, slip=True)
    click(second, "Settle 1 dispute")
    expect(second.locator("dl")).to_contain_text(re.compile(r"Second reviewer\s*Partly supported"))
    second.wait_for_load_state()
    choose(second, "1")
    expect(second.get_by_text("No dispute is left")).to_be_visible()

    admin.reload()
    admin.get_by_label("Gold set’s name").fill("ferries")
    for step in ("Freeze as a gold set", "Measure"):
        click(admin, step)
    expect(admin.get_by_role("heading", name="Confusion matrix")).to_be_visible()
    for step in ("Runs", "Harbour"):
        click(admin, step)
    expect(admin.locator("[data-trust=validated]")).to_contain_text("ferries v1")
    corrected = api.get(f"/v1/runs/{run['id']}/scorecard").json()["corrected"]
    shown = [f"{corrected[name]['value']:.1%}" for name in ("faithfulness", "precision", "recall")]
    expect(admin.locator(".corrected .value")).to_have_text(shown)


def test_an_auditor_downloads_a_bundle_that_verifies(visit, project, api, tmp_path):
    run = api.score(list(ferries.answers(10, 0.3)), system="Harbour")["run"]
    admin = visit(api.key)
    click(admin, "Harbour")
    admin.get_by_text("Sign off", exact=True).click()
    admin.get_by_label("I accept it").check()
    admin.get_by_label("Your name").fill("Head of quality")
    admin.get_by_label("Waiver").fill("Only a pilot.")
    click(admin, "Record the sign-off")
    expect(admin.locator(".signoff")).to_contain_text("Only a pilot.")

    page = visit(project.key("auditor"))
    click(page, "Audit trail")
    page.get_by_role("combobox", name="Event").select_option(label="Signed off")
    click(page, "Apply")
    expect(page.locator("tbody tr")).to_have_text([re.compile(rf"Signed off.*Harbour.*{run['id']}", re.DOTALL)])
    assert "signoff.recorded" in download(page, "Export CSV", tmp_path / "trail.csv").read_text()
    click(page, "Evidence bundles")
    key = download(page, "Download the public key", tmp_path / "groundscore.key")
    for scope in ("run", "system"):
        bundle = download(page, f"Download the {scope}’s bundle", tmp_path / f"{scope}.zip")
        verified = project.cli("audit", "verify", bundle, "--key", key)
        assert verified.exit_code == 0, verified.output
