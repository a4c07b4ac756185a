"""Lazy views, channels-last, `out=` that is an input, and one tensor passed twice."""

import json
import pickle
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from fuzzops.adapters import registry
from fuzzops.checks.registry import CHECKS
from fuzzops.checks.result import Result
from fuzzops.checks.verdict import PASSED, Failure, Verdict
from fuzzops.core import catalogue, probes
from fuzzops.core.case import CHANNELS_LAST_UPSTREAM, Ref
from fuzzops.core.documents import Damaged
from fuzzops.core.features import CHANNELS_LAST, PASSED_TWICE, features
from fuzzops.core.limits import UNLIMITED, Limits
from fuzzops.core.outcome import Fault, Outcome
from fuzzops.core.target import Target
from fuzzops.core.tensor import Tensor, channels_last
from fuzzops.core.triggers import notable, trigger_of
from fuzzops.corpus import case_format
from fuzzops.execute.executor import Executor
from fuzzops.generate.cases import Generator
from fuzzops.generate.forms import Forms
from fuzzops.reference.expectation import Expectation, is_valid
from fuzzops.shrink.shrinker import Shrinker
from fuzzops.triage.grouping.fingerprints import of_lazy_views

FIRST, SECOND, _ = probes.INPUT_OUTS
CONJUGATE, NEGATIVE = "a conjugate view", "a negative view"
FORMS = {CHANNELS_LAST, PASSED_TWICE, CONJUGATE, NEGATIVE, CHANNELS_LAST_UPSTREAM}
IMAGE = np.arange(1.0, 25).reshape(2, 3, 2, 2)


def lazily(case, **views):
    return case.changed({name: replace(case.tensors[name], lazy=lazy) for name, lazy in views.items()})


@pytest.fixture(scope="module")
def every_form(call):
    case = call("mul", of="complex64", x=IMAGE + 1j, other=IMAGE, upstream=(1, 2))
    x = replace(case.tensors["x"], strides=channels_last(IMAGE.shape), lazy="conjugate")
    return case.changed({"x": x, "other": Ref("x")}).with_probe(CHANNELS_LAST_UPSTREAM, "")


def test_a_case_keeps_its_forms_in_a_file_and_on_its_way_to_a_worker(every_form, tmp_path):
    document = json.loads(json.dumps(case_format.encode(every_form, {})))
    assert document["tensors"]["x"]["lazy"] == "conjugate"
    assert document["calls"][0]["args"] == {"x": {"tensor": "x"}, "other": {"tensor": "x"}}
    for case in (case_format.decode(document, tmp_path), pickle.loads(pickle.dumps(every_form))):
        assert features(case) == features(every_form) >= FORMS - {NEGATIVE}
        assert case.args["other"] is case.args["x"]
        assert case.args["x"].same_as(every_form.args["x"])


@pytest.mark.parametrize(
    ("view", "error"), [("conjugate", "cannot be a conjugate view"), ("neg", "negative")]
)
def test_a_stored_view_must_be_one_that_the_dtype_has(call, tmp_path, view, error):
    document = case_format.encode(call("abs", x=[1.0]), {})
    document["tensors"]["x"]["lazy"] = view
    with pytest.raises(Damaged, match=error):
        case_format.decode(document, tmp_path)


def test_the_gradient_of_a_tensor_passed_twice_is_the_sum(call):
    case = call("mul", x=[3.0], other=[5.0], upstream=(1,)).changed({"other": Ref("x")})
    assert {name: ball.value.tolist() for name, ball in Expectation(case, {}).gradients.items()} == {"x": [6]}


def test_a_twin_follows_its_tensor_until_either_is_replaced(call):
    case = call("cat", tensors=([1.0], [2.0], [3.0])).changed({"tensors_1": Ref("tensors_0")})
    new = Tensor("float32", np.full(2, 9, "float32"))
    assert case.changed({"tensors_0": new}).args["tensors"][1] is new
    assert not case.changed({"tensors_1": new}).twins
    assert not case.changed({"tensors": case.args["tensors"][1:]}).twins


def drawn(op, framework="torch", limits=UNLIMITED):
    rng = np.random.default_rng(0)
    cases = Generator(catalogue.ops()[op], ("float32", "complex64"), rng, 0.5, limits).cases(40, fills=10)
    return Forms(rng, [registry.adapter(framework)], limits).of_each(cases)


def forms_in(cases):
    return FORMS & set().union(*map(features, cases))


def test_the_forms_are_drawn_for_a_share_of_the_cases_where_the_target_has_them():
    cases = drawn("mul")
    assert forms_in(cases) == FORMS
    assert 0.6 < sum(not features(case) & FORMS for case in cases) / len(cases) < 0.95
    assert all(is_valid(case) for case in cases if case.twins)
    assert forms_in(drawn("mul", "paddle")) == FORMS - {CONJUGATE, NEGATIVE}
    assert forms_in(drawn("mul", limits=Limits(contiguous=True))) == {PASSED_TWICE}


def shrunk_trigger(case, fails):
    failed = Verdict("failed", Failure("forward", "fails", Fault("exception", "forward")))

    def run(case):
        return Result(case, Target("any"), Outcome(), failed if fails(case) else PASSED)

    shrinker = Shrinker(run(case), run, lambda: False)
    assert shrinker.shrink()
    return trigger_of(shrinker.best.case, False)


@pytest.mark.parametrize("needed", sorted(FORMS - {NEGATIVE}))
def test_shrinking_leaves_only_the_form_that_is_needed(every_form, needed):
    trigger = shrunk_trigger(every_form, lambda case: needed in features(case))
    assert FORMS & trigger == {needed} <= set(notable(trigger))


def test_a_bug_of_any_transposed_image_is_not_one_of_channels_last(every_form):
    def fails(case):
        return case.args["x"].ndim == 4 and "a transposed view" in features(case)

    assert notable(shrunk_trigger(every_form, fails)) == ["a transposed view"]


@pytest.mark.parametrize("needed", [FIRST, SECOND, probes.STRIDED_OUT, probes.TRANSPOSED_OUT])
def test_an_input_as_out_shrinks_to_what_matters_of_it(every_form, needed):
    trigger = shrunk_trigger(every_form.with_probe(SECOND, ""), lambda case: needed in features(case))
    assert notable(trigger) == [needed]


def test_a_mode_that_misreads_lazy_views_has_one_fingerprint_for_all_ops(call):
    def found(op, answer, target="torch/compile"):
        case, outcome = lazily(call(op, x=[2.0]), x="negative"), Outcome((Tensor("float32", answer),))
        return of_lazy_views(Result(case, Target.parse(target), outcome, PASSED))

    two = np.array([2], "float32")
    assert found("neg", two) == found("relu", two * 0) != set()
    assert found("neg", two * 3) == found("neg", two, "torch") == set()


@pytest.mark.parametrize("name", ["torch", "numpy"])
def test_a_right_framework_passes_in_every_form(live_target, call, every_form, name):
    real = call("add", x=IMAGE, other=IMAGE / 4)
    cases = [every_form, every_form.forward_only().with_probe(probes.IN_PLACE, "")]
    for probe in (*probes.INPUT_OUTS, *probes.LAZY_OUTS, probes.CHANNELS_LAST_OUT, probes.PURITY):
        cases += [every_form.with_probe(probe, ""), lazily(real, other="negative").with_probe(probe, "")]
    with closing(Executor([target := live_target(name)], CHECKS)) as executor:
        results = executor.examine_all({target.target: cases}, verify=True)
    assert [result.verdict.status for result in results] == ["passed"] * len(cases)


def test_to_refuse_an_overlap_is_right(live_target, call):
    case = call("index_select", x=[1, 2], dim=0, index=[1, 0], probe=FIRST)
    with closing(Executor([target := live_target("torch")], CHECKS)) as executor:
        result = executor.examine(case, target.target)
    assert (result.verdict.status, result.outcome.fault.stage) == ("passed", "probe")


PLANTED = "--target mine.py --check forward --check variants"
NUMPY_KERNELS = """
    @kernel(like="sub", dtypes="float32", ranks=[4], broadcast=False, finite=True, empty=False)
    def my_sub(x, other, out=None):
        result = x - other
        if WRONG and x is other:
            result = result + 1
        elif WRONG and x.strides[1] == 4 and x.transpose(0, 2, 3, 1).flags.c_contiguous and min(x.shape) > 1:
            result = result + 1
        if out is None:
            return result
        if WRONG and out is other:
            out[...] = x
            out -= other
        else:
            out[...] = result
        return out
"""
TORCH_KERNELS = """
    import torch
    import fuzzops

    def memory(x):
        return x.new_empty(0).set_(x.untyped_storage(), x.storage_offset(), x.shape, x.stride())

    @fuzzops.kernel(like="mul", dtypes=["float32", "complex64"], broadcast=False, finite=True, backward=False)
    def my_mul(x, other, out=None):
        if WRONG and (x.is_conj() or x.is_neg()):
            x = memory(x)
        result = x * other
        if out is None:
            return result
        (memory(out) if WRONG and out.is_conj() else out).copy_(result)
        return out
"""


def _planted_bugs_are_found_and_reproduced(project, write, titles, cases):
    write(True)
    findings = project.fuzz(PLANTED, cases=cases)["findings"]
    chosen = [next(finding for finding in findings if title in finding["title"]) for title in titles]
    assert [project.reproduce(finding).returncode for finding in chosen] == [1] * len(titles)
    write(False)
    assert [project.reproduce(finding).returncode for finding in chosen] == [0] * len(titles)
    assert "new" not in {f["status"] for f in project.fuzz(PLANTED, cases=cases // 4)["findings"]}


def test_planted_bugs_of_layouts_and_shared_tensors(project):
    _planted_bugs_are_found_and_reproduced(
        project,
        lambda wrong: project.kernels(f"{NUMPY_KERNELS}\n    WRONG = {wrong}"),
        [PASSED_TWICE, CHANNELS_LAST, SECOND],
        cases=1000,
    )


@pytest.mark.slow
def test_planted_bugs_of_lazy_views(project):
    _planted_bugs_are_found_and_reproduced(
        project,
        lambda wrong: project.write("mine.py", TORCH_KERNELS, f"WRONG = {wrong}"),
        [f"({CONJUGATE}", f"({NEGATIVE}", "out= a conjugate view"],
        cases=5000,
    )
