"""A picture of where a result is wrong, small enough to be stored with its finding."""

import numpy as np

from fuzzops.checks.verdict import Failure, Mismatch
from fuzzops.core.dtypes import Array
from fuzzops.core.finding import UNBOUNDED, Picture
from fuzzops.execute.differences import distances

# What fits in a terminal beside the rest of a finding.
_ROWS, _COLUMNS = 16, 48
# Rounding to two digits must not move a wrong cell across the bound.
_LEAST_WRONG = 1.1
# A smaller share of the bound is stored as zero, which keeps the entry short.
_LEAST_SHOWN = 0.01


def _subject(failure: Failure, cause: Mismatch) -> str:
    if cause.aspect == "gaps":
        return "the storage around the view"
    if cause.aspect == "canaries":
        return "the canaries"
    if isinstance(cause.slot, int):
        return f"result {cause.slot}" if cause.slot else "the result"
    return f"the input {cause.slot}" if cause.is_input else f"the gradient of {cause.slot}"


def _pooled(ratios: Array, axis: int, most: int) -> Array:
    length = ratios.shape[axis]
    return np.maximum.reduceat(ratios, np.arange(min(length, most)) * length // min(length, most), axis)


@np.errstate(all="ignore")
def picture_of(failure: Failure) -> Picture | None:
    """None unless it is values that are wrong."""
    cause = failure.cause
    if not isinstance(cause, Mismatch) or cause.wrong is None:
        return None
    errors, wrong = distances(cause.expected, cause.actual), cause.wrong
    ratios = np.nan_to_num(
        errors / (0 if cause.expected.error is None else cause.expected.error), nan=UNBOUNDED
    )
    ratios = np.where(wrong, np.clip(ratios, _LEAST_WRONG, UNBOUNDED), np.where(ratios <= 1, ratios, 0))
    grid = _pooled(_pooled(ratios.reshape(-1, (wrong.shape or (1,))[-1]), 0, _ROWS), 1, _COLUMNS)
    cells = tuple(
        float(f"{share:.2g}") if share >= _LEAST_SHOWN else 0 for share in grid.reshape(-1).tolist()
    )
    return Picture(_subject(failure, cause), wrong.shape, grid.shape[1], cells, int(wrong.sum()))
