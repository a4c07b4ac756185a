"""The stack of a fault, and its first telling frame.

Findings with the same frame are taken for one bug, so in doubt there is none.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import fuzzops
from fuzzops.adapters import registry
from fuzzops.adapters.generic_frames import GenericFrames
from fuzzops.adapters.program import NAME
from fuzzops.checks import symptoms
from fuzzops.core.outcome import Fault
from fuzzops.core.stack import MOST_FRAMES, Address, PythonFrame, Stack
from fuzzops.frames import cxx_names
from fuzzops.frames.symbols import symbol_at

_LONGEST_FRAME = 200
"""Characters. A name without its template arguments is far shorter."""
_OWN_FOLDER = f"{Path(fuzzops.__file__).parent}/"
_NOT_A_FILE = re.compile(rf"<|{NAME}_\w+\.py$")
"""An adapter's template, a frozen module, or the program that fuzzops wrote for a mode."""
_STANDARD_LIBRARY = re.compile(r".*/lib(64)?/python3\.\d+t?/(?!(site|dist)-packages/)")
_INSTALLED = re.compile(r".*/(site|dist)-packages/")
_OF_GRADIENTS = re.compile(r"grad|backward", re.I)
_TRANSFERS = ("download", "with_storage", "against_guard_page", "deliver")
"""The worker's functions that move tensors in and out, before and after the call."""

_INTERPRETER = re.compile(r"(lib)?python[\d.]*t?(\.so|$)")
_FOREIGN_CALLS = re.compile(r"libffi|_ctypes|_cffi_backend")
_RUNTIME = re.compile(
    r"(libc|libm|libmvec|libpthread|libdl|libstdc\+\+|libc\+\+(abi)?|libgcc_s|lib[gi]?omp5?|libtbb|ld-linux)[-.]"
)
_BLAS = re.compile(r"lib(scipy_)?(openblas|mkl|blas|lapack|dnnl|mkldnn|cublas|cudnn|cuda)")
"""A death in one of these comes of what its caller has passed."""
_FUNCTIONS = (
    r"(std|__gnu_cxx|__cxxabiv1|Eigen|pybind11|nanobind|absl|fmt|google|dnnl|tbb)::|.*::\w*LogMessage",
    r"__cxa_|_Unwind_|__clang_call_terminate|__u?(div|mod)ti3|_?_?mem(cpy|move|set)|Sleef_",
    r"execute_native_thread_routine|mkl_|cblas_|[sdcz](gemm|gemv|copy|axpy)",
)
_ALLOCATORS = (
    r"(__libc_|_int_|tc_|je_|mi_)?(malloc|calloc|realloc|c?free|(posix_)?memalign|aligned_alloc)$",
    r"malloc_|operator (new|delete)|__stack_chk_fail|_Py(Object|Mem)_(Malloc|Free|Realloc)",
    # A failed check aborts in the destructor of its message.
    r".*::~(?!\w*Log)|.*_dealloc$|_Py_Dealloc|gc_collect|_?PyGC_|std::_Sp_counted",
)


class NativeFrame(NamedTuple):
    library: str
    """Its base name."""
    offset: int
    function: cxx_names.Function

    def __str__(self) -> str:
        if self.function.name:
            return f"{self.function.name} ({self.library})"
        return f"{self.library}+{self.offset:#x}" if self.library else "code compiled at run time"


def _matches(patterns: Iterable[str], name: str) -> bool:
    return any(re.match(pattern, name) for pattern in patterns)


def _native_frame(address: Address) -> NativeFrame:
    library = Path(address.library).name.removesuffix(" (deleted)")
    return NativeFrame(library, address.offset, cxx_names.from_symbol(symbol_at(address)))


def _within_call(frames: Sequence[NativeFrame]) -> list[NativeFrame]:
    """Those below the innermost frame of the interpreter."""
    return list(takewhile(lambda frame: not _INTERPRETER.match(frame.library), frames))


def shows_earlier_damage(frames: Sequence[NativeFrame], generic: GenericFrames) -> bool:
    """Whether the death is in an allocator, a destructor or the interpreter, which only met the damage."""
    below = _within_call(frames)
    above = takewhile(lambda frame: not frame.function.name.startswith("_PyEval_"), frames[len(below) :])
    call = [*below, *above]
    if any(_matches((*_ALLOCATORS, *generic.allocators), frame.function.name) for frame in call):
        return True
    return not below and not any(_FOREIGN_CALLS.match(frame.library) for frame in call)


def telling_native(frames: Sequence[NativeFrame], generic: GenericFrames) -> str:
    candidates = [
        frame
        for frame in _within_call(frames)
        if frame.library
        and not any(pattern.match(frame.library) for pattern in (_RUNTIME, _FOREIGN_CALLS, _BLAS))
        and not _matches(generic.libraries, frame.library)
    ]
    with_symbols = {frame.library for frame in candidates if frame.function.name}
    for library, offset, (name, takes_callable) in candidates:
        # Amid functions with names, one without is as likely to be a shared helper as a kernel.
        if library not in with_symbols:
            return f"{library}+{offset:#x}"
        for build in generic.builds:
            name = re.sub(build, "", name)
        if name and not takes_callable and not _matches((*_FUNCTIONS, *generic.functions), name):
            return name
    return ""


def _short_path(path: str) -> str:
    """From its package on."""
    if installed := _INSTALLED.match(path):
        return path[installed.end() :]
    file = Path(path)
    root = next((folder for folder in file.parents if not (folder / "__init__.py").exists()), file.parent)
    return str(file.relative_to(root))


def _foreign(frames: Iterable[PythonFrame]) -> list[PythonFrame]:
    """Those of the framework and the user's kernel, with short paths."""
    return [
        frame._replace(path=_short_path(frame.path))
        for frame in frames
        if not frame.path.startswith(_OWN_FOLDER)
        and not (_NOT_A_FILE.match(frame.path) or _STANDARD_LIBRARY.match(frame.path))
    ]


def _is_in_fuzzops(frames: Sequence[PythonFrame]) -> bool:
    """Rather than in the call. A runner makes the call for a mode."""
    own = [
        frame
        for frame in frames
        if frame.path.startswith(_OWN_FOLDER) and not frame.path.startswith(f"{_OWN_FOLDER}runners/")
    ]
    return bool(own) and (own[0] == frames[0] or any(frame.function in _TRANSFERS for frame in own))


def _line(frame: PythonFrame) -> str:
    return f"{frame.path}:{frame.line} in {frame.function}"


def _telling_python(frames: Sequence[PythonFrame], generic: GenericFrames) -> str:
    return next((_line(frame) for frame in frames if not _matches(generic.sources, frame.path)), "")


def _frame_of_death(fault: Fault, frames: Sequence[NativeFrame], python: str, generic: GenericFrames) -> str:
    if symptoms.is_heap_damage(fault) or shows_earlier_damage(frames, generic):
        return ""
    frame = telling_native(frames, generic) or python
    # A function may have several checks that abort.
    return f"{frame} {symptoms.of_fault(fault)}" if frame and symptoms.last_words(fault) else frame


def _frame_of_exception(fault: Fault, location: str, python: str, generic: GenericFrames) -> str:
    # Many gradients call one forward kernel, whose check is then right and does not say who is wrong.
    has_unknown_caller = fault.stage == "backward" and not _OF_GRADIENTS.search(location)
    if location and not has_unknown_caller and not _matches(generic.sources, location):
        return location
    # One line of Python may call a kernel that has many ways to fail.
    return f"{python} {symptoms.of_fault(fault)}" if python else ""


def _bounded(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line[:_LONGEST_FRAME] for line in lines)[:MOST_FRAMES]


def stack_of(fault: Fault) -> Stack | None:
    """For a death or an exception, on the machine where it happened. None if nothing was recorded."""
    if not (raw := fault.raw_stack):
        return None
    generic, python = registry.adapter(raw.framework).generic_frames, _foreign(raw.python)
    in_python, is_ours = _telling_python(python, generic), _is_in_fuzzops(raw.python)
    if fault.kind == "death":
        frames = [_native_frame(address) for address in raw.native]
        within_call = _within_call(frames)
        native = [str(frame) for frame in within_call or frames[:1]]
        if frames and len(within_call) == len(frames):
            # A thread of the framework has died, and Python may have gone on to anywhere.
            in_python, is_ours = "", False
        frame = _frame_of_death(fault, frames, in_python, generic)
    else:
        found = re.search(generic.location, fault.text)
        location = f"{found['file']}:{found['line']}" if found else ""
        native = [location] if location else []
        frame = _frame_of_exception(fault, location, in_python, generic)
    if not native and not python:
        return None
    return Stack(_bounded(native), _bounded(map(_line, python)), "" if is_ours else frame)
