"""XML, parsed within limits and without reaching for any other file or address."""

from html.entities import name2codepoint

from lxml import etree

from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large
from dejatext.text.document import Status

MAX_DEPTH = 256
"""The most elements inside one another. libxml2 holds this limit."""


def parse_xml(data: bytes) -> etree._Element:
    """The root element, without comments or processing instructions.

    Entities that the file itself defines are expanded, up to libxml2's bound on their growth.
    One that points outside the file makes it unreadable. An external DTD is never opened: the
    entities of HTML, such as `&nbsp;`, stand in for it.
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
        raise NotReadError(f"has damaged XML: {problem}.") from error


class _StandIn(etree.Resolver):
    """Answers every request for another file, so that libxml2 opens none."""

    def resolve(self, system_url: object, public_id: object, context: object, /):  # type: ignore[no-untyped-def]
        names = name2codepoint.keys() - {"amp", "lt", "gt", "quot"}
        entities = "".join(f'<!ENTITY {name} "&#{name2codepoint[name]};">' for name in names)
        return self.resolve_string(entities, context)
