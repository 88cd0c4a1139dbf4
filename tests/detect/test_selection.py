"""Choosing sources by a column of dates."""

import pytest
from prose import Writer

from dejatext import Document, Index, check


@pytest.mark.parametrize("stored", [False, True], ids=["files", "library"])
@pytest.mark.parametrize(
    ("last", "found"),
    [("21.03.1851", {"0", "2"}), ("03.21.1851", {"1", "2"}), ("1851-03-21", {"2"})],
)
def test_the_column_settles_the_order_of_day_and_month(last, found, stored, tmp_path):
    writer = Writer(1)
    texts = [writer.paragraph(60) for _ in range(3)]
    sources = [
        Document(texts[n], str(n), metadata={"Date": date})
        for n, date in enumerate(["08.03.1851", "03.08.1851", last])
    ]
    if stored:
        Index(tmp_path / "library").add(sources, words_only=True)
    against = tmp_path / "library" if stored else sources
    essay = Document(writer.around(*texts), "essay")
    result = check(essay, against, where="date<1851-04", words_only=True)
    assert {match.source for match in result.documents[0].matches} == found
    assert any(each.code == "unclear-condition" for each in result.caveats) == (len(found) == 1)
