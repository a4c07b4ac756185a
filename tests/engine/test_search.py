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
from fuzzops.engine.events import Tally
from fuzzops.engine.search import Search
from fuzzops.engine.settings import Settings
from fuzzops.execute.executor import Examiner
from fuzzops.execute.live_target import Station
from fuzzops.execute.target_workers import Crew
from fuzzops.generate.compiled_shapes import CompiledShapesExplorer, has_own_batches
from fuzzops.generate.eager import Explorer
from fuzzops.generate.programs import Lane
from fuzzops.generate.workload import Rehearsal
from fuzzops.triage.triage import Triage


def unstarted(name):
    target = Target.parse(name)
    return Station(target, name.partition("/")[0], "1", Path())


def asked(*ops, **options):
    return Settings(ops, 1, Path(), **options)


def explorer_for(name, settings):
    station = unstarted(name)
    kind = CompiledShapesExplorer if has_own_batches(station, settings) else Explorer
    explorer = kind(settings, np.random.default_rng(1), {})
    explorer.add(station)
    return explorer


def batches(explorer, op, count):
    return [[case for case, _ in explorer.batch(op, explorer.stations(op)).runs] for _ in range(count)]


def passed(batch, but_on=None):
    return [Result(case, t, Outcome(), INCONCLUSIVE if t == but_on else PASSED) for case, t in batch.runs]


@contextmanager
def searching(station, settings, guarded=lambda _: nullcontext()):
    with closing(Examiner([station], settings.checks)) as examiner:
        triage = Triage(examiner, print, lambda: False, settings)
        rehearsal, rng = Rehearsal(settings, examiner, print, 1), np.random.default_rng(1)
        search = Search(settings, rng, {}, examiner, triage, rehearsal, guarded, print)
        search.add(station)
        yield search


def test_the_next_batch_is_made_while_the_worker_runs_and_none_is_made_in_vain(station, monkeypatch):
    events = []

    def spy(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: events.append(name) or real(*args))

    spy(Explorer, "cases"), spy(Crew, "submit"), spy(Crew, "collect")
    tally = Tally()
    with searching(station("numpy"), asked("neg", max_cases=300, checks=("forward",))) as search:
        while search.cases_left:
            search.step(tally, False, 0)
    assert tally.count() == 300
    assert events == ["cases", *["submit", "cases", "collect"] * (len(events) // 3 - 1), "submit", "collect"]


def test_an_error_in_making_the_next_batch_costs_only_that_one(station, monkeypatch):
    real, made, errors = Explorer.cases, [], []

    def cases(self, op, stations):
        made.append(op)
        return real(self, op, stations) if len(made) != 2 else 1 / 0

    @contextmanager
    def guarded(op):
        try:
            yield
        except ZeroDivisionError:
            errors.append(op)

    monkeypatch.setattr(Explorer, "cases", cases)
    tally = Tally()
    with searching(station("numpy"), asked("neg", "abs", checks=("forward",)), guarded) as search:
        search.step(tally, False, 0)
        assert (tally.ops(), errors, search.has_reached_all) == ({made[0]}, [made[1]], False)
        for _ in range(3):
            search.step(tally, False, 0)
        assert (tally.ops(), search.has_reached_all) == ({"neg", "abs"}, True)


def test_a_seed_repeats_the_cases_of_a_target_that_compiles(monkeypatch):
    def cases():
        sent = []
        monkeypatch.setattr(
            Examiner, "examine_all", lambda _, asked, **__: sent.extend(*asked.values()) or []
        )
        with searching(unstarted("jax"), asked("neg", "abs", max_cases=10**6)) as search:
            for _ in range(4):
                search.step(Tally(), False, 0)
        return [(case.op, case.probe, case.args["x"].values.tobytes()) for case in sent]

    assert cases() == cases() != []


def test_the_first_pass_loses_only_one_new_interpreter_to_a_batch(station, monkeypatch):
    real, allowed = Crew.collect, []
    monkeypatch.setattr(Station, "may_fork", False)
    monkeypatch.setattr(Crew, "collect", lambda *args: allowed.append(args[-1]) or real(*args))
    with searching(station("numpy"), asked("neg", "abs", checks=("forward",))) as search:
        for _ in range(3):
            search.step(Tally(), False, 0)
    assert allowed == [1, 1, 3]


def test_the_guide_learns_from_both_of_two_batches_that_are_under_way():
    explorer = explorer_for("numpy", asked("tril", checks=("forward",), dtypes=("float32",)))
    first, second = (explorer.batch("tril", explorer.stations("tril")) for _ in range(2))
    for count, batch in enumerate((first, second), 1):
        explorer.record(batch, passed(batch))
        assert explorer.records()["numpy", "tril"].structures == count * explorer.structures_per_batch


def test_only_the_target_that_has_not_judged_an_op_gets_it_again():
    explorer, torch = explorer_for("numpy", asked("neg", "abs")), unstarted("torch")
    explorer.add(torch)
    ops = []
    for but_on in (torch.target, None):
        batch = explorer.batch(op := explorer.next_op(), explorer.stations(op))
        explorer.record(batch, passed(batch, but_on))
        ops.append(op)
    assert (explorer.next_op(), explorer.stations(ops[0])) == (ops[0], [torch])
    assert len(explorer.stations(ops[1])) == 2 and not explorer.first_pass.is_over


def test_a_lane_tries_an_unreached_op_again_first():
    station = unstarted("jax/jit")
    lane = Lane(station, asked("neg", "abs", "exp", "sin"), np.random.default_rng(1), range(1, 2))
    for unjudged in ("exp", ""):
        assert not lane.first_pass.is_over
        cases = [case for structure in lane.batch(1000) for case in structure]
        lane.record(
            [Result(case, station.target, Outcome(), PASSED) for case in cases if case.op != unjudged]
        )
    assert cases[0].op == "exp" and lane.first_pass.is_over


def test_a_target_that_compiles_gets_many_fills_for_a_few_compilations():
    settings, probes = asked("add", dtypes=("float32",)), Counter()
    sizes = []
    for cases in batches(explorer_for("jax", settings), "add", 60):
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
    assert probes.keys() == {"", "purity", "determinism", "invalid"}


@pytest.mark.parametrize(("op", "cases"), [("unique", None), ("add", 100)])
def test_fills_stay_few_if_each_is_compiled_or_cases_are_scarce(op, cases):
    explorer = explorer_for("jax", asked(op, max_cases=cases, checks=("forward",)))
    assert max(map(len, batches(explorer, op, 20))) == 3


def test_a_target_that_compiles_keeps_to_the_checks_that_were_asked_for():
    explorer = explorer_for("jax", asked("add", checks=("determinism",)))
    assert {case.probe for cases in batches(explorer, "add", 5) for case in cases} == {"determinism"}


def test_who_has_batches_of_its_own():
    settings = asked("add")
    assert [has_own_batches(unstarted(name), settings) for name in ("jax", "onnxruntime")] == [True, False]
    assert not has_own_batches(unstarted("jax"), replace(settings, checks=("differential",)))


@pytest.mark.slow
def test_a_seed_repeats_a_run_beside_a_target_that_compiles(project):
    options = "--target numpy --target jax --op neg --op tril"
    first, second = (project.fuzz(f"{options} --corpus {name}", cases=900)["targets"] for name in "ab")
    assert [target["ops"] for target in first] == [target["ops"] for target in second]
    assert all(counts["passed"] for target in first for counts in target["ops"].values())


@pytest.mark.parametrize("seed", range(8))
def test_an_op_of_which_a_target_takes_few_calls_is_reached(seed):
    """ONNX has `threshold` only for floats, and with the value zero."""
    explorer = Explorer(asked("threshold"), np.random.default_rng(seed), {})
    explorer.add(unstarted("onnxruntime"))
    while not explorer.first_pass.is_over:
        batch = explorer.batch("threshold", explorer.stations("threshold"))
        explorer.record(batch, passed(batch))
    assert batch.runs
