"""Lists the kernels that Paddle launches, those of a backward included."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle

HOST_EVENTS_ONLY = 1


def launched_kernels(event: Any) -> Iterator[str]:
    if launch := re.fullmatch(r"(\w+?)_? (kernel launch|compute)", event.name):
        yield launch[1]
    for child in event.children_node:
        yield from launched_kernels(child)


@contextmanager
def traced_kernels(names: set[str]) -> Iterator[None]:
    options = paddle.base.core.ProfilerOptions()
    options.trace_switch = HOST_EVENTS_ONLY
    profiler = paddle.base.core._Profiler.create(options, [])
    profiler.prepare()
    profiler.start()
    try:
        yield
    finally:
        # The events are freed with the result, so it needs a name.
        result = profiler.stop()
        for thread in result.get_data().values():
            names.update(launched_kernels(thread))
