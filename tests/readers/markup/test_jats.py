import re

import pytest
from marked_up import having, marked

from dejatext.readers import read
from dejatext.readers.markup.jats import read_jats
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import NotReadError
from dejatext.text.document import Role

ARTICLE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) v1.2//EN" "JATS-archivearticle1.dtd">
<article><?properties open_access?><front>
<journal-meta><journal-title>Milling</journal-title></journal-meta><article-meta>
<article-id pub-id-type="pmid">1</article-id><article-id pub-id-type="doi">10.1/m</article-id>
<title-group><article-title>On <italic>mills</italic><xref ref-type="fn">*</xref></article-title>
</title-group><contrib-group>
<contrib contrib-type="author"><name><surname>Dvo&rcaron;ák</surname><given-names>Eva</given-names>
</name></contrib><contrib contrib-type="author"><collab>The Pond Group</collab></contrib>
<contrib contrib-type="editor"><name><surname>Roe</surname></name></contrib></contrib-group>
<pub-date><year>2020</year></pub-date><pub-date><year>2019</year></pub-date>
<permissions><license><license-p>Anyone may copy this.</license-p></license></permissions>
<abstract><p>They turn.</p></abstract></article-meta></front>
<body><sec><label>1</label><title>Wheels</title>
<p>Water<sup><xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref></sup> is
H<sub>2</sub>O<fn><label>a</label><p>Mostly.</p></fn> (<xref ref-type="bibr">Doe 1999</xref>), so
<inline-formula><alternatives><tex-math>\\documentclass{minimal}</tex-math>
<mml:math><mml:mi>x</mml:mi></mml:math></alternatives></inline-formula>
<ext-link xlink:href="a">grows</ext-link>.</p>
<disp-quote><p>All flows.</p></disp-quote></sec></body>
<back><ref-list><title>References</title><ref><element-citation><person-group><name>
<surname>Doe</surname><given-names>J</given-names></name></person-group><article-title>Weirs\
</article-title><year>1999</year></element-citation></ref></ref-list></back></article>
"""


def test_an_article_has_its_parts_and_metadata(tmp_path):
    (tmp_path / "a.xml").write_text(ARTICLE, "utf-8")
    (document,) = read(tmp_path, workers=1)
    assert marked(document).split("\n\n") == [
        "On mills^",
        "They turn.",
        "Wheels",
        "Water^ is H2O^ (Doe 1999^), so x grows.",
        "All flows.",
        "References",
        "Doe J Weirs 1999",
        "Mostly.",
    ]
    assert having(Role.HEADING, document) == ["On mills", "Wheels", "References"]
    assert having(Role.BLOCK_QUOTE, document) == ["All flows."]
    assert having(Role.BIBLIOGRAPHY, document) == ["References\n\nDoe J Weirs 1999"]
    assert having(Role.NOTE, document) == ["Mostly."]
    assert document.metadata == {
        "title": "On mills",
        "authors": "Eva Dvořák; The Pond Group",
        "year": 2019,
        "doi": "10.1/m",
    }


def test_an_abstract_does_not_pass_for_the_article():
    data = re.sub("(?s)<body>.*</body>", "", ARTICLE).encode()
    document = read_jats(data, ReadOptions())
    assert (document.status, "They turn." in document.text) == ("partly-read", True)


def test_an_article_that_is_cut_short_is_refused():
    with pytest.raises(NotReadError, match="damaged XML"):
        read_jats(ARTICLE[:-30].encode(), ReadOptions())
