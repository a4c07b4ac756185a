"""The op that a kernel's own torch reference defines."""

from collections.abc import Mapping
from typing import Any, Protocol

from fuzzops.core import dtypes
from fuzzops.core.conformance import conforms
from fuzzops.core.inputs import Inputs
from fuzzops.core.op import REQUIRED, Op, Parameter, Selector, require
from fuzzops.reference.ball import Ball
from fuzzops.runners.aten_steps import Trace


class Reference(Protocol):
    def __call__(self, **args: Any) -> tuple[Ball, ...]: ...

    def trace(self, args: Mapping[str, Any]) -> Trace: ...

    def rejection(self, args: Mapping[str, Any]) -> str:
        """Why it does not take a call that is as stated. Empty if it does."""


class TracedOp(Op):
    """Its cases are drawn from its inputs, not by a strategy. An argument's first value is its default."""

    is_traced = True
    reference: Reference

    def __init__(self, name: str, inputs: Inputs, reference: Reference, has_several: bool) -> None:
        parameters = {
            tensor.name: Parameter(
                tensor.name,
                None if tensor.is_optional else REQUIRED,
                Selector if tensor.is_selector else Ball,
            )
            for tensor in inputs.tensors
        }
        parameters |= {name: Parameter(name, choices[0], Any) for name, choices in inputs.args}
        stated = {*inputs.dtypes, *(dtype for tensor in inputs.tensors for dtype in tensor.dtypes)}
        vars(self).update(
            name=name,
            family=name,
            dtypes=tuple(dtype for dtype in dtypes.STORED if dtype in stated),
            reference=reference,
            file="",
            in_balls=True,
            takes_answers=True,
            may_have_several_results=has_several,
            parameters=parameters,
            _inputs=inputs,
        )

    def check_types(self, args: Mapping[str, Any]) -> None:
        is_stated = args.keys() == self.parameters.keys() and conforms(vars(self)["_inputs"], args)
        require(is_stated, "the inputs are not as the kernel states them")
