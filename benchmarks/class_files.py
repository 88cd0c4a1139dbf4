"""Makes the files of the `class` benchmark, and extracts them with the bare libraries.

python class_files.py make BOOKS FOLDER
python class_files.py extract FILE
"""

import io
import json
import random
import re
import sys
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

STUDENTS = 200
COPIERS = 20
WORDS = 2000
THESIS_PAGES = 300
PROMPT = (
    "Write about two thousand words on a book of your own choosing. Say what its author set out "
    "to do, weigh the evidence that is offered, and explain where you were not persuaded. Quote "
    "sparingly, name every source, and hand in your work before noon on the last Friday of term."
)


def make(books: Path, folder: Path) -> None:
    """`export.zip`, `task.docx`, `thesis.pdf`, and in `planted.json` who copied from whom."""
    shelf = english_books(books)
    essays = [take(iter(paragraphs), WORDS) for paragraphs in islice(shelf, STUDENTS)]
    if len(essays) < STUDENTS:
        sys.exit(f"{books} has fewer than {STUDENTS} English books.")
    names = [f"Student {number:03}" for number in range(STUDENTS)]
    chosen = random.Random(0).sample(range(STUDENTS), 2 * COPIERS)
    pairs = list(zip(chosen[:COPIERS], chosen[COPIERS:], strict=True))
    for copier, author in pairs:
        essays[copier][2] = max(essays[author], key=len)
    with zipfile.ZipFile(folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as export:
        for number, (name, essay) in enumerate(zip(names, essays, strict=True)):
            stem = f"{name}_{1000 + number}_assignsubmission_file_/essay"
            if number % 2:
                export.writestr(f"{stem}.pdf", _pdf(name, [PROMPT, *essay]))
            else:
                export.writestr(f"{stem}.docx", _docx([PROMPT, *essay]))
    (folder / "task.docx").write_bytes(_docx([PROMPT]))
    (folder / "planted.json").write_text(json.dumps([[names[a], names[b]] for a, b in pairs]))
    chapters = take((paragraph for book in shelf for paragraph in book), 700 * THESIS_PAGES)
    (folder / "thesis.pdf").write_bytes(_pdf("A thesis", chapters, THESIS_PAGES))


def english_books(books: Path) -> Iterator[list[str]]:
    """The paragraphs of each, from past its front matter."""
    for path in sorted(books.rglob("*.txt")):
        text = path.read_text("utf-8", "replace")[10_000:90_000]
        paragraphs = [" ".join(each.split()) for each in re.split(r"\n\s*\n", text)[1:-1]]
        usable = [p for p in paragraphs if p.isascii() and p.isprintable() and 200 < len(p) < 2000]
        if sum(each.count(" the ") for each in usable) > 0.1 * WORDS:
            yield usable


def take(paragraphs: Iterator[str], words: int) -> list[str]:
    taken = []
    for paragraph in paragraphs:
        taken.append(paragraph)
        words -= len(paragraph.split())
        if words <= 0:
            break
    return taken


def _pdf(head: str, paragraphs: list[str], most_pages: int | None = None) -> bytes:
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    style = ParagraphStyle("body", fontName="Times-Roman", fontSize=12, leading=17, spaceAfter=8)
    story = [Paragraph(escape(each), style) for each in paragraphs]

    def furnish(canvas: Any, document: Any) -> None:
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(78, 800, head)
        canvas.drawCentredString(297, 40, str(document.page))
        if document.page == most_pages:
            del story[1:]

    file = io.BytesIO()
    SimpleDocTemplate(file, invariant=True).build(story, furnish, furnish)
    return file.getvalue()


def _docx(paragraphs: list[str]) -> bytes:
    import docx

    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def extract(path: Path) -> None:
    import docx
    import pypdfium2

    def text_of(name: str, data: bytes) -> str:
        if name.endswith(".docx"):
            return "\n".join(each.text for each in docx.Document(io.BytesIO(data)).paragraphs)
        with pypdfium2.PdfDocument(data) as pdf:
            return "\n".join(page.get_textpage().get_text_range() for page in pdf)

    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as export:
            print(sum(len(text_of(name, export.read(name))) for name in export.namelist()))
    else:
        print(len(text_of(path.name, path.read_bytes())))


if __name__ == "__main__":
    if sys.argv[1] == "make":
        make(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        extract(Path(sys.argv[2]))
