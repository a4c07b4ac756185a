import pytest

from fuzzops.execute.fork_fallback import ForkFallback


@pytest.mark.parametrize(
    ("may_fork", "may_lack_threads", "unforked", "counted", "forks"),
    [
        (True, True, "result", "result", False),
        (True, True, "second hang", "second hang", True),
        (True, False, "result", "hang", True),
        (False, True, "result", "hang", False),
    ],
)
def test_only_the_first_hang_of_a_fork_is_tried_again(may_fork, may_lack_threads, unforked, counted, forks):
    fallback = ForkFallback(may_fork, may_lack_threads)

    def after_hang():
        return fallback.after_hang("matmul", "hang", lambda: unforked, lambda again: again == "result")

    assert (after_hang(), fallback.forks("matmul"), fallback.forks("abs")) == (counted, forks, may_fork)
    assert after_hang() == "hang"
