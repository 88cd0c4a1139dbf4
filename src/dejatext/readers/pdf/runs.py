"""From a page's glyphs to runs, with a few calls for each text object and none for each glyph."""

import ctypes
import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pypdfium2 import raw

from dejatext.readers.pdf import bidi, engine
from dejatext.readers.pdf.characters import LINE_END_HYPHEN, NO_CHARACTER
from dejatext.readers.pdf.glyphs import Rectangle, Run, Style, enclose

WIDE_GAP = 0.8
"""In ems. A gap this wide may be the gutter between two columns."""

_LINE = re.compile(rf"[^\s{LINE_END_HYPHEN}][^\r\n{LINE_END_HYPHEN}]*{LINE_END_HYPHEN}?")
_WORD = re.compile(r"\S+")
_UPRIGHT = re.compile("[\u3001-\u9fff\uff01-\uff5e]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|^(\w{6}\+)?(cm|sf)(ss)?bx?\d", re.IGNORECASE)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_PAINT = struct.Struct("4I5f")  # colour, font size, and the text matrix without its origin
_PROBED_RUNS = 3


def read_runs(opened: engine.OpenPage, characters: str) -> list[Run]:
    """In the order in which they are drawn, and from left to right within a line."""
    glyphs = _Glyphs(opened, characters)
    runs: list[Run] = []
    has_right_to_left = not characters.isascii() and bidi.RIGHT_TO_LEFT.search(characters)
    for line in _LINE.finditer(characters):
        start, end = line.start(), line.start() + len(line[0].rstrip())
        if has_right_to_left and bidi.RIGHT_TO_LEFT.search(line[0]):
            runs += bidi.in_visual_order(glyphs.one_by_one(start, end))
        else:
            runs += glyphs.by_style(start, end)
    # Some producers draw a row of two columns as one object. It then shows in the widest ones.
    widest = sorted(runs, key=lambda run: run.left - run.right)[: 4 * _PROBED_RUNS : 4]
    if any(len(glyphs.cut_at_gaps(run)) > 1 for run in widest):
        runs = [part for run in runs for part in glyphs.cut_at_gaps(run)]
    if not characters.isascii() and _UPRIGHT.search(characters):
        _turn_vertical_writing(runs)
    if NO_CHARACTER.search(characters):
        runs = [run for run in map(_without_controls, runs) if run.text]
    return runs


def in_words(run: Run, opened: engine.OpenPage) -> list[Run]:
    words = [run.part(*found.span()) for found in _WORD.finditer(run.text)]
    for word in words:
        cells = [Rectangle(*opened.text.get_charbox(word.glyphs[at], loose=True)) for at in (0, -1)]
        word.left, _, word.right, _ = enclose(cells).turned(run.style.turn)
    return words


def _turn_vertical_writing(runs: list[Run]) -> None:
    """Characters that are drawn one by one, each below the last, make a line that runs down."""
    stacked: dict[int, float] = {}  # the baseline that each will have
    for at, (above, run) in enumerate(pairwise(runs)):
        size = run.style.size
        if (
            len(above.text) == len(run.text) == 1
            and above.style.turn == run.style.turn == 0
            and abs(run.left - above.left) < 0.8 * size
            and 0.2 * size < run.baseline - above.baseline < 1.15 * size
            and _UPRIGHT.match(run.text)
        ):
            stacked[at + 1] = stacked.setdefault(at, -above.left)
    for at, baseline in stacked.items():
        run = runs[at]
        run.left, _, run.right, _ = run.box.turned(3)
        run.style, run.baseline = run.style._replace(turn=3), baseline


def _without_controls(run: Run) -> Run:
    if NO_CHARACTER.search(run.text):
        kept = [at for at, character in enumerate(run.text) if not NO_CHARACTER.match(character)]
        run.text, run.glyphs = "".join(run.text[at] for at in kept), [run.glyphs[at] for at in kept]
        return run.part(0, len(run.text))
    return run


class _Glyphs:
    def __init__(self, opened: engine.OpenPage, characters: str) -> None:
        self._text = opened.text
        self._handle = engine.address(opened.text)
        self._characters = characters.replace(LINE_END_HYPHEN, "-")
        self._answers = (ctypes.c_float * 11)()  # `_PAINT`, then the object's origin
        self._paint = memoryview(self._answers).cast("B")[: _PAINT.size]
        self._slots = engine.slots(self._answers)
        self._cell = (ctypes.c_float * 4)()
        self._cell_address = ctypes.addressof(self._cell)
        self._styles: dict[tuple[bytes, int, int], Style] = {}

    def by_style(self, start: int, end: int) -> Iterator[Run]:
        """The runs of one of PDFium's lines, which begins and ends with a glyph."""
        characters, handle, object_at = self._characters, self._handle, engine.glyph_object
        last = object_at(handle, end - 1)
        first = after = at = start
        style, baseline, objects = None, 0.0, []
        current = object_at(handle, at)
        while at < end:
            next_style, next_baseline = self._style(current, at)
            if style and (
                next_style is not style
                or abs(next_baseline - baseline) > 0.1
                or (at > after and self._is_wide_gap(after - 1, at, style))
            ):
                yield self._run(first, after, style, baseline, objects)
                first, objects = at, []
            style, baseline = next_style, next_baseline
            objects.append(current)
            if current == last:
                after = end
                break
            following = object_at(handle, at + 1)
            if following and following != current:  # Browsers draw each glyph by itself.
                at += 1
            else:
                at, following = self._end_of(current, at, end), None
            after = at
            while characters[after - 1].isspace():
                after -= 1
            while at < end and characters[at].isspace():
                at, following = at + 1, None
            current = following or object_at(handle, at)
        if style:
            yield self._run(first, after, style, baseline, objects)

    def one_by_one(self, start: int, end: int) -> Iterator[Run]:
        """A run for each glyph that is drawn, with all the characters that it stands for."""
        at_origin: dict[tuple[int, float, float], list[int]] = defaultdict(list)
        x, y = ctypes.c_double(), ctypes.c_double()
        for at in range(start, end):
            if current := engine.glyph_object(self._handle, at):
                raw.FPDFText_GetCharOrigin(self._text, at, x, y)
                at_origin[current, x.value, y.value].append(at)
        for (current, *origin), indexes in at_origin.items():
            style, baseline = self._style(current, indexes[0])
            glyphs = [at for at in indexes if not self._characters[at].isspace()] or indexes[:1]
            text = "".join(self._characters[at] for at in glyphs)
            box = enclose([self._box(at, style.turn) for at in glyphs])
            left = min(box.x0, Rectangle(*origin, *origin).turned(style.turn).x0)
            # The spaces that PDFium adds have no width, and are often misplaced.
            if box.x1 > box.x0 or not text.isspace():
                yield Run(text, glyphs, left, box.x1, baseline, style, objects=[current])

    def cut_at_gaps(self, run: Run) -> list[Run]:
        parts = [run]
        words = list(_WORD.finditer(run.text)) if isinstance(run.glyphs, range) else []
        start = 0
        for word, next_word in pairwise(words):
            before, after = run.glyphs[word.end() - 1], run.glyphs[next_word.start()]
            if self._is_wide_gap(before, after, run.style):
                head, tail = run.part(start, word.end()), run.part(next_word.start(), len(run.text))
                head.left, head.right = parts[-1].left, self._box(before, run.style.turn).x1
                tail.left = self._box(after, run.style.turn).x0
                parts[-1:], start = (head, tail), next_word.start()
        return parts

    def _end_of(self, current: int, inside: int, end: int) -> int:
        """The index after an object's last glyph. The glyph before `end` is another object's."""
        outside = end - 1
        while outside - inside > 1:
            probe = middle = (inside + outside) // 2
            while self._characters[probe].isspace():
                probe -= 1
            if engine.glyph_object(self._handle, probe) == current:
                inside = middle
            else:
                outside = middle
        return outside

    def _style(self, current: int, at: int) -> tuple[Style, float]:
        """The style of the object that glyph `at` belongs to, and its baseline."""
        red, green, blue, alpha, size, matrix = self._slots[:6]
        mode = engine.render_mode(current)
        colour = engine.stroke_colour if mode in _STROKED else engine.fill_colour
        if not colour(current, red, green, blue, alpha):
            self._paint[:16] = struct.pack("4I", 0, 0, 0, 255)
        engine.font_size(current, size)
        engine.glyph_matrix(self._handle, at, matrix)
        key = self._paint.tobytes(), mode, engine.font_of(current)
        style = self._styles.get(key)
        if style is None:
            style = self._styles[key] = self._new_style(*key, at)
        turn = style.turn
        across = self._answers[10 - turn % 2]
        return style, across if 0 < turn < 3 else -across

    def _new_style(self, paint: bytes, mode: int, font: int, at: int) -> Style:
        *colour, alpha, nominal, a, b, c, d = _PAINT.unpack(paint)
        width = math.hypot(a, b)
        height = abs(a * d - b * c) / width if width else 0.0
        size = abs(nominal) * height
        quarters = math.atan2(b * nominal, a * nominal) / math.pi * 2
        if not math.isfinite(size + quarters):
            size = quarters = 0.0
        turn = round(quarters) % 4
        name = ctypes.create_string_buffer(128)
        engine.font_name(font, name, len(name))
        if size < 4 and (ink := self._ink_height(at, turn)) > 2 * size:
            size = ink  # A Type 3 font has a scale of its own.
        return Style(
            size=max(0.01, round(size, 1)),
            turn=turn,
            slanted=abs(quarters - round(quarters)) > 0.1,
            bold=bool(_BOLD.search(name.value)),
            squeezed=width < 0.1 * height,
            painted=mode not in _UNPAINTED,
            colour=tuple(colour),
            opacity=alpha / 255,
        )

    def _ink_height(self, start: int, turn: int) -> float:
        current = engine.glyph_object(self._handle, start)
        boxes = [
            Rectangle(*self._text.get_charbox(at)).turned(turn)
            for at in range(start, min(start + 40, len(self._characters)))
            if engine.glyph_object(self._handle, at) == current
        ]
        return max(box.y1 for box in boxes) - min(box.y0 for box in boxes)

    def _box(self, at: int, turn: int) -> Rectangle:
        engine.glyph_cell(self._handle, at, self._cell_address)
        left, top, right, bottom = self._cell[:]
        return (
            Rectangle(left, bottom, right, top).turned(turn)
            if turn
            else Rectangle(left, -top, right, -bottom)
        )

    def _is_wide_gap(self, before: int, after: int, style: Style) -> bool:
        gap = self._box(after, style.turn).x0 - self._box(before, style.turn).x1
        return gap > WIDE_GAP * style.size

    def _run(
        self, start: int, end: int, style: Style, baseline: float, objects: Sequence[int]
    ) -> Run:
        first = self._box(start, style.turn)
        last = self._box(end - 1, style.turn) if end - start > 1 else first
        if last.y0 > first.y1 and last.x0 < first.x1 and not style.turn:  # vertical writing
            style = style._replace(turn=3)
            first, last = self._box(start, 3), self._box(end - 1, 3)
            baseline = first.y1
        return Run(
            self._characters[start:end],
            range(start, end),
            min(first.x0, last.x0),
            max(first.x1, last.x1),
            baseline,
            style,
            start > 0 and self._characters[start - 1] in " \xa0\t",
            objects,
        )
