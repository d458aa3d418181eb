"""Drug-drug interaction extraction for spaCy: the code behind the en_ddie pipeline."""
