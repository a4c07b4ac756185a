"""Builds all C++ kernels of a pack as one library, since most of a small kernel's time is its headers.

The kernels and the compiler's flags are Inductor's own. A failure is confirmed and reproduced without this.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any
from unittest.mock import patch

import torch
from torch._inductor.async_compile import AsyncCompile
from torch._inductor.codecache import CppCodeCache, CppPythonBindingsCodeCache

_NUMBERS = {"float": ctypes.c_float, "double": ctypes.c_double}
# Each member of a pack may have it compiled again for its own lengths, but only once for each fill.
_MOST_COMPILATIONS = 32


class _Cache(CppPythonBindingsCodeCache):
    """It has the flags and the precompiled header of a lone kernel, and loads a plain library."""

    _load_library_inner = staticmethod(CppCodeCache._load_library_inner)


class _Library:
    def __init__(self) -> None:
        self.sources: list[str] = []

    @cached_property
    def built(self) -> Any:
        return _Cache.load("\n".join(self.sources))

    def add(self, types: Sequence[str], source: str) -> Callable[..., None]:
        name, arguments = f"kernel_{len(self.sources)}", [f"a{place}" for place in range(len(types))]
        parameters = ", ".join(f"{kind} {argument}" for kind, argument in zip(types, arguments, strict=True))
        call = f"try {{ {name}({', '.join(arguments)}); }} catch (...) {{ return 1; }} return 0;"
        entry = f'extern "C" int run_{name}({parameters}) {{ {call} }}'
        self.sources.append(f"#define kernel {name}\n{source}\n#undef kernel\n{entry}")

        def run(*values: Any) -> None:
            passed = (
                ctypes.c_void_p(value.data_ptr())
                if "*" in kind
                else _NUMBERS.get(kind.split()[-1], ctypes.c_int64)(value)
                for kind, value in zip(types, values, strict=True)
            )
            if getattr(self.built, f"run_{name}")(*passed):
                raise RuntimeError("a kernel of the pack has thrown")

        return run


def merging(function: Callable[..., Any]) -> Callable[..., Any]:
    """A library is built when one of its kernels is first called."""

    def call(*args: Any, **options: Any) -> Any:
        libraries = [_Library()]

        def postponed(_: Any, types: Sequence[str], source: str) -> Callable[..., None]:
            if "built" in vars(libraries[-1]):
                libraries.append(_Library())
            return libraries[-1].add(types, source)

        with (
            patch.object(AsyncCompile, "cpp_pybinding", postponed, create=True),
            torch._dynamo.config.patch(recompile_limit=_MOST_COMPILATIONS),
        ):
            return function(*args, **options)

    return call
