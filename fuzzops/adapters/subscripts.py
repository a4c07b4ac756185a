"""What adapters share about indexing: `x[key]` is Python's own, and so the same in every framework."""

from typing import Any

from fuzzops.core.tensor import Tensor

KEY = "tuple(slice(*k) if isinstance(k, tuple) else ... if isinstance(k, str) else k for k in key)"

NUMPY_RULES = "NumPy's guide to indexing: Combining advanced and basic indexing"
GETITEM = f"x[{KEY}]"


def setitem(target: str) -> str:
    """An assignment as an expression. `np.s_` lets its slices be printed as they are written."""
    return f"{target}.__setitem__(np.s_[{KEY}], value)"


def setitem_on(copy: str) -> str:
    return f"({setitem(f'(copy := {copy})')}, copy)[1]"


def steps_back(call: Any) -> bool:
    return any(isinstance(item, tuple) and (item[2] or 1) < 0 for item in call.key)


def orders_axes_otherwise(call: Any) -> bool:
    """Whether NumPy's rules put the axes of the index tensors elsewhere than torch's."""
    ranks = [getattr(item, "ndim", 0) for item in call.key if isinstance(item, (int, Tensor))]
    return any(ranks) and (not all(ranks) or (len(ranks) > 1 and "..." in call.key))


def counts_from_the_end(call: Any) -> bool:
    """Whether all that is wrong with a call's `index` along `dim` is that some of it is negative."""
    if call.probe != "invalid index":
        return False
    size, index = call.x.shape[call.dim], call.index.values
    return bool(((-size <= index) & (index < size)).all())
