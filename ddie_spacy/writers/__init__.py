"""Rows of results, written out as they come."""
