"""The errors that vpl raises on purpose. Each message is written for the user."""


class VplError(Exception):
    """Something went wrong that the message fully explains."""

    exit_code = 1


class SetupError(VplError):
    """The work cannot start or go on: a wrong argument, a missing file, an unavailable model or device."""

    exit_code = 2
