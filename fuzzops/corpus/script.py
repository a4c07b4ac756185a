"""The body of a reproducer: the inputs, the call, and the check of what it gives.

The calls are the adapter's own templates, so the script makes the very call that the worker made.
"""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from typing import Any

from fuzzops.adapters import tiling
from fuzzops.adapters.adapter import Adapter
from fuzzops.adapters.template import Code, render
from fuzzops.checks import probed, symptoms
from fuzzops.checks.verdict import Mismatch, Slot
from fuzzops.core import catalogue, dtypes, guards, probes
from fuzzops.core.case import GAP_VALUE, Tensor
from fuzzops.core.finding import Finding
from fuzzops.core.outcome import NO_TENSOR, Fault, Outcome
from fuzzops.corpus import excerpts
from fuzzops.corpus.canary_script import CanaryScript
from fuzzops.corpus.script_values import array, compared
from fuzzops.reference.expectation import Expectation

_HANG_SECONDS = 10
_REPETITIONS = 300
_GUARDING = {guards.PAGE_AFTER: "ending_at_guard", guards.PAGE_BEFORE: "starting_at_guard"}
_SHOW_BOTH = ("print('expected:', expected)", "print('actual:  ', actual)")


def call_source(finding: Finding, adapter: Adapter) -> str:
    """The call that failed, which is a variant's if that did."""
    case = finding.case
    long = tiling.tiled(case) if case.probe == probes.HUGE else ()
    tensors = {name: Code(name, tensor.shape, name in long) for name, tensor in case.tensors.items()}
    variant = adapter.variant(case) if finding.check == "variants" else None
    template = variant.template if variant else adapter.spelling(case.op, finding.route)
    return render(template, {**case.bound(tensors), "device": finding.target.device})


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class Script:
    def __init__(
        self, finding: Finding, adapter: Adapter, outcome: Outcome, expectation: Expectation
    ) -> None:
        self.finding, self.adapter, self.case = finding, adapter, finding.case
        self.expectation = expectation
        self._outputs = expectation.outputs or (
            () if catalogue.op_of(finding.case).reference and not outcome.strays else outcome.outputs
        )
        self._dtype = (
            self._outputs[0].dtype
            if self._outputs
            else catalogue.op_of(finding.case).dtype_of(self.case.args)
        )
        self._is_sequence = outcome.is_sequence or len(self._outputs) > 1
        self._variant = probes.variant_of(self.case.probe) if finding.check == "variants" else ""
        self._written: dict[str, Tensor] = {}
        if self._variant == probes.IN_PLACE:
            self._written = dict(list(self.case.tensors.items())[:1])
        elif self._variant == probes.OUT:
            outs = probes.outs(self.case.probe, outcome.outputs or self._outputs)
            names = [f"out_{place}" for place in range(len(outs))] if self._is_sequence else ["out"]
            self._written = dict(zip(names, outs, strict=True))
        is_guarded = adapter.has_guard_pages(self.case, finding.target.device)
        self._guarding = _GUARDING[self.case.guard] if is_guarded else ""
        has_flanks = adapter.has_flanks(self.case)
        self._flanks = CanaryScript(adapter, self.case, finding.target.device) if has_flanks else None
        self._embedded: dict[str, guards.Embedded] = {}
        if self._variant == probes.OUT and self.case.guard == guards.CANARIES:
            embedded = {name: guards.amid_canaries(tensor) for name, tensor in self._written.items()}
            self._embedded = {name: found for name, found in embedded.items() if found}

    def _render(self, template: str, **values: Any) -> str:
        return render(template, {"device": self.finding.target.device, **values})

    def _tensor(self, name: str, tensor: Tensor) -> list[str]:
        lines: list[str] = []
        held = tensor.values if tensor.strides is None else tensor.storage()
        storage = "storage"
        if embedded := self._embedded.get(name):
            tensor, held, storage = embedded.view, embedded.storage.values, f"{name}_storage"
        values = array(name, held, tensor.dtype, lines)
        given = {"array": Code(values), "dtype": tensor.dtype}
        if self._flanks and tensor.size:
            source = self._flanks.placed(name, values, held.shape, tensor.dtype, name in self._written, lines)
        elif self._guarding and tensor.size:
            wrap = self.adapter.wrap_on(self.finding.target.device)
            source = self._render(wrap, guarded=Code(self._guarding), **given)
        else:
            source = self._render(self.adapter.upload, **given)
        if tensor.strides is not None:
            if name in self._written:
                lines.append(f"{storage} = {source}")
                source = storage
            layout = {"shape": tensor.shape, "strides": tensor.strides, "offset": tensor.offset}
            itemsize = dtypes.itemsize(tensor.dtype)
            source = self._render(self.adapter.view, storage=Code(source), itemsize=itemsize, **layout)
        if tensor.requires_grad and self.adapter.track:
            source = self._render(self.adapter.track, tensor=Code(source))
        lines.append(f"{name} = {source}")
        if tensor.requires_grad and self.adapter.mark:
            lines.append(self._render(self.adapter.mark, tensor=Code(name)))
        return lines

    def setup(self) -> list[str]:
        return [line for line in map(self._render, self.adapter.setup) if line != "None"]

    def _definitions(self) -> Iterator[str]:
        """What puts a tensor against a guard page. The reproducer's head imports NumPy and ctypes."""
        if self._guarding:
            _, definitions = excerpts.needed(["fuzzops.runners.guard_pages"], self._guarding)
            yield "import mmap"
            yield from "\n".join(definitions).split("\n")

    def _inputs(self) -> Iterator[str]:
        for name, tensor in (dict(self.case.tensors) | self._written).items():
            yield from self._tensor(name, replace(tensor, requires_grad=False) if self._variant else tensor)
        if self._variant == probes.OUT and self._is_sequence:
            yield f"out = ({', '.join(self._written)},)"

    def _held(self, slot: Slot = 0) -> str:
        """The expression for the tensor that is judged."""
        if isinstance(slot, str):
            return (
                slot
                if self.finding.check == probes.PURITY
                else f"gradients[{self._differentiated.index(slot)}]"
            )
        if self._written:
            return list(self._written)[slot]
        return f"result[{slot}]" if self._is_sequence else "result"

    def _calls(self, backward: bool) -> Iterator[str]:
        calls = self._bare_calls(backward)
        return self._flanks.watching(calls) if self._flanks else calls

    def _bare_calls(self, backward: bool) -> Iterator[str]:
        yield ("" if self._written else "result = ") + call_source(self.finding, self.adapter)
        if backward and self._outputs and self.case.seeds_later_results:
            yield from self._backward_of_several()
        elif backward and self._outputs:
            first = self._outputs[0]
            yield from self._tensor(probes.UPSTREAM, self.case.upstream_tensor(first.shape, first.dtype))
            names = {"result": Code(self._held()), "upstream": Code(probes.UPSTREAM)}
            inputs = [Code(name) for name in self._differentiated]
            yield f"gradients = {self._render(self.adapter.backward, inputs=inputs, **names)}"

    def _backward_of_several(self) -> Iterator[str]:
        """As in a worker, a result that is detached gets no upstream gradient."""
        pairs = []
        for place, output in enumerate(self._outputs):
            if place in self.case.seeded and output.dtype in dtypes.FORMATS:
                name = probes.upstream_name(place)
                yield from self._tensor(name, self.case.upstream_tensor(output.shape, output.dtype, place))
                pairs.append(f"({self._held(place)}, {name})")
        is_live = self._render(self.adapter.differentiable, tensor=Code("pair[0]"))
        backward = self._render(self.adapter.backward, inputs=list(map(Code, self._differentiated)))
        yield "def gradients_from(result, upstream):"
        yield f"    return {backward} if result else {[None] * len(self._differentiated)}"
        yield f"seeded_pairs = [pair for pair in [{', '.join(pairs)}] if {is_live}]"
        yield "gradients = gradients_from([y for y, _ in seeded_pairs], [g for _, g in seeded_pairs])"

    @property
    def _differentiated(self) -> list[str]:
        return [name for name, tensor in self.case.tensors.items() if tensor.requires_grad]

    def _download(self, source: str, dtype: str) -> str:
        return self._render(self.adapter.download, tensor=Code(source), dtype=dtype)

    def _attempted(self, lines: Iterable[str], *afterwards: str) -> list[str]:
        """`lines`, where an exception is a right answer."""
        handler = ["print('actual:', repr(error))", *afterwards]
        return ["try:", *_indented(lines), "except Exception as error:", *_indented(handler)]

    def _printed_call(self, backward: bool) -> list[str]:
        # Reading the result waits for a framework that runs its kernels on another thread.
        shown = self._download(self._held(), self._dtype) if self._outputs else f"repr({self._held()})"
        if backward:
            shown = f"[None if g is None else {self._download('g', self._dtype)} for g in gradients]"
        return [*self._calls(backward), f"print('actual:', {shown})"]

    def _repeated(self, lines: Iterable[str]) -> Iterator[str]:
        """`lines` again and again, with other junk in the freed memory each time."""
        sizes = probes.junk_sizes(
            [*self._outputs, *(self.case.tensors[name] for name in self._differentiated)]
        )
        junk = self._render(
            self.adapter.upload, array=Code("np.full(size, attempt + 0.3, 'float32')"), dtype="float32"
        )
        yield f"for attempt in range({_REPETITIONS}):"
        yield from _indented([*self._inputs(), "result = gradients = None", f"for size in {sizes}:"])
        yield from _indented(
            _indented([f"junk = {junk}", self._download("[junk + junk for _ in range(4)][-1]", "float32")])
        )
        yield from _indented(lines)

    def for_fault(self, fault: Fault) -> Iterator[str]:
        """The script ends, and not with 0, for as long as the fault is there."""
        yield from self._definitions()
        looks_fine = (fault.kind, fault.text) == ("death", "exit status 0")
        if fault.kind == "hang":
            building = 2 * self.adapter.mode.seconds if self.adapter.mode else 0
            yield f"faulthandler.dump_traceback_later({_HANG_SECONDS + building:.0f}, exit=True)"
        elif self.finding.identity.signature.symptom == symptoms.STRAY_ACCESS:
            yield "signal.signal(signal.SIGABRT, signal.SIG_DFL)  # A handler may hang on a damaged heap."
        elif looks_fine:
            yield "libc = ctypes.CDLL(None)"
            yield "libc.__cxa_atexit(libc.exit, 1, None)  # The library's exit(0) must not pass for success."
        yield from self._faulting(fault)
        if looks_fine:
            yield "atexit.register(os._exit, 0)"

    def _faulting(self, fault: Fault) -> Iterator[str]:
        yield f"print({'expected: ' + self.finding.expected!r})"
        yield f"print({'actual, when found: ' + self.finding.actual!r}, flush=True)"
        if self.finding.check == probes.DETERMINISM:
            yield from self._repeated(self._printed_call(bool(self.case.upstream)))
            return
        yield from self._inputs()
        if NO_TENSOR in fault.text:
            yield from self._calls(False)
            yield "print('actual:', [each.shape for each in (result if type(result) is tuple else [result])])"
            return
        lines = self._printed_call(fault.stage == "backward")
        if fault.kind == "poisoned":
            # A device may tell of its error only at the next call.
            one = self._render(self.adapter.upload, array=Code("np.ones(1, 'float32')"), dtype="float32")
            lines.append(f"print('afterwards:', {self._download(one, 'float32')})")
        if self.expectation.broken and probed.strays_on_device(fault):
            words = [words for words in probed.STRAY_ON_DEVICE if words in fault.text]
            yield from self._attempted(lines, f"if {words[0]!r} in str(error):", "    raise")
            return
        may_raise = self.expectation.outputs is None and fault.kind in ("death", "hang")
        yield from self._attempted(lines) if may_raise else lines

    def definition(self) -> list[str]:
        """Of the function that is called, if the script has one of its own."""
        return []

    def unchecked(self) -> Iterator[str]:
        """Only the call, which may raise."""
        yield from self.definition()
        yield from self._definitions()
        yield from self._inputs()
        yield "with contextlib.suppress(Exception):"
        yield from _indented(self._calls(bool(self.case.upstream) and not self._variant))

    def _for_acceptance(self) -> Iterator[str]:
        yield from self._inputs()
        yield f"print({'expected: ' + self.finding.expected!r})"
        yield from self._attempted(self._printed_call(False))
        yield from ("else:", "    raise SystemExit(1)")

    def _for_variation(self, mismatch: Mismatch) -> Iterator[str]:
        actual = self._download(self._held(mismatch.slot), mismatch.expected.dtype)
        yield "first_result = None"
        yield from self._repeated(
            [
                *self._calls(isinstance(mismatch.slot, str)),
                f"actual = {actual}.copy()",
                "first_result = actual if first_result is None else first_result",
                "if not np.array_equal(actual, first_result, equal_nan=True):",
                "    print('expected, as before:', first_result)",
                "    print('actual:', actual)",
                "    raise SystemExit(1)",
            ]
        )

    def _held_to_bound(self, mismatch: Mismatch) -> Iterator[str]:
        """One of many calls whose results may vary."""
        yield from self._calls(isinstance(mismatch.slot, str))
        right = yield from self._comparison(mismatch)
        yield f"if not {right}:"
        yield from _indented([*_SHOW_BOTH, "raise SystemExit(1)"])

    def for_mismatch(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self._definitions()
        if mismatch.aspect == "accepted":
            yield from self._for_acceptance()
        elif self.finding.check != probes.DETERMINISM:
            yield from self._for_values(mismatch)
        elif self.adapter.waives(self.case, self.finding.target.device):
            yield from self._repeated(self._held_to_bound(mismatch))
        else:
            yield from self._for_variation(mismatch)

    def _for_values(self, mismatch: Mismatch) -> Iterator[str]:
        yield from self._inputs()
        of_backward = isinstance(mismatch.slot, str) or self.finding.check == "gradient"
        calls = self._calls(of_backward and bool(self.case.upstream))
        overlaps = any(tensor.overlaps for tensor in self._written.values())
        yield from self._attempted(calls, "raise SystemExit(0) from None") if overlaps else calls
        right = yield from self._comparison(mismatch)
        yield from _SHOW_BOTH
        yield f"raise SystemExit(0 if {right} else 1)"

    def _canaries(self) -> Iterator[str]:
        """Sets `actual` to the places outside the `out=` tensors that were written to."""
        yield "actual, expected = [], []"
        for name, (storage, view) in self._embedded.items():
            values = self._download(f"{name}_storage", storage.dtype)
            canary = dtypes.convert([GAP_VALUE], storage.dtype).item()
            yield f"changed = {values} != {canary!r}"
            yield f"np.ndarray({view.shape}, bool, changed, {view.offset}, {view.strides})[...] = False"
            yield f"actual += [f'{name} at {{place - {view.offset}}}' for place in np.flatnonzero(changed)]"

    def _comparison(self, mismatch: Mismatch) -> Generator[str, None, str]:
        """Yields the statements that set `actual` and `expected`, and returns the test of the two."""
        slot, expected, held = mismatch.slot, mismatch.expected, self._held(mismatch.slot)
        is_gradient = isinstance(slot, str) and self.finding.check != probes.PURITY
        if mismatch.aspect == "gaps" and self._embedded:
            yield from self._canaries()
            right = "actual == expected"
        elif mismatch.aspect == "canaries" and self._flanks:
            yield from self._flanks.strays()
            right = "actual == expected"
        elif mismatch.aspect == "number":
            yield f"actual, expected = len(result), {expected.value}"
            right = "actual == expected"
        elif mismatch.wrong is None:
            actual = self._render(self.adapter.dtype_name, tensor=Code(held))
            yield f"actual = ({actual}, tuple({held}.shape))"
            yield f"expected = {(expected.dtype, expected.shape)!r}"
            right = "actual == expected"
        else:
            actual = self._download(held, expected.dtype)
            if mismatch.aspect == "gaps":
                actual = f"{self._download('storage', expected.dtype)}[{self._written[held].gaps().tolist()}]"
            elif is_gradient:
                actual = f"np.zeros({expected.shape}) if {held} is None else {actual}"
            elif (expected.dtype, expected.shape) == ("bool", ()):
                # This may be a flag such as requires_grad, which is no tensor.
                actual = f"np.array(bool({held}))"
            yield f"actual = {actual}"
            right = yield from compared(expected, mismatch.wrong, self.finding.check == probes.DETERMINISM)
        return right
