"""The built-in catalogue: the `OPS` of every module here. `OPS` is its `fuzzops.ops` entry point."""

from importlib import import_module
from pkgutil import iter_modules

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
OPS = tuple(op for module in _MODULES for op in getattr(module, "OPS", ()))
