"""Counts JAX's GPUs without starting a backend, which a fork could not use."""

import ctypes
from importlib.metadata import entry_points


def cuda_devices() -> int:
    if not any("cuda" in plugin.name for plugin in entry_points(group="jax_plugins")):
        return 0
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return 0
    count = ctypes.c_int()
    return 0 if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) else count.value
