from collections import Counter, defaultdict
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from fuzzops.checks.result import Result
from fuzzops.checks.verdict import INCONCLUSIVE, PASSED
from fuzzops.core.outcome import Outcome
from fuzzops.core.target import Target
from fuzzops.engine.search import Search
from fuzzops.engine.settings import Settings
from fuzzops.engine.stats import Tally
from fuzzops.execute.executor import Executor
from fuzzops.execute.live_target import LiveTarget
from fuzzops.execute.target_workers import TargetWorkers
from fuzzops.generate.compiled_shapes import CompiledShapesSource, has_own_batches
from fuzzops.generate.eager import EagerSource
from fuzzops.generate.programs import ProgramSource
from fuzzops.generate.source import Allowance, Batch, Cost, Recurrence
from fuzzops.generate.workload import WorkloadSource
from fuzzops.triage.triage import Triage

PLENTY, FREE = Allowance(1000, 60.0), Cost(0.0, {})


def unstarted(name):
    target = Target.parse(name)
    return LiveTarget(target, name.partition("/")[0], "1", Path())


def asked(*ops, **options):
    return Settings(ops, 1, Path(), **options)


def eager_source_for(name, settings):
    live_target = unstarted(name)
    kind = CompiledShapesSource if has_own_batches(live_target, settings) else EagerSource
    eager_source = kind(settings, np.random.default_rng(1), {})
    eager_source.add(live_target)
    return eager_source


def filled(source, op=""):
    """The source's next batch, or one of `op`."""
    batch = Batch(op, source.live_targets(op), Recurrence.SOON) if op else source.next_batch(PLENTY)
    source.fill(batch, PLENTY)
    return batch


def batches(eager_source, op, count):
    return [[case for case, _ in filled(eager_source, op).runs] for _ in range(count)]


def passed(batch, but_on=None):
    return [Result(case, t, Outcome(), INCONCLUSIVE if t == but_on else PASSED) for case, t in batch.runs]


@contextmanager
def searching(live_target, settings, guarded=lambda _: nullcontext()):
    with closing(Executor([live_target], settings.checks)) as executor:
        triage = Triage(executor, print, lambda: False, settings)
        workload_source, rng = WorkloadSource(settings, executor, print, 1), np.random.default_rng(1)
        search = Search(settings, rng, {}, executor, triage, workload_source, guarded, print)
        search.add(live_target)
        yield search


def test_the_next_batch_is_made_while_the_worker_runs_and_none_is_made_in_vain(live_target, monkeypatch):
    events = []

    def spy(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: events.append(name) or real(*args))

    spy(EagerSource, "cases"), spy(TargetWorkers, "submit"), spy(TargetWorkers, "collect")
    tally = Tally()
    with searching(live_target("numpy"), asked("neg", max_cases=300, checks=("forward",))) as search:
        while search.cases_left:
            search.step(tally, False, 0)
    assert tally.count() == 300
    assert events == ["cases", *["submit", "cases", "collect"] * (len(events) // 3 - 1), "submit", "collect"]


def test_an_error_in_making_the_next_batch_costs_only_that_one(live_target, monkeypatch):
    real, made, errors = EagerSource.cases, [], []

    def cases(self, op, live_targets):
        made.append(op)
        return real(self, op, live_targets) if len(made) != 2 else 1 / 0

    @contextmanager
    def guarded(op):
        try:
            yield
        except ZeroDivisionError:
            errors.append(op)

    monkeypatch.setattr(EagerSource, "cases", cases)
    tally = Tally()
    with searching(live_target("numpy"), asked("neg", "abs", checks=("forward",)), guarded) as search:
        search.step(tally, False, 0)
        assert (tally.ops(), errors, search.has_reached_all) == ({made[0]}, [made[1]], False)
        for _ in range(3):
            search.step(tally, False, 0)
        assert (tally.ops(), search.has_reached_all) == ({"neg", "abs"}, True)


def test_a_seed_repeats_the_cases_of_a_target_that_compiles(monkeypatch):
    def cases():
        sent = []
        monkeypatch.setattr(
            Executor, "examine_all", lambda _, asked, **__: sent.extend(*asked.values()) or []
        )
        with searching(unstarted("jax"), asked("neg", "abs", max_cases=10**6)) as search:
            for _ in range(4):
                search.step(Tally(), False, 0)
        return [(case.op, case.probe, case.args["x"].values.tobytes()) for case in sent]

    assert cases() == cases() != []


def test_the_first_pass_loses_only_one_new_interpreter_to_a_batch(live_target, monkeypatch):
    real, allowed = TargetWorkers.collect, []
    monkeypatch.setattr(LiveTarget, "may_fork", False)
    monkeypatch.setattr(TargetWorkers, "collect", lambda *args: allowed.append(args[-1]) or real(*args))
    with searching(live_target("numpy"), asked("neg", "abs", checks=("forward",))) as search:
        for _ in range(3):
            search.step(Tally(), False, 0)
    assert allowed == [1, 1, 3]


def test_the_guide_learns_from_both_of_two_batches_that_are_under_way():
    eager_source = eager_source_for("numpy", asked("tril", checks=("forward",), dtypes=("float32",)))
    first, second = (filled(eager_source, "tril") for _ in range(2))
    for count, batch in enumerate((first, second), 1):
        eager_source.record(batch, passed(batch), FREE)
        assert eager_source.records()["numpy", "tril"].structures == count * eager_source.structures_per_batch


def test_only_the_target_that_has_not_judged_an_op_gets_it_again():
    eager_source, torch = eager_source_for("numpy", asked("neg", "abs")), unstarted("torch")
    eager_source.add(torch)
    ops = []
    for but_on in (torch.target, None):
        batch = filled(eager_source)
        eager_source.record(batch, passed(batch, but_on), FREE)
        ops.append(batch.op)
    again = eager_source.next_batch(PLENTY)
    assert (again.op, again.live_targets) == (ops[0], [torch])
    assert len(eager_source.live_targets(ops[1])) == 2 and not eager_source.first_pass.is_over


def test_a_program_source_tries_an_unreached_op_again_first():
    live_target = unstarted("jax/jit")
    program_source = ProgramSource(
        live_target, asked("neg", "abs", "exp", "sin"), np.random.default_rng(1), range(1, 2)
    )
    for unjudged in ("exp", ""):
        assert not program_source.first_pass.is_over
        batch = filled(program_source)
        program_source.record(batch, [result for result in passed(batch) if result.case.op != unjudged], FREE)
    assert batch.programs[0][0].op == "exp" and program_source.first_pass.is_over


def test_a_target_that_compiles_gets_many_fills_for_a_few_compilations():
    settings, probes = asked("add", dtypes=("float32",)), Counter()
    sizes = []
    for cases in batches(eager_source_for("jax", settings), "add", 60):
        valid = [case for case in cases if not case.probe.startswith("invalid")]
        gradients = defaultdict(set)
        for case in valid:
            gradients[bool(case.upstream)].add(
                tuple((t.shape, t.requires_grad) for t in case.tensors.values())
            )
        assert all(len(forms) == 1 for forms in gradients.values())
        assert sum(case.probe not in ("", "purity") for case in cases) <= 6
        probes.update(case.probe.partition(" ")[0] for case in cases)
        sizes.append(len(valid))
    assert np.median(sizes) >= 16
    assert probes.keys() == {
        "",
        "purity",
        "determinism",
        "invalid",
        "forward-ad",
        "second-derivative",
        "vmap",
    }


@pytest.mark.parametrize(("op", "cases"), [("unique", None), ("add", 100)])
def test_fills_stay_few_if_each_is_compiled_or_cases_are_scarce(op, cases):
    eager_source = eager_source_for("jax", asked(op, max_cases=cases, checks=("forward",)))
    assert max(map(len, batches(eager_source, op, 20))) == 3


def test_a_target_that_compiles_keeps_to_the_checks_that_were_asked_for():
    eager_source = eager_source_for("jax", asked("add", checks=("determinism",)))
    assert {case.probe for cases in batches(eager_source, "add", 5) for case in cases} == {"determinism"}


def test_who_has_batches_of_its_own():
    settings = asked("add")
    assert [has_own_batches(unstarted(name), settings) for name in ("jax", "onnxruntime")] == [True, False]
    assert not has_own_batches(unstarted("jax"), replace(settings, checks=("differential",)))


@pytest.mark.slow
def test_a_seed_repeats_a_run_beside_a_target_that_compiles(project):
    project.may_fork = False
    options = "--target numpy --target jax --op neg --op tril"
    first, second = (project.fuzz(f"{options} --corpus {name}", cases=900)["targets"] for name in "ab")
    assert [target["ops"] for target in first] == [target["ops"] for target in second]
    assert all(counts["passed"] for target in first for counts in target["ops"].values())


@pytest.mark.parametrize("seed", range(8))
def test_an_op_of_which_a_target_takes_few_calls_is_reached(seed):
    """ONNX has `threshold` only for floats, and with the value zero."""
    eager_source = EagerSource(asked("threshold"), np.random.default_rng(seed), {})
    eager_source.add(unstarted("onnxruntime"))
    while not eager_source.first_pass.is_over:
        batch = filled(eager_source)
        eager_source.record(batch, passed(batch), FREE)
    assert batch.runs
