"""Runs over many documents: their rows, and the summary of those."""
