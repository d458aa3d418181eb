"""`python -m ddie_spacy` is `ddie`."""

from ddie_spacy.cli.main import main

main()
