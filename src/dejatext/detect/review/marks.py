"""Which words of a passage the writer marked as quoted or cited."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from dejatext.detect.passage import Origin, Passage
from dejatext.detect.review.citations import find_citations
from dejatext.detect.review.quotations import MAX_LENGTH, find_quotations, find_set_off_blocks
from dejatext.text.document import Document, Role, Span
from dejatext.text.tokens import CLAUSE, LINE, PARAGRAPH, SENTENCE, WHOLE, Words, count_words

_MIN_QUOTED = 4  # fewer words between marks are a title or a term
_CITATION_REACH = 150  # words that one citation can cover
_LEAD_IN = 15  # words of a passage that may stand outside a quotation which the source has too
_CONTEXT = 600  # code points around a passage in which its citation may stand
_LONG_LINE = 130  # a line of more code points is a whole paragraph

Mask = NDArray[np.bool_]


class Marks:
    """The quotations and citations of one document."""

    def __init__(self, document: Document, words: Words) -> None:
        self._document, self._words = document, words
        self._starts = np.ascontiguousarray(words["start"])
        self._blocks = [r.span for r in document.regions if r.role is Role.BLOCK_QUOTE]
        self._notes = [r.span for r in document.regions if r.role is Role.NOTE_MARK]

    def words_in(self, span: Span) -> slice:
        first, last = self._starts.searchsorted(np.array([span.start, span.end], np.int32))
        return slice(int(first), int(last))

    def of(self, origin: Origin, passage: Passage) -> tuple[Mask, Mask]:
        """For each word of the passage, whether it is quoted, and whether it is cited.

        Marks that were copied along with the text around them are the source's, and count for
        nothing.
        """
        text, span = self._document.text, passage.span(self._words)
        wide, near = span.widened(MAX_LENGTH), span.widened(_CONTEXT)
        spans = find_quotations(text, wide) + self._blocks
        if self._document.encoding and not self._document.regions:
            spans += find_set_off_blocks(text, wide)
        quotations = [
            quotation
            for quotation in (self.words_in(each) for each in spans if each.overlap(near))
            if count_words(self._words[quotation]) >= _MIN_QUOTED
        ]
        notes = self._notes[bisect_left(self._notes, Span(near.start, near.start)) :]
        notes = notes[: bisect_left(notes, Span(near.end + 1, near.end + 1))]
        citations = find_citations(text, near) + notes

        quoted = _mask(passage, quotations)
        if quoted.any():
            quotations = self._own_quotations(origin, passage, quotations, quoted)
            quoted = _mask(passage, quotations)
        cited = np.zeros(len(quoted), np.bool_)
        for citation in citations:
            sentence, reach = self._reach(citation, quotations, passage)
            beyond = ~(_mask(passage, [sentence]) | quoted)
            if beyond.sum() <= _LEAD_IN or not self._is_copied(citation, origin, passage):
                cited |= _mask(passage, [reach])
                # The citation of a quotation is one with it, where two writers have both.
                own = self.words_in(citation)
                if any(own.start == each.stop or own.stop == each.start for each in quotations):
                    quoted |= _mask(passage, [own])
        return quoted, cited

    def _own_quotations(
        self, origin: Origin, passage: Passage, quotations: list[slice], quoted: Mask
    ) -> list[slice]:
        if passage.tied[~quoted].sum() <= _LEAD_IN:
            return quotations
        wide = passage.source_span.widened(MAX_LENGTH)
        text = origin.text[wide.start : wide.end]
        theirs = np.zeros(len(text), np.bool_)
        for span in find_quotations(text, Span(0, len(text))):
            theirs[span.start : span.end] = True
        for region in origin.about.regions:
            if region.role is Role.BLOCK_QUOTE and region.span.overlap(wide):
                theirs[max(0, region.span.start - wide.start) : region.span.end - wide.start] = True

        def is_own(quotation: slice) -> bool:
            links = passage.links[_mask(passage, [quotation])]
            places = np.where(links["end"] > 0, links["start"], links["sentence_end"] - 3)
            places = places[places >= wide.start] - wide.start
            return 2 * int(theirs[places].sum()) <= len(places)

        return list(filter(is_own, quotations))

    def _is_copied(self, citation: Span, origin: Origin, passage: Passage) -> bool:
        """Whether the source has the same citation in the same passage."""
        if not citation.overlap(passage.span(self._words)):
            return False
        near = passage.source_span.widened(5)
        spelled = " ".join(citation.of(self._document.text).split())
        return spelled in " ".join(origin.text[near.start : near.end].split())

    def _reach(
        self, citation: Span, quotations: list[slice], passage: Passage
    ) -> tuple[slice, slice]:
        """A citation's sentence, and all the words that it covers.

        One that belongs to a quotation covers just that and its sentence. Otherwise one that ends
        a sentence reaches back through its paragraph, and one that opens a thought reaches on.
        """
        words, text, own = self._words, self._document.text, self.words_in(citation)
        # "Text. (Smith 2019)" and "Text.[3]" belong to the sentence before them.
        rest = text[citation.end : citation.end + 8].lstrip(' \t\r"”’»)')
        ends = (
            not rest
            or rest[0] in ".!?。\n"
            or text[max(0, citation.start - 3) : citation.start]
            .rstrip(' "”’»“')
            .endswith((".", "!", "?", "。"))
        )
        ends = ends and not (
            text[citation.start : citation.start + 1].isalpha() and rest[:1] != "."
        )
        first = self._edge(own.start - 1 if ends else own.start, -1, SENTENCE)
        last = own.stop if ends else self._edge(own.stop, 1, SENTENCE)
        introduces = not ends and (
            last < len(words) and ":" in text[words["end"][last - 1] : words["start"][last]]
        )
        attached = [q for q in quotations if q.start < last + introduces and first < q.stop + ends]
        attached = [q for q in attached if first < q.stop or own.start <= q.stop + 1]
        sentence = slice(first, last)
        if attached:
            edges = [edge for each in (sentence, *attached) for edge in (each.start, each.stop)]
            return sentence, slice(min(edges), max(edges))
        if ends and passage.start < last and first < passage.end:
            return sentence, slice(self._edge(first, -1, PARAGRAPH), last)
        if not ends and passage.start <= last:
            return sentence, slice(first, self._edge(last + introduces, 1, PARAGRAPH))
        return sentence, sentence

    def _edge(self, at: int, way: int, level: int) -> int:
        """The nearest word from `at` on, in either direction, that opens a sentence or paragraph.

        Past a citation's reach, the last sentence within it serves.
        """
        words, text = self._words, self._document.text
        at = max(0, at)
        origin, fallback = at, at
        while 0 < at < len(words):
            if abs(words["place"][at] - words["place"][origin]) > _CITATION_REACH * WHOLE:
                return fallback
            opens = words["opens"][at]
            if opens >= LINE and "\n" in text[(end := words["end"][at - 1]) : words["start"][at]]:
                long = "\n" not in text[max(0, end - _LONG_LINE) : end] and opens >= CLAUSE
                opens = PARAGRAPH if long else opens
            if opens >= level:
                return at
            fallback = at if opens >= SENTENCE else fallback
            at += way
        return min(at, len(words))


def _mask(passage: Passage, stretches: list[slice]) -> Mask:
    mask = np.zeros(len(passage.links), np.bool_)
    for each in stretches:
        mask[max(0, each.start - passage.start) : max(0, each.stop - passage.start)] = True
    return mask
