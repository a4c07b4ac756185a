"""PyTorch: other names for views, splits and joins, and the forms of views that copy."""

from typing import Any

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import Condition
from fuzzops.adapters.family import Family
from fuzzops.adapters.torch.aliases import alias

_DENSE = "x.clone(memory_format=torch.contiguous_format)"


def _swaps_last_two(a: Any) -> bool:
    return a.x.ndim >= 2 and {a.dim0 % a.x.ndim, a.dim1 % a.x.ndim} == {a.x.ndim - 2, a.x.ndim - 1}


def _transposes_a_matrix(a: Any) -> bool:
    return a.x.ndim == 2 and _swaps_last_two(a)


def _flips_only(axis: int) -> Condition:
    return lambda a: a.x.ndim > axis and [dim % a.x.ndim for dim in a.dims] == [axis]


def _splits_evenly(axis: int) -> Condition:
    def holds(a: Any) -> bool:
        is_even = isinstance(a.sections, tuple) or a.x.shape[a.dim] % a.sections == 0
        return a.x.ndim >= 2 and a.dim % a.x.ndim == axis and is_even

    return holds


def _has_every_size(a: Any) -> bool:
    return -1 not in a.shape


def _is_contiguous(a: Any) -> bool:
    return a.x.strides is None


def _is_a_copy(a: Any) -> bool:
    return a.out is None


_SHAPES = {
    "assign": [
        alias("x.contiguous", "", _is_a_copy),
        alias("torch.alias_copy", "x", _is_a_copy),
        alias("torch.positive", "x", lambda a: _is_a_copy(a) and a.x.dtype != "bool"),
        alias(
            "x.item",
            "",
            lambda a: _is_a_copy(a) and a.x.size == 1,
            "torch.tensor({}, dtype=x.dtype, device=device).reshape(x.shape)",
        ),
    ],
    "reshape": [
        alias("torch.view_copy", "x, shape"),
        alias("x.reshape_as", "x.new_empty(shape)", _has_every_size),
        alias("x.view_as", "x.new_empty(shape)", lambda a: _has_every_size(a) and _is_contiguous(a)),
        Variant("as Tensor.resize_", f"{_DENSE}.resize_(shape)", _has_every_size),
        Variant("as Tensor.resize_as_", f"{_DENSE}.resize_as_(x.new_empty(shape))", _has_every_size),
    ],
    "flatten": [alias("torch.ravel", "x", lambda a: (a.start_dim, a.end_dim) == (0, -1))],
    "squeeze": [alias("torch.squeeze_copy", "x, *(() if dim is None else (dim,))")],
    "unsqueeze": [alias("torch.unsqueeze_copy", "x, dim")],
    "transpose": [
        alias("torch.transpose_copy", "x, dim0, dim1"),
        alias("torch.t", "x", _transposes_a_matrix),
        alias("torch.t_copy", "x", _transposes_a_matrix),
        Variant("as Tensor.T", "x.T", _transposes_a_matrix),
        Variant("as Tensor.H", "x.H.conj()", _transposes_a_matrix),
        Variant("as Tensor.mT", "x.mT", _swaps_last_two),
        Variant("as Tensor.mH", "x.mH.conj()", _swaps_last_two),
    ],
    "expand": [
        alias("torch.expand_copy", "x, size"),
        alias("x.expand_as", "x.new_empty(size)", lambda a: -1 not in a.size),
    ],
    "broadcast_tensors": [
        alias(
            "torch.broadcast_shapes",
            "*(one.shape for one in tensors)",
            within="tuple(tensor.expand({}) for tensor in tensors)",
        )
    ],
    "diagonal": [
        alias("torch.diagonal_copy", "x, offset, dim1, dim2"),
        alias("torch.linalg.diagonal", "x, offset=offset, dim1=dim1, dim2=dim2"),
    ],
    "flip": [alias("torch.flipud", "x", _flips_only(0)), alias("torch.fliplr", "x", _flips_only(1))],
}

_PARTS = {
    "narrow": [alias("torch.ops.aten.slice", "x, dim, start, start + length", lambda a: a.start >= 0)],
    "select": [alias("torch.select_copy", "x, dim, index")],
    "unfold": [alias("torch.unfold_copy", "x, dim, size, step")],
    "unbind": [alias("torch.unbind_copy", "x, dim")],
    "chunk": [alias("torch.unsafe_chunk", "x, chunks, dim")],
    "split": [
        alias("torch.unsafe_split", "x, size, dim", lambda a: isinstance(a.size, int)),
        alias("torch.split_with_sizes", "x, size, dim", lambda a: isinstance(a.size, tuple)),
    ],
    "tensor_split": [
        alias(f"torch.{letter}split", "x, sections", _splits_evenly(axis))
        for axis, letter in enumerate("vhd")
    ],
    "hstack": [alias("torch.atleast_1d", "tensors", within="torch.cat({}, int(tensors[0].ndim > 1))")],
    "vstack": [alias("torch.atleast_2d", "tensors", within="torch.cat({})")],
    "dstack": [alias("torch.atleast_3d", "tensors", within="torch.cat({}, 2)")],
    "cat": [
        alias(
            "torch._chunk_cat",
            "tensors, dim % tensors[0].ndim, 1",
            lambda a: all(tensor.size for tensor in a.tensors),
            "{}.reshape(*tensors[0].shape[:dim], -1, *tensors[0].shape[dim:][1:])",
        )
    ],
    "sort": [
        alias(
            "torch.msort",
            "x",
            lambda a: a.dim in (0, -a.x.ndim) and not a.descending,
            "({}, torch.argsort(x, dim=0, stable=True))",
        )
    ],
}

FAMILY = Family(variants={**_SHAPES, **_PARTS})
