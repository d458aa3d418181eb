import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.text.sentences import sentence_starts


@pytest.mark.parametrize(
    "marked",
    [
        "All received CsA. |Rifampin came next.",
        "It was given p.o. b.i.d. for a week. |Then it stopped.",
        "It was given i.v. |Digoxin came next.",
        "Aspirin vs. Plavix was tested (e.g. Smith et al. 2004, Fig. 2).",
        "H. pylori needs vitamin K. |The end.",
        "Avoid St. John's wort. |AVOID ST. JOHN'S WORT.",
        "It took 20 ms. |Dr. Who disagreed.",
        "Levels rose 2.5-fold. |beta-Blockers did not. |5-FU did.",
        'He said "stop." |Did it? |Yes!',
        "Levels rose.[1,2] |They fell.¹² |Then they rose.",
        "1. First item is here. |2. Second item is here.",
        "Digoxin\n\n|levels rose",
        "Digoxin\r\n \r\n|Levels rose",
        "Drug Interactions\n|Rifampin lowers levels.",
        "Rifampin reduces\nCoumadin levels in the\r\nplasma.",
        "Avoid use with:\n- Aspirin\n- Ibuprofen\nNaproxen",
        "Findings\n|• Rifampin lowers all digoxin levels\n|• Quinidine raises them in most men",
    ],
)
def test_boundaries(marked):
    parts = marked.split("|")
    expected = [len("".join(parts[:n])) for n in range(1, len(parts))]
    assert list(sentence_starts("".join(parts))) == expected


@given(
    st.lists(st.sampled_from([*".?!()\n\r \t\f•-1", "The", "i.v", "word", "K", "\x1c"])).map(
        "".join
    )
)
def test_starts_ascend_and_fall_on_visible_characters(text):
    starts = list(sentence_starts(text))
    assert starts == sorted(set(starts))
    assert all(text[:start].strip() and not text[start].isspace() for start in starts)
