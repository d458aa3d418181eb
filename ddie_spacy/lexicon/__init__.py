"""The offline table of drug names, structures and identifiers."""
