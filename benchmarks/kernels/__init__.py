"""Replacements for torch's CPU kernels: planted bugs, and correct kernels that round differently."""

from functools import partial

from kernels.bugs import BUGS
from kernels.correct import IMPLEMENTATIONS, METHODS
from kernels.dispatch import replace


def install(names: str) -> None:
    """`names` are those of bugs or methods, with spaces between them."""
    for name in names.split():
        if name in METHODS:
            for implementation in IMPLEMENTATIONS:
                replace(implementation.operator, partial(implementation.kernel, METHODS[name]))
        else:
            replace(BUGS[name].operator, BUGS[name].kernel)
