from fuzzops.engine.job import LAST_GRACE
from fuzzops.engine.node import STALL_GRACE, has_stalled


def test_a_job_that_waits_for_a_hanging_worker_has_time_to_say_so():
    assert not has_stalled(silence=14, run_seconds=23, overtime=LAST_GRACE + 0.2)
    assert has_stalled(silence=14, run_seconds=23, overtime=STALL_GRACE)


def test_a_long_run_allows_a_longer_silence():
    assert not has_stalled(silence=200, run_seconds=3600, overtime=STALL_GRACE)
    assert has_stalled(silence=400, run_seconds=3600, overtime=STALL_GRACE)
