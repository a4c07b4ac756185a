import errno
import gc
import tempfile
import weakref
from contextlib import closing
from random import Random

from hypothesis import strategies as st

from fuzzops.core.outcome import History, Outcome
from fuzzops.execute.executor import Executor
from fuzzops.generate.drawing import draw_many
from fuzzops.triage.grouping.observed import Observed
from fuzzops.triage.histories import MOST_IN_MEMORY, MOST_ON_DISK, Histories


def test_drawing_leaves_nothing_behind():
    def generators_after(seeds):
        for seed in seeds:
            draw_many(lambda draw: draw(st.integers()), 6, seed)
        gc.collect()
        return sum(type(value) is Random for value in gc.get_objects())

    assert generators_after(range(5)) >= generators_after(range(5, 40))


def failed_after(call, number):
    """Two failures of one worker."""
    ran = [call("neg", x=[number, place]) for place in range(3)]
    return [Outcome(history=History(ran, 1)), Outcome(history=History(ran, 2))]


def test_old_histories_leave_the_memory_and_can_still_be_read(call):
    histories, waiting, cases = Histories(), [], []
    for number in range(3 * MOST_IN_MEMORY):
        waiting.append(failed_after(call, number))
        cases.append(weakref.ref(waiting[-1][0].history.cases[0]))
        histories.keep(waiting[-1])
    assert sum(case() is not None for case in cases) == MOST_IN_MEMORY
    for number, pair in enumerate(waiting):
        values = [[case.args["x"].values.tolist() for case in outcome.history.cases] for outcome in pair]
        assert values == [[[number, 0]], [[number, 0], [number, 1]]]


def test_the_files_are_limited_and_a_closed_failure_frees_its_own(call):
    histories = Histories()
    waiting = [failed_after(call, number)[0] for number in range(MOST_ON_DISK + MOST_IN_MEMORY + 1)]
    histories.keep(waiting)
    assert [outcome.history for outcome in waiting].count(None) == 1
    waiting[0].history = None
    histories.keep(newest := failed_after(call, 0))
    assert all(outcome.history for outcome in (*waiting[-MOST_IN_MEMORY:], *newest))


def test_a_full_disk_costs_only_the_history(call, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    waiting = [failed_after(call, number)[0] for number in range(MOST_IN_MEMORY + 1)]
    Histories().keep(waiting)
    assert [bool(outcome.history) for outcome in waiting] == [False] + [True] * MOST_IN_MEMORY


def test_what_grouping_keeps_of_a_finding_holds_no_earlier_case(live_target, call, failing, finding_of):
    numpy, earlier, case = live_target("numpy"), call("neg", x=[1]), call("abs", x=[2])
    with closing(Executor([numpy], ["forward"])) as executor:
        executor.examine(earlier, numpy.target)
        result = executor.examine(case, numpy.target)
        assert result.outcome.history.cases == (earlier,)
        observed = Observed(finding_of(failing(case)), numpy.target, executor, result)
        assert [kept.outcome.history for kept in (observed.result, observed.run(case))] == [None, None]
