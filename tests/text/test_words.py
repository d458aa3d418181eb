from hypothesis import given
from hypothesis import strategies as st

from ddie_spacy.text.words import WORD, name_key


def test_spellings_of_one_name_share_a_key():
    spellings = ["co-Fluampicil", "CO ﬂuampicil®", "co‑flu\u00adampicil", "co\nfluampicil™"]
    assert {name_key(name) for name in spellings} == {"co fluampicil"}


def test_a_citation_mark_is_not_part_of_a_word():
    assert WORD.findall("warfarin² B₁₂") == ["warfarin", "²", "B₁₂"]


@given(st.text())
def test_no_letter_or_digit_is_lost(text):
    kept = "".join(WORD.findall(text))
    assert [c for c in kept if c.isalnum()] == [c for c in text if c.isalnum()]
