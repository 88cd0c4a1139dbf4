import string
import tracemalloc

import pytest
from prose import Writer, span_of

from dejatext import Document, Page, check, find_clusters


def clusters_of(texts, against=(), **options):
    documents = [
        text if isinstance(text, Document) else Document(text, f"issue-{number:03}")
        for number, text in enumerate(texts)
    ]
    return find_clusters(check(documents, against, words_only=True, **options))


def scanned(writer, text, errors=0.05):
    chance = writer.random
    return "".join(
        chance.choice(string.ascii_lowercase) if c.isalpha() and chance.random() < errors else c
        for c in text
    )


def is_about(found, text):
    """An edge may take in a word that two neighbours chance to share."""
    return text[:-1] in found and len(found) < len(text) + 30


def sizes(clusters):
    return [len(cluster.witnesses) for cluster in clusters]


def test_more_noisy_reprints_than_a_search_reads_make_one_cluster():
    writer = Writer(1)
    text = writer.paragraph(150)
    [cluster] = clusters_of(scanned(writer, writer.around(text, filler=60)) for _ in range(300))
    assert len({each.document for each in cluster.witnesses}) == len(cluster.witnesses) == 300
    assert cluster.unlisted == 0


def test_versions_that_each_have_many_exact_copies_are_one_text():
    writer = Writer(2)
    words = writer.words(200)
    versions = [writer.join(words), writer.join(writer.edit(words, 0.2))]
    assert sizes(clusters_of(writer.around(text) for text in versions * 20)) == [40]


@pytest.mark.parametrize("together", [1, 2])
@pytest.mark.parametrize("alone", [1, 2, 5, 30])
@pytest.mark.parametrize("lengths", [(120, 120), (400, 50)])
def test_neighbours_are_not_welded(together, alone, lengths):
    writer = Writer(3)
    one, other = map(writer.paragraph, lengths)
    texts = [f"{one}\n\n{other}"] * together + [one, other] * alone
    clusters = clusters_of(map(writer.around, texts))
    assert sizes(clusters) == [alone + together] * 2
    for cluster in clusters:
        assert any(all(is_about(w.text, text) for w in cluster.witnesses) for text in (one, other))


def test_shortened_reprints_and_excerpts_belong_to_their_text():
    writer = Writer(4)
    words = writer.words(390)
    parts = [words] * 3 + [words[:130], words[260:], words[104:208], words[:299]]
    assert sizes(clusters_of(writer.around(writer.join(part)) for part in parts)) == [7]


def test_a_text_printed_twice_in_one_issue_has_two_witnesses_there():
    writer = Writer(5)
    text = writer.paragraph(80)
    assert sizes(clusters_of([writer.around(text, text), writer.around(text)])) == [3]


def test_the_order_is_by_size_and_date_and_not_by_input():
    writer = Writer(6)
    small, large = writer.paragraph(80), writer.paragraph(80)
    dates = {"a": "", "b": "2 May 1851", "c": 1849, "d": "1851-04-30", "e": "3/4/1850"}
    documents = [
        Document(writer.around(large, *[small] * (name < "c")), name, metadata={"Date": date})
        for name, date in dates.items()
    ]
    clusters = clusters_of(documents)
    assert ["".join(w.document for w in each.witnesses) for each in clusters] == ["cdbae", "ba"]
    assert clusters == clusters_of(reversed(documents))


def test_notices_and_templates_are_kept_apart():
    writer = Writer(7)
    text, task = writer.paragraph(80), writer.paragraph(60)
    notice = (
        "Printed by the proprietors at their office in Fleet Street every Saturday morning. "
        "Copyright is theirs, and no part may be reproduced without permission in writing."
    )
    texts = [writer.around(task, *[text] * (n < 2)) + f"\n\n{notice}" for n in range(4)]
    clusters = clusters_of(texts, template=Document(task, "task"))
    assert [each.group for each in clusters] == ["reprint", "boilerplate", "template"]
    assert sizes(clusters) == [2, 4, 5]


def test_sources_beyond_those_that_a_match_names_are_counted():
    writer = Writer(8)
    text = writer.paragraph(80)
    sources = [Document(writer.around(text), f"source-{n}") for n in range(30)]
    [cluster] = clusters_of([writer.around(text)], sources)
    assert len(cluster.witnesses) + cluster.unlisted == 31
    assert all(is_about(each.text, text) for each in cluster.witnesses)


def test_a_witness_has_the_title_and_page_of_its_own_article():
    writer = Writer(9)
    text = writer.paragraph(80)
    issue = f"The Corn Laws\n\n{writer.paragraph(90)}\n\nA Wreck\n\n{writer.around(text)}"
    cut = issue.index("A Wreck")
    articles = [
        {"title": "The Corn Laws", "start": 0, "end": cut},
        {"title": "A Wreck", "start": cut, "length": len(issue) - cut},
    ]
    pages = (0, Page(1, "1")), (cut, Page(2, "2"))
    document = Document(issue, "a", pages=pages, metadata={"articles": articles})
    witness = clusters_of([document, writer.around(text)])[0].witnesses[0]
    assert (witness.heading, witness.pages) == ("A Wreck", (Page(2, "2"),))
    assert witness.metadata == {"articles": articles[1:]}
    assert witness.span == span_of(text, issue)


def test_long_scans_with_letter_errors_and_long_s_are_aligned_in_little_memory():
    writer = Writer(10)
    text = "\n".join(writer.paragraph(9) for _ in range(2000))
    scans = [scanned(writer, text), scanned(writer, text).replace("s", "\u017f")]
    clusters_of(scan[:2000] for scan in scans)  # Loading the kernels is not to be measured.
    tracemalloc.start()
    try:
        [cluster] = clusters_of(scans)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [len(each.span) > 0.99 * len(text) for each in cluster.witnesses] == [True, True]
    assert peak < 100e6


@pytest.mark.parametrize(
    ("dates", "order", "undated"),
    [
        (["21.03.1851", "08.03.1851", "02.04.1851 10:15"], "102", 0),
        (["3/21/1851", "4/2/1851", "3/8/1851"], "201", 0),
        (["02.04.1851", "08.03.1851", "1851-05-21"], "201", 2),
        (["08.03.1851", "03.22.1851", "21.03.1851"], "210", 1),
        (["08.03.1851", "3/21/1851"], "10", 1),
    ],
    ids=["day first", "month first", "open", "contradicted", "another style"],
)
def test_a_column_settles_the_order_of_day_and_month(dates, order, undated):
    writer = Writer(8)
    text = writer.paragraph(80)
    [cluster] = clusters_of(
        Document(writer.around(text), str(n), metadata={"date": date})
        for n, date in enumerate(dates)
    )
    assert "".join(each.document for each in cluster.witnesses) == order
    assert sum(not each.date for each in cluster.witnesses) == undated
