"""Tells a hang that is due to forking from one that is the framework's own."""

from collections.abc import Callable
from typing import TypeVar

_Result = TypeVar("_Result")


class ForkFallback:
    """A fork has none of its parent's threads, so a kernel that hands work to a pool waits for ever.

    That hang is ours and not the framework's. So the first hang of a subject, which is an op or a model,
    is tried again in a new interpreter. If the subject turns out to need one, it stays there.
    """

    def __init__(self, may_fork: bool, may_lack_threads: bool) -> None:
        self._may_fork, self._retries = may_fork, may_fork and may_lack_threads
        self._needs_threads: dict[str, bool] = {}

    def forks(self, subject: str) -> bool:
        return self._may_fork and not self._needs_threads.get(subject)

    def after_hang(
        self,
        subject: str,
        hung: _Result,
        run_unforked: Callable[[], _Result],
        needs_threads: Callable[[_Result], bool],
    ) -> _Result:
        """The result that counts: that of `run_unforked` for a subject's first hang, and later `hung`."""
        if not self._retries or subject in self._needs_threads:
            return hung
        result = run_unforked()
        self._needs_threads[subject] = needs_threads(result)
        return result
