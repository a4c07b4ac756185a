"""What holds for every op, and for its spellings on every framework. Single ops are in `ops/`, by family.

A test that needs a certain kind of case draws until it has one, so that it holds for any seed. What is
known not to hold is listed in `known_exceptions.py`.
"""

import math
import warnings
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import chain, cycle, islice

import numpy as np
import pytest

from fuzzops.checks.registry import CHECKS
from fuzzops.core import catalogue, dtypes
from fuzzops.core import features as case_features
from fuzzops.core.case import members
from fuzzops.core.op import REQUIRED, Unspecified
from fuzzops.core.tensor import MAX_ELEMENTS, Tensor
from fuzzops.core.triggers import notable, without_dtypes
from fuzzops.corpus import shipped
from fuzzops.execute import environments
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.generate.probing import with_probes
from fuzzops.reference.expectation import Expectation, is_valid, is_well_typed
from fuzzops.reference.laws import Drawn

from .known_exceptions import BUGS, NEVER_PASSES, NO_GRADIENT, NO_VALUES

UNUSUAL = {"an empty tensor", "a 0-d tensor", "rank 7+", "NaN", "huge values", "tiny values", "256+ elements"}
# The cases for each spelling. ONNX Runtime opens a session for each, and JAX compiles each.
QUOTAS = {"numpy": 16, "torch": 16, "paddle": 16, "oneflow": 16, "tensorflow": 4, "onnxruntime": 6, "jax": 2}
VARIANT_QUOTA = 4
# These get views, gradients and float64 too, which test the reference. On the others those would find
# more of the framework's own bugs with every seed, and say nothing more of a spelling.
FULLY_TESTED = ("numpy", "torch")
PLAIN = ""
MOST_ROUNDS = 40
WIDER = {"float32": "float64", "complex64": "complex128"}

# Each framework asks for them again.
features = lru_cache(maxsize=1024)(case_features.features)


@pytest.fixture(scope="module", params=catalogue.ops())
def op(request):
    return catalogue.ops()[request.param]


@pytest.fixture(scope="module")
def rng(op, seed):
    return np.random.default_rng([seed, *op.name.encode()])


@pytest.fixture(scope="module")
def cases(op, rng):
    return Generator(op, dtypes.STORED, rng, 0.7).cases(90, fills=2)


def ordinary(cases):
    """Those of 8 elements come first, since a wrong spelling may well be right for one."""
    usual = [case for case in cases if not features(case) & UNUSUAL]
    return sorted(usual, key=lambda case: "8+ elements" not in features(case))


@pytest.fixture(scope="module")
def usual_dtypes(op):
    kinds = (("float32", "float64"), dtypes.COMPLEX, ("int32", "int64"), op.dtypes)
    return next(names for names in kinds if set(names) & set(op.dtypes))


@pytest.fixture(scope="module")
def plain_cases(op, cases, usual_dtypes):
    return ordinary([case for case in cases if op.dtype_of(case.args) in usual_dtypes])


@pytest.fixture
def more(op, seed):
    """Further batches of cases, from each of these choices of dtypes in turn."""

    def batches(*choices):
        rng = np.random.default_rng([seed, 1, *op.name.encode()])
        generators = [Generator(op, names, rng, 0.7) for names in choices if set(names) & set(op.dtypes)]
        return (generator.cases(24, fills=2) for generator in islice(cycle(generators), MOST_ROUNDS))

    return batches


@pytest.fixture(scope="module")
def executor(live_target):
    names = [name for name in QUOTAS if name != "oneflow" or environments.interpreter(name, "")]
    with pytest.MonkeyPatch.context() as patch:
        # TensorFlow then imports tf_keras, which is absent, in place of Keras, which takes seconds.
        patch.setenv("TF_USE_LEGACY_KERAS", "1")
        with closing(Executor([live_target(name) for name in names], CHECKS)) as executor:
            yield executor


@pytest.fixture(scope="module")
def shipped_bugs():
    bugs = defaultdict(list)
    for heading in shipped.corpus().headings(pytest.fail):
        if heading.state != "fixed":
            bugs[heading.target, heading.op].append(heading)
    return bugs


def test_every_case_is_valid(op, cases):
    for case in cases[::2]:
        assert is_well_typed(case) and is_valid(case), case.calls


def test_an_empty_batch_does_not_make_a_convolution_too_large():
    op = catalogue.ops()["conv_transpose3d"]
    drawn = Generator(op, ["float32"], np.random.default_rng(0), 0).cases(1500, fills=1)
    empty = [case for case in drawn if not case.args["x"].size]
    assert len(empty) > 20 and all(map(is_valid, empty))


def extremes(value):
    if isinstance(value, Tensor):
        flat = value.values.reshape(-1)
        shaped = [
            Tensor(value.dtype, values) for values in (flat[:1].reshape(()), flat[:0], flat[:0].reshape(0, 0))
        ]
        return shaped + [Tensor(name, dtypes.convert(value.values, name)) for name in ("bool", "complex64")]
    return [(), value * 2] if isinstance(value, tuple) else [2**63 - 1, -(2**63), 0, np.nan, np.inf, -1.5]


def test_the_reference_answers_or_rejects_any_argument(op, cases):
    """Shrinking and damaged corpora bring such calls. Any error but `Invalid` fails this test."""
    case = min(
        (case for case in cases if all(t.size for t in case.tensors.values())), key=lambda c: c.elements
    )
    given = case.args | members(case.args)
    changed = [case.changed({name: other}) for name, value in given.items() for other in extremes(value)]
    for candidate in filter(is_well_typed, changed):
        if is_valid(candidate):
            assert all(
                math.prod(result.shape) <= MAX_ELEMENTS for result in Expectation(candidate, {}).outputs or ()
            )


def boundaries(op, case):
    reached = {
        f"{name} is given" for name, given in case.args.items() if given != op.parameters[name].default
    }
    reached |= {"extreme values" if name in ("large values", "NaN") else name for name in features(case)}
    return reached | {"few elements" for tensor in case.tensors.values() if tensor.size <= 4}


def test_the_strategy_reaches_its_boundaries(op, cases, more):
    """Every optional argument off its default; and for data, views and extreme values."""
    missed = {f"{name} is given" for name, given in op.parameters.items() if given.default is not REQUIRED}
    if any(case.tensors for case in cases):
        missed |= {"a strided view", "8+ elements", "few elements"}
        missed |= set() if op.dtypes == ("bool",) else {"extreme values"}
    for case in chain(cases, chain.from_iterable(more(dtypes.STORED))):
        if not (missed := missed - boundaries(op, case)):
            break
    assert not missed


def is_decided(case):
    """Whether an error of 1% of the largest element would show in any element of any result."""
    results = Expectation(case, {}).outputs or ()
    balls = [ball for ball in results if not isinstance(ball, Unspecified) and ball.size]
    return bool(balls) and all(np.all(ball.radius <= np.abs(ball.value * 0.01).max()) for ball in balls)


def has_a_sharp_law(case):
    """Whether it says what is impossible, and of some likely event that its chance is far from 0 or 1."""
    (result,) = Expectation(case, {}).outputs or (None,)
    if not isinstance(result, Drawn) or not (law := result.law()).impossible:
        return False
    return any(np.any(np.abs(event.least - 0.5) < 0.4) for event in law.likely)


def test_the_reference_decides_ordinary_cases(op, plain_cases, usual_dtypes, more):
    """A right answer passes under an infinite bound too, so no framework would show one."""
    if op.name in NO_VALUES:
        assert not any(map(is_decided, plain_cases))
    elif op.is_random:
        supply = chain(plain_cases, chain.from_iterable(map(ordinary, more(usual_dtypes))))
        assert len(list(islice(filter(has_a_sharp_law, supply), 3))) == 3
    else:
        supply = chain(plain_cases, chain.from_iterable(map(ordinary, more(usual_dtypes))))
        assert len(list(islice(filter(is_decided, supply), 3))) == 3


def is_unexplained(result, bugs):
    """A slight error is the kernel's: a spelling that has one throughout never passes."""
    failure = result.verdict.failure
    if not failure or failure.inexact:
        return False
    return not any(
        bug.check == failure.check
        and (bug.severity != "crash" or result.is_crash)
        and without_dtypes(bug.trigger) <= features(result.case)
        for bug in bugs
    )


@lru_cache(maxsize=256)
def bare(case):
    """Contiguous, and with no backward."""
    dense = {name: replace(tensor, strides=None, offset=0) for name, tensor in case.tensors.items()}
    return case.changed(dense).forward_only()


def batch_for(adapter, form, cases, bugs):
    """Crashes are left out where their trigger tells them apart, since they may damage later calls."""
    crashes = [bug.trigger for bug in bugs if bug.severity == "crash" and notable(bug.trigger)]

    def is_wanted(case):
        if adapter.gap(case) or any(bug.covers(case) for bug in BUGS.get(adapter.name, ())):
            return False
        return not any(crash <= features(case) for crash in crashes)

    if form != PLAIN:
        cases = filter(adapter.variant, (bare(case).with_probe(form, "") for case in cases))
    elif adapter.name not in FULLY_TESTED:
        cases = map(bare, [case for case in cases if "float64" not in features(case)] or cases)
    return list(islice(filter(is_wanted, cases), QUOTAS[adapter.name] if form == PLAIN else VARIANT_QUOTA))


def has_passed(result):
    """The verdict is that of the plain call if the variant was refused, or did not suit the result."""
    was_run = result.case.probe == PLAIN or (result.outcome.other and not result.outcome.fault)
    return result.verdict.status == "passed" and was_run


def test_every_spelling_and_variant_is_right(op, plain_cases, usual_dtypes, more, executor, shipped_bugs):
    """Each is seen to pass, and fails only by a known bug. A wrong reference fails on every framework.

    Drawn cases also meet rare bugs that nobody has listed. So a failure is a warning until the next batch
    has one too.
    """
    targets = {adapter.name: target for target, adapter in executor.adapters.items()}
    forms = {
        (adapter.name, form)
        for adapter in executor.adapters.values()
        if op.name in adapter.spellings
        for form in (PLAIN, *(variant.name for variant in adapter.variants.get(op.name, ())))
    }
    excused = {(name, form) for name, form in forms if (name, op.name, form) in NEVER_PASSES}
    passed, suspected, wanted = set(), {}, forms
    # Some variants, and some frameworks' kernels, are only for other dtypes.
    further = more(usual_dtypes, ["float64"], ["int64"], ["bool"], ["uint8"], ["complex64"], ["int8"])
    for cases in chain([plain_cases], map(ordinary, further)):
        batches, failed = defaultdict(list), {}
        for name, form in sorted(wanted):
            adapter = executor.adapters[targets[name]]
            batches[targets[name]] += batch_for(adapter, form, cases, shipped_bugs[name, op.name])
        for result in executor.examine_all(batches, timeout_scale=3):
            name, form = executor.adapters[result.target].name, result.case.probe
            # Where the reference accepts any answer, a pass does not show that a known bug has gone.
            if has_passed(result) and ((name, form) not in excused or is_decided(result.case)):
                passed.add((name, form))
            elif (name, form) not in excused and is_unexplained(result, shipped_bugs[name, op.name]):
                failed[name, form] = f"{name} {result.failure.symptom}: {sorted(features(result.case))}"
        if again := failed.keys() & suspected.keys():
            pytest.fail("\n".join(found[key] for key in sorted(again) for found in (suspected, failed)))
        suspected |= failed
        if not (wanted := (forms - passed - excused) | failed.keys()):
            break
    assert sorted(forms - passed) == sorted(excused)
    for failure in suspected.values():
        warnings.warn(f"{op.name} failed once: {failure}", stacklevel=1)


def test_broken_calls_are_invalid_and_can_be_spelt(plain_cases, executor, seed):
    target, adapter = next((t, a) for t, a in executor.adapters.items() if a.name == "torch")
    broken = with_probes(plain_cases[:3], ("invalid",), [adapter], np.random.default_rng(seed))
    assert not any(is_valid(replace(case, probe="")) for case in broken)
    results = executor.examine_all({target: [c for c in broken if not adapter.gap(c)]}, timeout_scale=3)
    if any(result.verdict.failure for result in results):
        # A call that was accepted may have written out of bounds.
        executor.workers[target].close()
    faults = [result.outcome.fault.text for result in results if result.outcome.fault]
    assert [text for text in faults if text.startswith(("NameError", "AttributeError"))] == []


def adjoint(values):
    return values.conj().swapaxes(-1, -2)


def loss(case):
    seeded = [
        (place, result) for place, result in enumerate(Expectation(case, {}).outputs) if place in case.seeded
    ]
    return sum(
        (result.value * case.upstream_tensor(result.shape, result.dtype, place).values.conj()).real.sum()
        for place, result in seeded
    )


def widened(case):
    return case.changed(
        {
            name: Tensor(wide, tensor.values.astype(wide), requires_grad=tensor.requires_grad)
            for name, tensor in case.tensors.items()
            if (wide := WIDER.get(tensor.dtype))
        }
    )


def has_a_derivative(case):
    """One that small steps can measure."""
    tracked = {tensor.dtype for tensor in case.tensors.values() if tensor.requires_grad}
    # With these an embedding's gradient is, by definition, not its derivative.
    is_redefined = case.args.get("padding_idx") is not None or case.args.get("scale_grad_by_freq")
    # Nor is the straight-through gradient of a fake quantisation.
    is_redefined = is_redefined or "quant_min" in case.args
    # Nor is that of a variance which is clamped.
    is_redefined = is_redefined or (
        "var" in case.args and (case.args["var"].values < case.args["eps"] + 0.1).any()
    )
    # Steps as fine as the test's own look like a slope.
    is_fine = case.args.get("decimals", 0) > 4
    return tracked <= {*WIDER.values()} and not (is_redefined or is_fine or "large values" in features(case))


def slopes(cases, rng):
    """For each gradient that can be judged, its slope in a random direction and the measured one."""

    def moved(case, name, step):
        tensor = case.tensors[name]
        return case.changed({name: replace(tensor, values=np.asarray(tensor.values + step), strides=None)})

    def noise(tensor):
        values = dtypes.convert(rng.standard_normal((*tensor.shape, 2)) @ [1, 1j], tensor.dtype)
        symmetric = tensor.ndim > 1 and np.array_equal(tensor.values, adjoint(tensor.values))
        return values + adjoint(values) if symmetric else values

    for case in filter(has_a_derivative, (widened(case) for case in cases if case.upstream)):
        # Drawn values often lie on a kink.
        for name, tensor in case.tensors.items():
            case = moved(case, name, 1e-2 * noise(tensor)) if tensor.requires_grad else case
        for name, gradient in Expectation(case, {}).gradients.items() if is_valid(case) else ():
            step = 1e-7 * noise(case.tensors[name])
            up, down = moved(case, name, step), moved(case, name, -step)
            if not (np.all(gradient.radius < 1e-6) and is_valid(up) and is_valid(down)):
                continue
            above, here, below = loss(up), loss(case), loss(down)
            noise_floor = 1e-12 * (1 + abs(here))
            # Otherwise the step has crossed a jump or a kink.
            if abs(above + below - 2 * here) <= 1e-3 * abs(above - below) + noise_floor:
                measured = pytest.approx((above - below) / 2, 1e-3, float(noise_floor))
                yield (gradient.value.conj() * step).real.sum(), measured


@np.errstate(all="ignore")
def test_gradients_agree_with_finite_differences(op, plain_cases, usual_dtypes, more, seed):
    rng = np.random.default_rng(seed)
    if op.is_random and op.name not in NO_GRADIENT:
        pytest.skip("the gradient depends on the draw, and the distribution check holds it to that")
    found = list(islice(slopes(plain_cases, rng), 12))
    if op.name in NO_GRADIENT:
        assert not found
    else:
        found = found or list(islice(slopes(chain.from_iterable(map(ordinary, more(usual_dtypes))), rng), 3))
        assert found, "no drawn case has a gradient that can be judged"
        assert [slope for slope, _ in found] == [measured for _, measured in found]
