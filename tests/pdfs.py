"""Small PDFs, written operator by operator. Places are in points from the top left of the page."""

import zlib

import pypdfium2
from reportlab.pdfbase.pdfmetrics import stringWidth

from dejatext.readers.options import ReadOptions
from dejatext.readers.pdf import read_pdf

WIDTH, HEIGHT = 612, 792
LEFT, TOP, MEASURE = 72, 100, 468
WHITE = "1 g"


def read(*pages, **options):
    return read_pdf(pdf(*pages), ReadOptions(**options))


def flat(text):
    """With lines joined. A paragraph break stays."""
    return "\n\n".join(" ".join(each.split()) for each in text.split("\n\n"))


def parts(document, role):
    return [flat(each.span.of(document.text)) for each in document.regions if each.role == role]


def width(words, size=11):
    return stringWidth(words, "Helvetica", size)


def text(words, x=LEFT, y=TOP, size=11, font="Plain", state=""):
    """The fonts are `Plain`, `Bold`, and `Mapped`, which takes the codes given to `pdf`."""
    codes = words if isinstance(words, bytes) else words.encode("cp1252")
    return f"q {state} BT /{font} {size} Tf {x} {HEIGHT - y} Td <{codes.hex()}> Tj ET Q\n"


def row(*pieces, x=LEFT, y=TOP):
    """Pieces side by side. Each is a string, or a string with `size`, `rise` or `state`."""
    drawn = ""
    for piece in pieces:
        words, style = (piece, {}) if isinstance(piece, str) else piece
        size = style.get("size", 11)
        drawn += text(words, x, y - style.get("rise", 0), size, state=style.get("state", ""))
        x += width(words, size)
    return drawn


def raised(label):
    return label, {"size": 7, "rise": 4}


def wrap(words, measure=MEASURE, size=11):
    lines = [""]
    for word in words.split():
        if lines[-1] and width(f"{lines[-1]} {word}", size) > measure:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def block(lines, x=LEFT, y=TOP, size=11, leading=14, **style):
    lines = wrap(lines, MEASURE + LEFT - x, size) if isinstance(lines, str) else lines
    return "".join(text(line, x, y + at * leading, size, **style) for at, line in enumerate(lines))


def patch(x, y, across, down, colour="0 g"):
    return f"q {colour} {x} {HEIGHT - y - down} {across} {down} re f Q\n"


def image(grey, columns, rows, x=0, y=0, across=WIDTH, down=HEIGHT):
    header = f"/W {columns} /H {rows} /BPC 8 /CS /G /F [/AHx /Fl]"
    place = f"{across} 0 0 {down} {x} {HEIGHT - y - down} cm"
    return f"q {place} BI {header} ID {zlib.compress(grey).hex()}> EI Q\n"


def scan(page, dpi=100, turn=0):
    """The picture of a page."""
    with pypdfium2.PdfDocument(pdf(page)) as document:
        pixels = document[0].render(dpi / 72, turn, grayscale=True).to_numpy().copy()
    return image(pixels.tobytes(), pixels.shape[1], pixels.shape[0])


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def pdf(*pages, catalogue="", entries="", codes=None, form="", of_form=""):
    """`codes` maps bytes to what they mean in the font `Mapped`; `form` is drawn by `/Form Do`."""
    pairs = [
        f"<{ord(code):02x}> <{meaning.encode('utf-16-be').hex()}>"
        for code, meaning in (codes or {}).items()
    ]
    font = "/Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Helvetica"
    kids = " ".join(f"{6 + 2 * at} 0 R" for at in range(len(pages)))
    box = f"[0 0 {WIDTH} {HEIGHT}]"
    layer = f"{6 + 2 * len(pages)} 0 R"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<</Font<</Plain<<{font}>>/Bold<<{font}-Bold>>/Mapped<<{font}/ToUnicode 4 0 R>>>>"
        "/ExtGState<</Clear<</ca 0>>/Faint<</ca 0.02>>/Half<</ca 0.5>>"
        "/Marker<</BM/Multiply>>>>/XObject<</Form 5 0 R>>"
        f"/Properties<</Layer {layer}>>>>",
        stream(
            "1 begincodespacerange <00> <ff> endcodespacerange "
            f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar"
        ),
        stream(form, f"/Subtype/Form/BBox{box}/Resources 3 0 R/Group<</S/Transparency>>{of_form}"),
    ]
    for page in pages:
        links = f"/Parent 2 0 R/Resources 3 0 R/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/MediaBox{box}{links}{entries}>>", stream(page)]
    if "/OCProperties" in catalogue:
        objects.append("<</Type/OCG/Name(Layer)>>")
    file, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF\n"
    return f"{file}xref\n0 {size}\n{table}{trailer}".encode("latin-1")
