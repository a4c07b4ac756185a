"""PyTorch: the scattering family."""

from fuzzops.adapters.adapter import Variant
from fuzzops.adapters.calls import tensors_of
from fuzzops.adapters.exemptions import Gap, Refusal
from fuzzops.adapters.family import Family

FAMILY = Family(
    spellings={
        "scatter": "torch.scatter(x, dim, index, src)",
        "scatter_add": "torch.scatter_add(x, dim, index, src)",
        "scatter_reduce": "torch.scatter_reduce(x, dim, index, src, reduce, include_self=include_self)",
        "index_add": "torch.index_add(x, dim, index, source, alpha=alpha)",
        "index_fill": "torch.index_fill(x, dim, index, value)",
        "scatter_nd_add": "x.index_put(index.unbind(-1), updates, accumulate=True)",
    },
    in_place="scatter scatter_add scatter_reduce index_add index_fill",
    out="scatter scatter_add scatter_reduce index_add",
    variants={
        "scatter_add": [Variant("as scatter with reduce", "torch.scatter(x, dim, index, src, reduce='add')")]
    },
    exemptions=(
        Refusal(
            r"Expected dtype int64 for index",
            "the index must be int64",
            "index_fill",
            when=lambda a: a.index.dtype != "int64",
            source="torch.Tensor.index_fill_: LongTensor",
        ),
        Gap(
            "scatter scatter_add scatter_reduce",
            lambda a: (
                any(tensor.requires_grad for tensor in tensors_of(a))
                and getattr(a.src, "shape", a.index.shape) != a.index.shape
            ),
            "backward is documented to need src and the index of one shape",
            source="torch.Tensor.scatter_, scatter_add_, scatter_reduce_",
        ),
        Gap(
            "scatter_nd_add",
            lambda a: not a.index.shape[-1],
            "there must be a coordinate",
            source="torch.Tensor.index_put_ takes tensors that index",
        ),
    ),
)
