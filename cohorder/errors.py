"""The errors that cohorder raises on purpose."""

from collections.abc import Collection


class CohorderError(Exception):
    """Bad input or a missing resource. The message names the cause and the remedy."""


class OptionError(CohorderError):
    """An option's value is impossible, whatever the input."""


class ResourceError(CohorderError):
    """A model or a device is missing or damaged, whatever the input."""


def require_choice(what: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")
