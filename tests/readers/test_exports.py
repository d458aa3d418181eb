"""The exports of literature databases: RIS, MEDLINE, PubTator, CSV and Excel."""

import csv
import io

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

EXPECTED = [
    ("11", "title", "Café, one"),
    ("11", "abstract", "Cmax rose. It fell."),
    ("10.1000/x", "title", "Two"),
]

OVID = """1.
TY  - JOUR
DB  - Ovid MEDLINE(R) <2020>
ID  - 11
T1  - Café, one
KW  -
N2  - Cmax rose.
It fell.
ER  -
Link to the Ovid Full Text or citation: https://example.org/?a=b

2.
TY  - JOUR
DB  - Embase
ID  - 600123
T1  - Two
DO  - https://dx.doi.org/10.1000/x
ER  -
"""
SCOPUS = """TY  - JOUR\nTI  - Café, one\nAB  - C<inf>max</inf> rose. It fell.
N2  - C<inf>max</inf> rose. It fell.
C2  - 11\nDB  - Scopus\nER  - \n\nTY  - JOUR\nTI  - Two\nAB  - \nDO  - 10.1000/x\nER  - """
MEDLINE = """PMID- 11\nOWN - NLM\nTI  - Café, one\nAB  - Cmax rose. \n      It fell.
OAB - Otro.\nOABL- spa

PMID- \nBTI - Two\nAID - S12 [pii]\nAID - 10.1000/x [doi]\n"""
CSV = """Authors,Title,Abstract,PubMed ID,DOI
A,"Café, one",Cmax rose. It fell.,11,10.1000/y
B,Two,[No abstract available],,10.1000/x
"""
TABLE = list(csv.reader(CSV.splitlines()))
BY_FIELD = """"SEARCH QUERY","a"\n\n"TITLE","Café, one"\n"AUTHOR NAMES","A","B"
"ABSTRACT","Cmax rose. It fell."
"MEDLINE PMID","11","link"\n\n"TITLE","Two"\n"DOI","10.1000/x"\n"""
PUBTATOR = """11|t|Café, one\n11|a|Cmax rose. It fell.\n11\t0\t4\tCafé\tChemical\tD1

10.1000/x|t|Two\n10.1000/x|a|\n"""


def separated(separator, rows=TABLE):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(rows)
    return stream.getvalue()


FORMS = [OVID.replace("N2  - ", "N2\xa0\xa0– ")]
FORMS += [OVID, SCOPUS, MEDLINE, PUBTATOR, CSV, BY_FIELD, separated(";"), separated("\t")]
FORMS += [
    '"SEARCH QUERY","a:ti"\n-----\n\n' + CSV,
    "sep=;\n" + separated(";"),
    "Title,My search\n" + CSV,
]
FORMS += [
    CSV.replace("\nB", "\n,,,,\n\nB"),
    separated(",", [[f" {n.upper()}" for n in TABLE[0]], *TABLE[1:]]),
]


@pytest.mark.parametrize("content", FORMS, ids=range(len(FORMS)))
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_form_gives_the_same_whatever_its_name(texts, content, line_end):
    assert (
        texts("a.txt", "\ufeff" * (line_end != "\n") + content.replace("\n", line_end)) == EXPECTED
    )


def test_a_byte_of_another_encoding_spoils_only_its_record(texts):
    fault, last = texts("a.csv", CSV.replace("B,", "Bé,").encode("cp1252"))
    assert ("a.csv, record 1 is not utf-8 text" in fault, last) == (True, EXPECTED[2])
    assert texts("a.csv", CSV.encode("cp1252"), encoding="cp1252") == EXPECTED


def test_medline_named_ris(texts):
    assert texts("a.ris", MEDLINE) == EXPECTED
    assert "no RIS record" in texts("a.txt", "Prose.", format="ris")[0]


def test_a_ris_record_without_its_end_is_read_and_reported(texts):
    *passages, fault = texts("a.ris", SCOPUS.removesuffix("ER  - "))
    assert (passages, "a.ris:9: " in fault) == (EXPECTED, True)


def xlsx(rows):
    workbook, stream = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Search history"])
    sheet = workbook.create_sheet("citations")
    for row in rows:
        sheet.append(row)
    workbook.save(stream)
    return stream.getvalue()


def xls(rows):
    workbook, stream = xlwt.Workbook(), io.BytesIO()
    workbook.add_sheet("history").write(0, 0, "Search history")
    sheet = workbook.add_sheet("citations")
    for number, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls])
def test_workbooks(read, texts, save):
    rows = [
        ["Exported today"],
        [],
        ["ORN", "TI", "AB", "PM", "DO"],
        [*TABLE[1][:3], 11.0],
        TABLE[2],
    ]
    assert texts("a", save(rows)) == EXPECTED
    assert len(read.notes) == 1
    assert "no column for a title" in texts("a", save([["x", "y"]]))[0]
    assert isinstance(texts("a", save(rows)[:700])[0], str)


def test_pubmeds_csv_has_no_abstracts(read, texts):
    assert texts("a.csv", "PMID,Title,Authors\n1,One,A\n") == [("1", "title", "One")]
    assert "has no abstracts" in read.notes[0]
    assert read.reader.counts.title_only == 1


def test_chosen_columns(texts):
    content = "Key;Notes;Title\nk;Text.;T\n;More.;T\n"
    first, second = texts("a.csv", content, text_fields=["notes"], id_field="KEY")
    assert (first, second[0][-7:]) == (("k", "notes", "Text."), "a.csv:2")
    assert "no column 'id'" in texts("a.csv", content, id_field="id")[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [("C,a,b,1,2,3", "6 fields"), ('C,"a"b,c,,', "quoting"), ('C,"a,b,,', "quoting")],
)
def test_a_broken_row_is_placed_and_the_rest_is_read(texts, row, cause):
    *first, fault, last = texts("a.csv", CSV.replace("\nB", f"\n{row}\nB"))
    assert ([*first, last], "a.csv:3: " in fault, cause in fault) == (EXPECTED, True, True)


@pytest.mark.parametrize(
    "text",
    ["Title\nAbstract\nIt rose.", "Title, abstract, and more were searched.\nOne, two, three."],
)
def test_prose_is_not_taken_for_a_table(read, text):
    assert [own.text for own in read("a.txt", text)] == [text]


@given(
    st.lists(st.text('ab,;|\t"\n é').map(str.strip).filter(bool), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_cell_comes_back(read, cells, separator):
    content = separated(separator, [["PMID", "Abstract"], *(["1", cell] for cell in cells)])
    assert [own.text for own in read("a.csv", content)] == cells
