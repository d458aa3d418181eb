"""Input files, read as a stream of passages."""
