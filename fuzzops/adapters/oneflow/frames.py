"""The frames of OneFlow that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"oneflow::(vm|ep|details?|private_details)::|oneflow::user_op::(?!(?!OpKernel)\w+Kernel::)",
        r"oneflow::(GetInDim|InferTensorDescFn|ShiftNegativeAxis)|oneflow::one::functional::impl::(Inplaceable)?(Bi|U)nary\w*Functor",
        r"oneflow::(Maybe|Optional|Error|Throw|\w*Shape|Stride|NdIndexOffset|Symbol|Singleton|\w*Thread|Auto\w*Mem)",
        r"oneflow::one::(StatefulOpKernel|\w*Interpret|OpInterp|\w*Tensor(Impl|InferCache)?::|UserOpExpr|PyTensor)",
        r"oneflow::one::(\w*Autograd|FunctionNode|GraphTask|functional::(detail::|Python|PackedFunctor))",
        r"oneflow::(Kernel|UserKernel|\w*Actor|VirtualMachine|InstructionsBuilder|PhysicalRun|small_vector)\b",
        r"oneflow::(MathBinaryBroadcastEpKernel|\w+PrimitiveKernel|Xpu|Ndarray|NdArray)",
    ),
    allocators=(r"oneflow::vm::\w*Allocator",),
    libraries=(r"libglog",),
    sources=(r"oneflow/(framework|autograd|nn/graph)/",),
)

FAMILY = Family(generic_frames=_GENERIC)
