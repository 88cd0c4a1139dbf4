import pytest
from marked_up import having, page_of
from packing import unpack

from dejatext.readers import read
from dejatext.text.document import Page, Role

ALTO = """<?xml version="1.0"?><alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">{order}
<Layout><Page PHYSICAL_IMG_NR="31" PRINTED_IMG_NR="xii">
<TopMargin><TextBlock><TextLine><String CONTENT="MILLS"/></TextLine></TextBlock></TopMargin>
<PrintSpace><TextBlock ID="b"><TextLine><String CONTENT="Saxon"/><SP/>
<String CONTENT="ri" SUBS_TYPE="HypPart1" SUBS_CONTENT="river"/></TextLine></TextBlock>
<TextBlock ID="a" {next}><TextLine><String CONTENT="The"/><String CONTENT="wa"/><HYP CONTENT="-"/>
</TextLine><TextLine><String CONTENT="ter"/><SP/><String CONTENT="café."/></TextLine></TextBlock>
</PrintSpace></Page><Page><PrintSpace><TextBlock><TextLine>
<String CONTENT="ver" SUBS_TYPE="HypPart2" SUBS_CONTENT="river"/><SP/><String CONTENT="banks."/>
</TextLine></TextBlock><TextBlock><TextLine><String CONTENT="- 13 -"/></TextLine></TextBlock>
</PrintSpace></Page></Layout></alto>"""
ORDER = '<ReadingOrder><OrderedGroup><ElementRef REF="a"/><ElementRef REF="b"/></OrderedGroup>'
PAGE = """<?xml version="1.0"?>
<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"><Page>
<ReadingOrder><OrderedGroup><RegionRefIndexed index="10" regionRef="body"/>
<RegionRefIndexed index="2" regionRef="initial"/><RegionRefIndexed index="1" regionRef="title"/>
</OrderedGroup></ReadingOrder>
<TextRegion id="last"><TextEquiv><Unicode>Left over.</Unicode></TextEquiv></TextRegion>
<TextRegion type="footnote"><TextEquiv><Unicode>A no-\nte.</Unicode></TextEquiv></TextRegion>
<TextRegion id="body"><TextLine><TextEquiv index="2"><Unicode>be vva</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>he wa¬</Unicode></TextEquiv></TextLine>
<TextLine><Word><TextEquiv><Unicode>ter</Unicode></TextEquiv></Word>
<Word><TextEquiv><Unicode>café.</Unicode></TextEquiv></Word></TextLine>
<TextEquiv><Unicode>he water café.</Unicode></TextEquiv></TextRegion>
<TextRegion id="initial" type="drop-capital"><TextEquiv><Unicode>T</Unicode></TextEquiv>
</TextRegion><TextRegion id="title" custom="structure {type:heading;}">
<TextEquiv><Unicode>Mills</Unicode></TextEquiv></TextRegion>
<TextRegion type="page-number"><TextEquiv><Unicode>[iv]</Unicode></TextEquiv></TextRegion>
<TextRegion type="catch-word"><TextEquiv><Unicode>And</Unicode></TextEquiv></TextRegion>
</Page></PcGts>"""
HOCR = """<!DOCTYPE html><html><head><title>Scan</title></head><body>
<div class='ocr_page' title='image "a.png"; ppageno 0; lpageno "xii"'>
<div class='ocr_header'><span class='ocr_line'>RUNNING HEAD</span></div>
<p class='ocr_par'><span class='ocr_header'><span class='ocrx_word'>Mills</span></span></p>
<p class='ocr_par'><span class='ocr_line'><span class='ocrx_word'>The</span><span
class='ocrx_word'>Anglo-</span></span>
<span class='ocr_line'>Saxon <span class='alternatives'> <ins>café</ins> <del>cafe</del> </span>, 4-
</span><span class='ocr_line'>5 ri&shy;</span></p></div>
<div class='ocr_page'><span class='ocr_pageno'>xiii</span>
<p class='ocr_par'><span class='ocr_line'>ver banks.</span></p></div></body></html>"""
FILES = {
    "chained.xml": ALTO.format(order="", next='IDNEXT="b"'),
    "ordered.txt": ALTO.format(order=f"{ORDER}</ReadingOrder>", next="").encode("utf-16"),
    "page.xml": PAGE,
    "hocr.html": HOCR,
    "layout.xml": '<PcGts><Page><TextRegion id="a"><TextLine/></TextRegion></Page></PcGts>',
    "cut.xml": PAGE[:-30],
    "about.html": "<html><body><p>Write &lt;div class='ocr_page'&gt;.</p></body></html>",
}


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    unpack(FILES, folder := tmp_path_factory.mktemp("scanned"))
    return {each.name.rpartition("/")[2]: each for each in read(folder, workers=1)}


@pytest.mark.parametrize("name", ["chained.xml", "ordered.txt"])
def test_alto_is_in_reading_order_with_words_joined_over_pages(documents, name):
    assert documents[name].text == "The water café.\n\nSaxon river banks."
    assert [page for _, page in documents[name].pages] == [Page(31, "xii"), Page(32, "13")]


def test_page_follows_its_indexes_and_types(documents):
    document = documents["page.xml"]
    assert document.text == "Mills\n\nThe water café.\n\nLeft over.\n\nA note."
    assert (having(Role.HEADING, document), having(Role.NOTE, document)) == (["Mills"], ["A note."])
    assert page_of("water", document) == "iv"


def test_hocr_has_pages_and_one_reading(documents):
    document = documents["hocr.html"]
    assert document.text == "Mills\n\nThe Anglo-Saxon café, 4-\n5 river banks."
    assert (page_of("Saxon", document), page_of("banks", document)) == ("xii", "xiii")


def test_a_page_about_hocr_is_html(documents):
    assert documents["about.html"].text == "Write <div class='ocr_page'>."


def test_files_without_text_say_why(documents):
    assert (documents["layout.xml"].status, documents["cut.xml"].status) == ("empty", "unreadable")
    assert "no recognised text" in documents["layout.xml"].reason
    assert "damaged XML" in documents["cut.xml"].reason
