"""The frames of JAX that name no bug."""

from fuzzops.adapters.family import Family
from fuzzops.adapters.generic_frames import GenericFrames

_GENERIC = GenericFrames(
    functions=(
        r"(tsl|llvm|mlir|jax)::",
        r"xla::(Shape|Layout|Literal|HloInstruction|HloPass|PjRt|Py|ifrt::|ffi::|cpu::\w*(Thunk|Kernel|Executable))",
    ),
    sources=(
        r"jax/_src/(api|core|pjit|dispatch|compiler|traceback_util|profiler|util|interpreters/\w+)\.py",
    ),
)

FAMILY = Family(generic_frames=_GENERIC)
