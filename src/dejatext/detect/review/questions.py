"""What the check of a quiz leaves out."""

from collections.abc import Iterator, Sequence

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.result import Settings
from dejatext.readers.quizzes.answers import Answer
from dejatext.text.document import Document

_MOST_LISTED = 10


def describe_questions(documents: Sequence[Document], settings: Settings) -> Iterator[Caveat]:
    quizzes = dict.fromkeys(each.left_out for each in documents if isinstance(each, Answer))
    if left_out := list(dict.fromkeys(question for each in quizzes for question in each)):
        said = "Questions with only choices or answers of a few words were not compared"
        listed = "; ".join(f'"{each}"' for each in left_out[:_MOST_LISTED])
        more = f" and {len(left_out) - _MOST_LISTED} more" * (len(left_out) > _MOST_LISTED)
        private = f"{said}: {listed}{more}. To choose the questions, name each with --text-column."
        yield Caveat(Code.OTHER, detail=f"{said}.", private=private)
    questions = {each.question for each in documents if each.status.has_text}
    if len(questions) > 1 and not settings.sources_only:
        others = ", nor with the documents that answer no question" * ("" in questions)
        detail = f"An answer was not compared with the answers to other questions{others}."
        yield Caveat(Code.OTHER, detail=detail)
