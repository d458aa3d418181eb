"""The commands of `ddie`, one to a file."""
