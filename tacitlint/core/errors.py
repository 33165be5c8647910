"""The one expected failure."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause and, where known, the remedy."""
