"""Shortcuts: functions that draw what a strategy draws, without Hypothesis' record of each choice.

That record is what Hypothesis shrinks with, and most of what a draw costs. A run shrinks the concrete
case instead, so it takes a strategy's shortcut where there is one, and leaves the others to Hypothesis.
"""

from collections.abc import Callable
from random import Random
from typing import Any, TypeVar

S = TypeVar("S")

_ATTRIBUTE = "_fuzzops_shortcut"


class Drawer:
    """What a composite strategy is given as `draw`."""

    def __init__(self, random: Random, slowly: Callable[[Any], Any]) -> None:
        self.random, self._slowly = random, slowly

    def __call__(self, strategy: Any) -> Any:
        shortcut = strategy.__dict__.get(_ATTRIBUTE)
        return shortcut(self) if shortcut else self._slowly(strategy)


def with_shortcut(strategy: S, shortcut: Callable[[Drawer], Any]) -> S:
    setattr(strategy, _ATTRIBUTE, shortcut)
    return strategy
