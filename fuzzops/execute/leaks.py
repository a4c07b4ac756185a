"""How a worker's memory grows from batch to batch, and which op that is due to."""

from collections import Counter

from fuzzops.core.target import Target
from fuzzops.execute import usage
from fuzzops.worker.rlimits import MEMORY_CAP

# Past this, a case that needs much memory would fail for what earlier ones have kept.
_MOST_KEPT = MEMORY_CAP // 2


class MemoryGrowth:
    def __init__(self, pid: int) -> None:
        self._pid, self._bytes = pid, usage.writable_bytes(pid)
        self._grown, self._calls = Counter[str](), Counter[str]()

    @property
    def calls(self) -> int:
        return self._calls.total()

    @property
    def is_excessive(self) -> bool:
        return self._grown.total() > _MOST_KEPT

    def note(self, op: str, calls: int) -> None:
        """After so many calls of `op`."""
        self._calls[op] += calls
        if now := usage.writable_bytes(self._pid):
            self._grown[op] += now - self._bytes
            self._bytes = now

    def warning(self, target: Target) -> str:
        op, grown = max(self._grown.items(), key=lambda pair: pair[1], default=("", 0))
        if grown > 0 and self.is_excessive:
            size = f"{op} kept {grown >> 20:,} MiB in {self._calls[op]:,} calls"
        else:
            size = f"it ran out after {self.calls:,} calls, on a case that a new worker has room for"
        return f"{target} leaks memory: {size}. Its worker is replaced whenever that happens."
