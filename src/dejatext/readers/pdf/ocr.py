"""Reading the picture of a page with the Tesseract program."""

import os
import subprocess
from collections.abc import Iterator
from xml.etree import ElementTree

from dejatext.errors import InputError
from dejatext.readers.outcome import NotReadError
from dejatext.readers.pdf.artwork import fit_scale
from dejatext.readers.pdf.engine import OpenPage
from dejatext.readers.pdf.model import Box, Run, Style

SECONDS_A_PAGE = 120

_SCALE = 300 / 72
_MOST_PIXELS = 25e6
_LEAST_CONFIDENCE = 50  # Of 100. Photographs and unknown scripts give scraps of about 30.


def require_tesseract(language: str) -> None:
    """Raise `InputError` unless Tesseract can read `language`, such as `eng` or `deu+fra`."""
    try:
        listed = _tesseract("--list-langs")
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(
            "--ocr needs the program Tesseract, which could not be run. Install it with "
            "`apt install tesseract-ocr` or `brew install tesseract`."
        ) from error
    installed = [name for name in listed.decode(errors="replace").splitlines()[1:] if name != "osd"]
    for name in language.split("+"):
        if name not in installed:
            package = name.lower().replace("_", "-")
            raise InputError(
                f'Tesseract has no language "{name}"; it has {", ".join(installed) or "none"}. '
                f"Name one of those, or install it with `apt install tesseract-ocr-{package}`."
            )


def recognise(opened: OpenPage, language: str) -> list[Run]:
    """A run for each word. There are none if Tesseract cannot make out the page."""
    scale = fit_scale(opened.box, _SCALE, _MOST_PIXELS)
    bitmap = opened.page.render(scale, grayscale=True, draw_annots=False)
    image = b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy().tobytes()
    bitmap.close()
    # Mode 1 finds out which way up the page is.
    settings = ["-l", language, "--psm", "1", "--dpi", str(max(70, round(72 * scale)))]
    try:
        hocr = _tesseract("stdin", "stdout", *settings, "-c", "tessedit_create_hocr=1", image=image)
        root = ElementTree.fromstring(hocr)
    except (subprocess.TimeoutExpired, ElementTree.ParseError):
        return []
    except (OSError, subprocess.CalledProcessError):
        try:
            require_tesseract(language)
        except InputError as error:
            raise NotReadError(f"could not be read. {error}") from error
        return []
    words = list(_words(root, opened, scale))
    sure = sum(len(run.text) * confidence for run, confidence in words)
    enough = _LEAST_CONFIDENCE * sum(len(run.text) for run, _ in words)
    return [run for run, _ in words] if sure >= enough else []


def _tesseract(*arguments: str, image: bytes = b"") -> bytes:
    # Files are read in parallel already, and Tesseract's own threads only slow it down.
    return subprocess.run(
        ["tesseract", *arguments],
        input=image,
        capture_output=True,
        check=True,
        timeout=SECONDS_A_PAGE,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
    ).stdout


def _words(
    root: ElementTree.Element, opened: OpenPage, scale: float
) -> Iterator[tuple[Run, float]]:
    shown = opened.page.get_rotation() // 90
    corner = opened.box.turned(shown)

    def upright(pixels: list[float], turn: int) -> Box:
        x0, y0, x1, y1 = (each / scale for each in pixels)
        box = Box(corner.x0 + x0, corner.y0 + y0, corner.x0 + x1, corner.y0 + y1)
        return box.turned(shown).turned(turn)

    for line in root.iterfind(".//*[@class='ocr_par']/*"):
        facts = _facts(line)
        turn = (shown + round(facts.get("textangle", [0])[0] / 90)) % 4
        box = upright(facts["bbox"], turn)
        style = Style(max(1, facts.get("x_size", [0])[0] / scale), turn)
        slope, rise = facts.get("baseline", [0, 0])
        baseline = box.y1 + rise / scale + slope * (box.x1 - box.x0) / 2
        for word in line.iterfind("*[@class='ocrx_word']"):
            if text := "".join(word.itertext()).strip():
                facts = _facts(word)
                left, _, right, _ = upright(facts["bbox"], turn)
                yield Run(text, (), left, right, baseline, style, True), facts["x_wconf"][0]


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title, as in `bbox 1 2 3 4; x_size 30`."""
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: list(map(float, values)) for name, *values in entries}
