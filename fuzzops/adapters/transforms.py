"""How a framework transforms a function of tensors, and what it says of a result without computing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Transforms:
    """Templates of `function`, which takes the tuple `inputs` and returns a tuple. Empty if there is none."""

    jvp: str = ""
    """The results' tangents, from `tangents`."""
    nests_jvp: bool = True
    vjp: str = ""
    """The inputs' gradients as a tuple, from `upstreams`. They can be differentiated again."""
    outer_vjp: str = ""
    """The same for a `function` that uses `vjp`, if that does not nest."""
    vmap: str = ""
    """The results, stacked along the first axis. `axes` has each input's batch axis, or None."""
    compilers: Mapping[str, str] = field(default_factory=dict)
    """By mode: `function`, compiled."""
    of_kernels: "Transforms | None" = None
    """For the derivatives of a user's kernel. They raise where its backward is not recorded."""


@dataclass(frozen=True)
class Description:
    """Another account of a call's results than the target's own.

    `template` may use `program`, `inputs` and the plain data of a mode's templates. For each result it gives
    the dtype, the shape, the strides, and the position among the inputs and results of the first tensor in
    the same storage. What it does not know is None, and so may a length be.
    """

    probe: str
    template: str
    modes: Sequence[str] = ("eager",)
    measure: Literal["target", "description"] = "target"
    """Which of the two is taken to be right."""
    leaves_device: bool = False
    """Whether the inputs are moved to another device, which a call that names its device does not allow."""


@dataclass(frozen=True, kw_only=True)
class Metadata:
    descriptions: Sequence[Description] = ()
    of_results: str = ""
    """As a description, from the target's own `results` and `inputs`. Without it they have no strides."""
