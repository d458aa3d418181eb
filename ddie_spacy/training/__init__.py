"""Corpus conversion, sampling, scoring and export."""
