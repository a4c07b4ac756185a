"""ONNX Runtime: sessions with and without graph optimisations."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.mode import WITHOUT, Mode, Option
from fuzzops.adapters.onnxruntime._scripts import SessionScript

_LEVELS = {
    "ORT_ENABLE_BASIC": """EliminateIdentity EliminateSlice UnsqueezeElimination EliminateDropout
        ExpandElimination CastElimination PreShapeNodeElimination NoopElimination DivMulFusion FuseReluClip
        GemmSumFusion GemmTransposeFusion NotWhereFusion ConvAddFusion ConvMulFusion ConvBNFusion Pad_Fusion
        MatMul_BatchNormalization_Fusion ConstantSharing CommonSubexpressionElimination ConstantFolding
        MatMulAddFusion ReshapeFusion SliceConcatToSpaceToDepthFusion GeluFusionL1 LayerNormFusionL1
        TransposeOptimizer""",
    "ORT_ENABLE_EXTENDED": """TransposeOptimizer_CPUExecutionProvider GemmActivationFusion
        ConvActivationFusion GeluFusionL2 LayerNormFusionL2 SimplifiedLayerNormFusion AttentionFusion
        EmbedLayerNormFusion GatherSliceToSplitFusion GatherToSliceFusion MatmulTransposeFusion BiasGeluFusion
        SkipLayerNormFusion BiasSkipLayerNormFusion FastGeluFusion QuickGeluFusion SwiGluFusion
        BiasSoftmaxFusion MatMulScaleFusion MatMulActivationFusion""",
    "ORT_ENABLE_ALL": "NchwcTransformer NhwcTransformer ConvAddActivationFusion",
}
"""The optimisers that each level adds, in their order, but for those of quantised models."""

PASSES = tuple(name for level, optimisers in _LEVELS.items() for name in (level, *optimisers.split()))
"""A level stands before its optimisers. So it is named as guilty only for what none of them does."""

# Leaving out a level leaves out all that follows it.
_END = f"min([{PASSES}.index(name) for name in without if name in {tuple(_LEVELS)}] + [{len(PASSES)}])"
_LEVEL = " else ".join(
    f"{below!r} if {level!r} in without"
    for below, level in zip(("ORT_DISABLE_ALL", *_LEVELS), _LEVELS, strict=False)
)
_DISABLED = f"[name for name in {PASSES}[:{_END}] if name in without]"
_TRACED = "program, inputs, stored, dynamic, opset, blanks, device"

_FORMS = (
    # Kernels and fusions are registered for ranges of opsets. Before 22, ceil_mode means something else.
    Option("opset", (22, 22, 23, 28)),
    # An optional last input may be left out, or given with an empty name.
    Option("blanks", (False, False, False, True)),
)


class _OptimisedScript(SessionScript):
    level = f"{_LEVEL} else 'ORT_ENABLE_ALL'"
    disabled = _DISABLED


FAMILY = Family(
    modes={
        "eager": Mode(
            build=f"traced({_TRACED})", script=SessionScript, options=_FORMS, dynamic=True, stores=True
        ),
        "optimised": Mode(
            build=f"traced({_TRACED}, optimising({_OptimisedScript.level}, {_DISABLED}))",
            script=_OptimisedScript,
            options=(*_FORMS, Option(WITHOUT, PASSES[1:], several=True)),
            passes=f"[name for name in {PASSES}[:{_END}] if name not in without]",
            dynamic=True,
            stores=True,
        ),
    }
)
