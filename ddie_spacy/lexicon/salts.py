"""Which names are salts or hydrates of another drug."""

from collections.abc import Container

_SALTS = frozenset(
    """hydrochloride dihydrochloride monohydrochloride trihydrochloride hydrobromide hcl sodium
    disodium monosodium trisodium potassium dipotassium calcium magnesium mesylate dimesylate
    besylate tosylate ditosylate maleate dimaleate malate tartrate bitartrate hemitartrate citrate
    bisulfate hyclate pamoate napsylate edisylate camsylate esylate meglumine dimeglumine
    tromethamine olamine erbumine oxalate xinafoate anhydrous hydrate monohydrate dihydrate
    trihydrate tetrahydrate pentahydrate hemihydrate sesquihydrate hemifumarate""".split()
)
# These acids also form esters, and these halogens covalent bonds: only the structure tells.
_SALTS_IF_IONIC = frozenset(
    """acetate diacetate sulfate phosphate diphosphate succinate fumarate nitrate lactate benzoate
    gluconate stearate chloride bromide iodide""".split()
)
# In a salt of these, the partner matters: lithium carbonate is not the metal.
_NEVER_PARENTS = frozenset(
    """aluminum ammonium barium bismuth calcium chromium cobalt copper ferric ferrous gallium gold
    hydrogen iron lithium magnesium manganese potassium selenium silver sodium strontium
    zinc""".split()
)


def parent_name(key: str, known: Container[str], *, ionic: bool) -> str | None:
    """The shortest known name that is left when salt words are taken off the end of `key`.

    `ionic` says that the substance's structure has several fragments.
    """
    words = key.replace(", unspecified form", "anhydrous").split()
    parent = None
    while len(words) > 1 and (words[-1] in _SALTS or (ionic and words[-1] in _SALTS_IF_IONIC)):
        words.pop()
        name = " ".join(words)
        if name in known and name not in _NEVER_PARENTS:
            parent = name
    return parent
