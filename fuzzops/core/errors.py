"""The errors that reach the user as one message, without a traceback."""

import difflib
from collections.abc import Iterable

INTERRUPTED_STATUS = 130
ENDS_BISECTION = 128
"""`git bisect run` takes any lower status for a verdict on the commit."""


class FuzzopsError(Exception):
    """The run could not do its job."""

    exit_status = 3


class UsageError(FuzzopsError):
    """Wrong usage or configuration."""

    exit_status = 2


class Unavailable(FuzzopsError):
    """A target cannot run here. The message gives the reason and the remedy."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> UsageError:
    """The error for a name that is not among `choices`, with the nearest match."""
    known = sorted(choices)
    nearest = difflib.get_close_matches(str(name).lower(), known, n=1, cutoff=0.5)
    message = f"unknown {kind} {name!r}."
    if nearest:
        message += f" Did you mean {nearest[0]!r}?"
    if 0 < len(known) <= 16:
        message += f" Choose from: {', '.join(known)}."
    return UsageError(message)


def described(error: BaseException) -> str:
    """As symptoms and refusals match it."""
    return f"{type(error).__name__}: {error}"
