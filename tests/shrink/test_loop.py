import numpy as np

from fuzzops.core import graph
from fuzzops.core.changing_number import with_number
from fuzzops.core.compile_options import Number
from fuzzops.shrink.graph import fewest_nodes
from fuzzops.shrink.loop import Loop, repeated
from fuzzops.shrink.shapes import one_cut


def test_no_case_is_run_twice_and_a_stop_keeps_the_best(call, failing):
    def still_fails(case, best):
        runs.append(case.elements)
        return failing(case) if case.elements > 4 else None

    start, runs = failing(call("abs", x=np.ones(20))), []
    loop = Loop(start, still_fails, lambda: False)
    assert (loop.shrink([repeated(one_cut)]), loop.best.case.elements) == (True, 5)
    assert runs == [1, 2, 10, 5, 3, 4]

    runs.clear()
    loop = Loop(start, still_fails, lambda: len(runs) == 3)
    assert (loop.shrink([repeated(one_cut)]), loop.best.case.elements) == (False, 10)


def test_a_graph_comes_down_to_the_call_that_fails(call, failing):
    def has_sort(new, best):
        return any(node.op == "sort" for node in new.case.calls)

    members = [(call("exp", x=[1]), 1), (call("sort", x=[2, 1]), 2), (call("neg", x=[3]), 1)]
    pack = graph.union([graph.as_graph(*member) for member in members])
    assert [node.op for node in fewest_nodes(failing(pack), failing, has_sort, lambda: False).case.calls] == [
        "sort"
    ]


def test_a_call_that_is_needed_only_beside_a_changing_number_goes_with_it(call, failing):
    def fails(new, best):
        ops = {node.op for node in new.case.calls}
        return "mul" in ops and ("cumsum" in ops or not new.case.compile_options.number)

    members = [(call("mul", x=[1], other=0), 1), (call("cumsum", x=[1], dim=0), 1)]
    both = with_number(graph.union([graph.as_graph(*m) for m in members]), Number((-1, 0), ("dim", "other")))
    assert fewest_nodes(failing(both), failing, fails, lambda: False).case.op == "mul"


def test_other_values_are_another_case_only_if_that_is_asked_for(call, failing):
    for tries_other_values in (True, False):
        loop = Loop(
            failing(), lambda case, best: failing(case), lambda: False, tries_other_values=tries_other_values
        )
        assert [loop.attempt(call("abs", x=[value])) for value in (2, 3)] == [True, tries_other_values]
