"""Grids of training runs: reading them, running them, and their tables and plots."""
