"""Brings what a kernel or its reference returns into one list."""

import dataclasses
from collections.abc import Mapping
from typing import Any


def leaves_of(value: Any) -> list[Any]:
    """A dict's are in the order of its keys. None is no result."""
    if dataclasses.is_dataclass(value) and not isinstance(value, Mapping):
        value = vars(value)
    if isinstance(value, Mapping):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, (tuple, list)):
        return [leaf for part in value for leaf in leaves_of(part)]
    return [] if value is None else [value]


def results_of(value: Any, *written: Any) -> list[Any]:
    """The `written` inputs come last, whether they are returned or not."""
    kept = [leaf for leaf in leaves_of(value) if not any(leaf is tensor for tensor in written)]
    return kept + leaves_of(written)
