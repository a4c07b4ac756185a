"""What the frameworks' spellings of products have in common."""

import re
from typing import Any

from fuzzops.adapters.adapter import Variant

_TERM = "''.join('...' if label < 0 else 'abcdefghijklmnopqrstuvwxyz'[label] for label in {})"
_X, _Y, _Z, _OUTPUT = map(_TERM.format, ("x_labels", "y_labels", "z_labels", "output"))
_EQUATION = f"""{_X} + ('' if y is None else ',' + {_Y}) + ('' if z is None else ',' + {_Z})
    + ('' if output is None else '->' + {_OUTPUT})"""


def einsum(function: str) -> str:
    """The call of `function` with the equation that the labels stand for."""
    return f"""{function}({_EQUATION}, x) if y is None else {function}({_EQUATION}, x, y) if z is None
        else {function}({_EQUATION}, x, y, z)"""


def sums_an_ellipsis(call: Any) -> bool:
    terms = ((call.x, call.x_labels), (call.y, call.y_labels), (call.z, call.z_labels))
    dotted = any(tensor is not None and -1 in labels for tensor, labels in terms)
    return dotted and call.output is not None and -1 not in call.output


def _chunk(matmul: str, place: int, count: int) -> str:
    inner = "x.shape[-2 if transpose_x else -1]"
    part = f"{inner} * {place} // {count}:{inner} * {place + 1} // {count}"
    sliced = {
        "x": f"(x[..., {part}, :] if transpose_x else x[..., {part}])",
        "other": f"(other[..., {part}] if transpose_other or other.ndim == 1 else other[..., {part}, :])",
    }
    return re.sub(r"\b(x|other)\b", lambda name: sliced[name[0]], f"({matmul})")


def _in_chunks(matmul: str, count: int) -> Variant:
    return Variant(
        f"in {count} chunks",
        " + ".join(_chunk(matmul, place, count) for place in range(count)),
        lambda a: a.x.shape[-2 if a.transpose_x else -1] >= count,
    )


def in_chunks(matmul: str) -> list[Variant]:
    """The spelling `matmul`, split along the inner dimension into partial products that are added.

    Up to four fit the bound even in a half type: storing them costs half an eps of the terms' size in
    all, each addition another half, and the bound allows two.
    """
    return [_in_chunks(matmul, count) for count in (2, 3, 4)]
