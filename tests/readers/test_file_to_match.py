"""What a file holds reaches the result of `check` whole, in every format and packing."""

from pathlib import Path

import pytest
from office_files import docx, paragraph, run
from packing import unpack, zipped
from pdfs import WHITE, block, patch, pdf, scan, text, wrap
from prose import Writer

from dejatext import Document, check

P, Q, R = (Writer(seed).paragraph(40) for seed in (1, 2, 3))
LONG = Writer(4).paragraph(200)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check_class(files, **options):
    unpack({"class.zip": zipped(files)}, Path())
    return check("class.zip", words_only=True, **options)


def check_file(name, content, source=P, **options):
    unpack({name: content}, Path())
    (document,) = check(name, Document(source), words_only=True, **options).documents
    return document


def found(document):
    return [(match.kind, " ".join(match.text.split())) for match in document.matches]


def test_a_submission_of_several_files_makes_one_pair_that_names_the_file():
    files = {"a/intro.txt": Q, "a/draft.txt": Q, "a/body.txt": P, "b/essay.txt": P}
    (pair,) = check_class(files, group_by=1).pairs
    assert (pair.a, pair.b) == ("class.zip/a", "class.zip/b")
    assert pair.documents == (("class.zip/a/body.txt", "class.zip/b/essay.txt"),)


def test_a_late_essay_beside_the_export_gives_what_a_new_export_would():
    files = {"doe_4012_881234_essay.docx": docx(paragraph(P)), "roe_4013_881236_essay.txt": Q}
    late = {"roe_LATE_4013_881237_essay.txt": f"{Q}\n\n{P}"}
    whole = check_class(files | late)
    assert whole.documents[0].name == "class.zip/doe_4012_881234_essay.docx"
    unpack({"class.zip": zipped(files)} | late, Path())
    added = check(["class.zip", *late], words_only=True)
    assert [found(each) for each in added.documents] == [found(each) for each in whole.documents]
    assert [(pair.a, pair.b) for pair in added.pairs] == [("doe (4012)", "roe (4013)")]


def test_courses_are_not_taken_for_students():
    names = "biology_101_4711_ada.txt", "biology_101_4712_ben.txt", "history_202_4713_cleo.txt"
    (pair,) = check_class(dict(zip(names, (P, P, Q), strict=True))).pairs
    assert (pair.a, pair.b) == (f"class.zip/{names[0]}", f"class.zip/{names[1]}")


def test_an_empty_file_is_listed_with_a_reason():
    a, b, empty = check_class({"a.txt": P, "b.txt": P, "c.txt": ""}).documents
    assert [each.reused_share for each in (a, b, empty)] == [1, 1, None]
    assert (empty.status, empty.reason) == ("empty", "class.zip/c.txt is empty.")


def test_tabs_for_spaces_make_one_match_with_no_empty_span():
    (match,) = check_file("a.txt", P.replace(" ", "\t")).matches
    assert (match.kind, len(match.span)) == ("verbatim", len(P))
    assert all(len(here) == len(there) > 0 for here, there in match.shared)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("Andrić", "utf-8"), ("Andrić", "utf-16"), ("El niño leyó", "cp1252")],
)
def test_an_encoding_changes_no_letter(words, encoding):
    passage = f"{words} {P}"
    document = check_file("a.txt", passage.encode(encoding), passage)
    assert (found(document), document.encoding) == ([("verbatim", passage)], encoding)


def test_a_wrong_guess_can_be_overridden():
    assert check_file("a.txt", b"El ni\xf1o", encoding="cp1250").text == "El nińo"


def test_offsets_do_not_drift_after_astral_characters():
    result = check(Document(f"𝒜𝒜 {P}"), Document(P), words_only=True)
    (match,) = result.documents[0].matches
    assert (match.span.start, match.text) == (3, P)


def test_hyphens_and_ligatures_in_a_pdf():
    lines = [*wrap(P), "Then came an agree-", "ment in the well-", "known o#ce of the mayor."]
    source = f"{P} Then came an agreement in the well-known office of the mayor."
    document = check_file("a.pdf", pdf(block(lines, font="Mapped"), codes={"#": "ﬃ"}), source)
    assert [(m.kind, m.text, m.source_text) for m in document.matches] == [
        ("verbatim", document.text, source)
    ]


def test_a_passage_runs_from_column_to_column():
    lines = wrap(LONG, 220)
    half = len(lines) // 2
    page = block(lines[half:], x=320) + block(lines[:half])
    assert found(check_file("a.pdf", pdf(page), LONG)) == [("verbatim", LONG)]


def test_a_passage_runs_past_a_running_head_and_carries_its_printed_pages():
    lines = wrap(LONG)
    bodies = block(Q), block(R), block(lines[:6], y=630), block(lines[6:])
    pages = (text("Annals of the Coast", y=50, size=9) + body for body in bodies)
    labels = "/PageLabels<</Nums[0<</S/r>>2<</S/D>>]>>"
    document = check_file("a.pdf", pdf(*pages, catalogue=labels), LONG)
    assert found(document) == [("verbatim", LONG)]
    assert list(map(str, document.matches[0].pages)) == ["p. 1 (sheet 3)", "p. 2 (sheet 4)"]


def test_arabic_in_a_pdf_equals_arabic_in_text():
    codes = dict(zip("abcdefghi", ["ا", "ل", "س", "لا", "م", "ع", "ي", "ك", "ف"], strict=True))
    source = "السلام عليكم في عام لا سلام"
    drawn = text("edc d eaf gi ehgbf edcba", font="Mapped")
    document = check_file("a.pdf", pdf(drawn, codes=codes), source, min_words=5)
    assert found(document) == [("verbatim", source)]


def test_a_text_layer_of_nonsense_has_no_share():
    codes = {letter: chr(0xE000 + ord(letter)) for letter in set(LONG) if letter.isalpha()}
    files = {"a.pdf": pdf(block(LONG, font="Mapped"), codes=codes), "b.txt": P, "c.txt": Q}
    document = check_class(files).documents[0]
    assert (document.status, document.reused_share) == ("unreadable", None)


def test_unpainted_text_is_reported_apart_and_innocent_text_is_not():
    hidden = [
        text("in white", y=300, state=WHITE),
        text("not painted", y=330, state="3 Tr"),
        text("very small", y=360, size=1),
        text("far away", x=900, y=390),
    ]
    banner = patch(60, 40, 400, 30) + text("A white heading", y=60, state=WHITE)
    files = {
        "a.pdf": pdf(block(P) + "".join(hidden)),
        "b.pdf": pdf(banner + block(P)),
        "c.pdf": pdf(scan(block(P)) + block(P, state="3 Tr")),
    }
    a, b, c = check_class(files).documents
    assert sorted(each.reason for each in a.hidden) == ["invisible", "off-page", "tiny", "white"]
    assert [each.flags for each in (a, b, c)] == [("hidden-text",), (), ()]
    assert [found(each) for each in (a, b, c)] == [[("verbatim", P)]] * 3


def test_many_workers_read_pdfs_as_one_does():
    files = {f"{n:02}.pdf": pdf(block(Writer(n).around(P, filler=30))) for n in range(20)}
    one, four = (check_class(files, workers=workers).documents for workers in (1, 4))
    assert [(each.text, found(each)) for each in one] == [(each.text, found(each)) for each in four]
    assert all(each.matches for each in four)


def test_tracked_changes_are_accepted():
    deleted = "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    file = docx(paragraph("The ", deleted, f"<w:ins>{run('new')}</w:ins>", f" bridge. {P}"))
    source = f"The new bridge. {P}"
    assert found(check_file("a.docx", file, source)) == [("verbatim", source)]


def test_a_text_box_is_found_once():
    content = f"<w:txbxContent>{paragraph(P)}</w:txbxContent>"
    new = f"<w:drawing><wp:inline><wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></wp:inline>"
    old = f"<w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict>"
    both = f"<mc:Choice>{new}</w:drawing></mc:Choice><mc:Fallback>{old}</mc:Fallback>"
    file = docx(paragraph(Q, f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"))
    assert found(check_file("a.docx", file)) == [("verbatim", P)]


@pytest.mark.parametrize(
    ("size", "grey", "reasons"),
    [(3, 0, []), (2.5, 0, ["tiny"]), (11, 220, []), (11, 235, ["white"])],
)
def test_every_format_draws_the_line_of_visibility_in_one_place(size, grey, reasons):
    colour = f"{grey:02x}" * 3
    properties = f'<w:sz w:val="{2 * size:.0f}"/><w:color w:val="{colour}"/>'
    files = {
        "a.docx": docx(paragraph(P), paragraph(run("some words", properties))),
        "a.html": f'<p>{P}</p><p style="font-size: {size}pt; color: #{colour}">some words</p>',
        "a.pdf": pdf(block(P) + text("some words", y=300, size=size, state=f"{grey / 255:.3f} g")),
    }
    documents = check_class(files).documents
    assert [[hidden.reason for hidden in each.hidden] for each in documents] == [reasons] * 3


@pytest.mark.parametrize("style", ["margin-left: 1.27cm", "padding-left: 40px"])
def test_an_editors_indent_makes_a_block_quote(style):
    page = f'<p>{Q}</p><p style="{style}">{P} (Abara, 2014)</p><p>{R}</p>'
    assert [match.group for match in check_file("a.html", page).matches] == ["quoted-and-cited"]


def test_latex_that_includes_other_files_is_not_read_in_full():
    start = r"\documentclass{book}\input{macros}\begin{document}"
    files = {
        "a.tex": rf"{start}{P}\input{{one}}\include{{parts/two}}\end{{document}}",
        "b.tex": "\\input one.tex\n",
        "d.tex": f"\\input one {P}",
        "c.tex": rf"{start}{P}\end{{document}}",
    }
    a, b, c, d = check_class(files).documents
    assert [each.status for each in (a, b, c)] == ["partly-read", "unreadable", "read"]
    assert "(one, parts/two)" in a.reason
    assert "(one.tex)" in b.reason
    assert (d.status, d.text) == ("partly-read", P)
