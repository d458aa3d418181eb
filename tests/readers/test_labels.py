"""DailyMed SPL, openFDA, and their tables."""

import json

import pytest

from ddie_spacy.schema import Product, TableRow

TABLE = """<table><caption>Table 1</caption><thead><tr><th rowspan="2">Class</th>
<th colspan="2">Drug</th></tr><tr><th>Name</th><th>Dose</th></tr></thead><tbody>
<tr><td colspan="3">Raise its levels</td></tr>
<tr><td rowspan="2">Azoles</td><td>Ketoconazole<sup>a</sup></td><td>2 mg/m<sup>2</sup></td></tr>
<tr><td colspan="2">Others<footnote>Rarely seen.</footnote></td></tr></tbody></table>"""
ROWS = [
    "Table 1",
    "Raise its levels\n\nClass: Azoles\n\nDrug, Name: Ketoconazole[a]\n\nDrug, Dose: 2 mg/m2",
    "Raise its levels\n\nClass: Azoles\n\nDrug, Name: Others",
    "Rarely seen.",
]


def spl(text):
    return f"""<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?><document xmlns="urn:hl7-org:v3">
    <setId root="set"/><versionNumber value="3"/><component><structuredBody><component><section>
    <subject><manufacturedProduct><manufacturedProduct><name>Brand<suffix>XR</suffix></name>
    <ingredient classCode="ACTIB"><ingredientSubstance><name>ACTIVE</name></ingredientSubstance>
    </ingredient>
    <ingredient classCode="IACT"><ingredientSubstance><name>WAX</name></ingredientSubstance>
    </ingredient>
    </manufacturedProduct></manufacturedProduct></subject></section></component><component><section>
    <code code="34073-7" displayName="DRUG INTERACTIONS SECTION"/><component><section>
    <code code="42229-5" displayName="SPL UNCLASSIFIED SECTION"/><title>7.1 Azoles</title>
    <text>{text}</text></section></component></section></component></structuredBody></component></document>"""


def test_spl(read):
    found = read("a", spl(f"Bare text.<list><item>One</item><item>Two</item></list>{TABLE}"))
    assert [own.text for own in found] == ["7.1 Azoles\n\nBare text.\n\n• One\n• Two", *ROWS]
    product = Product("Brand XR", ("ACTIVE",), "set", "3")
    assert {(own.doc_id, own.section, own.product) for own in found} == {
        ("set", "drug_interactions", product)
    }
    cells = (("Class", "Azoles"), ("Drug, Name", "Others"))
    assert found[3].table_row == TableRow("Table 1", "Raise its levels", cells)


def test_a_long_spanning_cell_is_read_once_but_stays_in_each_row(read):
    advice = "Monitor closely. " * 20 + "Stop."
    table = f'<table><tr><td>a</td><td rowspan="2">{advice}</td></tr><tr><td>b</td></tr></table>'
    _, first, second = read("a", spl(table))
    assert (first.text, second.text) == (f"a\n\n{advice}", "b")
    assert second.table_row.cells == (("", "b"), ("", advice))


def test_a_table_of_headers_alone_is_not_lost(read):
    assert read("a", spl("<table><tr><th>a</th><th>b</th></tr></table>"))[1].text == "a\n\nb"


def test_a_huge_span_is_refused(texts):
    [fault] = texts("a", spl('<table><tr><td colspan="999999999">a</td></tr></table>'))
    assert "200,000 cells" in fault


INNER = "The drug is cleared by the liver."
LABEL = {
    "set_id": "set",
    "version": "3",
    "openfda": {"brand_name": ["Brand"], "substance_name": ["ACTIVE"]},
    "drug_interactions": [
        "Before. Table 1 Class Drug Name Dose Raise its levels Azoles Ketoconazole a 2 mg/m 2 "
        "Others Rarely seen. After."
    ],
    "drug_interactions_table": [TABLE],
    "pharmacokinetics": [INNER],
    "clinical_pharmacology": [f"Outer. {INNER}"],
}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"meta": {"results": {"total": 1}}, "results": [LABEL]}, indent=2),
        "\ufeff" + json.dumps({"meta": {"results": {"total": 1}}, "results": [LABEL]}),
        json.dumps([LABEL]),
        json.dumps(LABEL),
    ],
    ids=range(4),
)
def test_openfda_reads_no_text_twice(read, content):
    found = read("a", content)
    assert [own[1:3] for own in found] == [
        *(("drug_interactions", text) for text in ("Before.", *ROWS, "After.")),
        ("pharmacokinetics", INNER),
        ("clinical_pharmacology", "Outer."),
    ]
    assert found[0].product == Product("Brand", ("ACTIVE",), "set", "3")


def test_a_broken_table_is_reported_and_its_text_kept(texts):
    fault, first, *_ = texts("a", json.dumps(LABEL | {"drug_interactions_table": ["<table>"]}))
    assert ("broken table" in fault, first[2]) == (True, LABEL["drug_interactions"][0])


def test_labels_before_a_cut_are_read(texts):
    *passages, fault = texts("a", json.dumps({"results": [LABEL, LABEL]})[:-50])
    assert (len(passages), "record 2: broken JSON" in fault) == (8, True)
