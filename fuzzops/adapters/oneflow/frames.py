"""The frames of OneFlow that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"oneflow::(vm|ep|details?|private_details|user_op)::",
        r"oneflow::(Maybe|Optional|Error|Throw|\w*Shape|Stride|NdIndexOffset|Symbol|Singleton|\w*Thread|Auto\w*Mem)",
        r"oneflow::one::(StatefulOpKernel|\w*Interpret|OpInterp|\w*Tensor(Impl|InferCache)?::|UserOpExpr|PyTensor)",
        r"oneflow::one::(\w*Autograd|FunctionNode|GraphTask|functional::(detail::|Python|PackedFunctor))",
        r"oneflow::(Kernel|UserKernel|\w*Actor)::",
    ),
    allocators=(r"oneflow::vm::\w*Allocator",),
    libraries=(r"libglog",),
    sources=(r"oneflow/(framework|autograd|nn/graph)/",),
)

FAMILY = Family(generic_frames=_GENERIC)
