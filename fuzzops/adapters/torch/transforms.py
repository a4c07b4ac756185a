"""PyTorch: `torch.func`, and fake and meta tensors."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms

FAMILY = Family(
    transforms=Transforms(
        jvp="torch.func.jvp(function, inputs, tangents)[1]",
        vjp="torch.func.vjp(function, *inputs)[1](upstreams)",
        vmap="torch.func.vmap(function, axes)(*inputs)",
        compilers={"compile": "torch.compile(function, fullgraph=True)"},
        of_kernels=Transforms(
            jvp="dual_jvp(function, inputs, tangents)",
            nests_jvp=False,
            vjp="differentiable_vjp(function, inputs, upstreams)",
            outer_vjp="backward_vjp(function, inputs, upstreams)",
        ),
        runners=("fuzzops.runners.torch_autograd",),
    ),
    metadata=Metadata(
        descriptions=(
            Description("metadata on fake tensors", "fake_metadata(program, inputs)"),
            Description("metadata on meta tensors", "meta_metadata(program, inputs)", leaves_device=True),
            Description(
                "metadata than in eager mode",
                "metadata_of(program(*inputs), inputs)",
                ("compile", "export"),
                measure="description",
            ),
        ),
        of_results="metadata_of(results, inputs)",
        runners=("fuzzops.runners.torch_metadata",),
    ),
)
