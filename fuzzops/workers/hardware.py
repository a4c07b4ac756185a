"""What a target runs on, asked of the system and of the CUDA driver, and so alike for every framework."""

import ctypes
import os
import platform
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_WIDEST_FIRST = ("amx_tile", "avx512f", "avx2", "sve", "asimd")


class Gpu(NamedTuple):
    id: str
    """As `CUDA_VISIBLE_DEVICES` takes it."""
    name: str
    driver: str
    bytes: int
    """Its memory, or 0 if that is not known."""


def _text(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text(errors="replace")
    return ""


@cache
def processor() -> str:
    """With its widest vectors, on which it depends which kernels run."""
    info = _text("/proc/cpuinfo")
    name, words = re.search(r"model name\s*: (.+)", info), set(info.split())
    widest = [each for each in _WIDEST_FIRST if each in words][:1]
    return ", ".join([name[1] if name else platform.machine(), *widest])


def free_memory() -> int:
    """Bytes, within a container's limit too. 0 if that is not known."""
    available = re.search(r"MemAvailable:\s*(\d+) kB", _text("/proc/meminfo"))
    found = [int(available[1]) << 10 if available else 0]
    for limit, used in (
        ("memory.max", "memory.current"),
        ("memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes"),
    ):
        with suppress(ValueError):
            found.append(int(_text(f"/sys/fs/cgroup/{limit}")) - int(_text(f"/sys/fs/cgroup/{used}")))
    return min(found)


def _described(ordinal: int) -> tuple[str, str, int]:
    """This starts the driver, but makes no context."""
    cuda = ctypes.CDLL("libcuda.so.1")
    device, version, size = ctypes.c_int(), ctypes.c_int(), ctypes.c_size_t()
    name = ctypes.create_string_buffer(256)
    if (
        cuda.cuInit(0)
        or cuda.cuDeviceGet(ctypes.byref(device), ordinal)
        or cuda.cuDeviceGetName(name, len(name), device)
        or cuda.cuDeviceTotalMem_v2(ctypes.byref(size), device)
        or cuda.cuDriverGetVersion(ctypes.byref(version))
    ):
        raise OSError
    release = re.search(r"\b\d{3,}\.\d+(\.\d+)?", _text("/proc/driver/nvidia/version"))
    major, minor = divmod(version.value // 10, 100)
    driver = f"driver {release[0] if release else '?'} (CUDA {major}.{minor})"
    return name.value.decode(errors="replace"), driver, size.value


def gpus(count: int) -> tuple[Gpu, ...]:
    """The first `count` that are visible."""
    listed = [each.strip() for each in os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",") if each]
    found = []
    for ordinal in range(count):
        try:
            described = _described(ordinal)
        except (OSError, AttributeError):
            described = "an unknown GPU", "an unknown driver", 0
        found.append(Gpu(listed[ordinal] if ordinal < len(listed) else str(ordinal), *described))
    return tuple(found)
