"""Names the module that makes a call, from Python's stack and from autograd's. It sets no hooks."""

import sys
from collections import OrderedDict
from types import FrameType
from typing import Any

import torch
from torch.utils.weak import WeakIdKeyDictionary

# The nodes of autograd whose modules are kept. A step of a large model has some tens of thousands.
_MOST_NODES = 2**18
_OWNERS = {"_call_impl": torch.nn.Module, "step": torch.optim.Optimizer}


def _running() -> list[Any]:
    """The modules and optimisers on the stack, the innermost first."""
    found = []
    frame: FrameType | None = sys._getframe()
    while frame:
        kind = _OWNERS.get(frame.f_code.co_name)
        if kind and isinstance(owner := frame.f_locals.get("self"), kind):
            found.append(owner)
        frame = frame.f_back
    return found


class Callers:
    def __init__(self) -> None:
        self._names = WeakIdKeyDictionary()
        """Of modules, and for each parameter that of its module."""
        self._of_nodes = OrderedDict[int, str]()

    def _name(self, module: torch.nn.Module) -> str:
        """Its path from the outermost module that was seen to hold it, which is known by its class."""
        if module not in self._names:
            for name, inner in module.named_modules(prefix=type(module).__name__):
                for part in (inner, *inner.parameters(recurse=False)):
                    self._names.setdefault(part, name)
        return str(self._names[module])

    def _in_backward(self, node: Any) -> str:
        leaf = getattr(node, "variable", None)
        is_leaf = isinstance(leaf, torch.Tensor)
        name = self._names.get(leaf) if is_leaf else self._of_nodes.get(node._sequence_nr())
        return f"{name} (backward)" if name else ""

    def current(self) -> str:
        """Empty outside of any module and optimiser."""
        running = _running()
        names = [self._name(owner) for owner in reversed(running) if isinstance(owner, torch.nn.Module)]
        node = torch._C._current_autograd_node()
        if node is not None and not names:
            return self._in_backward(node)
        name = names[-1] if names else f"{type(running[0]).__name__}.step" if running else ""
        # Autograd has made the call's node by now, if it has one.
        self._of_nodes.setdefault(torch._C._autograd._get_sequence_nr() - 1, name)
        if len(self._of_nodes) > _MOST_NODES:
            self._of_nodes.popitem(last=False)
        return name
