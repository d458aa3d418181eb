"""From sentences and molecules to the arrays that the networks read."""
