"""Makes some axes of a program dynamic, and gives each of its fills another length for them."""

from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from fuzzops.core.compile_options import Dimension
from fuzzops.core.edit import axis_groups
from fuzzops.generate.program_forms import Structure
from fuzzops.reference.expectation import is_valid

# The groups of axes that are tried for a dynamic one, since the calls fix the lengths of most.
_GROUPS_TRIED = 8
# Of the axes whose length is fixed, those that are declared dynamic all the same, as users do.
_FIXED_AXIS_SHARE = 0.05


def _series(length: int, fills: int) -> list[int]:
    """The length of a dynamic axis in each fill. There is one of each kind, even if `fills` are too few."""
    usual = length, length + 1, 2 * length + 3, max(length // 2, 2)
    last = 1, 0
    return [*islice(cycle(usual), max(fills - len(last), len(usual))), *last]


def with_dynamic_axes(cases: Structure, rng: np.random.Generator) -> Structure:
    """With a series of lengths for some axes. At times the calls allow only the one that they have."""
    first = cases[0]
    groups = [
        (length, axes)
        for length, axes in axis_groups(first, lambda length: length > 1)
        if not any(name in first.compile_options.stored for name, _ in axes)
    ]
    for place in rng.permutation(len(groups))[:_GROUPS_TRIED].tolist():
        length, axes = groups[place]
        options = replace(first.compile_options, dynamic=(Dimension(axes, length),))
        lengths = _series(length, len(cases))
        fills = [replace(case, compile_options=options) for case in islice(cycle(cases), len(lengths))]
        if is_valid(fills[1].with_lengths([length + 1])) or rng.random() < _FIXED_AXIS_SHARE:
            if not is_valid(own := fills[0].with_lengths([length])):
                return cases
            resized = (case.with_lengths([new]) for case, new in zip(fills, lengths, strict=True))
            return [case if is_valid(case) else replace(own) for case in resized]
    return cases
