from dataclasses import replace

from dejatext import Document, check, find_clusters
from dejatext.report import to_summary
from dejatext.report.clusters import explain


def test_documents_are_ranked(result):
    first, second = (line.split() for line in to_summary(result).splitlines() if "%" in line)
    assert first == ["50%", "5", "5", "most.txt", "<i>book</i>.txt"]
    assert second[0] == "<1%"


def test_it_says_what_was_compared_and_what_was_not(result):
    summary = to_summary(result)
    assert "3 documents (1,012 words) with one another and with 1 source (7 words)" in summary
    assert "scan.pdf is a PDF. (document, unreadable)" in summary
    assert "blank.txt is empty. (source, empty)" in summary
    assert "cp1252: honest.txt" in summary
    assert "Translations were not looked for." in summary


def test_an_empty_result_names_the_smallest_match(result):
    summary = to_summary(replace(result, documents=result.documents[1:2]))
    assert "Compared 1 document (2 words) with 1 source" in summary
    assert "run of 12 words" in summary


def test_no_clusters_may_be_due_to_grouping():
    issues = [Document("The ferry sailed at noon.", name, submission="Courier") for name in "ab"]
    issues.append(Document("Corn is dear this week.", "c", submission="Mercury"))
    result = check(issues, words_only=True, min_words=5)
    assert "--group-by 0" in " ".join(explain(find_clusters(result), result, "date"))


def test_a_name_cannot_steer_the_terminal(result):
    assert r"[red]<script>\x1b[2J\udce9.txt" in to_summary(result)


def test_it_stays_short(result):
    summary = to_summary(replace(result, documents=result.documents * 100))
    assert len(summary.splitlines()) < 40
    assert "and 190 more" in summary
