"""The exception for problems that the user can mend."""


class DdieError(ValueError):
    """A one-line message that names the cause and the remedy."""
