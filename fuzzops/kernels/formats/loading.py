"""Imports a target's file of kernels, in whichever format it is."""

from types import ModuleType

from fuzzops.core.errors import UsageError
from fuzzops.core.user_files import UserFile
from fuzzops.kernels.decorator import DECLARED
from fuzzops.kernels.formats import flashinfer, given, kernelbench


def module_of(source: UserFile) -> ModuleType:
    """Raises `UsageError` if the file breaks its format, and `FuzzopsError` if it cannot be imported."""
    if source.packed:
        return given.module_of(source)
    if source.file.endswith(".json"):
        return flashinfer.module_of(source)
    module = source.load()
    if kernelbench.is_problem(module) and (source.solution or not DECLARED):
        return kernelbench.module_of(source, module)
    if source.solution:
        raise UsageError(
            f"{source.shown} is no KernelBench problem, which has Model, get_inputs and get_init_inputs. "
            "Write PROBLEM.py::SOLUTION.py."
        )
    return module
