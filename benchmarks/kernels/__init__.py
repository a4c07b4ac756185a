"""Replacements for torch's CPU kernels: planted bugs, and correct kernels that round differently."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from kernels import second, spanning
from kernels.bugs import BUGS
from kernels.bugs.bug import declared_in
from kernels.correct import IMPLEMENTATIONS, METHODS
from kernels.dispatch import Kernel, Stock, replace, restore

SPANNING = declared_in(spanning)
ALL_BUGS = BUGS | SPANNING | declared_in(second)


def _around(outer: Kernel, inner: Kernel, stock: Stock, *args: Any, **options: Any) -> Any:
    return outer(partial(inner, stock), *args, **options)


def install(names: str) -> None:
    """`names` are those of bugs or methods, with spaces between them. A later bug wraps an earlier one."""
    planted: dict[str, Kernel] = {}
    for name in names.split():
        if name in METHODS:
            for implementation in IMPLEMENTATIONS:
                replace(implementation.operator, partial(implementation.kernel, METHODS[name]))
            continue
        bug = ALL_BUGS[name]
        for operator in bug.operators:
            inner = planted.get(operator)
            planted[operator] = partial(_around, bug.kernel, inner) if inner else bug.kernel
    for operator, kernel in planted.items():
        replace(operator, kernel)


def follow(path: str) -> None:
    """Install the bugs that a file names, now and in each fork, so that one server can serve them all."""

    def switch() -> None:
        restore()
        install(" ".join(name for name in Path(path).read_text().split() if name in ALL_BUGS))

    switch()
    os.register_at_fork(after_in_child=switch)
