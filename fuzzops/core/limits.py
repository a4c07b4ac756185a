"""What a kernel or a device supports, as plain data. This loads only the standard library."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from fuzzops.core.inputs import Inputs

TF32, FAST_MATH, FLOAT32_RANGE, STRICT = "tf32", "fast-math", "float32-range", "strict"
PROFILES = (TF32, FAST_MATH, FLOAT32_RANGE, STRICT)
SIGNED_ZEROS = "signed zeros"
"""Beside the profiles, for the second look that `STRICT` takes: an exact zero passes on its sign."""
FINITE = "finite"
"""Beside the profiles: no NaN or infinity is demanded of a result."""
COMPOSED = "composed"
"""Beside the profiles, for every user's kernel: autograd may differentiate each step of its formula."""
WRITES_KEY = "*writes"
"""As `PROFILES_KEY`, for the number of inputs that a kernel writes. Their new values are its last results."""
PROFILES_KEY = "*profiles"
"""Under this key, which is no parameter's name, a target's profiles travel among its conventions."""


@dataclass(frozen=True)
class Limits:
    """The defaults leave nothing out. `fuzzops.kernel` says what each field means."""

    dtypes: tuple[str, ...] = ()
    mixed: bool = True
    """Whether the operands of one call may differ in dtype."""
    ranks: tuple[int, ...] = ()
    fixed: tuple[tuple[str, Any], ...] = ()
    last_axis: bool = False
    contiguous: bool = False
    multiples: tuple[tuple[int | None, int], ...] = ()
    """Each is an axis, or None for all of them, and what its length is a multiple of."""
    max_size: int | None = None
    finite: bool = False
    empty: bool = True
    broadcast: bool = True
    accuracy: tuple[str, ...] = ()
    sentinel: bool = True
    """Whether an index may have the value that the op skips: see `Op.sentinel`."""
    seldom_none: tuple[str, ...] = ()
    """Optional tensors that the kernel probably needs."""
    inputs: Inputs | None = None
    writes: tuple[str, ...] = ()
    clobbers: tuple[str, ...] = ()
    no_grad: tuple[str, ...] = ()
    is_interpreted: bool = False
    """Whether it runs in Triton's interpreter, which takes milliseconds for each row."""

    def factors(self, rank: int) -> list[list[int]]:
        """For each axis of a tensor of `rank`, what its length must be a multiple of."""
        return [
            [factor for named, factor in self.multiples if named in (None, axis, axis - rank)]
            for axis in range(rank)
        ]


UNLIMITED = Limits()

STEERING: ContextVar[Limits] = ContextVar("steering", default=UNLIMITED)
"""The limits that the strategies for shapes and axes keep to, as far as their own arguments allow."""
