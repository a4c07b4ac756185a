"""A job's workers for one target: a forked one, and a new interpreter for what a fork cannot run."""

from collections.abc import Callable, Sequence

from fuzzops.adapters.program import Program
from fuzzops.case import Case
from fuzzops.outcome import Outcome
from fuzzops.workers.client import Worker
from fuzzops.workers.packing import Fills, Packer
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
        self._usual = Worker(station, interrupted, fork=True) if station.may_fork else self._unforked
        self._needs_threads: dict[str, bool] = {}
        self._packer = Packer(station.adapter, station.target.device)
        self._direct: Sequence[Case] = ()
        self._packs: list[list[Fills]] = []
        self._careful = False

    def worker(self, op: str) -> Worker:
        return self._unforked if self._needs_threads.get(op) else self._usual

    def submit(self, cases: Sequence[Case], careful: bool) -> None:
        """Start on `cases`. Those that are plain eager calls are all of one op."""
        as_programs = self.station.adapter.mode or any(case.is_graph for case in cases)
        self._direct, self._careful = () if as_programs else cases, careful
        self._packs = list(self._packer.packs(cases)) if as_programs else []
        if self._direct:
            self.worker(cases[0].op).submit(cases, careful)

    def _collected(
        self, cases: Sequence[Case], programs: Sequence[Program], patience: float, losses: int
    ) -> list[Outcome]:
        op = cases[0].op
        outcomes = self.worker(op).collect(patience, losses)
        if _hung(outcomes) and self._usual.fork and self.station.threaded and op not in self._needs_threads:
            first = len(outcomes) - 1
            self._unforked.submit(cases[first:], self._careful, programs[first:])
            outcomes[first:] = self._unforked.collect(max(patience, 1), losses)
            self._needs_threads[op] = not _hung(outcomes[: first + 1])
        return outcomes

    def collect(self, patience: float, losses: int) -> dict[Case, Outcome]:
        """A case may be left without an outcome, and a pack that fails only as a whole has one of its own."""
        if self._direct:
            return dict(zip(self._direct, self._collected(self._direct, (), patience, losses), strict=False))

        def run(fills: Fills) -> list[Outcome]:
            cases, programs = [case for case, _ in fills], [program for _, program in fills]
            if not cases:
                return []
            self.worker(cases[0].op).submit(cases, self._careful, programs)
            return self._collected(cases, programs, patience, 1)

        found: dict[Case, Outcome] = {}
        for members in self._packs:
            found |= self._packer.outcomes(members, run)
        return found

    def close(self) -> None:
        self._usual.stop()
        self._unforked.stop()
