"""A check's part of a reproducer. Each method yields lines of the script."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from fuzzops.checks.verdict import Mismatch, Slot
from fuzzops.core.outcome import NO_TENSOR, Fault

if TYPE_CHECKING:
    from fuzzops.corpus.script import Script

SHOW_BOTH = ("print('expected:', expected)", "print('actual:  ', actual)")


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def attempted(lines: Iterable[str], *afterwards: str) -> list[str]:
    """`lines`, where an exception is a right answer."""
    handler = ["print('actual:', repr(error))", *afterwards]
    return ["try:", *indented(lines), "except Exception as error:", *indented(handler)]


class Reproducer:
    """Makes the plain call, and holds it to the reference. A check overrides what its probe changes."""

    def __init__(self, script: Script) -> None:
        self.script, self.case = script, script.case

    def inputs(self) -> Iterator[str]:
        """Sets a variable for each of the case's tensors."""
        return self.script.inputs()

    def calls(self, backward: bool) -> Iterator[str]:
        """Sets `result`, and with `backward` also `gradients`."""
        return self.script.calls(backward)

    def held(self, slot: Slot = 0) -> str:
        """The expression for the tensor that is judged."""
        return self.script.held(slot)

    def comparison(self, mismatch: Mismatch) -> Generator[str, None, str]:
        """Sets `actual` and `expected`, and returns the test of the two."""
        return self.script.comparison(mismatch, self.held(mismatch.slot), isinstance(mismatch.slot, str))

    def printed_call(self, backward: bool) -> list[str]:
        return [*self.calls(backward), self.script.printed(self.held(), backward)]

    def conclusion(self, mismatch: Mismatch) -> Iterator[str]:
        right = yield from self.comparison(mismatch)
        yield from SHOW_BOTH
        yield f"raise SystemExit(0 if {right} else 1)"

    def needs_backward(self, mismatch: Mismatch) -> bool:
        return isinstance(mismatch.slot, str)

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        """The script exits with 1 for as long as the result is wrong."""
        yield from self.inputs()
        yield from self.calls(self.needs_backward(mismatch) and bool(self.case.upstream))
        yield from self.conclusion(mismatch)

    def faulting_call(self, fault: Fault) -> list[str]:
        lines = self.printed_call(fault.stage == "backward")
        if fault.kind == "poisoned":
            # A device may tell of its error only at the next call.
            one = self.script.upload("np.ones(1, 'float32')", "float32")
            lines.append(f"print('afterwards:', {self.script.download(one, 'float32')})")
        return lines

    def for_fault(self, fault: Fault) -> Iterator[str]:
        """The script ends, and not with 0, for as long as the fault is there."""
        yield from self.inputs()
        if NO_TENSOR in fault.text:
            yield from self.calls(False)
            yield "print('actual:', [out.shape for out in (result if type(result) is tuple else [result])])"
            return
        lines = self.faulting_call(fault)
        may_raise = self.script.expectation.outputs is None and fault.kind in ("death", "hang")
        yield from attempted(lines) if may_raise else lines

    def unchecked(self) -> Iterator[str]:
        """Only the call, which may raise."""
        yield from self.inputs()
        yield "with contextlib.suppress(Exception):"
        yield from indented(self.calls(bool(self.case.upstream)))


class ReproducerWithBackward(Reproducer):
    """For a probe that runs the backward too, so that its fault may lie there."""

    def faulting_call(self, fault: Fault) -> list[str]:
        return super().faulting_call(replace(fault, stage="backward") if self.case.upstream else fault)
