"""Replacements for torch's CPU kernels."""

from kernels.bugs import BUGS
from kernels.dispatch import replace


def install(name: str) -> None:
    replace(BUGS[name].operator, BUGS[name].kernel)
