"""PubMed, JATS, BioC and DDI XML, and what all XML readers share."""

import json
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.readers import Reader, xml_records


def citation(pmid, title="Title", more=""):
    article = f"<Article><ArticleTitle>{title}</ArticleTitle>{more}</Article>"
    return f"<MedlineCitation><PMID>{pmid}</PMID>{article}</MedlineCitation>"


def pubmed(*citations, start='<?xml version="1.0"?>\n'):
    records = "".join(f"<PubmedArticle>{own}</PubmedArticle>\n" for own in citations)
    return f"{start}<PubmedArticleSet>\n{records}</PubmedArticleSet>\n"


STRUCTURED = citation(
    1,
    "Café <i>in vivo</i>",
    """<Abstract><AbstractText Label="RESULTS">C<sub>max</sub> rose
    by <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"> <mml:mn>2</mml:mn>
    <mml:mo>%</mml:mo>
    </mml:math>.</AbstractText><AbstractText>More.</AbstractText>
    <CopyrightInformation>Ours</CopyrightInformation></Abstract>""",
)
EXPECTED = [
    ("1", "title", "Café in vivo"),
    ("1", "RESULTS", "Cmax rose by 2%."),
    ("1", "abstract", "More."),
]


@pytest.mark.parametrize(
    "content",
    [
        pubmed(STRUCTURED),
        "\ufeff\n" + pubmed(STRUCTURED).replace("\n", "\r\n"),
        f"<MedlineCitationSet>{STRUCTURED}</MedlineCitationSet>",
        f"<PubmedArticle>{STRUCTURED}</PubmedArticle>",
        pubmed(STRUCTURED, start='<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        pubmed(STRUCTURED).replace("é", "&eacute;"),
        pubmed(STRUCTURED + "<!-- </PubmedArticle> -->") + "<!-- <PubmedArticle> -->",
        pubmed() + pubmed(STRUCTURED),
        pubmed(STRUCTURED.replace(' xmlns:mml="http://www.w3.org/1998/Math/MathML"', "")),
    ],
    ids=range(9),
)
def test_pubmed_in_its_forms(texts, content):
    assert texts("a.txt", content) == EXPECTED


def test_utf16_needs_its_name(texts):
    content = pubmed(STRUCTURED, start='<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16")
    assert "--encoding utf-16" in texts("a.xml", content)[0]
    assert texts("a.xml", content, encoding="utf-16") == EXPECTED


def test_books_deletions_and_empty_records(read):
    book = """<PubmedBookArticle><BookDocument><PMID>2</PMID>
    <Book><BookTitle>Book</BookTitle></Book>
    <Abstract><AbstractText>Text.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""
    deleted = "<DeleteCitation><PMID>8</PMID><PMID>9</PMID></DeleteCitation>"
    found = read(
        "a",
        pubmed(citation(1, "")).replace(
            "</PubmedArticleSet>", f"{book}{deleted}</PubmedArticleSet>"
        ),
    )
    assert [own[:3] for own in found] == [
        ("1", None, ""),
        ("2", "title", "Book"),
        ("2", "abstract", "Text."),
    ]
    counts = read.reader.counts
    assert (counts.documents, counts.without_text, counts.deleted) == (2, 1, 2)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (citation(2, "A & B"), "broken XML"),
        (citation(2, "<i>open"), "broken XML"),
        (citation(2, "<i>" * 300 + "</i>" * 300), "depth"),
        (citation(2, "x" * 3000), "over the limit"),
    ],
    ids=range(4),
)
def test_a_broken_record_is_placed_and_the_rest_is_read(texts, monkeypatch, broken, cause):
    monkeypatch.setattr(xml_records, "MAX_RECORD", 2900)
    first, fault, last = texts("a.xml", pubmed(citation(1), broken, citation(3)))
    assert (first[0], last[0]) == ("1", "3")
    assert "a.xml:4 (record 2): " in fault
    assert cause in fault


def test_a_missing_end_tag_costs_one_record(texts):
    fault, last = texts(
        "a.xml", pubmed(citation(1), citation(2)).replace("</PubmedArticle>", "", 1)
    )
    assert ("no end tag" in fault, last[0]) == (True, "2")


@pytest.mark.parametrize(("cut", "cause"), [(20, "ends early"), (40, "ends inside this record")])
def test_a_cut_file_says_so(texts, cut, cause):
    first, *_, fault = texts("a.xml", pubmed(citation(1), citation(2))[:-cut])
    assert (first[0], cause in fault) == ("1", True)


def test_nothing_is_fetched_or_expanded(texts, serve, tmp_path):
    requests = []
    url = serve(lambda path, _: requests.append(path) or (200, b""))
    (tmp_path / "private").write_text("PRIVATE")
    start = f"""<!DOCTYPE PubmedArticleSet SYSTEM "{url}/a.dtd" [
    <!ENTITY file SYSTEM "{(tmp_path / "private").as_uri()}"> <!ENTITY web SYSTEM "{url}/b">
    <!ENTITY many "PRIVATE">]>"""
    records = [citation(1, f"&{name};") for name in ("file", "web", "many")]
    *faults, last = texts("a.xml", pubmed(*records, citation(4), start=start))
    assert ["never expanded" in fault for fault in faults] == [True] * 3
    assert (last, requests) == (("4", "title", "Title"), [])
    assert "PRIVATE" not in str(faults)


@given(
    st.lists(st.text("ab<>&]-! é", min_size=1).map(str.strip).filter(bool), max_size=9),
    st.integers(400, 900),
)
def test_records_are_found_wherever_the_chunks_end(read, titles, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml_records, "_CHUNK", chunk)
        found = read("a.xml", pubmed(*(citation(1, escape(title)) for title in titles)))
    assert [own.text for own in found] == [" ".join(title.split()) for title in titles]


def test_memory_does_not_grow_with_the_records(tmp_path):
    def peak(count):
        (tmp_path / "a.xml").write_text(pubmed(*[citation(1, "word " * 200)] * count))
        tracemalloc.start()
        assert sum(1 for _ in Reader(tmp_path / "a.xml")) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(3000) < 1.3 * peak(300)


JATS = """<article xmlns:x="http://www.w3.org/1999/xlink"><front><article-meta>
<article-id pub-id-type="pmc">77</article-id><article-id pub-id-type="doi">10.1000/x</article-id>
<title-group><article-title>Title</article-title></title-group>
<abstract><sec><title>Aim</title><p>Short.</p></sec></abstract></article-meta></front>
<body><p>Loose, with warfarin<sup><xref ref-type="bibr">12</xref></sup>
<fig><label>Figure 1</label><caption><p>Inner.</p></caption><graphic x:href="a"/></fig>and more.</p>
<sec><title>Methods</title><sec><title>Drugs</title><p>Avoid:<list><list-item><p>one</p></list-item>
<list-item><p>two</p></list-item></list></p></sec></sec></body>
<back><app-group><app><p>Extra.</p></app></app-group><ref-list><ref>Cited.</ref></ref-list></back>
<floats-group><table-wrap><caption><p>Doses.</p></caption><alternatives><graphic/><table><thead><tr>
<td>Drug</td></tr></thead><tbody><tr><td>a</td></tr></tbody></table></alternatives></table-wrap>
</floats-group></article>"""


@pytest.mark.parametrize(
    "content", [JATS, f"<pmc-articleset>{JATS}</pmc-articleset>"], ids=range(2)
)
def test_jats_gives_all_but_the_references(texts, content):
    assert texts("a.nxml", content) == [
        ("PMC77", section, text)
        for section, text in [
            ("title", "Title"),
            ("abstract / Aim", "Aim\n\nShort."),
            ("body", "Loose, with warfarin[12] and more."),
            ("body", "Figure 1\n\nInner."),
            ("Methods", "Methods"),
            ("Methods / Drugs", "Drugs\n\nAvoid:\n• one\n• two"),
            ("appendix", "Extra."),
            ("floats", "Doses."),
            ("floats", "Drug: a"),
        ]
    ]


def test_an_oasis_table(read):
    table = """<oasis:table><oasis:tgroup><oasis:colspec colname="a"/><oasis:colspec colname="b"/>
    <oasis:thead><oasis:row><oasis:entry namest="a" nameend="b">Drug</oasis:entry></oasis:row>
    </oasis:thead><oasis:tbody><oasis:row><oasis:entry morerows="1">x</oasis:entry>
    <oasis:entry>y</oasis:entry></oasis:row><oasis:row><oasis:entry>z</oasis:entry></oasis:row>
    </oasis:tbody></oasis:tgroup></oasis:table>"""
    found = read("a", f"<article><body>{table}</body></article>")
    assert [own.text for own in found] == ["Drug\n\nx\n\ny", "Drug\n\nx\n\nz"]


def test_an_error_in_a_download_is_reported(texts):
    fault, *rest = texts(
        "a", f"<pmc-articleset><error>Not available</error>{JATS}</pmc-articleset>"
    )
    assert ("Not available" in fault, len(rest)) == (True, 9)


BIOC = {
    "id": "5",
    "passages": [
        {"infons": {"type": "title"}, "text": "T"},
        {"infons": {"type": "abstract"}, "sentences": [{"text": "One."}, {"text": "Two."}]},
        {"infons": {"section_type": "REF"}, "text": "Cited."},
    ],
}


@pytest.mark.parametrize(
    "content",
    [
        """<collection><source/><document><id>5</id><passage><infon key="type">title</infon>
        <text>T</text><annotation><text>no</text></annotation></passage><passage>
        <infon key="type">abstract</infon><sentence><text>One.</text></sentence><sentence>
        <text>Two.</text></sentence></passage></document></collection>""",
        json.dumps({"source": "", "documents": [BIOC]}),
        json.dumps([{"documents": [BIOC]}], indent=1),
        json.dumps({"PubTator3": [BIOC]}),
        json.dumps(BIOC),
        json.dumps({"documents": [BIOC]}) + "\n",
        json.dumps(BIOC, indent=2),
    ],
    ids=range(7),
)
def test_bioc(texts, content):
    assert texts("a", content) == [("5", "title", "T"), ("5", "abstract", "One.\n\nTwo.")]


def test_ddi_xml(read):
    found = read(
        "a", '<document id="d"><sentence text="A &amp; B."/><sentence text="C."/></document>'
    )
    assert [own[:4] for own in found] == [("d", None, "A & B.", 0), ("d", None, "C.", 6)]
