"""The frames of torch that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"c10::|torch::|THP",
        r"at::(TensorIterator|Tensor::|TensorBase::|parallel_for|_ops::|wrapper_|(internal|detail|impl|vec)::)",
        r"at::native::(DispatchStub|cpublas::|VectorizedLoop|(basic|vectorized)_loop|cpu_(serial_)?kernel)",
        r"at::native::(copy_|direct_copy|fill_|clone|contiguous|empty|zero_|_?to(_copy)?$|resize_)",
        r"at::(meta::|cpu::)?structured_\w+::set_output",
    ),
    allocators=(r"c10::(alloc_cpu|free_cpu|\w*Allocator::|.*::(reset_|release_resources))|THP\w+_clear",),
    # Inductor names a library by a hash of its source, and calls each function in it `kernel`.
    libraries=(r"c[a-z0-9]{40,}\.",),
    sources=(
        r"torch/(_ops|_tensor|__init__|overrides|_jit_internal|_compile|nn/modules/module)\.py",
        r"torch/(autograd|utils|_library|_subclasses|_prims_common|fx)/",
        r"torch/_dynamo/(eval_frame|exc|utils)\.py|torch/_inductor/(utils|output_code)\.py|c[a-z0-9]{40,}\.",
        r"c10/|aten/src/ATen/(core/|TensorIterator|TensorUtils|native/DispatchStub)",
        # One assertion there reports what LAPACK says of any op.
        r"aten/src/ATen/native/BatchLinearAlgebra\.cpp",
    ),
    builds=(r"\b(DEFAULT|AVX2|AVX512|SVE\d*|VSX|ZVECTOR)::",),
    location=r'ASSERT FAILED at "?\S*?(?P<file>(?:aten/src|c10|torch/csrc)/[^\s":]+)"?:(?P<line>\d+)',
)

FAMILY = Family(generic_frames=_GENERIC)
