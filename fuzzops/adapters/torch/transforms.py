"""PyTorch: `torch.func`, and fake and meta tensors."""

from fuzzops.adapters.calls import probed_by
from fuzzops.adapters.exemptions import Refusal
from fuzzops.adapters.family import Family
from fuzzops.adapters.transforms import Description, Metadata, Transforms
from fuzzops.core.probes import FORWARD_AD, METADATA, SECOND_DERIVATIVE, VMAP

_LIMITATIONS = "https://pytorch.org/docs/stable/func.ux_limitations"
_DEPEND_ON_VALUES = """allclose equal argwhere masked_select unique unique_consecutive bincount
    repeat_interleave getitem setitem index_put gather_nd lstsq one_hot"""

FAMILY = Family(
    runners=(
        "fuzzops.runners.torch_autograd",
        "fuzzops.runners.torch_metadata",
    ),
    exemptions=(
        Refusal(
            "^NotImplementedError: Trying to use forward AD with",
            "the operator has no formula for forward AD",
            when=probed_by(FORWARD_AD, SECOND_DERIVATIVE),
            source="torch.func.jacfwd: forward mode does not cover every operator",
        ),
        Refusal(
            r"derivative for '?[\w:]+_backward\w*'? is not implemented",
            "the operator's backward has no derivative",
            when=probed_by(SECOND_DERIVATIVE),
            source="the guide at the head of torch's derivatives.yaml: a derivative may be declared as not "
            "implemented",
        ),
        Refusal(
            "can output dynamic shape|Attempted to vmap over `mask`|isn't supported yet"
            "|Batching rule not implemented|calling .item\\(\\)"
            "|can support dynamic shape|explicit positive num_classes",
            "vmap takes no call whose shape or Python result depends on values",
            _DEPEND_ON_VALUES,
            probed_by(VMAP),
            source=_LIMITATIONS,
        ),
        Refusal(
            r"^RuntimeError: vmap: (\S+_|inplace arithmetic)\(self, \*extra_args\) is not possible",
            "vmap cannot write a batch into a tensor that is not batched",
            "setitem embedding embedding_bag",
            probed_by(VMAP),
            source=_LIMITATIONS,
        ),
        Refusal(
            "We could not generate a fallback|does not yet have a batching rule",
            "the operator has no batching rule",
            "as_strided_scatter column_stack histogramdd gru lstm lstm_cell rnn_relu rnn_tanh",
            probed_by(VMAP),
            source="https://pytorch.org/docs/stable/func.html: the transforms do not cover every operator",
        ),
        Refusal(
            "^(DataDependentOutput|DynamicOutputShape)Exception|cannot be called on meta tensors"
            "|^NotImplementedError: .*(Meta tensors|data-independent)|without output_size",
            "a tensor without values cannot give a shape or a number that depends on them",
            _DEPEND_ON_VALUES,
            probed_by(METADATA),
            source="https://pytorch.org/docs/stable/meta.html",
        ),
    ),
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
    ),
)
