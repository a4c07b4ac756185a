"""Replaces torch's kernels as soon as torch is imported, in any process that has this folder on its path.

PYTHONPATH=benchmarks REPLACED_KERNELS=tril_wide_diagonal python corpus/tril/ID/repro.py

REPLACED_KERNELS_FILE names a file that holds the names instead. Each fork reads it anew.
"""

import importlib.util
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType


class AfterTorch:
    def __init__(self, action: Callable[[ModuleType], None]) -> None:
        """`action` is given the package `kernels`."""
        self._action = action

    def find_spec(self, module: str, *_: object) -> ModuleSpec | None:
        # A search for torch need not be an import, so the finder stays until the module has run.
        if module != "torch":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(module)
        sys.meta_path.insert(0, self)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_replace(torch: ModuleType) -> None:
                sys.meta_path.remove(self)
                execute(torch)
                self._action(importlib.import_module("kernels"))

            spec.loader.exec_module = execute_and_replace
        return spec


if name := os.environ.get("REPLACED_KERNELS"):
    sys.meta_path.insert(0, AfterTorch(lambda kernels: kernels.install(name)))
elif path := os.environ.get("REPLACED_KERNELS_FILE"):
    sys.meta_path.insert(0, AfterTorch(lambda kernels: kernels.follow(path)))
