import re
from dataclasses import replace
from html import unescape

import pytest

from dejatext.report import to_html, write_html


@pytest.fixture
def page(result, tmp_path):
    write_html(result, tmp_path / "report.html")
    return (tmp_path / "report.html").read_text("utf-8")


def sides(page):
    return re.findall(r'<div class="text" dir="auto">(.*?)</div>', page, re.DOTALL)


def visible(markup):
    return unescape(re.sub("<.*?>", "", markup))


def test_shared_words_are_marked_on_both_sides(page):
    here, there = (visible(re.sub("</?mark>", "|", side)) for side in sides(page)[:2])
    assert here == "|<b>tide & salt</b>|\ufffd then |the reef|"
    assert there == "|the reef|, and |<b>tide & salt</b>|"


def test_source_words_that_match_twice_are_shown_once(result):
    document = result.documents[2]
    [match] = document.matches
    twice = tuple((here, match.source_span) for here, _ in match.shared)
    document = replace(document, matches=(replace(match, shared=twice),))
    page = to_html(replace(result, documents=(document,)))
    assert visible(sides(page)[1]) == match.source_text


def test_markup_stays_text_and_nothing_is_fetched(page):
    assert not re.search(r"<script|<i>book|<b>tide|\x1b|\x00", page)
    assert not re.search(r'src=|url\(|@import|href="[^#]', page)


def test_every_link_leads_somewhere(page):
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))


def test_unread_never_looks_clean(page):
    rows = [visible(row) for row in re.findall("<tr>.*?</tr>", page, re.DOTALL)]
    ranked, explained = (row for row in rows if "scan.pdf" in row)
    assert ranked == "scan.pdfNot read, so not checked"
    assert "is a PDF" in explained
    assert "blank.txt is empty." in page
    assert "Translations were not looked for." in page


def test_further_sources_are_counted(page):
    assert "and 11 other sources" in page
