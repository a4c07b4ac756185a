from fuzzops.core.target import Target
from fuzzops.generate.first_pass import FirstPass
from fuzzops.generate.schedule import Schedule

EARLY, LATE = Target("numpy"), Target("torch")


def turns(first_pass, judges):
    """`judges` says whether a target decides a case of an op in the op's nth turn."""
    taken = []
    while op := first_pass.next():
        taken.append(op)
        targets = list(first_pass.missing(op))
        first_pass.record(op, targets, [target for target in targets if judges(target, op, taken.count(op))])
    assert first_pass.is_over
    return "".join(taken)


def test_an_op_is_tried_again_after_the_others_until_it_is_reached_or_given_up():
    first_pass = FirstPass(4)
    first_pass.add(EARLY, "abc")
    assert turns(first_pass, lambda _, op, turn: turn >= {"a": 2, "b": 1, "c": 99}[op]) == "abcaccc"


def test_an_op_is_reached_only_once_each_target_has_judged_it():
    first_pass = FirstPass(4)
    first_pass.add(EARLY, "ab")
    first_pass.add(LATE, "b")
    assert turns(first_pass, lambda target, _, turn: target == EARLY or turn == 3) == "babb"


def test_a_turn_that_was_made_before_a_target_came_does_not_count_for_it():
    first_pass = FirstPass(1)
    first_pass.add(EARLY, "a")
    first_pass.add(LATE, "a")
    first_pass.record("a", [EARLY], [EARLY])
    assert (list(first_pass.missing("a")), first_pass.next(), first_pass.next(["a"])) == ([LATE], "a", "")


def test_choosing_a_turn_ahead_gives_an_op_that_hangs_no_more_time():
    schedule, seconds = Schedule(), {"quick": 0.0, "hanging": 0.0}
    schedule.restart(seconds)
    op = schedule.next()
    while sum(seconds.values()) < 100:
        following = schedule.next(running=op)
        seconds[op] += (cost := 4 if op == "hanging" else 0.01)
        schedule.charge(op, cost, 0, False)
        assert abs(seconds["quick"] - seconds["hanging"]) < 4.1
        op = following


def test_a_turn_that_runs_nothing_counts_for_less():
    first_pass, count = FirstPass(2), 0
    first_pass.add(EARLY, "a")
    while not first_pass.is_over:
        first_pass.record("a", [EARLY], [], idle=[EARLY])
        count += 1
    assert count == 16


def test_a_target_that_supports_nothing_hardly_more_than_doubles_the_pass():
    first_pass = FirstPass(8)
    first_pass.add(EARLY, map(chr, range(65, 365)))
    taken = turns(first_pass, lambda *_: False)
    assert (len(set(taken)), len(taken)) == (300, 2 * 300 + 64)
