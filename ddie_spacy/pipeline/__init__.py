"""The spaCy components and the Doc extensions that they fill."""
