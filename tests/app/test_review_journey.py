"""An evening's review in the app, in two browsers, and every screen under axe-core."""

import csv
import io
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from class_uploads import COPIED, ESSAYS, WRITER, is_on_disk, moodle
from playwright.sync_api import expect

EXAMPLES = Path(__file__).parents[2] / "examples"


def table(server, path):
    rows = csv.DictReader(io.StringIO(server.api.get(f"{path}/report.csv").text))
    return {row["submission"]: row for row in rows}


@pytest.mark.slow
def test_two_tabs_a_kill_and_a_late_essay_lose_nothing(start, page):
    server = start()
    path = server.post("checks", documents={"export.zip": moodle(ESSAYS)})
    assert server.finished(path)["report"]["with_reuse"] == 2
    page.goto(server.link)
    tabs = page, page.context.new_page()
    for tab in tabs:
        tab.goto(f"{server.address}/api/{path}/report#/match/0/0")
        expect(tab.get_by_label("Note on this match")).to_be_visible()
    steps = ("Exclude this match", "Allowed"), ("Follow up", "Ask Ben")
    for tab, (button, note) in zip(tabs, steps, strict=True):
        tab.get_by_label("Note on this match").fill(note)
        tab.get_by_role("button", name=button).click()
        server.until(lambda note=note: note in table(server, path)["Ada (65)"]["note"])
    server.until(lambda: table(server, path)["Ada (65)"]["decision"] == "follow-up")
    expect(tabs[1].get_by_role("button", name="Restore this match")).to_be_visible()
    stale = server.api.put(
        f"{path}/review",
        json=server.api.get(f"{path}/review").json(),
        headers={"If-Match": '"old"'},
    )
    assert stale.status_code == 412

    server.process.kill()
    server.process.wait()
    server = start()
    assert server.api.get("checks").json()[0]["report"]["with_reuse"] == 1
    late = {"late.txt": f"{ESSAYS['Ada']}\n\n{WRITER.paragraph(300)}"}
    ada = server.result(server.post(f"{path}/run", documents=late))["documents"][0]
    row = table(server, path)["Ada (65)"]
    [listed] = (e for e in server.api.get(f"{path}/submissions").json() if e["name"] == "Ada (65)")
    assert ada["reused_words"] == int(row["reused_words"]) == listed["reused_words"] == 81
    assert ada["decision"] == row["decision"] == listed["decision"] == "follow-up"
    assert row["note"] == listed["note"] == "Allowed\nAsk Ben"
    assert ada["matches"][0]["text"].startswith(COPIED[:50]) and not ada["matches"][0]["counted"]
    page.goto(server.link)
    page.goto(f"{server.address}/api/{path}/report")
    expect(page.get_by_role("row", name="Ada (65) essay.txt")).to_contain_text("81 of 141")

    page.goto(f"{server.address}/api/{path}/report{listed['page']}")
    erased = {"file": server.students(path)["Ada (65)"]}
    server.api.post(f"{path}/class/remove", data=erased).raise_for_status()
    page.get_by_label("Note on this document").fill("From a stale tab")
    expect(page.locator("#notice")).to_contain_text("has since been removed")
    assert not is_on_disk(server.data, "From a stale tab")


def test_the_main_journey_in_firefox(server, firefox, tmp_path):
    def find(name, tag="*"):
        named = f'normalize-space()="{name}" or @aria-label="{name}"'
        return firefox.find_element("xpath", f"(//{tag}[{named}])[last()]")

    def saved(pattern):
        def read():
            files = [] if list(tmp_path.glob("*.part")) else list(tmp_path.glob(pattern))
            return files and files[0].stat().st_size and files[0]

        return server.until(read)

    (tmp_path / "export.zip").write_bytes(moodle(ESSAYS))
    firefox.navigate(server.link)
    find("Documents: files").send_keys(str(tmp_path / "export.zip"))
    find("Options", "summary").send_keys(" ")
    firefox.find_element("name", "words_only").send_keys(" ")
    find("Start the check", "button").click()
    report = find("Open the report", "a")
    path = f"checks/{firefox.get_url().rpartition('/')[2]}"
    report.click()
    find("Text reuse report", "h1").send_keys("o")
    firefox.find_element("id", "note").send_keys("Shared with Ben")
    find("Follow up", "button").click()
    firefox.find_element("id", "export").click()
    server.until(lambda: table(server, path)["Ada (65)"]["decision"] == "follow-up")
    find("Save", "button").click()
    find("Save a copy of the report", "button").click()

    firefox.navigate(saved("dejatext-reviewed.html").as_uri())
    assert "Shared with Ben" in firefox.find_element("css selector", ".jotted").text
    firefox.navigate(saved("dejatext-Ada*.html").as_uri())
    case = firefox.find_element("tag name", "main").text
    assert all(each in case for each in ("Ada (65)", "Classmate 1", "Shared with ███", COPIED))
    server.api.delete(path).raise_for_status()


@pytest.mark.slow
def test_axe_finds_no_serious_fault_on_any_screen(server, page):
    def look(screen):
        found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in serious], screen

    files = {"export.zip": moodle(ESSAYS), "empty.txt": b""}
    path = server.post("checks", {"style": True}, documents=files, sources={"book.txt": COPIED})
    library = server.api.post("libraries", data={"title": "Earlier"}).json()["id"]
    server.finished(path)
    page.goto(server.link)
    for screen, shown in {
        "": "Past checks",
        path: "still open",
        "libraries": "Your libraries",
        f"libraries/{library}": "Add documents",
        "phrases?q=looking+%3F+to": "looking",
    }.items():
        page.goto(f"{server.address}/#/{screen}")
        expect(page.locator("main")).to_contain_text(shown)
        look(screen)
    page.get_by_role("link", name="Comments", exact=True).click()
    page.get_by_label("Comments: files").set_input_files(EXAMPLES / "comments.csv")
    page.get_by_role("button", name="Show the cloud").click()
    page.locator(".cloud-word").first.click(timeout=180_000)
    look("comments")

    for screen in "", "document/1", "style/1", "submission/1", "pair/1/2", "match/1/0":
        page.goto(f"{server.address}/api/{path}/report#/{screen}")
        expect(page.locator("h1")).to_be_focused()
        look(screen)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 360, "height": 640})
    for button in "Follow up", "Exclusions", "Save":
        page.get_by_role("button", name=button, exact=True).click()
        look(button)
    page.set_content(server.api.get(f"{path}/report.html?submission=Ada").text)
    expect(page.locator("main")).to_contain_text("Case file")
    look("case file")
    for each in path, f"libraries/{library}":
        server.api.delete(each).raise_for_status()
