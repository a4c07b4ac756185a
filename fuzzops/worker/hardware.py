"""What a target runs on, asked of the system and of the CUDA driver, and so alike for every framework."""

import math
import os
import platform
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fuzzops.runners import cuda_driver

_WIDEST_FIRST = {
    "amx_tile": "512 bits",
    "avx512f": "512 bits",
    "avx2": "256 bits",
    "sve": "128 bits or more",
    "asimd": "128 bits",
}
_CGROUP_MEMORY = (
    ("memory.max", "memory.current"),
    ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"),
)


class Gpu(NamedTuple):
    id: str
    """As `CUDA_VISIBLE_DEVICES` takes it."""
    name: str
    driver: str
    bytes: int
    """Its memory, or 0 if that is not known."""
    is_exclusive: bool = False
    """Whether only one process at a time may use it."""


def _text(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text(errors="replace")
    return ""


@cache
def processor() -> str:
    """With its widest vectors, on which it depends which kernels run."""
    info = _text("/proc/cpuinfo")
    name, words = re.search(r"model name\s*: (.+)", info), set(info.split())
    widest = [word for word in _WIDEST_FIRST if word in words][:1]
    return ", ".join([name[1] if name else platform.machine(), *widest])


def vector_width(hardware: str) -> str:
    """That of a `processor`, perhaps another machine's. Empty for a GPU."""
    return _WIDEST_FIRST.get(hardware.rpartition(", ")[2], "")


def _available_memory() -> int:
    available = re.search(r"MemAvailable:\s*(\d+) kB", _text("/proc/meminfo"))
    return int(available[1]) << 10 if available else 0


def free_memory() -> int:
    """Bytes, within a container's limit too. 0 if that is not known."""
    found = [_available_memory()]
    for limit, used in _CGROUP_MEMORY:
        with suppress(ValueError):
            found.append(int(_text(f"/sys/fs/cgroup/{limit}")) - int(_text(f"/sys/fs/cgroup/{used}")))
    return min(found)


def memory_limit() -> int:
    """As `free_memory`, but a container's cached files count as free."""
    limits = (_text(f"/sys/fs/cgroup/{name}").strip() for name, _ in _CGROUP_MEMORY)
    return min([_available_memory(), *(int(limit) for limit in limits if limit.isdigit())])


def cores_within(quota: str, cores: int) -> int:
    """`quota` is a container's allowance of processor time and its period, as in "250000 100000"."""
    limited = re.fullmatch(r"\s*(\d+)\s+(\d+)\s*", quota)
    return min(cores, math.ceil(int(limited[1]) / int(limited[2]))) if limited else cores


def cores() -> int:
    """Those that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    files = ("cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return cores_within("".join(_text(f"/sys/fs/cgroup/{name}") for name in files), allowed)


def visibility_variable() -> str:
    """The variable that lists the visible GPUs. On ROCm, HIP's own wins over CUDA's."""
    return "HIP_VISIBLE_DEVICES" if "HIP_VISIBLE_DEVICES" in os.environ else "CUDA_VISIBLE_DEVICES"


def _gpu(identifier: str, description: dict[str, Any] | None) -> Gpu:
    if not description:
        return Gpu(identifier, "an unknown GPU", "an unknown driver", 0)
    release = re.search(r"\b\d{3,}\.\d+(\.\d+)?", _text("/proc/driver/nvidia/version"))
    major, minor = divmod(description["cuda"] // 10, 100)
    driver = f"driver {release[0] if release else '?'} (CUDA {major}.{minor})"
    return Gpu(identifier, description["name"], driver, description["bytes"], description["is_exclusive"])


def gpus(count: int) -> tuple[Gpu, ...]:
    """The first `count` that are visible."""
    listed = [word.strip() for word in os.environ.get(visibility_variable(), "").split(",") if word]
    described = dict(enumerate(cuda_driver.visible_gpus() if count else ()))
    return tuple(
        _gpu(listed[ordinal] if ordinal < len(listed) else str(ordinal), described.get(ordinal))
        for ordinal in range(count)
    )
