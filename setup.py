"""Which files ship: the code, and the trained pipeline as package data."""

from setuptools import find_packages, setup

setup(
    packages=find_packages(include=["ddie_spacy", "ddie_spacy.*", "en_ddie"]),
    package_data={"en_ddie": ["*", "ddi_*/*", "vocab/*"], "ddie_spacy": ["py.typed"]},
    include_package_data=False,
)
