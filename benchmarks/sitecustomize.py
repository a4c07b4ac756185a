"""Replaces torch's kernels as soon as torch is imported, in any process that has this folder on its path.

PYTHONPATH=benchmarks REPLACED_KERNELS=tril_wide_diagonal python corpus/tril/ID/repro.py
"""

import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


class AfterTorch:
    def __init__(self, name: str) -> None:
        self._name = name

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
                importlib.import_module("kernels").install(self._name)

            spec.loader.exec_module = execute_and_replace
        return spec


if name := os.environ.get("REPLACED_KERNELS"):
    sys.meta_path.insert(0, AfterTorch(name))
