"""The one error that users are meant to see."""


class YeoronError(Exception):
    """A mistake in the input or the options. Its message names the file, the cause and the fix."""
