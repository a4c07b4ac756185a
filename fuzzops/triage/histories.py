"""Keeps the histories of waiting failures out of a job's memory.

A failure refers to the cases that its worker ran before it, in case it needs one of them. That is several
megabytes, so while failures wait for triage a job would hold on to nearly every case that it has run.
"""

import pickle
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from fuzzops.core.case import Case
from fuzzops.core.outcome import History, Outcome

# The lists of cases that stay in memory. A worker's latest is there anyway, and a run has a few workers.
MOST_IN_MEMORY = 4
# Each file takes a descriptor, of which a process may have as few as 256.
MOST_ON_DISK = 128


class _StoredCases(Sequence[Case]):
    """In a file without a name, which is gone with the last reference to it, or with the job."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._length, self._file = len(cases), tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        data = pickle.dumps(cases, pickle.HIGHEST_PROTOCOL)
        if self._file.write(data) != len(data):
            raise OSError("the disk is full")

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> Any:
        self._file.seek(0)
        return pickle.loads(self._file.read())[place]


class Histories:
    def __init__(self) -> None:
        self._in_memory: list[weakref.ref[Outcome]] = []
        self._on_disk = weakref.WeakSet[_StoredCases]()

    def keep(self, outcomes: Sequence[Outcome]) -> None:
        """Those of failures that have begun to wait. The oldest histories move to the disk."""
        if not outcomes:
            return
        sharing = defaultdict[int, list[Outcome]](list)
        for outcome in (*(reference() for reference in self._in_memory), *outcomes):
            if outcome and outcome.history:
                sharing[id(outcome.history.ran)].append(outcome)
        groups = list(sharing.values())
        for group in groups[:-MOST_IN_MEMORY]:
            self._store(group)
        self._in_memory = [weakref.ref(outcome) for group in groups[-MOST_IN_MEMORY:] for outcome in group]

    def _store(self, outcomes: Sequence[Outcome]) -> None:
        """They share one list of cases. With no room for it, they are examined without their histories."""
        histories = [outcome.history for outcome in outcomes if outcome.history]
        stored = self._stored(histories[0].ran[: max(history.length for history in histories)])
        for outcome, history in zip(outcomes, histories, strict=True):
            outcome.history = None if stored is None else History(stored, history.length)

    def _stored(self, cases: Sequence[Case]) -> _StoredCases | None:
        if len(self._on_disk) >= MOST_ON_DISK:
            return None
        try:
            stored = _StoredCases(cases)
        except OSError:
            return None
        self._on_disk.add(stored)
        return stored
