"""Joins the public tables into the lexicon. No identifier is better than a wrong one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from rdkit import Chem, rdBase

from ddie_spacy.lexicon import sources
from ddie_spacy.lexicon.salts import parent_name
from ddie_spacy.lexicon.sources import DrugBankRecord, Substance
from ddie_spacy.lexicon.table import Entry, Lexicon
from ddie_spacy.schema import Drug
from ddie_spacy.text.words import name_key

# Stems of proteins, polymers and mixtures, for which the tables give a fragment or a monomer.
_NO_STRUCTURE = re.compile(
    r"(mab|cept|ase|parin|poetin|stim|kin|tropin|glutide|mer|ferone?|cog|gene|cel|rsen|siran)\b"
    r"|\b(poly(?!thiazide)|peg|insulin|dextran|cole(stipol|sevelam)|cholestyramine|vaccine|"
    r"alfa|beta$|oil|extract|human|conjugated|.*starch|.*cellulose|protamine|simethicone)"
)
_FORM = re.compile(r"(,? anhydrous|, unspecified( form)?)$")
_LAST_EARLY_DRUGBANK_ID = "DB01700"
_MAX_ATOMS = 150
_MIN_NAME_LENGTH = 3


def build_lexicon(wheels: Path) -> Lexicon:
    """Build the lexicon from the folder of wheels that `sources` names."""
    tables = _Tables(wheels)
    substances = [s for s in sources.read_substances(wheels) if tables.is_drug(s)]
    with rdBase.BlockLogs():
        parents = _fold_salts(substances, tables)
        tables.drop_merged_records(
            {key: parents[s.unii].unii for s in substances for key in s.keys}
        )
        drugs = {s.unii: tables.describe(s) for s in substances if parents[s.unii] is s}
    owned = [(s, drugs[parents[s.unii].unii]) for s in substances]

    names = _sole_owners(
        ((name_key(s.display), drug) for s, drug in owned),
        ((key, drug) for s, drug in owned for key in s.official),
        ((key, drug) for s, drug in owned for key in s.synonyms),
    )
    names = {key.replace(" hydrochloride", " hcl"): drug for key, drug in names.items()} | names
    ingredients = defaultdict(set)
    for substance, drug in owned:
        for brand in substance.combinations:
            ingredients[brand].add(drug)
    brands = _sole_owners(
        (
            (brand, _product([names.get(name) for name in recipe]))
            for brand, recipes in sources.read_products(wheels).items()
            for recipe in recipes
        ),
        ((brand, _product(parts)) for brand, parts in ingredients.items() if len(parts) > 1),
        ((key, drug) for s, drug in owned for key in s.brands if key not in ingredients),
    )

    entries: dict[Drug, Entry] = {}
    for key, owner in (brands | names).items():
        if owner and len(key) >= _MIN_NAME_LENGTH and "|" not in key:
            entry = entries.setdefault(owner, Entry(owner, [], []))
            (entry.names if key in names else entry.brands).append(key)
    return Lexicon.from_entries(entries.values())


class _Tables:
    """The tables that give a substance its structure and identifiers."""

    def __init__(self, wheels: Path) -> None:
        self.chembl = sources.read_chembl(wheels)
        self.pubchem, self.cids = sources.read_pubchem(wheels)
        self.drugbank = sources.read_drugbank(wheels)

    def is_drug(self, substance: Substance) -> bool:
        return bool(substance.listed_as_drug or substance.brands or substance.combinations) or any(
            key in self.chembl or key in self.drugbank for key in substance.keys
        )

    def smiles(self, substance: Substance) -> str | None:
        display = substance.keys[0]
        for table in (self.chembl, self.pubchem):
            for key in substance.keys:
                # An official name is sometimes that of a salt which the substance is sold as.
                if key in table and (key == display or "." not in _dry(table[key])):
                    return table[key]
        # This table often gives a salt or a mixture under the parent's name.
        record = self._drugbank(substance)
        return record.smiles if record and "." not in (record.smiles or "") else None

    def _drugbank(self, substance: Substance) -> DrugBankRecord | None:
        return next((self.drugbank[key] for key in substance.keys if key in self.drugbank), None)

    def drop_merged_records(self, owners: dict[str, str]) -> None:
        """Forget records that take in another drug, given the UNII that owns each name.

        Such a record has the identifier of the later entry: verapamil has dexverapamil's.
        """
        self.drugbank = {
            key: record
            for key, record in self.drugbank.items()
            if record.identifier <= _LAST_EARLY_DRUGBANK_ID
            or len({owners[name] for name in (key, *record.merged) if name in owners}) < 2
        }

    def describe(self, substance: Substance) -> Drug:
        name = _FORM.sub("", substance.display.lower())
        record = self._drugbank(substance)
        drugbank_id = record.identifier if record else None
        smiles = self.smiles(substance)
        if _NO_STRUCTURE.search(name) and name_key(name) not in self.chembl:
            smiles = None
        if smiles and "hydrate" not in name:
            smiles = _dry(smiles)
        molecule = Chem.MolFromSmiles(smiles) if smiles else None
        if molecule is None or molecule.GetNumAtoms() > _MAX_ATOMS:
            return Drug(name, unii=substance.unii, drugbank_id=drugbank_id)
        inchikey = Chem.MolToInchiKey(molecule) or None
        cid = self.cids.get(inchikey) if inchikey else None
        return Drug(name, Chem.MolToSmiles(molecule), inchikey, substance.unii, drugbank_id, cid)


def _dry(smiles: str) -> str:
    """The structure without its water of crystallisation."""
    return ".".join(part for part in smiles.split(".") if part != "O") or smiles


def _fold_salts(substances: list[Substance], tables: _Tables) -> dict[str, Substance]:
    """For each UNII, the substance that it is a salt or hydrate of, or else its own."""
    # Of the forms that share an official name, the anhydrous or else the plainest stands for it.
    ranked = sorted(substances, key=lambda s: ("ANHYDROUS" in s.display, -len(s.display), s.unii))
    by_name = {key: s for s in ranked for key in s.official}
    by_name |= {name_key(s.display): s for s in substances}

    def parent(substance: Substance) -> Substance:
        ionic = "." in (tables.smiles(substance) or "")
        name = parent_name(name_key(substance.display), by_name, ionic=ionic)
        return by_name[name] if name else substance

    # Twice, for "calcium trihydrate" and for a parent that the registry names as a salt.
    return {substance.unii: parent(parent(substance)) for substance in substances}


def _product(ingredients: Iterable[Drug | None]) -> Drug | None:
    """The one ingredient of a product, or a combination that has only a name."""
    parts = set(ingredients)
    if len(parts) == 1:
        return parts.pop()
    if None in parts:
        return None
    return Drug(" + ".join(sorted(part.name for part in parts if part)))


def _sole_owners(*ranks: Iterable[tuple[str, Drug | None]]) -> dict[str, Drug | None]:
    """Give each name to its claimant in the first rank that has one. A tie gives None."""
    owners: dict[str, Drug | None] = {}
    for rank in ranks:
        claims = defaultdict(set)
        for key, drug in rank:
            claims[key].add(drug)
        for key, drugs in claims.items():
            owners.setdefault(key, drugs.pop() if len(drugs) == 1 else None)
    return owners
