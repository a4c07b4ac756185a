"""A job's workers for one target: a forked one, and a new interpreter for what a fork cannot run."""

from collections.abc import Callable, Sequence

from fuzzops.case import Case
from fuzzops.outcome import Outcome
from fuzzops.workers.client import Worker
from fuzzops.workers.station import Station


def _hung(outcomes: Sequence[Outcome]) -> bool:
    return bool(outcomes and outcomes[-1].fault and outcomes[-1].fault.kind == "hang")


class Crew:
    """A fork has none of its parent's threads, so a kernel that hands work to a pool waits for ever.

    That hang is ours and not the framework's. So if the server has threads, an op's first hang is
    tried again in a new interpreter, and if it is gone there, the op stays there.
    """

    def __init__(self, station: Station, interrupted: Callable[[], bool]) -> None:
        self.station = station
        self._unforked = Worker(station, interrupted, fork=False)
        self._usual = (
            Worker(station, interrupted, fork=True) if station.target.device == "cpu" else self._unforked
        )
        self._needs_threads: dict[str, bool] = {}
        self._submitted: tuple[Sequence[Case], bool] = ((), False)

    def worker(self, op: str) -> Worker:
        return self._unforked if self._needs_threads.get(op) else self._usual

    def submit(self, cases: Sequence[Case], careful: bool) -> None:
        """Start on `cases`, which are all of one op."""
        self._submitted = cases, careful
        if cases:
            self.worker(cases[0].op).submit(cases, careful)

    def collect(self, patience: float, losses: int) -> list[Outcome]:
        cases, careful = self._submitted
        if not cases:
            return []
        op = cases[0].op
        outcomes = self.worker(op).collect(patience, losses)
        if _hung(outcomes) and self._usual.fork and self.station.threaded and op not in self._needs_threads:
            first = len(outcomes) - 1
            self._unforked.submit(cases[first:], careful)
            outcomes[first:] = self._unforked.collect(max(patience, 1), losses)
            self._needs_threads[op] = not _hung(outcomes[: first + 1])
        return outcomes

    def stop(self) -> None:
        self._usual.stop()
        self._unforked.stop()
