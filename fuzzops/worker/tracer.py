"""Notes what a case's calls run in turn: the framework's operators, and the user's Python functions."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import islice
from types import CodeType, FrameType
from typing import Any, Literal

from fuzzops.core import dtypes
from fuzzops.core.callees import Callees, InnerCall, Tracing
from fuzzops.core.tensor import dense_strides
from fuzzops.core.user_files import is_users
from fuzzops.worker.framework import Framework

Direction = Literal["forward", "backward"]
Context = Callable[[], AbstractContextManager[object]]

# In each direction. A composite op may loop over its rows.
_MOST_CALLS = 32


def _function_name(code: CodeType) -> str:
    """Empty for a comprehension or a module's top level. A lambda is known by its line."""
    # Python 3.10 has no qualified name here.
    name = f"{os.path.basename(code.co_filename)}:{getattr(code, 'co_qualname', code.co_name)}"
    if code.co_name == "<lambda>":
        return f"{name}:{code.co_firstlineno}"
    return "" if code.co_name.startswith("<") else name


class Tracer:
    def __init__(self, framework: Framework, tracing: Tracing) -> None:
        self._tracing = tracing
        self._calls: dict[Direction, list[tuple[str, list[Any]]]] = {"forward": [], "backward": []}
        self._framework, self._adapter = framework, framework.adapter
        self._operators: dict[Direction, set[str]] = {"forward": set(), "backward": set()}
        self._functions: dict[Direction, set[str]] = {"forward": set(), "backward": set()}
        self._libraries = {"fuzzops"}
        """The packages that are not the user's, even where they run from a checkout."""
        if self._adapter.tracer:
            self._libraries.add(self._adapter.module)

    @contextmanager
    def _profiling(self, names: set[str]) -> Iterator[None]:
        modules: dict[tuple[str, CodeType], object] = {}

        def note(frame: FrameType, event: str, _: object) -> None:
            if event == "call":
                # The same code in two files compares equal.
                modules[frame.f_code.co_filename, frame.f_code] = frame.f_globals.get("__name__")

        outer = sys.getprofile()
        sys.setprofile(note)
        try:
            yield
        finally:
            sys.setprofile(outer)
            for (file, code), module in modules.items():
                is_library = str(module).partition(".")[0] in self._libraries
                if not is_library and is_users(file) and (name := _function_name(code)):
                    names.add(name)

    @contextmanager
    def tracing(self, direction: Direction, outer: Context) -> Iterator[None]:
        """For one call, which is made within `outer`."""
        if self._tracing == "calls":
            with outer(), self._framework.evaluate(self._adapter.recorder, calls=self._calls[direction]):
                yield
            return
        template, names = self._adapter.tracer, self._operators[direction]
        operators = self._framework.evaluate(template, names=names) if template else nullcontext()
        with outer(), operators, self._profiling(self._functions[direction]):
            yield

    def _telling(self, direction: Direction) -> frozenset[str]:
        names = self._operators[direction]
        return frozenset(
            {name for name in names if not re.fullmatch(self._adapter.incidental, name)} or names
        )

    def _arguments(self, args: list[Any]) -> Iterator[Any]:
        for arg in args:
            if isinstance(arg, dict) and self._framework.dtype_of(arg["tensor"]) in dtypes.ALL:
                tensor, strides = self._framework.download(arg["tensor"]), tuple(arg["strides"])
                is_view = tensor.size and (arg["offset"] or strides != dense_strides(tensor.shape))
                yield replace(tensor, strides=strides, offset=arg["offset"]) if is_view else tensor
            elif isinstance(arg, (list, tuple)) and all(type(item) is int for item in arg):
                yield tuple(arg)
            elif arg is None or type(arg) in (bool, int, float):
                yield arg
            else:
                return

    def _inner_calls(self) -> Iterator[InnerCall]:
        for direction, calls in self._calls.items():
            telling = (call for call in calls if not re.fullmatch(self._adapter.incidental, call[0]))
            for name, args in islice(telling, _MOST_CALLS):
                yield InnerCall(name, tuple(self._arguments(args)), direction == "backward")

    def callees(self) -> Callees | None:
        """None if nothing was seen."""
        found = Callees(
            self._telling("forward"),
            self._telling("backward"),
            frozenset(self._functions["forward"]),
            frozenset(self._functions["backward"]),
            tuple(self._inner_calls()),
        )
        return None if found == Callees() else found
