"""From a framework's name of a function, such as `F.softmax` or `paddle.concat`, to the op.

The adapters say which function each op calls.
"""

import re
from fnmatch import fnmatchcase

from fuzzops.adapters import registry
from fuzzops.core import aliases, catalogue
from fuzzops.core.errors import UsageError, unknown

_IMPORT = re.compile(r"import ([\w.]+) as (\w+)")
_CALL = re.compile(r"([\w.]+)\(")
_MAIN_CALL = re.compile(r"^(?:x \S+ other if .*?\belse\s+)?([\w.]+)\((?:list\(|\*)?\w+[,)]", re.DOTALL)
"""One that is given the op's own arguments, and whose result is the op's."""
_ATEN = re.compile(r"(?:torch\.ops\.)?aten(?:::|\.)_?(?:(linalg|fft|special)_)?(\w+?)_?(?:\.\w+)?")
_TORCH_MODULES = ("", "tensor", "nn.functional", "linalg", "fft", "special")
_OPERATORS = ("add", "matmul")
"""They mean the same in each framework, and an adapter may write them as `+` and `@`."""
_SHARED = ("paddle.transpose", "paddle.nn.functional.smooth_l1_loss", "tensorflow.gather")
"""The op of their name calls these with special arguments. In their usual use they are another op."""


def _expanded(function: str, framework: str) -> str:
    """In lower case, with the module's full name in place of `F` or `np`."""
    imports = _IMPORT.findall(registry.adapter(framework).imports.lower())
    root, dot, rest = function.lower().partition(".")
    modules: dict[str, str] = {short: module for module, short in imports}
    return modules.get(root, aliases.framework(root)) + dot + rest


def _functions(framework: str, op: str, pattern: re.Pattern[str]) -> set[str]:
    template = str(registry.adapter(framework).spellings.get(op, "")).strip()
    return {_expanded(function, framework) for function in pattern.findall(template)}


def _of_function(text: str, function: str, framework: str) -> str:
    module, _, name = function.partition(".")[2].rpartition(".")
    is_op = name in catalogue.ops()
    if framework != "torch" and module == "tensor":
        function = f"{framework}.{name}"
    own = _functions(framework, name, _CALL)
    methods = {call.rpartition(".")[2] for call in own if not call.startswith(f"{framework}.")}
    is_called = function in own or (not module and name in (*methods, *_OPERATORS))
    if is_op and is_called and function not in _SHARED:
        return name
    callers = [op for op in catalogue.ops() if function in _functions(framework, op, _MAIN_CALL)]
    if len(callers) == 1 and (framework == "torch" or not is_op):
        return callers[0]
    # An op bears torch's name. Another framework may use that name for something else.
    if is_op and framework == "torch" and module in _TORCH_MODULES:
        return name
    if callers or is_op:
        choices = [f"{op}, which calls it" for op in callers]
        if is_op and name not in callers:
            choices.append(f"{name}, which does not call it and may mean something else")
        raise UsageError(f"{text!r} does not tell the op. Write {'; or '.join(choices)}.")
    raise UsageError(f"{text}: {unknown('op', name, catalogue.ops())}")


def resolve(text: str, framework: str = "torch") -> str:
    """The op's name, or a glob in the ops' letter case. What is neither comes back as it is.

    `F` is `framework`'s. Raises `UsageError` for a function that is not known to be one op.
    """
    if catalogue.matching([text]):
        return text
    lowered = text.strip().lower()
    if aten := _ATEN.fullmatch(lowered):
        return _of_function(text, ".".join(filter(None, ("torch", *aten.groups()))), "torch")
    if "." in lowered:
        for importer in (framework, "torch"):
            function = _expanded(lowered, importer)
            if (owner := function.partition(".")[0]) in registry.declared():
                return _of_function(text, function, owner)
    found = [name for name in catalogue.ops() if fnmatchcase(name.lower(), lowered)]
    return found[0] if len(found) == 1 else lowered if found else text
