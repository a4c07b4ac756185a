"""Packs the objects that `fuzzops.check` is given, for `runners/pickled.py`."""

import base64
import io
import sys
import zlib
from typing import Any

import cloudpickle

from fuzzops.core.user_files import UserFile
from fuzzops.kernels.slots import float_parameters


def packed(value: object, main: UserFile | None) -> str:
    """What the script `main` defines is named and not copied, so that a reproducer sees it change."""
    defined = {
        id(member): name
        for name, member in (vars(sys.modules["__main__"]) if main else {}).items()
        if callable(member)
        and getattr(member, "__module__", "") == "__main__"
        and hasattr(member, "__name__")
    }
    parameters: dict[int, int] = {}

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, member: Any) -> Any:
            """A module's parameters are inputs, so their values are left behind."""
            if id(member) in held:
                number = parameters.setdefault(id(member), len(parameters))
                return number, tuple(member.shape), member.dtype, member.requires_grad
            return defined.get(id(member))

    parts = value if isinstance(value, tuple) else ()
    held = {id(parameter) for part in parts for parameter in float_parameters(part).values()}
    Packer(buffer := io.BytesIO()).dump(value)
    return base64.b85encode(zlib.compress(buffer.getvalue())).decode()
