"""Every page in a browser, on a project with markup in each of its fields."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.console.keyboard import choose

_PHONE = {"width": 360, "height": 740}
_SMUGGLED = ".hostile, [onerror], body script, [href^='javascript' i]"
# Filtered in the page, since axe's whole result is slow to carry out of it.
_SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(each => ["serious", "critical"].includes(each.impact)).map(each => [each.id, each.nodes[0].html])"""
# The page itself, and whatever scrolls inside it, with every folded part open.
_SCROLLING_SIDEWAYS = """() => {
    document.querySelectorAll("details").forEach(details => details.open = true);
    const scrolls = each => each === document.documentElement || /auto|scroll/.test(getComputedStyle(each).overflowX);
    return [...document.querySelectorAll("*")].filter(each => each.scrollWidth > each.clientWidth && scrolls(each))
        .filter(each => !each.matches("input, select")).map(each => each.ariaLabel ?? each.localName);
}"""


def serious_findings(page):
    page.evaluate(Axe().axe_script)
    return page.evaluate(_SERIOUS)


def test_markup_stays_text_and_axe_finds_nothing_serious(visit, hostile):
    page, shown_on, findings = visit(hostile.admin.key), set(), {}
    wide = page.viewport_size
    for name, path in hostile.pages.items():
        assert page.goto(path).status == 200, name
        page.evaluate("document.querySelectorAll('.more').forEach(details => details.open = true)")
        assert page.locator(_SMUGGLED).count() == 0, name
        if hostile.markup[:20] in page.locator("main").inner_text():
            shown_on.add(name)
        findings[name] = serious_findings(page)
        # English has longer words than the Chinese of the other tour.
        page.set_viewport_size(_PHONE)
        findings[name] += page.evaluate(_SCROLLING_SIDEWAYS)
        page.set_viewport_size(wide)
    assert hostile.pages.keys() - shown_on == {"upload", "spend", "sign-in"}
    assert {name: found for name, found in findings.items() if found} == {}


def test_pages_fit_a_phone_in_chinese_and_in_the_dark(visit, hostile):
    page = visit(hostile.admin.key, locale="zh-CN", color_scheme="dark", viewport=_PHONE)
    too_wide = {}
    for name, path in (hostile.pages | {"try": "/console/try", "reference": "/docs"}).items():
        assert page.goto(path).status == 200, name
        too_wide[name] = page.evaluate(_SCROLLING_SIDEWAYS)
        if name in ("scorecard", "evidence", "label"):
            assert serious_findings(page) == [], name
    assert {name: found for name, found in too_wide.items() if found} == {}

    page.goto(hostile.pages["runs"])
    expect(page.locator("#alerting")).to_be_visible()
    assert page.locator("main").bounding_box()["y"] <= 80
    page.get_by_role("button", name="菜单").click()
    assert serious_findings(page) == []
    page.locator(".top nav a[href$=keys]").click()
    page.wait_for_url("**/keys")
    page.emulate_media(media="print")
    expect(page.locator("#alerting")).to_be_hidden()


def test_on_a_phone_the_next_claim_comes_into_view(visit, api):
    sources = ["The ferry leaves at noon. " * 80]
    run = api.score([{"answer": "The ferry leaves at noon [1]. Dogs travel free [1].", "sources": sources}])["run"]
    sample = api.post("/v1/samples", json={"run_id": run["id"], "size": 1}).json()
    page = visit(api.key, viewport={"width": 360, "height": 560})
    page.goto(f"/console/samples/{sample['id']}/label")
    page.locator(".foot").scroll_into_view_if_needed()
    expect(page.locator("#claim")).not_to_be_in_viewport()
    choose(page, "1")
    expect(page.locator("#claim")).to_be_in_viewport()


def test_reports_stand_alone(visit, hostile, tmp_path):
    page = visit(hostile.admin.key)
    for name in ("scorecard", "vendor-report"):
        file, requested = tmp_path / f"{name}.html", []
        written = hostile.project.cli("report", hostile.pages[name].rpartition("/")[2], "-o", file)
        assert written.exit_code == 0, written.output
        page.on("request", lambda sent, seen=requested: seen.append(sent.url))
        page.goto(file.as_uri())
        assert requested == [file.as_uri()]
        assert page.locator(f"{_SMUGGLED}, a, form").count() == 0
        expect(page.locator(".signoff")).to_contain_text(f"A pilot.{hostile.markup}")
        expect(page.locator(".trust")).to_have_css("display", "flex")
        assert serious_findings(page) == []


def test_highlights_land_after_emoji_and_the_keyboard_reaches_them(visit, api):
    first, second = "The ferry leaves every forty minutes", "渡轮全程约需二十五分钟"
    noise = "👨‍👩‍👧‍👦 Family days 🎉 are on Sundays.\r\n𠮷野家 🇨🇳 在码头旁边。\r\n\r\n"
    sources = [f"{noise}{first}. Dogs pay half.", f"{noise}{second}。宠物半价。"]
    scored = api.score([{"answer": f"# 🚢🚢 Ferries\n\n{first} 🚢 [1].\n\n{second}[2]。", "sources": sources}])
    page = visit(api.key)
    page.goto(f"/console/runs/{scored['run']['id']}/answers/0")
    expect(page.locator("[data-statement]")).to_have_text([f"{first} 🚢1.", f"{second}2。"])
    expect(page.locator(".passage mark")).to_have_text(f"{first}.")
    page.locator("#s1").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".passage mark")).to_have_text(f"{second}。")
    expect(page.locator("#c1-0")).to_be_focused()
