"""Names that the lexicon lacks: from PubChem, on a loopback server, and from a user's CSV."""

import json
import time
from itertools import pairwise
from urllib.parse import parse_qs

import pubchempy
import pytest
import spacy

from ddie_spacy.errors import DdieError
from ddie_spacy.extend import add_names
from ddie_spacy.lexicon import pubchem as module
from ddie_spacy.lexicon.pubchem import PubChem

ETHANOL = "LFQSCWFLJHTTHZ-UHFFFAOYSA-N"


def table(*smiles, title="Zorbafen"):
    rows = [{"CID": 7 + n, "SMILES": own, "Title": title} for n, own in enumerate(smiles)]
    return 200, json.dumps({"PropertyTable": {"Properties": rows}}).encode()


@pytest.fixture
def server(serve, monkeypatch):
    """Answers each name from its list in `answers`, and then with "not found"."""

    def answer(path, body):
        assert path == "/compound/name/property/SMILES,Title/JSON"
        [name] = parse_qs(body)["name"]
        answer.asked.append((name, time.monotonic()))
        reply = (answer.answers.get(name) or [(404, b"{}")]).pop(0)
        return reply() if callable(reply) else reply

    answer.asked, answer.answers = [], {}
    monkeypatch.setattr(pubchempy, "API_BASE", serve(answer))
    monkeypatch.setattr(module, "_INTERVAL", 0)
    return answer


@pytest.fixture
def client(tmp_path):
    return lambda **settings: PubChem(tmp_path / "cache", backoff=0, **settings)


def test_answers_are_kept_on_disk(server, client):
    server.answers["zorbafen"] = [table("OCC")]
    for _ in range(2):
        found, absent = client().lookup("zorbafen"), client().lookup("nothing/../such?")
        assert (found.status, found.drug.inchikey, found.drug.pubchem_cid) == ("found", ETHANOL, 7)
        assert absent == ("not found", None, None)
    assert len(server.asked) == 2


@pytest.mark.parametrize(
    "fault",
    [(503, b"busy"), (200, b"<html>"), (200, b'{"a": 1}'), lambda: time.sleep(2) or table("C")],
)
def test_a_failure_is_retried_and_never_kept(server, client, fault):
    server.answers["zorbafen"] = [fault] * 3 + [table("CCO")]
    assert client(retries=1, timeout=1).lookup("zorbafen").status == "failed"
    assert client(retries=1, timeout=1).lookup("zorbafen").status == "found"
    assert len(server.asked) == 4


def test_a_service_that_is_down_is_left_alone(server, client):
    names = [f"name{n}" for n in range(6)]
    server.answers = {name: [(503, b"")] for name in names}
    pubchem = client(retries=0)
    assert {pubchem.lookup(name).status for name in names} == {"failed"}
    assert len(server.asked) == 3


def test_doubtful_answers_give_no_drug(server, client):
    server.answers = {"two drugs": [table("CCO", "CCN")], "bad smiles": [table("C(")]}
    names = ["two drugs", "bad smiles", "MTX", "", "half \ud83d pair", "x" * 999]
    assert {client().lookup(name).status for name in names} == {"not found"}
    assert len(server.asked) == 2


def test_requests_keep_to_five_a_second(server, client, monkeypatch):
    monkeypatch.setattr(module, "_INTERVAL", 0.22)
    for number in range(3):
        client().lookup(f"name{number}")
    assert min(b[1] - a[1] for a, b in pairwise(server.asked)) >= 0.2


TEXT = "Rifampin decreased the AUC of zorbafenib. Rifampin decreased the AUC of quxolimus."


def test_the_command_asks_only_when_told_and_goes_on(ddie, server, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert (ddie("extract", "a.txt")[0], server.asked) == (0, [])
    server.answers = {"zorbafenib": [(400, b"")], "quxolimus": [table("CCO")]}
    status, output, [error] = ddie("extract", "a.txt", "--pubchem", "--pubchem-cache", "cache")
    assert [json.loads(line)["drug2_smiles"] for line in output.splitlines()] == [None, "CCO"]
    assert (status, "'zorbafenib' failed" in error) == (1, True)
    assert [name for name, _ in server.asked] == ["zorbafenib", "quxolimus"]


def test_a_new_name_of_a_known_drug_gives_that_drug(server, tmp_path):
    server.answers = {"zorbafenib": [table("CCO", title="Warfarin")]}
    settings = {"pubchem": True, "pubchem_cache": str(tmp_path)}
    nlp = spacy.load("en_ddie", config={"components": {"ddi_molecules": settings}})
    assert nlp(TEXT).ents[1]._.drug.drugbank_id == "DB00682"


def test_own_names_are_saved_with_the_pipeline(tmp_path):
    rows = "\ufeffMy drugs\r\nName;SMILES;Synonyms\r\n"
    rows += "zorbafenib;OCC;ZB-12|Zorba\r\n;;\r\nwarfarin;;quxolimus\r\n"
    (tmp_path / "names.csv").write_text(rows, encoding="utf-8", newline="")
    add_names(spacy.load("en_ddie"), tmp_path / "names.csv").to_disk(tmp_path / "saved")
    doc = spacy.load(tmp_path / "saved")(TEXT.replace("zorbafenib", "ZB-12"))
    first, second = (own.drug2._.drug for own in doc._.ddi_relations)
    assert (first.name, first.inchikey, second.drugbank_id) == ("zorbafenib", ETHANOL, "DB00682")


def test_each_bad_line_is_named_and_nothing_is_added(tmp_path):
    (tmp_path / "names.csv").write_text(
        "name,smiles\ngood,CCO\nbad,C(\n\n,CC\ngood,CCN\nspace,CC O\n"
    )
    nlp = spacy.blank("en")
    lookup = nlp.add_pipe("ddi_molecules")
    with pytest.raises(DdieError, match=r"csv:3: RDKit.*csv:5: .*no name.*csv:6: .*another.*csv:7"):
        add_names(nlp, tmp_path / "names.csv")
    assert lookup.find("good") is None
