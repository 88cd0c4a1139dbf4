"""What the tests of the markup readers ask about a document."""

from dejatext.text.document import Role


def having(role, document):
    """The text of each region with this role."""
    return [each.span.of(document.text) for each in document.regions if each.role is role]


def marked(document):
    """The text with ^ wherever a note or a citation is referred to."""
    text = document.text
    for each in reversed(document.regions):
        if each.role is Role.NOTE_MARK:
            text = f"{text[: each.span.start]}^{text[each.span.start :]}"
    return text


def page_of(part, document):
    at = document.text.index(part)
    return [page for offset, page in document.pages if offset <= at][-1].label
