"""Names as people type them, in a flag or in the config, made canonical."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from fuzzops.adapters import op_names, registry
from fuzzops.core import aliases, dtypes
from fuzzops.core.errors import unknown
from fuzzops.core.target import Target

_COMMA = re.compile(r",(?![^\[]*\])")
"""Outside of a glob's class."""
_LIST_FLAGS = ("--op", "--dtype", "--check", "--target", "--baseline", "--severity", "--status")
_TARGET = re.compile(r"(?P<subject>.+\.py(?:::\w+)?|[\w-]+)(:[\w:]+)?(/\w+)?(@[\w.-]+)?")


def split(texts: Iterable[str]) -> list[str]:
    """The items of lists with commas. A text without any item stays, so that it can be refused."""
    return [item for text in texts for item in [*filter(None, map(str.strip, _COMMA.split(text)))] or [text]]


def joined_lists(words: Iterable[str]) -> list[str]:
    """A command line in which the shell has cut `--check forward, gradient` at the space."""
    joined: list[str] = []
    for word in words:
        is_in_list = len(joined) > 1 and joined[-2] in _LIST_FLAGS and joined[-1].endswith(",")
        if is_in_list and not word.startswith("-"):
            joined[-1] += word
        else:
            joined.append(word)
    return joined


def split_paths(texts: Iterable[str], folder: Path = Path()) -> list[str]:
    """As `split`, but what names a file in `folder`, or a kernel or a function in one, stays whole."""
    items = []
    for text in texts:
        paths = (text, "".join(text.rpartition(".py")[:2]), text.partition("::")[0])
        exists = any(path and os.path.exists(folder / os.path.expanduser(path)) for path in paths)
        items += [text] if exists else split([text])
    return items


def one_of(kind: str, text: str, choices: Collection[str]) -> str:
    """In any letter case."""
    if text in choices:
        return text
    for choice in choices:
        if choice.lower() == text.strip().lower():
            return choice
    raise unknown(kind, text, choices)


def among(kind: str, given: Iterable[str], choices: Collection[str]) -> tuple[str, ...]:
    """The `given` names in the order of `choices`."""
    chosen = {one_of(kind, text, choices) for text in split(given)}
    return tuple(choice for choice in choices if choice in chosen)


def dtype_list(given: Iterable[str]) -> list[str]:
    """In the order in which they are given."""
    return list(dict.fromkeys(aliases.known_dtype(text, dtypes.STORED) for text in split(given)))


def dtypes_among(given: Iterable[str]) -> tuple[str, ...]:
    return among("dtype", dtype_list(given), dtypes.STORED)


def op_globs(given: Iterable[str]) -> list[str]:
    return [op_names.resolve(text) for text in split(given)]


def _mode(text: str) -> str:
    """An adapter of another package may have a mode with capitals."""
    is_exact = text.islower() or any(text in adapter.modes for adapter in registry.adapters())
    return text if is_exact else text.lower()


def target_text(text: str) -> str:
    """A file, a kernel and an environment keep their letter case."""
    if not (match := _TARGET.fullmatch(text)):
        return text
    subject, device, mode, environment = match.groups("")
    if "." not in subject and subject not in registry.declared():
        subject = aliases.framework(subject)
    device = device and f":{aliases.device(device[1:])}"
    mode = mode and f"/{_mode(mode[1:])}"
    return subject + device + mode + environment


def target(text: str) -> Target:
    return Target.parse(target_text(text))


def targets(given: Iterable[str]) -> tuple[Target, ...]:
    return tuple(dict.fromkeys(map(target, split_paths(given))))
