"""The frames of TensorFlow that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"(tsl|xla|llvm|mlir)::|TFE?_",
        r"tensorflow::(Tensor(Shape\w*)?|OpKernel\w*|\w*Device|KernelAndDevice\w*|\w*Executor\w*|Eager\w*)(::|$)",
        r"tensorflow::(BinaryOp|UnaryOp|Shard|ExecuteNode|\w*FunctionLibraryRuntime|functor::(Bi|U)naryFunctor)",
    ),
    allocators=(r"(tsl|tensorflow)::\w*Allocator",),
    sources=(r"tensorflow/python/(eager|framework|util|autograph)/",),
)

FAMILY = Family(generic_frames=_GENERIC)
