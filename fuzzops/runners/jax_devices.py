"""Counts JAX's GPUs without starting a backend, which a fork could not use."""

from importlib.metadata import entry_points

from fuzzops.runners.cuda_driver import driver_gpus


def cuda_devices() -> int:
    if not any("cuda" in plugin.name for plugin in entry_points(group="jax_plugins")):
        return 0
    return driver_gpus()
