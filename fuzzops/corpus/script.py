"""The body of a reproducer: the inputs, the call, and the comparison of what it gives.

The calls are the adapter's own templates, so the script makes the very call that the worker made.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from fuzzops.adapters import tiling
from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code, render
from fuzzops.checks import symptoms
from fuzzops.checks.check import Check
from fuzzops.checks.registry import BY_NAME
from fuzzops.checks.reproducer import Reproducer
from fuzzops.checks.verdict import Mismatch, Slot
from fuzzops.core import catalogue, dtypes, guards, probes
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.tensor import Tensor
from fuzzops.corpus import guard_script
from fuzzops.corpus.canary_script import CanaryScript
from fuzzops.corpus.script_values import array, compared
from fuzzops.reference.expectation import Expectation

_HANG_SECONDS = 10


def call_source(finding: Finding, adapter: Adapter, prefix: str = "") -> str:
    """The call that failed, which is a variant's if that did. The tensors' names begin with `prefix`."""
    case = finding.case
    long = tiling.tiled(case) if case.probe == probes.HUGE else ()
    tensors = {name: Code(prefix + name, tensor.shape, name in long) for name, tensor in case.tensors.items()}
    variant = adapter.variant(case) if finding.check == probes.VARIANTS else None
    template = variant.template if variant else adapter.spelling(case.op, finding.route)
    return render(template, {**case.bound(tensors), "device": finding.target.device})


class Script:
    """Its public members are what a check's `Reproducer` works with."""

    def __init__(
        self,
        finding: Finding,
        adapter: Adapter,
        outcome: Outcome,
        expectation: Expectation,
        verbatim: bool = False,
    ) -> None:
        """With `verbatim`, it runs copies of a worker's helpers, and not shorter ones."""
        self.finding, self.adapter, self.case = finding, adapter, finding.case
        self.outcome, self.expectation = outcome, expectation
        self.outputs = expectation.outputs or (
            () if catalogue.op_of(finding.case).reference and not outcome.strays else outcome.outputs
        )
        self._dtype = (
            self.outputs[0].dtype if self.outputs else catalogue.op_of(finding.case).dtype_of(self.case.args)
        )
        self.is_sequence = outcome.is_sequence or len(self.outputs) > 1
        is_guarded = adapter.has_guard_pages(self.case, finding.target.device)
        self._guarding = guard_script.NAMES[self.case.guard] if is_guarded else ""
        has_margins = adapter.has_margins(self.case)
        self._margins = (
            CanaryScript(adapter, self.case, finding.target.device, outcome.strays, verbatim)
            if has_margins
            else None
        )

    def render(self, template: str, **values: Any) -> str:
        return render(template, {"device": self.finding.target.device, **values})

    def tensor(
        self, name: str, tensor: Tensor, is_written: bool = False, embedded: guards.Embedded | None = None
    ) -> list[str]:
        """Sets the variable `name`. For a view that `is_written`, its storage gets a variable too."""
        lines: list[str] = []
        lazy = self.adapter.lazy_views.get(tensor.lazy)
        tensor = tensor.in_memory if lazy else tensor
        held = tensor.values if tensor.strides is None else tensor.storage()
        storage = "storage"
        if embedded:
            tensor, held, storage = embedded.view, embedded.storage.values, f"{name}_storage"
        values = array(name, held, tensor.dtype, lines)
        given = {"array": Code(values), "dtype": tensor.dtype}
        if self._margins and tensor.size:
            source = self._margins.placed(name, values, held.shape, tensor.dtype, is_written, lines)
        elif self._guarding and tensor.size:
            wrap = self.adapter.wrap_on(self.finding.target.device)
            source = self.render(wrap, guarded=Code(self._guarding), **given)
        else:
            source = self.render(self.adapter.upload, **given)
        if tensor.strides is not None:
            if is_written:
                lines.append(f"{storage} = {source}")
                source = storage
            layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
            itemsize = dtypes.itemsize(tensor.dtype)
            source = self.render(self.adapter.view, storage=Code(source), itemsize=itemsize, **layout)
        if lazy:
            source = self.render(lazy, tensor=Code(source))
        if tensor.requires_grad and self.adapter.track:
            source = self.render(self.adapter.track, tensor=Code(source))
        lines.append(f"{name} = {source}")
        if tensor.requires_grad and self.adapter.mark:
            lines.append(self.render(self.adapter.mark, tensor=Code(name)))
        return lines

    array = staticmethod(array)

    def setup(self) -> list[str]:
        return [line for line in map(self.render, self.adapter.setup) if line != "None"]

    @property
    def runners(self) -> Sequence[str]:
        """The modules whose definitions its lines may use."""
        return self.adapter.runners

    @property
    def imports(self) -> Sequence[str]:
        """What its lines may use beyond the adapter's."""
        return ()

    def upload(self, array: str, dtype: str) -> str:
        return self.render(self.adapter.upload, array=Code(array), dtype=dtype)

    def variable(self, name: str) -> str:
        """That which holds the case's tensor `name`."""
        return name

    def inputs(self) -> Iterator[str]:
        for name, tensor in self.case.tensors.items():
            yield from self.tensor(name, tensor)

    def held(self, slot: Slot = 0) -> str:
        """The expression for a result, or by an input's name for its gradient."""
        if isinstance(slot, str):
            return f"gradients[{self.differentiated.index(slot)}]"
        return f"result[{slot}]" if self.is_sequence else "result"

    def call_source(self, prefix: str = "") -> str:
        return call_source(self.finding, self.adapter, prefix)

    def watching(self, calls: Iterable[str]) -> Iterator[str]:
        """`calls`, with canaries after what a user's kernel allocates if the case has them."""
        return self._margins.watching(calls) if self._margins else iter(calls)

    def calls(self, backward: bool) -> Iterator[str]:
        return self.watching(self._bare_calls(backward))

    def _bare_calls(self, backward: bool) -> Iterator[str]:
        yield f"result = {self.call_source()}"
        yield from self.backward() if backward else ()

    def backward(self, retains: bool = False) -> Iterator[str]:
        """Sets `gradients`, from `result`. With `retains`, another backward may follow."""
        template = self.adapter.retaining_backward if retains else self.adapter.backward
        if self.outputs and self.case.seeds_later_results:
            yield from self._backward_of_several(template)
        elif self.outputs:
            first = self.outputs[0]
            yield from self.tensor(probes.UPSTREAM, self.case.upstream_tensor(first.shape, first.dtype))
            names = {"result": Code(self.held()), "upstream": Code(probes.UPSTREAM)}
            inputs = [Code(name) for name in self.differentiated]
            yield f"gradients = {self.render(template, inputs=inputs, **names)}"

    def _backward_of_several(self, template: str) -> Iterator[str]:
        """As in a worker, a result that is detached gets no upstream gradient."""
        pairs = []
        for place, output in enumerate(self.outputs):
            if place in self.case.seeded and output.dtype in dtypes.FORMATS:
                name = probes.upstream_name(place)
                yield from self.tensor(name, self.case.upstream_tensor(output.shape, output.dtype, place))
                pairs.append(f"({self.held(place)}, {name})")
        is_live = self.render(self.adapter.differentiable, tensor=Code("pair[0]"))
        backward = self.render(template, inputs=list(map(Code, self.differentiated)))
        yield "def gradients_from(result, upstream):"
        yield f"    return {backward} if result else {[None] * len(self.differentiated)}"
        yield f"seeded_pairs = [pair for pair in [{', '.join(pairs)}] if {is_live}]"
        yield "gradients = gradients_from([y for y, _ in seeded_pairs], [g for _, g in seeded_pairs])"

    @property
    def differentiated(self) -> list[str]:
        return self.case.differentiated

    def download(self, source: str, dtype: str) -> str:
        return self.render(self.adapter.download, tensor=Code(source), dtype=dtype)

    def printed(self, held: str, backward: bool) -> str:
        # Reading the result waits for a framework that runs its kernels on another thread.
        shown = self.download(held, self._dtype) if self.outputs else f"repr({held})"
        if backward:
            shown = f"[None if g is None else {self.download('g', self._dtype)} for g in gradients]"
        return f"print('actual:', {shown})"

    def compared(self, mismatch: Mismatch, varies: bool = False) -> Generator[str, None, str]:
        """As `comparison`, once the array `actual` is set."""
        return compared(mismatch, varies)

    def comparison(
        self, mismatch: Mismatch, held: str, is_gradient: bool = False, varies: bool = False
    ) -> Generator[str, None, str]:
        """Yields the statements that set `actual` and `expected`, and returns the test of the two.

        With `varies` the next wrong element may be another, so more are watched than were wrong.
        """
        expected = mismatch.expected
        if mismatch.aspect == "canaries" and self._margins:
            yield from self._margins.strays()
        elif mismatch.aspect == "number":
            yield f"actual, expected = len(result), {expected.value}"
        elif mismatch.wrong is None:
            actual = self.render(self.adapter.dtype_name, tensor=Code(held))
            yield f"actual = ({actual}, tuple({held}.shape))"
            yield f"expected = {(expected.dtype, expected.shape)!r}"
        else:
            actual = self.download(held, expected.dtype)
            if is_gradient:
                actual = f"np.zeros({expected.shape}) if {held} is None else {actual}"
            elif (expected.dtype, expected.shape) == ("bool", ()):
                # This may be a flag such as requires_grad, which is no tensor.
                actual = f"np.array(bool({held}))"
            yield f"actual = {actual}"
            return (yield from self.compared(mismatch, varies))
        return "actual == expected"

    def reference_lines(self, cause: Mismatch | Fault) -> Iterator[str]:
        """They print what a kernel's own reference gives. That rounds too, so the verdict is not by it."""
        if not self.adapter.reference_call or self.case.is_graph:
            return
        on_cpu = replace(self.finding, target=replace(self.finding.target, device="cpu"))
        plain = Script(
            replace(on_cpu, case=replace(self.case, guard="")), self.adapter, self.outcome, self.expectation
        )
        yield from plain.inputs()
        tensors = {
            name: Code(f"{name}.clone()" if t.requires_grad else name)
            for name, t in self.case.tensors.items()
        }
        call = plain.render(self.adapter.reference_call, **self.case.bound(tensors))
        yield f"result = {call}" + ("" if self.is_sequence else "[0]")
        slot = cause.slot if isinstance(cause, Mismatch) and not cause.is_input else 0
        if slot in self.differentiated and self.expectation.gradients:
            yield from plain.backward()
            yield f"print({f'reference, gradient of {slot}:'!r}, {self.held(slot)})"
        else:
            yield "print('reference:', result)"
        yield ""

    def definition(self) -> list[str]:
        """Of the function that is called, if the script has one of its own."""
        return []

    @property
    def mode_variables(self) -> dict[str, Any]:
        """Those of a mode's templates, if the script has a program."""
        return {}

    @property
    def check(self) -> Check:
        return BY_NAME[self.finding.check]

    @property
    def _of_check(self) -> Reproducer:
        return self.check.reproducer(self)

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self._of_check.for_mismatch(mismatch)

    def for_fault(self, fault: Fault) -> Iterator[str]:
        """The script ends, and not with 0, for as long as the fault is there."""
        looks_fine = (fault.kind, fault.text) == ("death", "exit status 0")
        if fault.kind == "hang":
            building = 2 * self.adapter.mode.seconds if self.adapter.mode else 0
            yield f"faulthandler.dump_traceback_later({_HANG_SECONDS + building:.0f}, exit=True)"
        elif self.finding.identity.signature.symptom == symptoms.STRAY_ACCESS:
            yield "signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap."
        elif looks_fine:
            yield "libc = ctypes.CDLL(None)"
            yield "libc.__cxa_atexit(libc.exit, 1, None)  # The library's exit(0) must not pass for success."
        yield f"print({'expected: ' + self.finding.expected!r})"
        yield f"print({'actual, when found: ' + self.finding.actual!r}, flush=True)"
        yield from self._of_check.for_fault(fault)
        if looks_fine:
            yield "atexit.register(os._exit, 0)"

    def unchecked(self) -> Iterator[str]:
        """Only the call, which may raise."""
        yield from self.definition()
        yield from self._of_check.unchecked()
