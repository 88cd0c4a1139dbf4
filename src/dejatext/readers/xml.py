"""XML, parsed within limits and without reaching for any other file or address."""

from functools import cache
from html.entities import html5

from lxml import etree

from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large
from dejatext.text.document import Status

MAX_DEPTH = 256
"""The most elements inside one another. libxml2 holds this limit."""

_JATS_NAMESPACES = (
    '<!ATTLIST article xmlns:xlink CDATA "http://www.w3.org/1999/xlink" '
    'xmlns:mml CDATA "http://www.w3.org/1998/Math/MathML" '
    'xmlns:ali CDATA "http://www.niso.org/schemas/ali/1.0/">'
)


def parse_xml(data: bytes) -> etree._Element:
    """The root element, without comments or processing instructions.

    Entities that the file itself defines are expanded, up to libxml2's bound on their growth.
    One that points outside the file makes it unreadable. An external DTD is never opened: the
    entities of HTML, such as `&nbsp;`, and the namespaces of JATS stand in for it.
    """
    if len(data) > MAX_SIZE:
        raise too_large()
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=True,
        no_network=True,
        huge_tree=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_StandIn())
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        problem = error.msg.strip()
        if "XML_PARSE_HUGE" in problem or "amplification" in problem:
            raise NotReadError(
                f"has XML that is nested over {MAX_DEPTH} deep, has over 10 MB of text in one "
                "element, or whose entities grow too far.",
                Status.TOO_LARGE,
            ) from error
        raise NotReadError(f"has damaged XML: {problem}. Get a new copy.") from error


def local_name(element: etree._Element) -> str:
    """Its name without the namespace."""
    return str(element.tag).rpartition("}")[2]


@cache
def _stand_in() -> str:
    entities = {
        name[:-1]: "".join(f"&#38;#{ord(each)};" for each in text)
        for name, text in html5.items()
        if name.endswith(";") and name not in ("amp;", "lt;", "gt;", "quot;", "apos;")
    }
    return _JATS_NAMESPACES + "".join(f'<!ENTITY {n} "{text}">' for n, text in entities.items())


class _StandIn(etree.Resolver):
    """Answers every request for another file, so that libxml2 opens none."""

    def resolve(self, system_url: object, public_id: object, context: object, /):  # type: ignore[no-untyped-def]
        return self.resolve_string(_stand_in(), context)
