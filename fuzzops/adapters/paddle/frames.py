"""The frames of Paddle that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"(common|egr|pir)::|paddle::(pybind|drr|memory|platform|small_vector|Tensor::)",
        r"phi::(DenseTensor|MetaTensor|DeviceContext|Kernel(Impl|Context|Factory)|IntArray|enforce|dtype::)",
        r"paddle::experimental::([A-Z]|detail::)",
        r"phi::(Copy|Full|Empty|memory_utils::|ContiguousKernel|CastKernel)",
        r"phi::funcs::(Eigen|C?Blas|SetConstant|set_constant|ForRange|Transpose|GetBroadcastDims)",
        r"paddle::framework::(\w*Interpreter|\w*Instruction|\w*Executor)|paddle::AnalysisPredictor",
    ),
    allocators=(r"paddle::memory::(allocation::|Alloc)",),
    sources=(
        r"paddle/(base/(data_feeder|wrapped_decorator|framework|executor|dygraph/)|utils/|jit/|autograd/)",
        r"decorator\.py|paddle/(common|utils|pir|phi/core|phi/common|phi/api|phi/backends)/",
        r"paddle/fluid/(pybind|eager|framework/new_executor)/",
        r"paddle/phi/kernels/funcs/(common_shape|elementwise_base|broadcast_function|\w+_utils?\.h|eigen/|blas/)",
    ),
    location=r"\(at \S*?(?P<file>paddle/(?!paddle/)[^\s:]+):(?P<line>\d+)\)",
)

FAMILY = Family(generic_frames=_GENERIC)
