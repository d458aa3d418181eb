import csv
import gzip

import pytest

from ddie_spacy.lexicon.salts import parent_name


@pytest.fixture(scope="module")
def lexicon(nlp):
    return nlp.get_pipe("ddi_molecules").lexicon


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("COUMADIN", "warfarin"),
        ("warfarin sodium", "warfarin"),
        ("theo-\r\nphylline", "theophylline"),
        ("Keppra", "levetiracetam"),
        ("Lipitor", "atorvastatin"),
        ("labetalol HCl", "labetalol"),
        ("Zithromax", "azithromycin"),
        ("paracetamol", "acetaminophen"),
        ("lithium carbonate", "lithium carbonate"),
        ("hydrocortisone acetate", "hydrocortisone acetate"),
        ("Bactrim", "sulfamethoxazole + trimethoprim"),
    ],
)
def test_names(lexicon, spelling, name):
    assert lexicon.find(spelling).name == name


def test_identifiers(lexicon):
    aspirin = lexicon.find("acetylsalicylic acid")
    assert aspirin.inchikey == "BSYNRYMUTXBXSQ-UHFFFAOYSA-N"
    assert (aspirin.unii, aspirin.drugbank_id, aspirin.pubchem_cid) == (
        "R16CO5Y76E",
        "DB00945",
        2244,
    )
    assert lexicon.find("verapamil").drugbank_id in (None, "DB00661")
    assert [lexicon.find(name).smiles for name in ("heparin", "adalimumab")] == [None, None]
    assert lexicon.find("not a drug") is None


def test_an_ester_is_no_salt():
    known = {"flecainide", "potassium"}
    assert parent_name("flecainide acetate", known, ionic=True) == "flecainide"
    assert parent_name("flecainide acetate", known, ionic=False) is None
    assert parent_name("potassium citrate", known, ionic=True) is None


def test_structures_agree_with_drugcentral(lexicon, data):
    with gzip.open(data / "labelled" / "structures-reference.tsv.gz", "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    agree = [
        drug.inchikey[:14] == row["inchikey"][:14]
        for row in rows
        if "drugcentral" in row["structure_source"].lower()
        if (drug := lexicon.find(row["name"])) and drug.inchikey
    ]
    assert len(agree) > 2500
    assert sum(agree) / len(agree) > 0.98
