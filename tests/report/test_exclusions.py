"""The page's totals beside the JSON's, and reviews that are saved and opened again."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from report_page import assert_totals, download, dropping, embedded, rewritten
from typer.testing import CliRunner

from dejatext import DejatextError, Group, Kind
from dejatext.cli import app
from dejatext.report import to_html
from dejatext.report.case_file import find_submission


@pytest.mark.parametrize("options", [{}, {"ignore_shared_by": 3}, {"sources_only": True}])
def test_totals_are_those_of_the_json(show, course, options):
    assert_totals(show(course(**options)), course(**options))


def test_every_group_and_kind_counts_as_in_the_json(show, course):
    for shift in range(3):
        numbers = iter(range(12 * shift, 999))

        def relabel(_, match, numbers=numbers):
            n = next(numbers)
            group, kind = list(Group)[n % len(Group)], list(Kind)[n % 5]
            return replace(match, group=group, kind=kind, shared_passage=None)

        result = rewritten(course(), relabel)
        assert_totals(show(result), result)


def test_each_exclusion_recomputes_every_total_and_can_be_undone(show, course):
    result = rewritten(
        course(), lambda _, m: replace(m, group=Group.QUOTED) if m.words == 91 else m
    )
    page = show(result)
    page.get_by_role("button", name="Exclusions").click()
    common = rewritten(result, lambda _, m: replace(m, ignored=m.shared_by >= 4))
    for control, value, expected in [
        ("Edited", None, dropping(result, lambda _, m: m.kind is Kind.EDITED)),
        ("Quoted, not cited", None, dropping(result, lambda _, m: m.group is Group.QUOTED)),
        ("fewer than", "60", dropping(result, lambda _, m: m.words < 60)),
        ("or more submissions", "4", common),
    ]:
        assert expected != result
        if value:
            page.get_by_label(control).fill(value)
            page.keyboard.press("Enter")
        else:
            page.get_by_label(control).uncheck()
        expect(page.locator("main")).to_contain_text("Changed by the reviewer")
        assert_totals(page, expected)
        page.get_by_role("button", name="Undo all exclusions").click()
    assert_totals(page, result)


def test_an_excluded_source_gives_way_to_the_next(show, course):
    result = course()
    [copied] = (match for match in result.documents[0].matches if match.words == 91)
    first, second = copied.source, copied.also[0].source
    page = show(result, "document/0")
    row = page.locator(".sources li")
    row.filter(has_text=first).get_by_role("button", name="Exclude", exact=True).click()
    expect(row.filter(has_text=second)).to_contain_text("91 words in 1 passage")
    row.filter(has_text=second).get_by_role("link").click()
    expect(page.locator(".passage mark")).to_contain_text([copied.text.rstrip(".")] * 2)
    page.keyboard.press("Escape")
    row.filter(has_text=second).get_by_role("button", name="Exclude for all").click()
    assert_totals(page, dropping(result, lambda _, match: match == copied))


def review_a_match(show, result):
    """Exclude the first edited match of ben/essay, with a note."""
    number = [match.kind for match in result.documents[2].matches].index(Kind.EDITED)
    page = show(result, f"match/2/{number}")
    page.get_by_role("button", name="Exclude this match").click()
    page.get_by_label("Note on this match").fill("Agreed </script> with di")
    return page, lambda d, m: d.name == "ben/essay" and m.kind is Kind.EDITED


def test_a_review_is_reopened_in_a_copy_and_after_a_late_essay(show, course, tmp_path):
    page, excluded = review_a_match(show, course())
    page.get_by_role("button", name="Save", exact=True).click()
    saved, copy = download(page, "Save the review"), download(page, "Save a copy")
    assert b'<meta name="generator" content="dejatext' in copy.read_bytes()[:1000]
    page.goto(copy.as_uri())
    assert_totals(page, dropping(course(), excluded))

    late = course(late=True)
    show(late, "submission/3").get_by_role("button", name="Save", exact=True).click()
    (tmp_path / "other.json").write_text("{}")
    page.set_input_files("input[type=file]", tmp_path / "other.json")
    expect(page.get_by_role("status")).to_contain_text("other.json could not be opened")
    page.set_input_files("input[type=file]", saved)
    expect(page.locator("main")).to_contain_text("Agreed </script> with di")
    assert_totals(page, dropping(late, excluded))

    review = json.loads(saved.read_bytes())
    assert_totals(show(late, review=review), dropping(late, excluded))
    hidden = to_html(late, review=review, anonymise=True)
    assert len(embedded(hidden)["review"]["matches"]) == 1 and "ben/" not in hidden
    show(dropping(late, excluded), "document/3", review=review)
    expect(page.get_by_label("On words that now match nothing")).to_have_value(
        "Agreed </script> with di"
    )
    for broken in {"format_version": 2}, {"matches": [7]}, {"kinds": None}:
        with pytest.raises(DejatextError, match="The review is"):
            to_html(late, review=review | broken)


def test_a_served_page_keeps_its_review_at_its_address(page, course):
    """The browser answers these requests itself: nothing listens at the address."""
    stored, server = ["{}"], {"status": 204}

    def answer(route, request):
        if not request.url.endswith("/review"):
            route.fulfill(body=to_html(course(), review_url="review"), content_type="text/html")
        elif request.method == "PUT":
            stored.extend([request.post_data] * (server["status"] == 204))
            route.fulfill(status=server["status"])
        else:
            route.fulfill(body=stored[-1])

    page.route("**/*", answer)
    page.goto("http://report.test/checks/1/report#/match/0/1")
    page.get_by_role("button", name="Exclude this match").click()
    expect(page.get_by_role("status")).to_have_text("The review is stored.")
    page.reload()
    expect(page.get_by_role("link", name="All checks")).to_be_visible()
    assert page.evaluate("fetch('report').then(() => 'sent', () => 'refused')") == "refused"
    server["status"] = 500
    page.get_by_role("button", name="Restore this match").click()
    expect(page.get_by_role("status")).to_contain_text("could not be stored")


def test_a_submission_must_be_named_without_doubt(course):
    for wanted, problem in ("essay", "5 submissions have"), ("zoe", "No submission has"):
        with pytest.raises(DejatextError, match=problem):
            to_html(course(), submission=wanted)
    assert find_submission(course(), "BÉN") == "ben"


def test_a_later_check_spares_a_copy_with_notes(show, course, tmp_path):
    page, _ = review_a_match(show, course())
    page.get_by_role("button", name="Save", exact=True).click()
    copy = download(page, "Save a copy")
    (essay := tmp_path / "essay.txt").write_text("A few words.")
    line = ["check", str(essay), "--against", __file__, "--words-only", "-o", str(copy)]
    assert "is not overwritten" in CliRunner().invoke(app, line).output
    assert "with di" in copy.read_text("utf-8")
