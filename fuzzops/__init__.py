"""A property-based fuzzer for deep-learning operators.

The public Python surface is the names here and `fuzzops.strategies`. Kernel files import this
package in any interpreter, so it loads only the standard library, and the rest when it is used.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from fuzzops.core.inputs import indices, lengths, offsets
from fuzzops.kernels.decorator import kernel, reference_of

if TYPE_CHECKING:
    from fuzzops.adapters.adapter import Adapter, Variant
    from fuzzops.adapters.exemptions import Convention, Gap, Leniency, Refusal
    from fuzzops.api.check import check
    from fuzzops.api.check_pass import check_pass
    from fuzzops.api.record import record
    from fuzzops.core.op import Axis, Op, Scalar, Selector, require

__version__ = "0.1.0"
__all__ = [
    "Adapter",
    "Axis",
    "Convention",
    "Gap",
    "Leniency",
    "Op",
    "Refusal",
    "Scalar",
    "Selector",
    "Variant",
    "check",
    "check_pass",
    "indices",
    "kernel",
    "lengths",
    "offsets",
    "record",
    "reference_of",
    "require",
]

_HOMES = {
    "check": "api.check",
    "check_pass": "api.check_pass",
    "record": "api.record",
    **dict.fromkeys(("Axis", "Op", "Scalar", "Selector", "require"), "core.op"),
    **dict.fromkeys(("Adapter", "Variant"), "adapters.adapter"),
    **dict.fromkeys(("Convention", "Gap", "Leniency", "Refusal"), "adapters.exemptions"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'fuzzops' has no attribute {name!r}")
        return getattr(import_module(f"fuzzops.{_HOMES[name]}"), name)


# `python -m` in a checkout finds this folder ahead of the installed package, and here the
# strategies lie beside it instead of inside.
_parent = os.path.dirname(os.path.dirname(__file__))
if os.path.isfile(os.path.join(_parent, "strategies", "_tensors.py")):
    __path__.append(_parent)
