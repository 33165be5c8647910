"""The exception for expected failures."""


class UserError(Exception):
    """Something that the user can fix. The message names the cause and, where known, the remedy."""
