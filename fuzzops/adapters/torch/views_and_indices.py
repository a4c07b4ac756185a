"""PyTorch: writes to views and by index, and lists of coordinates and of tuples."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family
from fuzzops.core.probes import OUT, VMAP

_DENSE = "x.clone(memory_format=torch.contiguous_format)"
_VIEW = "size, stride, storage_offset"
_BY_SEGMENT = "torch.tensor({}, device=device).repeat(*x.shape[:axis], 1)"
_LENGTHS = _BY_SEGMENT.format("lengths")
_OFFSETS = _BY_SEGMENT.format("[sum(lengths[:count]) for count in range(len(lengths) + 1)]")

FAMILY = Family(
    spellings={
        "slice_scatter": "torch.slice_scatter(x, src, dim, start, end, step)",
        "select_scatter": "torch.select_scatter(x, src, dim, index)",
        "as_strided": f"torch.as_strided({_DENSE}, {_VIEW})",
        "as_strided_scatter": f"torch.as_strided_scatter({_DENSE}, src, {_VIEW})",
        "index_copy": "torch.index_copy(x, dim, index, source)",
        "index_reduce": "torch.index_reduce(x, dim, index, source, reduce, include_self=include_self)",
        "put": "torch.put(x, index, source, accumulate)",
        "segment_reduce": f"torch.segment_reduce(x, reduce, lengths={_LENGTHS}, axis=axis, initial=initial)",
        "take_along_dim": "torch.take_along_dim(x, index, dim)",
        "nonzero_static": "torch.nonzero_static(x, size=size, fill_value=fill_value)",
        "unravel_index": "torch.unravel_index(x, shape)",
        **{
            op: f"torch.{op}(row, col, offset, dtype=getattr(torch, dtype), device=device)"
            for op in ("tril_indices", "triu_indices")
        },
        "combinations": "torch.combinations(x, r, with_replacement)",
        "cartesian_prod": "torch.cartesian_prod(*tensors)",
        "column_stack": "torch.column_stack(tensors)",
        "view_as_complex": "torch.view_as_complex(x)",
    },
    in_place="index_copy index_reduce put",
    out="slice_scatter index_copy index_reduce take_along_dim nonzero_static column_stack",
    variants={
        "as_strided": [
            Variant("as torch.as_strided_copy", f"torch.as_strided_copy({_DENSE}, {_VIEW})"),
            Variant(OUT, f"torch.as_strided_copy({_DENSE}, {_VIEW}, out=out)"),
        ],
        "segment_reduce": [
            Variant(
                "with offsets",
                f"torch.segment_reduce(x, reduce, offsets={_OFFSETS}, axis=axis, initial=initial)",
            )
        ],
    },
    exemptions=(
        Gap(
            "index_copy put take_along_dim",
            lambda a: a.index.dtype != "int64",
            "the index must be int64",
            source="torch.Tensor.index_copy_, torch.Tensor.put_ and torch.take_along_dim: LongTensor",
        ),
        Refusal(
            r"must have a (last dimension with stride 1|stride divisible by 2|storage_offset divisible)",
            "the two parts must lie side by side, at an even place",
            "view_as_complex",
            # An empty tensor may have any strides, and a batch may lie along any axis.
            lambda a: a.x.strides is not None or not a.x.size or probed_by(VMAP)(a),
            source="the warning in torch.view_as_complex",
        ),
    ),
)
