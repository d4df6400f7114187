"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Nothing was done. The message, in the user's language, says where, why and what to do."""
