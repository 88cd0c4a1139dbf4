"""What a line of counts says, in each of the published forms.

plain, Web 1T     phrase TAB count
Google Books 1    phrase TAB year TAB count TAB pages TAB books
Google Books 2    phrase TAB year TAB count TAB books
Google Books 3    phrase TAB year,count,books TAB year,count,books ...
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from dejatext.errors import InputError
from dejatext.phrases.count_files import LineBatch
from dejatext.phrases.words import fold, split_phrase

MAX_COUNT = 10**18

MALFORMED = "malformed"
_MARKED = "a sentence mark or <UNK> in the phrase"
_TAGGED = "tagged entries, which count again what the plain ones count"
_LONG = "over five words, or a word of hundreds of letters"
_TITLE = "a title or header"
_SUM = "the total of the other lines"
_NOTHING = "a count of 0, or an invisible word"

_NUMBER = "[0-9]{1,19}"
_PLAIN = re.compile(  # 1200, 1200.0, 1,200 or 1.2E+03; but 1.200 could mean two things
    rf"{_NUMBER}(\.00?)?|[1-9][0-9]{{0,2}}(,[0-9]{{3}}){{1,6}}|[1-9](\.{_NUMBER})?[eE]\+?[0-9]{{1,2}}"
)
_ONE_YEAR = re.compile(rf"[0-9]{{4}}\t({_NUMBER})(\t[0-9]+){{1,2}}")
_YEARS = re.compile(rf"([0-9]{{4}},{_NUMBER},[0-9]+(\t|\Z))+")
_TAG = r"(NOUN|PROPN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\.)"
_HAS_TAG = re.compile(rf"(\S_{_TAG}|_({_TAG}|START|END|ROOT)_)(?!\S)|\S=>\S")
_MARKS = frozenset({"<s>", "</s>", "<unk>"})
_HEADER = re.compile(r'"?(\w*[ _]?count|freq|frequency|n|occurrences)s?"?', re.I)
_SPREADSHEET_QUOTES = re.compile(r'"(?=\S)((?:[^"]|"")+)(?<=\S)"')
_SEPARATED = re.compile(
    r'(?P<phrase>"(?:[^"]|"")*"|[^,]+(?=,)|[^;]+(?=;))[,;] *(?P<count>"[^"]+"|[\w.+ ]+)'
)
_TITLE_ROWS, _NUMBERS_IN_TITLE = 10, 2
# A count, even a faulty one, but no date.
_NUMERIC = re.compile(r'(?!\d{1,4}([-./])\d\d?\1(\d\d|\d{4})\b)"?[-+]?\d(?!.*[^\W\d_]{3})')
_TOTAL = re.compile(
    r'"?((grand )?totals?|sum|summe|gesamt(summe|ergebnis)?|total g[eé]n[eé]ral|totale|totaal|suma'
    r'|итого|всего|合计|总计|合計|總計) ?:?"? *\t',
    re.I,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class ParsedLines:
    counts: dict[tuple[str, ...], int] = field(default_factory=dict)
    left_out: Counter[str] = field(default_factory=Counter)
    """How many lines, by reason."""
    first_malformed: str = ""


class _MalformedError(Exception):
    pass


def parse_lines(
    lines: LineBatch, longest: int, longest_word: int, skip_malformed: bool
) -> ParsedLines:
    parsed = ParsedLines()
    counts, left_out = parsed.counts, parsed.left_out
    undecodable = not lines.text.isascii() and _SURROGATE.search(lines.text)
    last, words = "", tuple[str, ...]()
    text = lines.text.replace("\ufeff", "")
    rows = text.split("\n")
    cells = rows if "\t" in text else [_with_tab(row) for row in rows]
    start = _after_header(cells) if lines.first == 1 else 0
    left_out += Counter(_TITLE for row in cells[:start] if row.strip())
    if (total := _find_total(cells, start, lines.first > 1)) is not None:
        cells[total] = ""
        left_out[_SUM] += 1
    for number, row in enumerate(cells[start:], lines.first + start):
        phrase, _, rest = row.rstrip().partition("\t")
        if not (rest or phrase):
            continue
        line = rows[number - lines.first]
        try:
            if undecodable and _SURROGATE.search(line):
                raise _MalformedError("bytes of another encoding, which --encoding can name")
            count, from_books = _count(phrase, rest.strip())
        except _MalformedError as error:
            shown = line if len(line) <= 60 else f"{line[:60]}..."
            problem = f'{lines.file}, line {number}: {error}: "{shown}".'
            if not skip_malformed:
                raise InputError(f"{problem} Mend it, or add --skip-malformed.") from None
            parsed.first_malformed = parsed.first_malformed or problem
            left_out[MALFORMED] += 1
            continue
        if from_books and _HAS_TAG.search(phrase):
            left_out[_TAGGED] += 1
            continue
        if phrase != last:
            last = phrase
            if not from_books and (quoted := _SPREADSHEET_QUOTES.fullmatch(phrase)):
                phrase = quoted[1].replace('""', '"')
            # Without its invisible word, a phrase would add to the count of a shorter one.
            visible = phrase.isprintable() or all(map(fold, phrase.split()))
            words = tuple(split_phrase(phrase)) if visible else ()
        if not (count and words):
            left_out[_NOTHING] += 1
        elif len(words) > longest or max(map(len, words)) > longest_word:
            left_out[_LONG] += 1
        elif not _MARKS.isdisjoint(words):
            left_out[_MARKED] += 1
        else:
            counts[words] = counts.get(words, 0) + count
    return parsed


def _with_tab(row: str) -> str:
    """A row of two cells as a spreadsheet saves it, with a comma or a semicolon between."""
    found = _SEPARATED.fullmatch(row.rstrip().rstrip(",;"))
    return f"{found['phrase']}\t{found['count']}" if found else row.strip(",; ")


def _after_header(rows: list[str]) -> int:
    """Where the counts begin: past a title and a header, whichever of them there is."""
    cells = [row.partition("\t")[2].strip() for row in rows[:_TITLE_ROWS]]
    numbers = [at for at, cell in enumerate(cells) if _NUMERIC.match(cell)]
    header = next((at for at, cell in enumerate(cells) if _HEADER.fullmatch(cell)), None)
    # A title such as "Counts, 2024" looks like a count itself.
    if header is not None and sum(at < header for at in numbers) <= _NUMBERS_IN_TITLE:
        return header + 1
    return numbers[0] if numbers else 0


def _find_total(rows: list[str], start: int, has_more: bool) -> int | None:
    """The first or last row, if it sums up the others. `has_more` says that some came before.

    "total" is a word too, so its count must bear the label out. A capital allows for a list that
    shows only the commonest of all that were counted.
    """
    ends = range(len(rows) - 1, start - 1, -1), range(start, start if has_more else len(rows))
    for places in ends:
        at = next((at for at in places if rows[at].strip()), None)
        if at is not None and (label := _TOTAL.match(rows[at])):
            own = _plain_count(rows[at])
            others = sum(map(_plain_count, rows[start:])) - own
            may_exceed = has_more or (others and label[1][0].isupper() and places is ends[0])
            if own and (own == others or (may_exceed and own > others)):
                return at
    return None


def _plain_count(row: str) -> int:
    phrase, _, rest = row.partition("\t")
    try:
        count, from_books = _count(phrase, rest.strip())
    except _MalformedError:
        return 0
    return 0 if from_books else count


def _count(phrase: str, rest: str) -> tuple[int, bool]:
    """The count over all years, and whether the line is of Google Books."""
    if not rest:
        raise _MalformedError("expected a phrase, a tab and a count")
    if not phrase.strip():
        raise _MalformedError("no phrase before the tab")
    if rest.isascii() and rest.isdigit() and len(rest) < 19:
        return int(rest), False
    if plain := _PLAIN.fullmatch(rest.strip('"')):
        count, fraction = divmod(Fraction(plain[0].replace(",", "")), 1)
        if fraction:
            raise _MalformedError("the count is not a whole number")
    elif year := _ONE_YEAR.fullmatch(rest):
        count = int(year[1])
    elif _YEARS.fullmatch(rest):
        count = sum(map(int, rest.split(",")[1::2]))
    else:
        raise _MalformedError("expected a whole number, or Google Books' years, after the tab")
    if count > MAX_COUNT:
        raise _MalformedError(f"the count is over the limit of {MAX_COUNT:.0e}")
    return count, not plain
