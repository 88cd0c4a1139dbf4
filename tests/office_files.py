"""Small DOCX, ODT and PPTX files, made from the XML of their bodies."""

import io
import zipfile

OOXML = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{OOXML}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{RELATIONSHIPS}" '
    f'xmlns:a="{OOXML}/drawingml/2006/main" xmlns:p="{OOXML}/presentationml/2006/main" '
    f'xmlns:wp="{OOXML}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:m="{OOXML}/officeDocument/2006/math" xmlns:mc="{OOXML}/markup-compatibility/2006" '
    f'xmlns:dgm="{OOXML}/drawingml/2006/diagram" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
)
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table")},
        **{"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"},
    }.items()
)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xml(root, content, attributes=""):
    return f"<{root} {NAMESPACES} {attributes}>{content}</{root}>"


def relationships(*links):
    """Each link is a kind and a target. The target is also its id."""
    entries = "".join(
        f'<Relationship Id="{target}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for kind, target in links
    )
    return f'<Relationships xmlns="{OOXML}/package/2006/relationships">{entries}</Relationships>'


def ooxml(main, kind, parts):
    types = (
        f'<Types xmlns="{OOXML}/package/2006/content-types"><Override PartName="/{main}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/></Types>'
    )
    start = {"[Content_Types].xml": types, "_rels/.rels": relationships(("officeDocument", main))}
    return zipped(start | parts)


def theme(**colours):
    slots = "".join(f'<a:{k}><a:srgbClr val="{v}"/></a:{k}>' for k, v in colours.items())
    return xml("a:theme", f"<a:themeElements><a:clrScheme>{slots}</a:clrScheme></a:themeElements>")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    """Each run is XML, or plain text."""
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def docx(*blocks, background="", main="document.xml", strict=False, **related):
    """`related` gives the other parts by their kind, which is also their name and their id."""
    parts = {
        f"word/{main}": xml("w:document", f"{background}<w:body>{''.join(blocks)}</w:body>"),
        f"word/_rels/{main}.rels": relationships(*((kind, kind) for kind in related)),
        **{f"word/{kind}": content for kind, content in related.items()},
    }
    if strict:
        for name, content in parts.items():
            for path in ("wordprocessingml/2006/main", "officeDocument/2006/relationships"):
                new = "http://purl.oclc.org/ooxml/" + path.replace("/2006", "")
                parts[name] = content = content.replace(f"{OOXML}/{path}", new)
    return ooxml(f"word/{main}", "wordprocessingml.document", parts)


def pptx(*slides, master="", layout="", notes=None, **related):
    """Each argument is the content of a `cSld`. The slides' files are numbered backwards."""
    names = [f"slide{len(slides) - at}.xml" for at in range(len(slides))]
    order = "".join(f'<p:sldId id="{256 + at}" r:id="{name}"/>' for at, name in enumerate(names))
    size = '<p:sldSz cx="9144000" cy="6858000"/>'
    parts = {
        "ppt/presentation.xml": xml("p:presentation", f"<p:sldIdLst>{order}</p:sldIdLst>{size}"),
        "ppt/_rels/presentation.xml.rels": relationships(*(("slide", n) for n in sorted(names))),
        "ppt/layout.xml": xml("p:sldLayout", f"<p:cSld>{layout}</p:cSld>"),
        "ppt/_rels/layout.xml.rels": relationships(("slideMaster", "master.xml")),
        "ppt/master.xml": xml("p:sldMaster", f'<p:cSld>{master}</p:cSld><p:clrMap bg1="lt1"/>'),
        "ppt/_rels/master.xml.rels": relationships(("theme", "theme.xml")),
        "ppt/theme.xml": theme(dk1="000000", lt1="FFFFFF", dk2="102040"),
        **{f"ppt/{kind}": content for kind, content in related.items()},
    }
    for at, (name, slide) in enumerate(zip(names, slides, strict=True)):
        links = [("slideLayout", "layout.xml"), *((kind, kind) for kind in related)]
        if notes and at in notes:
            parts[f"ppt/notes{at}.xml"] = xml("p:notes", f"<p:cSld>{notes[at]}</p:cSld>")
            links.append(("notesSlide", f"notes{at}.xml"))
        parts[f"ppt/{name}"] = xml("p:sld", f"<p:cSld>{slide}</p:cSld>")
        parts[f"ppt/_rels/{name}.rels"] = relationships(*links)
    return ooxml("ppt/presentation.xml", "presentationml.presentation", parts)


def odt(body, automatic="", styles="", page="", header="", manifest=""):
    layout = f'<style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm" {page}/>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f"<office:document-content {ODF}>"
            f"<office:automatic-styles>{automatic}</office:automatic-styles>"
            f"<office:body><office:text>{body}</office:text></office:body>"
            "</office:document-content>",
            "styles.xml": f"<office:document-styles {ODF}><office:styles>{styles}</office:styles>"
            f'<office:automatic-styles><style:page-layout style:name="A4">{layout}'
            "</style:page-layout></office:automatic-styles><office:master-styles>"
            f'<style:master-page style:page-layout-name="A4"><style:header>{header}</style:header>'
            "</style:master-page></office:master-styles></office:document-styles>",
        }
    )


def texts_of(document, role):
    return [region.span.of(document.text) for region in document.regions if region.role == role]


def marks_of(document):
    """The text that leads up to each note mark."""
    marks = (region for region in document.regions if region.role == "note-mark")
    return [document.text[: mark.span.start] for mark in marks]


def hidden_of(document):
    return [(each.text, each.reason) for each in document.hidden]
